/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_COMMANDS_SHOW_H
#define PMACTR_COMMANDS_SHOW_H

#include <stdbool.h>

int cmd_show(int argc, char **argv, bool json);

#endif
