/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PORTS_WATCHLIST_H
#define PMACTR_PORTS_WATCHLIST_H

#include "ports/watch.h"

int pmactr_watch_add(struct pmactr_port *port, const struct pmactr_selection *more);
int pmactr_watch_set(struct pmactr_port *port, const struct pmactr_selection *selection);
int pmactr_watch_del(struct pmactr_port *port, const struct pmactr_selection *fewer, bool keep);
void pmactr_watch_del_all(struct pmactr_port *port, unsigned long deadline);
void pmactr_watch_flush(struct pmactr_port *port, unsigned long deadline);
bool pmactr_watch_next(struct pmactr_port *port, u32 *pos, struct pmactr_selection *selection,
		       enum pmactr_state *state);

#endif
