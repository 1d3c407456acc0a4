/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PORTS_LOG_H
#define PMACTR_PORTS_LOG_H

#include "pma/identity.h"
#include "pma/tally.h"
#include "ports/device.h"

/* Names the port of an event, even once it has gone. */
struct pmactr_subject {
	u32 index;				/* the index of its local device */
	char adapter[PMACTR_ADAPTER_ID_SIZE];	/* its ID, which outlives its driver */
	char device[IB_DEVICE_NAME_MAX];	/* that device's name at the time of the event */
	u64 local_guid;				/* that device's own GUID, or 0 */
	u32 port;				/* the local port */
	bool remote;				/* the fields below name a port behind that one */
	bool peer;				/* it was found through the cable */
	u8 remote_port;				/* its number, or PMACTR_NO_PORT */
	struct pmactr_identity node;		/* its node */
};

/**
 * struct pmactr_event - an entry of the log
 * @subject: the port or node that it is about
 * @type: what happened, and so which of the next eight are set
 * @counter: a row of the table of counters
 * @count: how much that counter rose, or how often pmactr cleared it
 * @unread_ms: if the port is or was out of reach, the time since its last reading
 * @link_lost: the link was down at some time since that reading
 * @link: the new link
 * @old_guid: the GUID of the node that was there before
 * @old_lid: the LID that the node had before
 * @was_fixed: the device that was removed is one that is meant to stay
 * @id: its number; the log sets this and the rest
 * @time_ms: when it was made, by the wall clock
 * @made_at: when it was made, by the monotonic clock
 * @grown_at: when it was made or last grew
 */
struct pmactr_event {
	struct pmactr_subject subject;
	enum pmactr_event_type type;
	const struct pmactr_counter *counter;
	u64 count;
	u64 unread_ms;
	bool link_lost;
	struct pmactr_link link;
	u64 old_guid;
	u16 old_lid;
	bool was_fixed;

	u64 id;
	u64 time_ms;
	ktime_t made_at;
	ktime_t grown_at;
};

/* Tell whether an event has a count, to which later ones of its kind are added for a while. */
static inline bool pmactr_event_grows(const struct pmactr_event *event)
{
	return event->type == PMACTR_EVENT_RISE || event->type == PMACTR_EVENT_OWN_CLEAR;
}

/* The entries of one port. The port keeps a pointer, at first NULL, that only log.c uses. */
struct pmactr_share;

/* Callbacks of both types run under the log's mutex. */
typedef void pmactr_listener(struct pmactr_dev *dev, const struct pmactr_event *event);
typedef int pmactr_log_fn(const struct pmactr_event *event, u64 lost, void *data);

void pmactr_log_add(struct pmactr_share **share, struct pmactr_dev *dev,
		    const struct pmactr_event *event);
int pmactr_log_restore(struct pmactr_share **share, const struct pmactr_event *event);
void pmactr_log_disown(struct pmactr_share **share);
void pmactr_log_listen(pmactr_listener *listener);
int pmactr_log_walk(u64 *after, pmactr_log_fn *fn, void *data);
void pmactr_log_module_init(void);
void pmactr_log_module_exit(void);

/* news.c */
void pmactr_event_init(struct pmactr_event *event, struct pmactr_dev *dev, u32 port);
void pmactr_log_news(struct pmactr_share **share, struct pmactr_dev *dev,
		     struct pmactr_event *event, const struct pmactr_tally *old,
		     struct pmactr_tally *new, const struct pmactr_news *news);
bool pmactr_state_is_news(bool *logged_failing, enum pmactr_state state,
			  enum pmactr_event_type *type);

#endif
