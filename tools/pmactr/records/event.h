/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_EVENT_H
#define PMACTR_RECORDS_EVENT_H

#include "link.h"
#include "port_id.h"

#define COUNTER_NAME_SIZE	48

/* An entry about a rise grows for this long, with some room for the clocks to differ. */
#define GROWING_MS	(MINUTE_MS + 1000)

/* The history keeps events for this long. */
#define KEPT_MS		(30 * DAY_MS)

/* Types of the recorder's own, beside those of the module. */
enum {
	EVENT_SEEN = 64,	/* the port has this link; on a bus, the count is as below */
	EVENT_BUS,		/* the count is the PCIe link's share of what it could do */
	EVENT_LOOKING,		/* of the host: from now on, the count is what enum look says */
	EVENT_EPISODE,		/* the count is its length in milliseconds */
	EVENT_FEC,		/* the link's error rate from now on */
};

/* Events of those two types have these in place of a counter's name. */
#define EPISODES	"episodes"
#define FEC_RATES	"fec_rates"

/* What the recorder measures once a minute. Each includes those before it. These are stored. */
enum look {
	LOOK_NOWHERE,
	LOOK_AT_HOST,
	LOOK_AT_FABRIC,
	LOOK_AT_EVERY_PORT,
};

/* Of two roots with as many links behind them, the earlier kind is the likelier. */
enum episode_kind {
	ROOT_SLOW_RECEIVER,
	ROOT_DEGRADED_LINK,
	ROOT_FULL_LINK,
	ROOT_UNKNOWN,
	EPISODE_HELD_UP,
	EPISODE_PAUSED,
	EPISODE_PAUSING,
	EPISODE_KINDS
};

extern const char * const episode_names[EPISODE_KINDS];

/* A longer episode is stored in pieces. */
#define LONGEST_EPISODE_MS	HOUR_MS

/* A time in which a port was held up, or held up others. The figures are those of a second. */
struct episode {
	enum episode_kind kind;
	double octets;		/* that it sent, or less than 0 if that is not known */
	double waits;		/* ticks, or pause frames */
	__u64 links_behind;	/* for a root */
};

/* What FEC's corrections say of one link. */
struct fec {
	bool is_known;
	double raw;		/* the share of the bits that arrive wrong */
	double usual;
	__s64 usual_ms;		/* how long the usual rate was measured for */
	bool has_risen;		/* far above the usual rate */
	__s64 risen_at;
	unsigned int lane;	/* the weak one, if it has a count */
	__u64 lane_count;
	__u64 lane_usual;	/* the median of the other lanes */
};

struct span {
	__s64 from;		/* or LONG_AGO, if that is not known */
	__s64 until;		/* or FAR_AHEAD, if it lasts */
};

DEFINE_ARRAY_TYPE(spans, struct span);

static inline int compare_times(__s64 a, __s64 b)
{
	return (a > b) - (a < b);
}

/* Takes any structure that starts with a span. */
static inline int compare_spans(const void *first, const void *second)
{
	const struct span *a = first, *b = second;

	return compare_times(a->from, b->from);
}

/* An entry of the module's log, or of the history. Its ID and time together name it for good. */
struct event {
	struct port_id port;
	struct link link;
	unsigned int type;
	__u64 id;
	__u64 time_ms;		/* when it was made, by the wall clock */
	__u64 boot;
	__s64 made_at;
	__s64 grown_at;
	__u64 lost;		/* entries that were dropped just before it */
	char counter[COUNTER_NAME_SIZE];
	__u64 count;
	__u64 unread_ms;	/* the port had not been read for this long before the event */
	bool link_lost;		/* the rise came with a loss of the link */
	__u64 old_guid;
	unsigned int old_lid;
	char bus[48];		/* the address of an adapter that has gone, unless it is virtual */
	union {
		struct episode episode;
		struct fec fec;
	};
};

DEFINE_ARRAY_TYPE(events, struct event);

typedef void (*event_cb_t)(const struct event *event, void *data);

/*
 * The recorder's own events have IDs that the module never reaches. In those, the description of
 * a local port names the part of it that they are about.
 */
static inline bool is_own_event(const struct event *event)
{
	return (__s64)event->id < 0;
}

static inline const char *event_part(const struct event *event)
{
	return event->port.remote ? "" : event->port.description;
}

/* Does it have a count, to which those of the following minute are added? */
static inline bool can_grow(const struct event *event)
{
	return event->type == PMACTR_EVENT_RISE || event->type == PMACTR_EVENT_OWN_CLEAR;
}

/* Takes any structure that starts with an event. */
static inline int compare_event_ids(const void *first, const void *second)
{
	const struct event *a = first, *b = second;

	return compare_u64(a->id, b->id);
}

/* The log must be in the order of its IDs. */
static inline bool is_in_log(const struct events *log, const struct event *event)
{
	const struct event *found = search_first(log, event, compare_event_ids);

	return found && found->time_ms == event->time_ms;
}

#endif
