// SPDX-License-Identifier: GPL-2.0
/*
 * The agent transport: MADs over the port's management QPs.
 *
 * A posted request gets ->done() exactly once. Its owner keeps the send buffer
 * until then, so that it can cancel at any time, and frees it afterwards.
 * The handlers only copy, because all management traffic of the port waits for them.
 *
 * Questions to the subnet administrator go this way too, and not through ib_sa. That
 * would hand them to ibacm, if it runs, which answers from a cache for up to a day.
 */
#include <linux/moduleparam.h>
#include <rdma/ib_cache.h>
#include <rdma/ib_smi.h>

#include "mad/agent.h"

#define TIMEOUT_MS	500
#define SA_TIMEOUT_MS	2000
#define MAX_SMP_WINDOW	64

static unsigned int pmactr_smps = 4;

/* Return how many SMPs a local port may have in flight. */
unsigned int pmactr_smp_window(void)
{
	return READ_ONCE(pmactr_smps);
}

static int pmactr_check_reply(struct pmactr_attempt *attempt, const struct ib_mad_recv_wc *recv)
{
	const struct ib_mad *mad = recv->recv_buf.mad;
	int err;

	if (recv->wc->byte_len < sizeof(struct ib_grh) + sizeof(*mad))
		return -EBADMSG;

	attempt->status = be16_to_cpu(mad->mad_hdr.status);
	if (pmactr_is_directed(&attempt->query))
		attempt->status &= ~be16_to_cpu(IB_SMP_DIRECTION);
	else if (recv->wc->slid != attempt->to.lid)
		return -EBADMSG;

	err = pmactr_wire_status(attempt->status);
	if (err)
		return err;
	return pmactr_wire_answers(mad, &attempt->query) ? 0 : -EBADMSG;
}

static void pmactr_recv_handler(struct ib_mad_agent *mad_agent, struct ib_mad_send_buf *buf,
				struct ib_mad_recv_wc *recv)
{
	if (buf) {
		struct pmactr_request *request = buf->context[0];

		request->attempt.err = pmactr_check_reply(&request->attempt, recv);
		memcpy(request->data, (u8 *)recv->recv_buf.mad + PMACTR_DATA_OFFSET,
		       PMACTR_DATA_SIZE);
	}
	ib_free_recv_mad(recv);
}

static void pmactr_send_handler(struct ib_mad_agent *mad_agent, struct ib_mad_send_wc *wc)
{
	struct pmactr_request *request = wc->send_buf->context[0];

	request->done(request);
}

static int pmactr_register(struct pmactr_agent *agent, enum ib_qp_type type,
			   struct ib_mad_agent **result)
{
	struct ib_mad_agent *mad_agent;

	mad_agent = ib_register_mad_agent(agent->ibdev, agent->port, type, NULL, 0,
					  pmactr_send_handler, pmactr_recv_handler, NULL, 0);
	if (!IS_ERR(mad_agent))
		*result = mad_agent;

	/* Any other error means that the port lacks this QP, or policy denies it. */
	return PTR_ERR_OR_ZERO(mad_agent) == -ENOMEM ? -ENOMEM : 0;
}

/* Set up a zeroed agent. It cannot send until pmactr_agent_open() is called. */
void pmactr_agent_init(struct pmactr_agent *agent, struct ib_device *ibdev, u32 port)
{
	agent->ibdev = ibdev;
	agent->port = port;
	pmactr_window_init(&agent->smp_window);
	pmactr_window_init(&agent->sa_window);
	mutex_init(&agent->lock);
	pmactr_agent_invalidate(agent);
}

/**
 * pmactr_agent_open() - register with the MAD layer, if the port is fit for it
 * @agent: the agent; call pmactr_agent_close() even after an error
 *
 * Return: 0 or -ENOMEM.
 */
