// SPDX-License-Identifier: GPL-2.0
/*
 * The floor of the sweep's benchmark: the packets of a sweep, sent through the MAD layer with
 * nothing else done. Each switch has one in flight, and its handler posts the next. No reply
 * is decoded, and no window holds a switch back.
 */
#include <rdma/ib_mad.h>
#include <rdma/ib_pma.h>
#include <rdma/ib_smi.h>

#include "sim.h"

struct sim_asker {
	const struct sim_loop *loop;
	struct ib_mad_agent *smi, *gsi;
	struct ib_ah *ah;
	u32 tid;
	unsigned int sent, answered;
	struct completion done;
};

/* Each port is asked for its counters, and then the switch for its GUID. */
static unsigned int sim_loop_packets(const struct sim_loop *loop)
{
	return loop->ports * (1 + loop->narrow) + 1;
}

static int sim_loop_post(struct sim_asker *asker)
{
	bool is_smp = asker->sent + 1 == sim_loop_packets(asker->loop);
	struct ib_mad_agent *agent = is_smp ? asker->smi : asker->gsi;
	unsigned int per_port = 1 + asker->loop->narrow;
	struct ib_mad_send_buf *buf;
	struct ib_pma_mad *mad;
	int err;

	buf = ib_create_send_mad(agent, !is_smp, 0, 0, IB_MGMT_MAD_HDR, IB_MGMT_MAD_DATA,
				 GFP_KERNEL, IB_MGMT_BASE_VERSION);
	if (IS_ERR(buf))
		return PTR_ERR(buf);

	mad = buf->mad;
	mad->mad_hdr = (struct ib_mad_hdr) {
		.base_version = IB_MGMT_BASE_VERSION,
		.mgmt_class = is_smp ? IB_MGMT_CLASS_SUBN_LID_ROUTED : IB_MGMT_CLASS_PERF_MGMT,
		.class_version = 1,
		.method = IB_MGMT_METHOD_GET,
		.tid = cpu_to_be64((u64)agent->hi_tid << 32 | asker->tid++),
		.attr_id = is_smp ? IB_SMP_ATTR_NODE_INFO :
			   asker->sent % per_port ? IB_PMA_PORT_COUNTERS : IB_PMA_PORT_COUNTERS_EXT,
	};
	if (!is_smp)
		mad->data[1] = 1 + asker->sent / per_port;
	buf->ah = asker->ah;
	buf->timeout_ms = 5000;
	buf->context[0] = asker;

	asker->sent++;
	err = ib_post_send_mad(buf, NULL);
	if (err)
		ib_free_send_mad(buf);
	return err;
}

static void sim_loop_received(struct ib_mad_agent *agent, struct ib_mad_send_buf *buf,
			      struct ib_mad_recv_wc *recv)
{
	if (buf && !recv->recv_buf.mad->mad_hdr.status)
		((struct sim_asker *)buf->context[0])->answered++;
	ib_free_recv_mad(recv);
}

static void sim_loop_sent(struct ib_mad_agent *agent, struct ib_mad_send_wc *wc)
{
	struct sim_asker *asker = wc->send_buf->context[0];

	ib_free_send_mad(wc->send_buf);
	if (asker->sent == sim_loop_packets(asker->loop) || sim_loop_post(asker))
		complete(&asker->done);
}

static int sim_loop_run(struct sim_loop *loop, struct ib_mad_agent *smi, struct ib_mad_agent *gsi)
{
	struct rdma_ah_attr address = { .type = RDMA_AH_ATTR_TYPE_IB, .port_num = gsi->port_num };
	struct sim_asker *askers = kcalloc(loop->switches, sizeof(*askers), GFP_KERNEL);
	ktime_t start = ktime_get();
	unsigned int i;

	if (!askers)
		return -ENOMEM;

	for (i = 0; i < loop->switches; i++) {
		askers[i] = (struct sim_asker){ loop, smi, gsi, .tid = i << 16 };
		init_completion(&askers[i].done);
		rdma_ah_set_dlid(&address, loop->lids[i]);
		askers[i].ah = rdma_create_ah(gsi->qp->pd, &address, RDMA_CREATE_AH_SLEEPABLE);
		if (IS_ERR(askers[i].ah) || sim_loop_post(&askers[i]))
			complete(&askers[i].done);
	}
	for (i = 0; i < loop->switches; i++) {
		wait_for_completion(&askers[i].done);
		loop->answered += askers[i].answered;
		if (!IS_ERR(askers[i].ah))
			rdma_destroy_ah(askers[i].ah, RDMA_DESTROY_AH_SLEEPABLE);
	}
	loop->us = ktime_us_delta(ktime_get(), start);
	kfree(askers);
	return 0;
}

/* Send the packets from a port of an adapter, and note in @loop how that went. */
int sim_bare_loop(struct sim_port *port, struct sim_loop *loop)
{
	struct ib_mad_agent *smi, *gsi;
	int err;

	smi = ib_register_mad_agent(port->node->ibdev, port->num, IB_QPT_SMI, NULL, 0,
				    sim_loop_sent, sim_loop_received, NULL, 0);
	if (IS_ERR(smi))
		return PTR_ERR(smi);

	gsi = ib_register_mad_agent(port->node->ibdev, port->num, IB_QPT_GSI, NULL, 0,
				    sim_loop_sent, sim_loop_received, NULL, 0);
	err = PTR_ERR_OR_ZERO(gsi) ?: sim_loop_run(loop, smi, gsi);
	if (!IS_ERR(gsi))
		ib_unregister_mad_agent(gsi);
	ib_unregister_mad_agent(smi);
	return err;
}
