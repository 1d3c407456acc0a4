/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_COMMANDS_TOP_H
#define PMACTR_COMMANDS_TOP_H

#include <stdbool.h>

int cmd_top(int argc, char **argv, bool json);

#endif
