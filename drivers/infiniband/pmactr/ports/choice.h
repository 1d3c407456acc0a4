/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PORTS_CHOICE_H
#define PMACTR_PORTS_CHOICE_H

#include <linux/moduleparam.h>

#include "ports/port.h"

int pmactr_parse_groups(const char *text);
int pmactr_get_groups(char *buf, const struct kernel_param *kp);

/* These take and return counters in the common numbering. */
void pmactr_choose(struct pmactr_port *port, u64 counters, bool on);
u64 pmactr_chosen(struct pmactr_port *port);

#endif
