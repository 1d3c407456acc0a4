/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_MAD_AGENT_H
#define PMACTR_MAD_AGENT_H

#include <linux/mutex.h>

#include "mad/request.h"
#include "mad/window.h"
#include "pma/link.h"

/**
 * struct pmactr_agent - a local port's access to its fabric
 * @ibdev: the device
 * @port: the port number
 * @gsi: agent on QP1, or NULL if the port cannot reach a PMA that way
 * @smi: agent on QP0, or NULL if it cannot send SMPs
 * @next_tid: low half of the next transaction ID
 * @smp_window: bounds the SMPs in flight
 * @sa_window: lets one question at a time go to the subnet administrator
 * @sa_silent_at: when such a question last timed out; only the poller that is inside
 *	@sa_window touches it
 * @stale: a port event has come since @lid was read
 * @lock: guards the fields below
 * @link: what ib_query_port() said
 * @queried_at: when ib_query_port() last succeeded
 * @lid: the port's LID, or 0 while it is not active
 * @sm_lid: the subnet manager's LID, or 0
 * @sm_sl: the service level on which to reach the subnet manager
 * @limited: the port is not a full member of the default partition
 */
struct pmactr_agent {
	struct ib_device *ibdev;
	u32 port;
	struct ib_mad_agent *gsi;
	struct ib_mad_agent *smi;
	atomic_t next_tid;
	struct pmactr_window smp_window;
	struct pmactr_window sa_window;
	ktime_t sa_silent_at;
	atomic_t stale;
	struct mutex lock;	/* held across ib_query_port() */
	struct pmactr_link link;
	ktime_t queried_at;
	u16 lid;
	u16 sm_lid;
	u8 sm_sl;
	bool limited;
};

unsigned int pmactr_smp_window(void);
int pmactr_agent_open(struct pmactr_agent *agent);
void pmactr_agent_close(struct pmactr_agent *agent);
void pmactr_agent_init(struct pmactr_agent *agent, struct ib_device *ibdev, u32 port);
int pmactr_agent_lid(struct pmactr_agent *agent);
ktime_t pmactr_agent_link(struct pmactr_agent *agent, struct pmactr_link *link, ktime_t not_before);
u64 pmactr_agent_tid(struct pmactr_agent *agent, const struct pmactr_attempt *attempt);
int pmactr_agent_post(struct pmactr_agent *agent, struct pmactr_request *request);
void pmactr_agent_drop_ah(struct pmactr_request *request);

static inline void pmactr_agent_invalidate(struct pmactr_agent *agent)
{
	atomic_set(&agent->stale, true);
}

#endif
