/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_COMMANDS_OBJECTS_H
#define PMACTR_COMMANDS_OBJECTS_H

#include <stdbool.h>

int cmd_qp(int argc, char **argv, bool json);
int cmd_cq(int argc, char **argv, bool json);
int cmd_mr(int argc, char **argv, bool json);

#endif
