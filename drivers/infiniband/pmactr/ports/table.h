/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PORTS_TABLE_H
#define PMACTR_PORTS_TABLE_H

#include <linux/list.h>
#include <uapi/rdma/pmactr_netlink.h>

#include "pma/record.h"
#include "ports/log.h"

struct pmactr_watch;

/**
 * struct pmactr_key - names a port in a way that outlives its driver
 * @adapter: bus address or node GUID, padded with zeros; empty if it has neither
 * @port: the local port
 * @remote: the fields below name a port behind that one
 * @remote_port: its number
 * @lid: its node's LID, if @guid is not known
 * @guid: its node's GUID
 *
 * It is compared as bytes, and has no padding.
 */
struct pmactr_key {
	char adapter[PMACTR_ADAPTER_ID_SIZE];
	u32 port;
	bool remote;
	u8 remote_port;
	u16 lid;
	u64 guid;
};

/**
 * struct pmactr_entry - one port in the table, with its record
 * @record: belongs to the poller of a local port. For a remote port, it and the next
 *	    three fields are under the local port's watch_lock.
 * @lister: the watch that shows this port to readers
 * @groups: the groups that any watch of this port reads
 * @logged_failing: the event log last said that its PMA is failing
 * @logged_removal: it last said that a local port's device has gone
 * @removed_index: the index of that device
 * @share: its share of the event log
 * @key: which port it is
 * @users: how many have it in use; under pmactr_table_lock, as are the fields below
 * @owner: the local port of those users
 * @index: the index of the device that last had it
 * @local_guid: that device's GUID
 * @hash: its place in the table
 * @unused: its place in the list of entries that may be dropped
 */
struct pmactr_entry {
	struct pmactr_record record;
	struct pmactr_watch *lister;
	u8 groups;
	bool logged_failing;
	bool logged_removal;
	u32 removed_index;
	struct pmactr_share *share;
	struct pmactr_key key;
	unsigned int users;
	const struct pmactr_port *owner;
	u32 index;
	u64 local_guid;
	struct hlist_node hash;
	struct list_head unused;
};

/* Turn the key of a local port into that of port @num of a node behind it. */
static inline void pmactr_key_behind(struct pmactr_key *key, const struct pmactr_identity *node,
				     u8 num)
{
	key->remote = true;
	key->remote_port = num;
	key->guid = node->guid;
	key->lid = node->guid ? 0 : node->lid;
}

typedef int pmactr_entry_fn(const struct pmactr_entry *entry, void *data);

struct pmactr_entry *pmactr_entry_get(const struct pmactr_key *key,
				      const struct pmactr_port *owner, u32 index, u64 guid);
void pmactr_entry_put(struct pmactr_entry *entry, bool keep);

/* These are for a module that is suspended, in which no port has an entry in use. */
struct pmactr_entry *pmactr_entry_add(const struct pmactr_key *key);
struct pmactr_entry *pmactr_entry_peek(const struct pmactr_key *key, u32 index);
bool pmactr_entry_has_twin(const struct pmactr_entry *entry);
int pmactr_table_walk(u64 *pos, pmactr_entry_fn *fn, void *data);

int pmactr_table_module_init(void);
void pmactr_table_module_exit(void);

#endif
