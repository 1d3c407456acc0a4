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

static u32 pmactr_hash(const struct pmactr_key *key)
{
	return jhash(key, sizeof(*key), 0);
}

/*
 * Score how likely it is that an unused entry was this device's. The same index is the best sign,
 * since a device keeps it while it lives. The GUID also survives a restart of the driver.
 */
static int pmactr_likeness(const struct pmactr_entry *entry, u32 index, u64 guid)
{
	return entry ? 2 * (entry->index == index) + (entry->local_guid == guid) : -1;
}

static struct pmactr_entry *pmactr_find(const struct pmactr_key *key,
					const struct pmactr_port *owner, u32 index, u64 guid)
{
	struct pmactr_entry *entry, *unused = NULL;

	/* Two devices can have one bus address, and so one key. Each must get its own entry. */
	hash_for_each_possible(pmactr_table, entry, hash, pmactr_hash(key)) {
		if (memcmp(&entry->key, key, sizeof(*key)))
			continue;
		if (entry->users && owner && entry->owner == owner)
			return entry;
		if (!entry->users &&
		    pmactr_likeness(entry, index, guid) > pmactr_likeness(unused, index, guid))
			unused = entry;
	}
	return unused;
}

static struct pmactr_entry *pmactr_create(const struct pmactr_key *key)
{
	struct pmactr_entry *entry = kmem_cache_zalloc(pmactr_entry_cache, GFP_KERNEL);

	if (entry) {
		entry->key = *key;
		entry->users = 1;
		pmactr_record_init(&entry->record, ktime_get());
		hash_add(pmactr_table, &entry->hash, pmactr_hash(key));
	}
	return entry;
}

/*
 * Find or create the entry for @key, and return it, or NULL if memory is short. @owner is the
 * local port that the key names, or that the remote port is behind. @index and @guid are those of
 * the owner's device.
 */
struct pmactr_entry *pmactr_entry_get(const struct pmactr_key *key,
				      const struct pmactr_port *owner, u32 index, u64 guid)
{
	struct pmactr_entry *entry;

	mutex_lock(&pmactr_table_lock);
	entry = pmactr_find(key, owner, index, guid);
	if (!entry) {
		entry = pmactr_create(key);
	} else if (!entry->users++) {
		pmactr_unlist(entry);
		entry->record.state = PMACTR_STATE_PROBING;
	}
	if (entry) {
		entry->owner = owner;
		entry->index = index;
		entry->local_guid = guid;
	}
	mutex_unlock(&pmactr_table_lock);
	return entry;
}

/* Return a new entry for the caller to fill and let go of, or NULL if memory is short. */
struct pmactr_entry *pmactr_entry_add(const struct pmactr_key *key)
{
	struct pmactr_entry *entry;

	mutex_lock(&pmactr_table_lock);
	entry = pmactr_create(key);
	mutex_unlock(&pmactr_table_lock);
	return entry;
}

/* Return the unused entry that the device with that @index would get, or NULL. */
struct pmactr_entry *pmactr_entry_peek(const struct pmactr_key *key, u32 index)
{
	struct pmactr_entry *entry;

	mutex_lock(&pmactr_table_lock);
	entry = pmactr_find(key, NULL, index, 0);
	mutex_unlock(&pmactr_table_lock);
	return entry;
}

/* Tell whether the table already has the port of an entry that was just added. */
bool pmactr_entry_has_twin(const struct pmactr_entry *entry)
{
	const struct pmactr_entry *other = pmactr_entry_peek(&entry->key, entry->index);

	return other && other->index == entry->index;
}

/* Pass on the entries from @pos on, which is at first 0. An error of @fn leaves it at that one. */
int pmactr_table_walk(u64 *pos, pmactr_entry_fn *fn, void *data)
{
	struct pmactr_entry *entry;
	u64 bucket, here;
	int err = 0;

	/* The high half of a position is a bucket, and the low half a place in it. */
	mutex_lock(&pmactr_table_lock);
	for (bucket = *pos >> 32; !err && bucket < HASH_SIZE(pmactr_table); bucket++) {
		here = bucket << 32;
		hlist_for_each_entry(entry, &pmactr_table[bucket], hash) {
			if (!err && here >= *pos) {
				*pos = here;
				err = fn(entry, data);
			}
			here++;
		}
	}
	mutex_unlock(&pmactr_table_lock);
	return err;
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
