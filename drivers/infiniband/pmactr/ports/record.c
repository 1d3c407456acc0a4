// SPDX-License-Identifier: GPL-2.0
/* Keeps totals and last readings while their port is away. */
#include <linux/hashtable.h>
#include <linux/jhash.h>
#include <linux/slab.h>

#include "compat/compat.h"
#include "ports/record.h"

struct pmactr_shelf {
	struct list_head records;	/* oldest first */
	unsigned int count;
	unsigned int limit;
};

static DEFINE_MUTEX(pmactr_ledger_lock);
static DEFINE_HASHTABLE(pmactr_records, 12);

/* Local and remote ports apart, so that changes in the fabric push out no adapter. */
static struct pmactr_shelf pmactr_shelves[] = {
	{ LIST_HEAD_INIT(pmactr_shelves[0].records), .limit = 1024 },
	{ LIST_HEAD_INIT(pmactr_shelves[1].records), .limit = PMACTR_MAX_WATCHED },
};

static struct pmactr_shelf *pmactr_shelf(const struct pmactr_record *record)
{
	return &pmactr_shelves[record->key.remote];
}

static void pmactr_unshelve(struct pmactr_record *record)
{
	list_del(&record->unused);
	pmactr_shelf(record)->count--;
}

static void pmactr_drop(struct pmactr_record *record)
{
	pmactr_unshelve(record);
	hash_del(&record->hash);
	kfree(record);
}

static struct pmactr_record *pmactr_find(const struct pmactr_key *key, u32 hash,
					 const struct pmactr_port *owner)
{
	struct pmactr_record *record, *unused = NULL;

	/* Two live devices on one bus address do not share their counters. */
	hash_for_each_possible(pmactr_records, record, hash, hash) {
		if (memcmp(&record->key, key, sizeof(*key)))
			continue;
		if (!record->users)
			unused = record;
		else if (record->owner == owner)
			return record;
	}
	return unused;
}

/**
 * pmactr_ledger_get() - find a port's record, or start one
 * @key: the port
 * @owner: the local port that it is, or is behind
 *
 * Return: the record, or NULL if memory is short.
 */
struct pmactr_record *pmactr_ledger_get(const struct pmactr_key *key,
					const struct pmactr_port *owner)
{
	u32 hash = jhash(key, sizeof(*key), 0);
	struct pmactr_record *record;

	mutex_lock(&pmactr_ledger_lock);
	record = pmactr_find(key, hash, owner);
	if (record) {
		if (!record->users++)
			pmactr_unshelve(record);
	} else {
		record = kzalloc_obj(*record, GFP_KERNEL);
		if (record) {
			record->key = *key;
			record->users = 1;
			record->tally.complete_at = ktime_get();
			hash_add(pmactr_records, &record->hash, hash);
		}
	}
	if (record)
		record->owner = owner;
	mutex_unlock(&pmactr_ledger_lock);
	return record;
}

/**
 * pmactr_ledger_put() - let go of a record
 * @record: the record
 * @keep: the port may come back; if too many do, the oldest is forgotten
 */
void pmactr_ledger_put(struct pmactr_record *record, bool keep)
{
	struct pmactr_shelf *shelf = pmactr_shelf(record);

	mutex_lock(&pmactr_ledger_lock);
	if (!--record->users) {
		list_add_tail(&record->unused, &shelf->records);
		shelf->count++;
		if (!keep || !record->tally.seen || !record->key.adapter[0])
			pmactr_drop(record);
		else if (shelf->count > shelf->limit)
			pmactr_drop(list_first_entry(&shelf->records, typeof(*record), unused));
	}
	mutex_unlock(&pmactr_ledger_lock);
}

void pmactr_ledger_module_exit(void)
{
	struct pmactr_record *record;
	struct hlist_node *next;
	unsigned int bucket;

	hash_for_each_safe(pmactr_records, bucket, next, record, hash)
		pmactr_drop(record);
}
