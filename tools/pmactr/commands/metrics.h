/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_COMMANDS_METRICS_H
#define PMACTR_COMMANDS_METRICS_H

#include <stdbool.h>

int cmd_metrics(int argc, char **argv, bool json);

#endif