int pmactr_agent_open(struct pmactr_agent *agent)
{
	struct ib_device *ibdev = agent->ibdev;
	u32 port = agent->port;
	int err;

	if (!rdma_protocol_ib(ibdev, port) || !rdma_cap_ib_mad(ibdev, port) ||
	    !rdma_cap_ib_cm(ibdev, port) || rdma_cap_opa_mad(ibdev, port) ||
	    rdma_is_grh_required(ibdev, port))
		return 0;

	err = pmactr_register(agent, IB_QPT_GSI, &agent->gsi);
	if (!err && rdma_cap_ib_smi(ibdev, port))
		err = pmactr_register(agent, IB_QPT_SMI, &agent->smi);
	return err;
}

/* Unregister from the MAD layer. No request may have a send buffer or an address handle. */
void pmactr_agent_close(struct pmactr_agent *agent)
{
	if (agent->smi)
		ib_unregister_mad_agent(agent->smi);
	if (agent->gsi)
		ib_unregister_mad_agent(agent->gsi);
}

/* The P_Key cache falls back to the limited entry, so check which one it has found. */
static bool pmactr_is_full_member(struct pmactr_agent *agent)
{
	u16 index, pkey;

	return !ib_find_cached_pkey(agent->ibdev, agent->port, IB_DEFAULT_PKEY_FULL, &index) &&
	       !ib_get_cached_pkey(agent->ibdev, agent->port, index, &pkey) &&
	       pkey == IB_DEFAULT_PKEY_FULL;
}

/* ib_query_port() is a firmware command, so it runs only if the last answer is stale. */
static int pmactr_query_port(struct pmactr_agent *agent)
{
	struct ib_port_attr attr;

	if (!atomic_xchg(&agent->stale, false))
		return 0;

	if (ib_query_port(agent->ibdev, agent->port, &attr)) {
		pmactr_agent_invalidate(agent);
		return -EIO;
	}

	agent->queried_at = ktime_get();
	agent->lid = attr.state >= IB_PORT_ACTIVE ? attr.lid : 0;
	pmactr_link_update(&agent->link, attr.state, attr.phys_state, (struct pmactr_rates) {
		pmactr_link_lanes(attr.active_width), attr.active_speed });
	WRITE_ONCE(agent->sm_lid, attr.sm_lid);
	WRITE_ONCE(agent->sm_sl, attr.sm_sl);
	WRITE_ONCE(agent->limited, agent->gsi && !pmactr_is_full_member(agent));
	return 0;
}

/* Return the port's own LID, -ENETDOWN if the port is not active, or -EIO. */
int pmactr_agent_lid(struct pmactr_agent *agent)
{
	int ret;

	mutex_lock(&agent->lock);
	ret = pmactr_query_port(agent) ?: agent->lid ?: -ENETDOWN;
	mutex_unlock(&agent->lock);
	return ret;
}

/**
 * pmactr_agent_link() - bring the port's own link up to date
 * @agent: the agent
 * @link: the link; left as it is if the driver fails
 * @not_before: ask the driver again if it was last asked before this time
 *
 * Return: when the driver was last asked.
 */
ktime_t pmactr_agent_link(struct pmactr_agent *agent, struct pmactr_link *link, ktime_t not_before)
{
	ktime_t queried_at;

	mutex_lock(&agent->lock);
	if (agent->queried_at < not_before)
		pmactr_agent_invalidate(agent);
	if (!pmactr_query_port(agent))
		pmactr_link_update(link, agent->link.state, agent->link.phys_state,
				   agent->link.active);
	queried_at = agent->queried_at;
	mutex_unlock(&agent->lock);
	return queried_at;
}

static struct ib_mad_agent *pmactr_mad_agent(const struct pmactr_agent *agent,
					     const struct pmactr_attempt *attempt)
{
	return pmactr_is_smp(&attempt->query) ? agent->smi : agent->gsi;
}

/* Return a transaction ID that no recent attempt had, so a late reply matches nothing. */
u64 pmactr_agent_tid(struct pmactr_agent *agent, const struct pmactr_attempt *attempt)
{
	struct ib_mad_agent *mad_agent = pmactr_mad_agent(agent, attempt);
	u64 high = mad_agent ? mad_agent->hi_tid : 0;

	return high << 32 | (u32)atomic_inc_return(&agent->next_tid);
}

