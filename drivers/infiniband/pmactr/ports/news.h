/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PORTS_NEWS_H
#define PMACTR_PORTS_NEWS_H

#include "ports/table.h"

void pmactr_event_init(struct pmactr_event *event, struct pmactr_dev *dev, u32 port);
void pmactr_log_news(struct pmactr_entry *entry, struct pmactr_dev *dev, struct pmactr_event *event,
		     const struct pmactr_tally *old, struct pmactr_tally *new,
		     const struct pmactr_news *news);
bool pmactr_state_is_news(bool *logged_failing, enum pmactr_state state,
			  enum pmactr_event_type *type);

#endif
