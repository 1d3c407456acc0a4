/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_EVENT_H
#define PMACTR_RECORDS_EVENT_H

#include "link.h"
#include "port_id.h"

/* An entry of the module's log. */
struct event {
	struct port_id port;
	struct link link;
	enum pmactr_event_type type;
	__u64 id;
	__u64 time_ms;
	__u64 age_ms;		/* since it was made or last grew */
	__u64 lost;		/* entries that were dropped just before it */
	char counter[48];
	__u64 count;
	__u64 old_guid;
	unsigned int old_lid;
};

struct events {
	struct event *at;
	size_t count;
};

#endif
