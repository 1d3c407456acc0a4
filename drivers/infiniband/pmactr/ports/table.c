// SPDX-License-Identifier: GPL-2.0
/* The table of all ports' records, which keeps a record while its port is away. */
#include <linux/hashtable.h>
#include <linux/jhash.h>
#include <linux/slab.h>

#include "ports/table.h"

struct pmactr_absent_list {
	struct list_head entries;	/* oldest first */
	unsigned int count;
	unsigned int limit;
};

/* Entries have a cache of their own, since kmalloc() would round each up to 2 KiB. */
static struct kmem_cache *pmactr_entry_cache;

static DEFINE_MUTEX(pmactr_table_lock);
static DEFINE_HASHTABLE(pmactr_table, 12);

/* Local and remote ports have separate lists, so that the fabric cannot push out an adapter. */
static struct pmactr_absent_list pmactr_absent[] = {
	{ LIST_HEAD_INIT(pmactr_absent[0].entries), .limit = 1024 },
	{ LIST_HEAD_INIT(pmactr_absent[1].entries), .limit = PMACTR_MAX_WATCHED },
};

static struct pmactr_absent_list *pmactr_absent_list(const struct pmactr_entry *entry)
{
	return &pmactr_absent[entry->key.remote];
}

static void pmactr_unlist(struct pmactr_entry *entry)
{
	list_del(&entry->unused);
	pmactr_absent_list(entry)->count--;
}

static void pmactr_drop(struct pmactr_entry *entry)
{
	pmactr_unlist(entry);
	hash_del(&entry->hash);
	pmactr_log_disown(&entry->share);
	pmactr_record_destroy(&entry->record);
	kmem_cache_free(pmactr_entry_cache, entry);
}

static struct pmactr_entry *pmactr_find(const struct pmactr_key *key, u32 hash,
					const struct pmactr_port *owner)
{
	struct pmactr_entry *entry, *unused = NULL;

	/* Two live devices on one bus address do not share their counters. */
	hash_for_each_possible(pmactr_table, entry, hash, hash) {
		if (memcmp(&entry->key, key, sizeof(*key)))
			continue;
		if (!entry->users)
			unused = entry;
		else if (entry->owner == owner)
			return entry;
	}
	return unused;
}

/*
 * Find or create the entry for @key, and return it, or NULL if memory is short. @owner is the
 * local port that the key names, or that the remote port is behind.
 */
struct pmactr_entry *pmactr_entry_get(const struct pmactr_key *key,
				      const struct pmactr_port *owner)
{
	u32 hash = jhash(key, sizeof(*key), 0);
	struct pmactr_entry *entry;

	mutex_lock(&pmactr_table_lock);
	entry = pmactr_find(key, hash, owner);
	if (entry) {
		if (!entry->users++) {
			pmactr_unlist(entry);
			entry->record.state = PMACTR_STATE_PROBING;
		}
	} else {
		entry = kmem_cache_zalloc(pmactr_entry_cache, GFP_KERNEL);
		if (entry) {
			entry->key = *key;
			entry->users = 1;
			pmactr_record_init(&entry->record, ktime_get());
			hash_add(pmactr_table, &entry->hash, hash);
		}
	}
	if (entry)
		entry->owner = owner;
	mutex_unlock(&pmactr_table_lock);
	return entry;
}

/*
 * Let go of an entry. With @keep, its record stays in case the port comes back. If too many
 * records are kept, the oldest is forgotten.
 */
void pmactr_entry_put(struct pmactr_entry *entry, bool keep)
{
	struct pmactr_absent_list *absent = pmactr_absent_list(entry);

	mutex_lock(&pmactr_table_lock);
	if (!--entry->users) {
		list_add_tail(&entry->unused, &absent->entries);
		absent->count++;
		if (!keep || !entry->key.adapter[0] ||
		    (!entry->record.standard.seen && !pmactr_record_is_held(&entry->record)))
			pmactr_drop(entry);
		else if (absent->count > absent->limit)
			pmactr_drop(list_first_entry(&absent->entries, typeof(*entry), unused));
	}
	mutex_unlock(&pmactr_table_lock);
}

int __init pmactr_table_module_init(void)
{
	pmactr_entry_cache = KMEM_CACHE(pmactr_entry, 0);
	return pmactr_entry_cache ? 0 : -ENOMEM;
}

void pmactr_table_module_exit(void)
{
	struct pmactr_entry *entry;
	struct hlist_node *next;
	unsigned int bucket;

	hash_for_each_safe(pmactr_table, bucket, next, entry, hash)
		pmactr_drop(entry);
	kmem_cache_destroy(pmactr_entry_cache);
}
