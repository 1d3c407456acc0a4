// SPDX-License-Identifier: GPL-2.0
/* What a sweep has found, as events for the log. */
#include "ports/log.h"

/* Start an event about a local port, or one behind it. */
void pmactr_event_init(struct pmactr_event *event, struct pmactr_dev *dev, u32 port)
{
	struct pmactr_subject *subject = &event->subject;

	memset(event, 0, sizeof(*event));
	subject->index = dev->index;
	memcpy(subject->adapter, dev->id, sizeof(subject->adapter));
	pmactr_dev_name(dev, subject->device);
	subject->local_guid = dev->guid;
	subject->port = port;
}

/* Return the time since a counter's last reading, which is never given as 0. */
static u64 pmactr_unread_ms(const struct pmactr_tally *tally, unsigned int id)
{
	return ktime_ms_delta(ktime_get(), pmactr_tally_read_at(tally, id)) ?: 1;
}

/**
 * pmactr_log_news() - log what a sweep reports about a port
 * @share: the port's share of the log
 * @dev: its local device
 * @event: names the port; the rest of it is overwritten
 * @old: the tally of one of its groups
 * @new: the tally that is about to replace it, which gets its start time here
 * @news: how the two differ
 */
void pmactr_log_news(struct pmactr_share **share, struct pmactr_dev *dev,
		     struct pmactr_event *event, const struct pmactr_tally *old,
		     struct pmactr_tally *new, const struct pmactr_news *news)
{
	const struct {
		enum pmactr_event_type type;
		unsigned long counters;
	} kinds[] = {
		{ PMACTR_EVENT_CLEARED, news->cleared },
		{ PMACTR_EVENT_RISE, news->errors },
		{ PMACTR_EVENT_SATURATED, news->saturated },
		{ PMACTR_EVENT_OWN_CLEAR, news->own_clears },
	};
	unsigned int i, id;

	if (news->first && !new->start_time_ms)
		new->start_time_ms = ktime_to_ms(ktime_get_real());

	for (i = 0; i < ARRAY_SIZE(kinds); i++) {
		for_each_set_bit(id, &kinds[i].counters, PMACTR_MAX_COUNTERS) {
			const struct pmactr_count *was = &old->count[id], *is = &new->count[id];
			unsigned long rise = kinds[i].type == PMACTR_EVENT_RISE ? BIT(id) : 0;

			event->type = kinds[i].type;
			event->counter = &new->group->counters[id];
			event->count = rise ? pmactr_risen(is) - pmactr_risen(was) :
					      is->own_clears - was->own_clears;
			event->unread_ms = news->unread & rise ? pmactr_unread_ms(old, id) : 0;
			event->link_lost = news->link_lost & rise;
			pmactr_log_add(share, dev, event);
		}
	}

	if (news->link) {
		event->type = PMACTR_EVENT_LINK;
		event->counter = NULL;
		event->unread_ms = 0;
		event->link = new->link;
		pmactr_log_add(share, dev, event);
	}
}

/*
 * Return true if a PMA has started to fail or has recovered since @logged_failing was set. In
 * that case, update @logged_failing and store the event to log in @type.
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
