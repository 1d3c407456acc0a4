// SPDX-License-Identifier: GPL-2.0
/*
 * The event log.
 *
 * The entries of one port are its share of the log. When the log is full, the largest share loses
 * its oldest entry, so a storm on one port pushes out no entries of a quiet one. Sizes are compared
 * only by their power of two, the share's rank. A share about one of the host's own cables counts
 * as a sixteenth of its size, so it is kept longer than those of the fabric.
 *
 * Clears by other programs go into one common share, whichever port they were found on, because
 * one command can clear every counter of a fabric.
 *
 * Entries are numbered, and a gap in the numbers tells a reader how many it has missed.
 */
#include <linux/log2.h>
#include <linux/slab.h>

#include "ports/log.h"

#define LOG_ORDER	13
#define LOG_ENTRIES	BIT(LOG_ORDER)

#define FABRIC_ORDER	4
#define MAX_RANK	(LOG_ORDER + FABRIC_ORDER)

/* The rises of one counter share an entry for this long, and so do pmactr's clears of it. */
#define SHARE_MS	(60 * MSEC_PER_SEC)

struct pmactr_share {
	struct pmactr_share **owner;	/* the port's pointer to it, or NULL if that has gone */
	struct list_head entries;	/* oldest first; the list is never empty */
	unsigned int count;
	bool own_cable;			/* it has had an entry about a local port or a peer */
	unsigned int rank;		/* the power of two of its weight */
	struct list_head by_rank;
};

struct pmactr_log_entry {
	struct pmactr_event event;
	struct list_head in_log;
	struct list_head in_share;
};

static DEFINE_MUTEX(pmactr_log_lock);
static LIST_HEAD(pmactr_log);
static unsigned int pmactr_log_count;
static u64 pmactr_last_id;
static pmactr_listener *pmactr_log_listener;
static struct pmactr_share *pmactr_common;

/* The shares, by rank. The first on a list has been there longest. */
static struct list_head pmactr_ranks[MAX_RANK + 1];

static void pmactr_resize(struct pmactr_share *share, unsigned int count)
{
	unsigned int rank = ilog2(count) + (share->own_cable ? 0 : FABRIC_ORDER);

	if (!share->count || share->rank != rank)
		list_move_tail(&share->by_rank, &pmactr_ranks[rank]);
	share->rank = rank;
	share->count = count;
}

static void pmactr_drop_oldest(struct pmactr_share *share)
{
	struct pmactr_log_entry *entry;

	entry = list_first_entry(&share->entries, typeof(*entry), in_share);
	list_del(&entry->in_log);
	list_del(&entry->in_share);
	kfree(entry);
	pmactr_log_count--;

	if (share->count > 1) {
		pmactr_resize(share, share->count - 1);
		return;
	}

	if (share->owner)
		*share->owner = NULL;
	list_del(&share->by_rank);
	kfree(share);
}

/* Return the share that is to lose an entry. That is @own, if it is among the largest. */
static struct pmactr_share *pmactr_largest_share(struct pmactr_share *own)
{
	unsigned int rank = MAX_RANK;

	while (list_empty(&pmactr_ranks[rank]))
		rank--;
	if (own && own->rank == rank)
		return own;
	return list_first_entry(&pmactr_ranks[rank], struct pmactr_share, by_rank);
}

/* Return the entry that @event adds to, or NULL. Only the newest of its kind can grow. */
static struct pmactr_log_entry *pmactr_open_entry(struct pmactr_share *share,
						  const struct pmactr_event *event, ktime_t now)
{
	struct pmactr_log_entry *entry;

	if (!share || !pmactr_event_grows(event) || event->unread_ms)
		return NULL;

	list_for_each_entry_reverse(entry, &share->entries, in_share) {
		if (ktime_ms_delta(now, entry->event.made_at) >= SHARE_MS)
			break;
		if (entry->event.type != event->type || entry->event.counter != event->counter)
			continue;
		if (entry->event.unread_ms || entry->event.link_lost != event->link_lost)
			break;
		return entry;
	}
	return NULL;
}

static struct pmactr_share *pmactr_own_share(struct pmactr_share **owner)
{
	struct pmactr_share *share = *owner;

	if (share)
		return share;

	share = kzalloc_obj(*share, GFP_KERNEL);
	if (share) {
		share->owner = owner;
		INIT_LIST_HEAD(&share->entries);
		INIT_LIST_HEAD(&share->by_rank);
		*owner = share;
	}
	return share;
}

