/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_WATCHES_LIST_H
#define PMACTR_WATCHES_LIST_H

#include "watches/watch.h"

int pmactr_watch_add(struct pmactr_port *port, const struct pmactr_selection *more);
int pmactr_watch_set(struct pmactr_port *port, const struct pmactr_selection *selection);
int pmactr_watch_del(struct pmactr_port *port, const struct pmactr_selection *fewer, bool keep);
void pmactr_watch_flush(struct pmactr_port *port, unsigned long deadline);
void pmactr_watch_park(struct pmactr_port *port, unsigned long deadline);
void pmactr_watch_unpark(struct pmactr_port *port);
bool pmactr_watch_next(struct pmactr_port *port, u32 *pos, struct pmactr_selection *selection,
		       enum pmactr_state *state);

#endif
