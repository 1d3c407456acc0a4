// SPDX-License-Identifier: GPL-2.0
/* What a sweep has found, as events for the log. */
#include "ports/news.h"

/* Start an event about a local port, or one behind it. */
void pmactr_event_init(struct pmactr_event *event, struct pmactr_dev *dev, u32 port)
{
	struct pmactr_subject *subject = &event->subject;

	memset(event, 0, sizeof(*event));
	subject->index = dev->index;
	memcpy(subject->adapter, dev->id, sizeof(subject->adapter));
	pmactr_dev_name(dev, subject->device);
	subject->port = port;
}

static void pmactr_log_counters(struct pmactr_record *record, const struct pmactr_totals *totals,
				struct pmactr_dev *dev, struct pmactr_event *event,
				enum pmactr_event_type type, unsigned long counters)
{
	const struct pmactr_tally *old = &totals->tally, *new = totals->held;
	unsigned int id;

	event->type = type;
	for_each_set_bit(id, &counters, PMACTR_MAX_COUNTERS) {
		event->counter = &new->group->counters[id];
		event->count = new->count[id].total - old->count[id].total;
		pmactr_log_add(&record->share, dev, event);
	}
	event->counter = NULL;
}

/**
 * pmactr_log_news() - do what a sweep's ->report() is for
 * @record: a port
 * @totals: its group whose held tally is about to be credited
 * @dev: its local device
 * @event: names the port; the rest of it is overwritten
 * @news: what that tally says
 */
void pmactr_log_news(struct pmactr_record *record, struct pmactr_totals *totals,
		     struct pmactr_dev *dev, struct pmactr_event *event,
		     const struct pmactr_news *news)
{
	if (news->first && !totals->history.start_time_ms)
		totals->history.start_time_ms = ktime_to_ms(ktime_get_real());

	pmactr_log_counters(record, totals, dev, event, PMACTR_EVENT_CLEARED, news->cleared);
	pmactr_log_counters(record, totals, dev, event, PMACTR_EVENT_RISE, news->errors);
	pmactr_log_counters(record, totals, dev, event, PMACTR_EVENT_SATURATED, news->saturated);
	if (news->link) {
		event->type = PMACTR_EVENT_LINK;
		event->link = totals->held->link;
		pmactr_log_add(&record->share, dev, event);
	}
}

/**
 * pmactr_state_is_news() - tell whether a PMA has started to fail, or recovered
 * @logged_failing: what the log says so far; is brought up to date
 * @state: the present state
 * @type: receives the event
 *
 * Return: true if the caller is to log that.
 */
bool pmactr_state_is_news(bool *logged_failing, enum pmactr_state state,
			  enum pmactr_event_type *type)
{
	if (state != (*logged_failing ? PMACTR_STATE_OK : PMACTR_STATE_FAILING))
		return false;

	*logged_failing = !*logged_failing;
	*type = *logged_failing ? PMACTR_EVENT_FAILING : PMACTR_EVENT_RECOVERED;
	return true;
}
