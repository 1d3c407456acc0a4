/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PORTS_CHOICE_H
#define PMACTR_PORTS_CHOICE_H

#include "ports/port.h"

/* Counters are numbered among all. */
void pmactr_choose(struct pmactr_port *port, u64 counters, bool on);
u64 pmactr_chosen(struct pmactr_port *port);
unsigned long pmactr_groups_for(u64 counters);
u64 pmactr_optional_totals(struct pmactr_port *port, u64 *totals);
void pmactr_optional_views(struct pmactr_port *port, struct pmactr_views *views);

#endif
