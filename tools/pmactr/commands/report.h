/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_COMMANDS_REPORT_H
#define PMACTR_COMMANDS_REPORT_H

#include <stdbool.h>

int cmd_report(int argc, char **argv, bool json);

#endif
