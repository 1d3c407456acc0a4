/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_COMMANDS_LOG_H
#define PMACTR_COMMANDS_LOG_H

#include <stdbool.h>

int cmd_log(int argc, char **argv, bool json);

#endif
