/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_COMMANDS_DISCOVER_H
#define PMACTR_COMMANDS_DISCOVER_H

#include <stdbool.h>

int cmd_discover(int argc, char **argv, bool json);

#endif
