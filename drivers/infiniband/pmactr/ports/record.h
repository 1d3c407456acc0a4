/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PORTS_RECORD_H
#define PMACTR_PORTS_RECORD_H

#include <linux/list.h>
#include <uapi/rdma/pmactr_netlink.h>

#include "pma/totals.h"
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
 * struct pmactr_record - a port's totals
 * @totals: belong to the poller of a local port; for a remote port they are,
 *	    with @lister, under the local port's watch_lock
 * @lister: the watch that shows this port
 * @groups: the optional ones that any watch of it reads; locked like @lister
 * @logged_failing: the last word of the log on its PMA; locked like @totals
 * @share: of the log
 * @key: which port
 * @users: under pmactr_records_lock, as are the fields below
 * @owner: the local port of those users
 * @hash: in the table
 * @unused: in the list of records that may be dropped
 */
struct pmactr_record {
	struct pmactr_totals totals;
	struct pmactr_watch *lister;
	u8 groups;
	bool logged_failing;
	struct pmactr_share *share;
	struct pmactr_key key;
	unsigned int users;
	const struct pmactr_port *owner;
	struct hlist_node hash;
	struct list_head unused;
};

struct pmactr_record *pmactr_record_get(const struct pmactr_key *key,
					const struct pmactr_port *owner);
void pmactr_record_put(struct pmactr_record *record, bool keep);
int pmactr_record_module_init(void);
void pmactr_record_module_exit(void);

#endif
