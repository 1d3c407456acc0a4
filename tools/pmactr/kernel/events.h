/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_KERNEL_EVENTS_H
#define PMACTR_KERNEL_EVENTS_H

#include "records/event.h"

enum received {
	RECEIVED_NOTHING,	/* in time, or before a signal */
	RECEIVED_EVENT,
	RECEIVED_OVERRUN,	/* some were not delivered */
	RECEIVED_END,		/* the module has gone */
};

struct events fetch_events(void);
void subscribe_to_events(void);
enum received receive_event(struct event *event, int timeout_ms);

#endif
