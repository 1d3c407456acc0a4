/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PORTS_RECORD_H
#define PMACTR_PORTS_RECORD_H

#include <linux/list.h>
#include <uapi/rdma/pmactr_netlink.h>

#include "pma/tally.h"

#define PMACTR_ADAPTER_ID_SIZE	48

struct pmactr_port;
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
 * struct pmactr_record - a port's totals
 * @tally: belongs to the poller of a local port; for a remote port it is, with
 *         the next three, under the local port's watch_lock
 * @state: how the last sweep of a remote port went
 * @in_sweep: a watch is working on a copy of @tally
 * @lister: the watch that shows this port
 * @key: which port
 * @users: under the ledger's lock, as are the fields below
 * @owner: the local port of those users
 * @hash: in the table
 * @unused: in the list of records that may be dropped
 */
struct pmactr_record {
	struct pmactr_tally tally;
	enum pmactr_state state;
	bool in_sweep;
	struct pmactr_watch *lister;
	struct pmactr_key key;
	unsigned int users;
	const struct pmactr_port *owner;
	struct hlist_node hash;
	struct list_head unused;
};

struct pmactr_record *pmactr_ledger_get(const struct pmactr_key *key,
					const struct pmactr_port *owner);
void pmactr_ledger_put(struct pmactr_record *record, bool keep);
void pmactr_ledger_module_exit(void);

#endif
