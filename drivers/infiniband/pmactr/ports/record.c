// SPDX-License-Identifier: GPL-2.0
/* Keeps totals and last readings while their port is away. */
#include <linux/hashtable.h>
#include <linux/jhash.h>
#include <linux/slab.h>

#include "ports/record.h"

struct pmactr_absent_list {
	struct list_head records;	/* oldest first */
	unsigned int count;
	unsigned int limit;
};

/* Of its own, since kmalloc() would round a record up to nearly twice its size. */
static struct kmem_cache *pmactr_record_cache;

static DEFINE_MUTEX(pmactr_records_lock);
static DEFINE_HASHTABLE(pmactr_records, 12);

/* Local and remote ports apart, so that changes in the fabric push out no adapter. */
static struct pmactr_absent_list pmactr_absent[] = {
	{ LIST_HEAD_INIT(pmactr_absent[0].records), .limit = 1024 },
	{ LIST_HEAD_INIT(pmactr_absent[1].records), .limit = PMACTR_MAX_WATCHED },
};

static struct pmactr_absent_list *pmactr_absent_list(const struct pmactr_record *record)
{
	return &pmactr_absent[record->key.remote];
}

static void pmactr_unlist(struct pmactr_record *record)
{
	list_del(&record->unused);
	pmactr_absent_list(record)->count--;
}

static void pmactr_drop(struct pmactr_record *record)
{
	pmactr_unlist(record);
	hash_del(&record->hash);
	pmactr_log_disown(&record->share);
	pmactr_totals_destroy(&record->totals);
	kmem_cache_free(pmactr_record_cache, record);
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
 * pmactr_record_get() - find a port's record, or start one
 * @key: the port
 * @owner: the local port that it is, or is behind
 *
 * Return: the record, or NULL if memory is short.
 */
struct pmactr_record *pmactr_record_get(const struct pmactr_key *key,
					const struct pmactr_port *owner)
{
	u32 hash = jhash(key, sizeof(*key), 0);
	struct pmactr_record *record;

	mutex_lock(&pmactr_records_lock);
	record = pmactr_find(key, hash, owner);
	if (record) {
		if (!record->users++) {
			pmactr_unlist(record);
			record->totals.state = PMACTR_STATE_PROBING;
		}
	} else {
		record = kmem_cache_zalloc(pmactr_record_cache, GFP_KERNEL);
		if (record) {
			record->key = *key;
			record->users = 1;
			pmactr_totals_init(&record->totals, &pmactr_standard_group, ktime_get());
			hash_add(pmactr_records, &record->hash, hash);
		}
	}
	if (record)
		record->owner = owner;
	mutex_unlock(&pmactr_records_lock);
	return record;
}

/**
 * pmactr_record_put() - let go of a record
 * @record: the record
 * @keep: the port may come back; if too many do, the oldest is forgotten
 */
void pmactr_record_put(struct pmactr_record *record, bool keep)
{
	struct pmactr_absent_list *absent = pmactr_absent_list(record);

	mutex_lock(&pmactr_records_lock);
	if (!--record->users) {
		list_add_tail(&record->unused, &absent->records);
		absent->count++;
		if (!keep || !record->key.adapter[0] ||
		    (!record->totals.tally.seen && !record->totals.held))
			pmactr_drop(record);
		else if (absent->count > absent->limit)
			pmactr_drop(list_first_entry(&absent->records, typeof(*record), unused));
	}
	mutex_unlock(&pmactr_records_lock);
}

int __init pmactr_record_module_init(void)
{
	pmactr_record_cache = KMEM_CACHE(pmactr_record, 0);
	return pmactr_record_cache ? 0 : -ENOMEM;
}

void pmactr_record_module_exit(void)
{
	struct pmactr_record *record;
	struct hlist_node *next;
	unsigned int bucket;

	hash_for_each_safe(pmactr_records, bucket, next, record, hash)
		pmactr_drop(record);
	kmem_cache_destroy(pmactr_record_cache);
}