/* If memory is short, the event is lost, and leaves a gap in the numbers. */
static struct pmactr_log_entry *pmactr_new_entry(struct pmactr_share **owner,
						 const struct pmactr_event *event, u64 id)
{
	struct pmactr_log_entry *entry = kzalloc_obj(*entry, GFP_KERNEL);
	struct pmactr_share *share;

	pmactr_last_id = id;
	if (!owner || event->type == PMACTR_EVENT_CLEARED)
		owner = &pmactr_common;
	if (pmactr_log_count == LOG_ENTRIES)
		pmactr_drop_oldest(pmactr_largest_share(*owner));

	share = entry ? pmactr_own_share(owner) : NULL;
	if (!share) {
		kfree(entry);
		return NULL;
	}

	entry->event = *event;
	entry->event.id = id;
	list_add_tail(&entry->in_log, &pmactr_log);
	list_add_tail(&entry->in_share, &share->entries);
	pmactr_log_count++;
	if (share != pmactr_common && (!event->subject.remote || event->subject.peer))
		share->own_cable = true;
	pmactr_resize(share, share->count + 1);
	return entry;
}

/*
 * Log an event in its port's @share, and tell the listener. @event is filled in up to its ID,
 * and @dev has not been removed.
 */
void pmactr_log_add(struct pmactr_share **share, struct pmactr_dev *dev,
		    const struct pmactr_event *event)
{
	struct pmactr_log_entry *entry;
	ktime_t now;

	mutex_lock(&pmactr_log_lock);
	now = ktime_get();
	entry = pmactr_open_entry(*share, event, now);
	if (entry) {
		entry->event.count += event->count;
	} else {
		entry = pmactr_new_entry(share, event, pmactr_last_id + 1);
		if (!entry)
			goto out;
		entry->event.time_ms = ktime_to_ms(ktime_mono_to_real(now));
		entry->event.made_at = now;
	}

	entry->event.grown_at = now;
	if (pmactr_log_listener)
		pmactr_log_listener(dev, &entry->event);
out:
	mutex_unlock(&pmactr_log_lock);
}

/*
 * Append an entry of another module's log, with its number and its times. Without a @share it
 * goes into the common one. Return 0, -ENOMEM, or -EEXIST if the log is past that number.
 */
int pmactr_log_restore(struct pmactr_share **share, const struct pmactr_event *event)
{
	int err = -EEXIST;

	mutex_lock(&pmactr_log_lock);
	if (event->id > pmactr_last_id)
		err = pmactr_new_entry(share, event, event->id) ? 0 : -ENOMEM;
	mutex_unlock(&pmactr_log_lock);
	return err;
}

/* The owner of a share is about to be freed. Its entries stay. */
void pmactr_log_disown(struct pmactr_share **share)
{
	mutex_lock(&pmactr_log_lock);
	if (*share)
		(*share)->owner = NULL;
	mutex_unlock(&pmactr_log_lock);
}

/* Set the only listener. After a call with NULL, the old one is no longer running. */
void pmactr_log_listen(pmactr_listener *listener)
{
	mutex_lock(&pmactr_log_lock);
	pmactr_log_listener = listener;
	mutex_unlock(&pmactr_log_lock);
}

/**
 * pmactr_log_walk() - pass on entries in order, each with the gap before it
 * @after: the ID to start after, at first 0; set to the last that @fn took
 * @fn: returns 0 to go on
 * @data: for @fn
 *
 * Return: what @fn last returned.
 */
int pmactr_log_walk(u64 *after, pmactr_log_fn *fn, void *data)
{
	struct pmactr_log_entry *entry;
	int ret = 0;

	mutex_lock(&pmactr_log_lock);
	list_for_each_entry(entry, &pmactr_log, in_log) {
		if (entry->event.id <= *after)
			continue;

		ret = fn(&entry->event, entry->event.id - *after - 1, data);
		if (ret)
			break;
		*after = entry->event.id;
	}
	mutex_unlock(&pmactr_log_lock);
	return ret;
}

void __init pmactr_log_module_init(void)
{
	unsigned int rank;

	for (rank = 0; rank <= MAX_RANK; rank++)
		INIT_LIST_HEAD(&pmactr_ranks[rank]);
}

void pmactr_log_module_exit(void)
{
	while (pmactr_log_count)
		pmactr_drop_oldest(pmactr_largest_share(NULL));
}
