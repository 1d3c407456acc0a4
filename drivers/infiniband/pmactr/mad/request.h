/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_MAD_REQUEST_H
#define PMACTR_MAD_REQUEST_H

#include <linux/ktime.h>

#include "pma/wire.h"

/**
 * struct pmactr_attempt - one MAD and what became of it
 * @query: what was asked
 * @to: the address that it was sent to
 * @direct: it went through process_mad() rather than the MAD agent
 * @status: the reply's status field
 * @err: 0, -ETIMEDOUT, -EBADMSG for a reply that does not fit, a value of
 *       pmactr_wire_status(), or the reason it could not be sent
 * @tid: transaction ID
 * @sent_at: when it was sent
 */
struct pmactr_attempt {
	struct pmactr_query query;
	struct pmactr_address to;
	bool direct;
	u16 status;
	int err;
	u64 tid;
	ktime_t sent_at;
};

/* An attempt in the hands of a transport. */
struct pmactr_request {
	struct pmactr_attempt attempt;	/* the caller fills in its query and address */
	ktime_t ended_at;		/* when the reply or the timeout came */
	u8 data[PMACTR_DATA_SIZE];	/* the reply's attribute */
	struct ib_mad_send_buf *buf;	/* the MAD agent's send buffer */
	struct ib_ah *ah;		/* its address handle, or NULL */
	struct pmactr_address ah_to;	/* where that leads */
	void (*done)(struct pmactr_request *request);	/* the MAD agent calls it; no blocking */
};

/* direct.c */
int pmactr_direct_call(struct ib_device *ibdev, u32 port, struct pmactr_request *request);

#endif
