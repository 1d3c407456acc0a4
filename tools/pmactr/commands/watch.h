/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_COMMANDS_WATCH_H
#define PMACTR_COMMANDS_WATCH_H

#include <stdbool.h>

int cmd_watch(int argc, char **argv, bool json);

#endif