/* Free the address handle of a request that is not posted, if it has one. */
void pmactr_agent_drop_ah(struct pmactr_request *request)
{
	if (request->ah)
		rdma_destroy_ah(request->ah, RDMA_DESTROY_AH_SLEEPABLE);
	request->ah = NULL;
}

/* Give a request its address handle. That of its last attempt serves if the path is the same. */
static int pmactr_get_ah(struct ib_mad_agent *mad_agent, struct pmactr_request *request)
{
	struct rdma_ah_attr ah_attr = { .type = RDMA_AH_ATTR_TYPE_IB };
	const struct pmactr_address *to = &request->attempt.to;
	struct ib_ah *ah;

	if (request->ah && request->ah_to.lid == to->lid && request->ah_to.sl == to->sl)
		return 0;

	pmactr_agent_drop_ah(request);
	rdma_ah_set_dlid(&ah_attr, to->lid);
	rdma_ah_set_sl(&ah_attr, to->sl);
	rdma_ah_set_port_num(&ah_attr, mad_agent->port_num);
	ah = rdma_create_ah(mad_agent->qp->pd, &ah_attr, RDMA_CREATE_AH_SLEEPABLE);
	if (IS_ERR(ah))
		return PTR_ERR(ah);

	request->ah = ah;
	request->ah_to = *to;
	return 0;
}

/**
 * pmactr_agent_post() - send a request once, with no retries
 * @agent: the agent
 * @request: the query, address and transaction ID
 *
 * Return: 0 if ->done() will be called, else an errno.
 */
int pmactr_agent_post(struct pmactr_agent *agent, struct pmactr_request *request)
{
	struct pmactr_attempt *attempt = &request->attempt;
	struct ib_mad_agent *mad_agent = pmactr_mad_agent(agent, attempt);
	bool to_sa = pmactr_is_sa(&attempt->query);
	struct ib_mad_send_buf *buf;
	u16 pkey_index = 0;
	union ib_gid gid;
	int err;

	if (!mad_agent || (mad_agent == agent->smi && !pmactr_smp_window()))
		return -EPERM;
	if (attempt->to.qpn &&
	    ib_find_cached_pkey(agent->ibdev, agent->port, attempt->to.pkey, &pkey_index))
		return -ENOKEY;
	if (to_sa && (!attempt->to.lid || rdma_query_gid(agent->ibdev, agent->port, 0, &gid)))
		return -EHOSTUNREACH;

	err = pmactr_get_ah(mad_agent, request);
	if (err)
		return err;

	buf = ib_create_send_mad(mad_agent, attempt->to.qpn, pkey_index, 0, IB_MGMT_MAD_HDR,
				 IB_MGMT_MAD_DATA, GFP_KERNEL, IB_MGMT_BASE_VERSION);
	if (IS_ERR(buf))
		return PTR_ERR(buf);

	pmactr_wire_encode(buf->mad, &attempt->query, attempt->tid, gid.raw);
	buf->ah = request->ah;
	buf->timeout_ms = to_sa ? SA_TIMEOUT_MS : TIMEOUT_MS;
	buf->context[0] = request;
	request->buf = buf;
	attempt->err = -ETIMEDOUT;

	err = ib_post_send_mad(buf, NULL);
	if (err)
		ib_free_send_mad(buf);
	return err;
}

static int pmactr_set_smp_window(const char *text, const struct kernel_param *kp)
{
	unsigned int old = pmactr_smps, new;

	if (kstrtouint(text, 10, &new) || new > MAX_SMP_WINDOW)
		return -EINVAL;

	/* Watches that have been failing for want of SMPs try again at once. */
	WRITE_ONCE(pmactr_smps, new);
	pmactr_worker_signal_all(NULL, new && !old ? PMACTR_SIGNAL_EVENT : 0);
	return 0;
}

static const struct kernel_param_ops pmactr_smp_window_ops = {
	.set = pmactr_set_smp_window,
	.get = param_get_uint,
};

module_param_cb(smp_window, &pmactr_smp_window_ops, &pmactr_smps, 0644);
MODULE_PARM_DESC(smp_window, "SMPs in flight for each local port, 0 (send none) to 64 (default 4)");
