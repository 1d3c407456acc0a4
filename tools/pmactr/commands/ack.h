/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_COMMANDS_ACK_H
#define PMACTR_COMMANDS_ACK_H

#include <stdbool.h>

int cmd_ack(int argc, char **argv, bool json);

#endif
