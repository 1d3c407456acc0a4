/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_LEDGER_H
#define PMACTR_LEDGER_H

#include <linux/list.h>

#include "tally.h"

#define PMACTR_ADAPTER_ID_SIZE	48

/**
 * struct pmactr_key - names a port in a way that outlives its driver
 * @adapter: bus address or node GUID, padded with zeros; empty if it has neither
 * @port: the local port
 */
struct pmactr_key {
	char adapter[PMACTR_ADAPTER_ID_SIZE];
	u32 port;
};

/**
 * struct pmactr_record - a port's totals
 * @tally: belongs to the record's users
 * @key: which port
 * @users: under the ledger's lock, as are the fields below
 * @hash: in the table
 * @unused: in the list of records that may be dropped
 */
struct pmactr_record {
	struct pmactr_tally tally;
	struct pmactr_key key;
	unsigned int users;
	struct hlist_node hash;
	struct list_head unused;
};

struct pmactr_record *pmactr_ledger_get(const struct pmactr_key *key);
void pmactr_ledger_put(struct pmactr_record *record, bool keep);
void pmactr_ledger_module_exit(void);

#endif
