/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_COMMANDS_MARK_H
#define PMACTR_COMMANDS_MARK_H

#include <stdbool.h>

int cmd_mark(int argc, char **argv, bool json);

#endif
