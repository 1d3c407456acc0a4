/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_COMMANDS_LINKS_H
#define PMACTR_COMMANDS_LINKS_H

#include <stdbool.h>

int cmd_links(int argc, char **argv, bool json);

#endif
