/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_COMMANDS_STAT_H
#define PMACTR_COMMANDS_STAT_H

#include <stdbool.h>

int cmd_stat(int argc, char **argv, bool json);

#endif
