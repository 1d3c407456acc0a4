/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_COMMANDS_CHECK_H
#define PMACTR_COMMANDS_CHECK_H

#include <stdbool.h>

void guard_check(bool json);
int cmd_check(int argc, char **argv, bool json);

#endif
