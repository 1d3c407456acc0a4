/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PORTS_LOG_H
#define PMACTR_PORTS_LOG_H

#include "pma/identity.h"
#include "pma/link.h"
#include "ports/device.h"

/**
 * struct pmactr_subject - names the port of an event, even once it has gone
 * @index: of its local device
 * @adapter: which has this ID also after a reload of its driver
 * @device: and had this name
 * @port: the local port
 * @remote: the fields below name a port behind that one
 * @peer: it was found through the cable
 * @remote_port: its number, or PMACTR_NO_PORT
 * @node: its node
 */
struct pmactr_subject {
	u32 index;
	char adapter[PMACTR_ADAPTER_ID_SIZE];
	char device[IB_DEVICE_NAME_MAX];
	u32 port;
	bool remote;
	bool peer;
	u8 remote_port;
	struct pmactr_identity node;
};

/**
 * struct pmactr_event - an entry of the log
 * @subject: whom it is about
 * @type: what happened, and so which of the next five are set
 * @counter: a row of the table of counters
 * @count: its rise
 * @link: the new link
 * @old_guid: the node that was there
 * @old_lid: the LID that it had
 * @id: its number; the log sets this and the rest
 * @time_ms: when it was made, by the wall clock
 * @made_at: and by one that does not jump
 * @grown_at: when it was made or last grew
 */
struct pmactr_event {
	struct pmactr_subject subject;
	enum pmactr_event_type type;
	const struct pmactr_counter *counter;
	u64 count;
	struct pmactr_link link;
	u64 old_guid;
	u16 old_lid;

	u64 id;
	u64 time_ms;
	ktime_t made_at;
	ktime_t grown_at;
};

/* One port's share of the log. Its owner has a pointer that starts as NULL, and never uses it. */
struct pmactr_share;

/* Both run under the log's mutex. */
typedef void pmactr_listener(struct pmactr_dev *dev, const struct pmactr_event *event);
typedef int pmactr_log_fn(const struct pmactr_event *event, u64 lost, void *data);

void pmactr_log_add(struct pmactr_share **share, struct pmactr_dev *dev,
		    const struct pmactr_event *event);
void pmactr_log_disown(struct pmactr_share **share);
void pmactr_log_listen(pmactr_listener *listener);
int pmactr_log_walk(u64 *after, pmactr_log_fn *fn, void *data);
void pmactr_log_module_init(void);
void pmactr_log_module_exit(void);

#endif
