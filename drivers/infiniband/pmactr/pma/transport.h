/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_TRANSPORT_H
#define PMACTR_PMA_TRANSPORT_H

#include "pma/cursor.h"

/* The ways to reach a local port's PMA, and which is in use. */
struct pmactr_transport {
	u32 driver;		/* the port's enum rdma_driver_id */
	bool direct;		/* process_mad() is in use, rather than the MAD agent */
	bool may_stand_in;	/* the driver may be asked while the agent has no link */
	bool may_fall_back;	/* the driver may take over, since the agent has read nothing */
	bool answered;		/* the PMA that is being asked has sent a well-formed reply */
	struct pmactr_backoff agent_retry;	/* when to go back, if the driver fails too */
};

void pmactr_transport_init(struct pmactr_transport *transport, struct pmactr_node *node,
			   u32 driver, bool agent, bool direct, ktime_t now);
void pmactr_transport_event(struct pmactr_transport *transport, struct pmactr_node *node,
			    ktime_t now);
int pmactr_transport_begin(struct pmactr_transport *transport, struct pmactr_cursor *cursor,
			   struct pmactr_node *node, int lid, bool limited, ktime_t now);
int pmactr_transport_step(struct pmactr_transport *transport, struct pmactr_cursor *cursor,
			  int err, const u8 *data, ktime_t now);

#endif
