// SPDX-License-Identifier: GPL-2.0
/* Carries a MAD to the port that has its LID, takes its time, and brings the reply. */
#include <linux/hrtimer.h>
#include <linux/wait_bit.h>
#include <rdma/ib_smi.h>

#include "sim.h"

struct sim_flight {
	struct list_head list;
	struct hrtimer timer;
	struct sim_port *from;		/* NULL once either end has gone */
	struct sim_port *to;
	bool is_smp;
	struct sim_packet packet;
};

DEFINE_SPINLOCK(sim_lock);
EXPORT_SYMBOL_GPL(sim_lock);
static struct sim_port *sim_lids[SIM_LIDS];
static LIST_HEAD(sim_flights);
static atomic_t sim_timers;

/* Give @lid to @to. With @from, only if that port still has it. */
void sim_route(u32 lid, struct sim_port *from, struct sim_port *to)
{
	if (lid && lid < SIM_LIDS && (!from || sim_lids[lid] == from))
		sim_lids[lid] = to;
}
EXPORT_SYMBOL_GPL(sim_route);

static bool sim_is_directed(const struct sim_packet *packet)
{
	return packet->mad.mad_hdr.mgmt_class == IB_MGMT_CLASS_SUBN_DIRECTED_ROUTE;
}

static struct sim_port *sim_destination(struct sim_port *from, const struct sim_packet *packet)
{
	const struct ib_smp *smp = (const struct ib_smp *)&packet->mad;
	struct sim_port *to;

	if (sim_is_directed(packet))
		to = smp->hop_cnt == 1 ? from->peer : NULL;
	else
		to = packet->dlid < SIM_LIDS ? sim_lids[packet->dlid] : NULL;

	if (!to || !from->knobs.link || !to->knobs.link ||
	    (to != from && packet->dlid < from->knobs.dead_below))
		return NULL;
	if (!packet->dest_qp)
		return sim_smp_is_lost(to, &packet->mad) ? NULL : to;

	if (to->knobs.drop_sls & BIT(packet->sl))
		return NULL;

	/* Two limited members of a partition cannot talk, nor one to itself. */
	return to->knobs.qp1 && (from->knobs.pkey | to->knobs.pkey) & 0x8000 ? to : NULL;
}

/* Hand a packet to the host behind @port, if it has ever listened. */
static void sim_deliver(struct sim_port *port, const struct sim_packet *packet)
{
	if (port->receive)
		port->receive(port, packet);
}

static void sim_arrive(struct sim_port *from, struct sim_port *to, struct sim_packet *packet)
{
	struct ib_mad_hdr *hdr = &packet->mad.mad_hdr;

	if (!packet->dest_qp) {
		/* An SMP for the switch at the end of the cable comes in by that cable. */
		if (to->node->kind->is_switch && from->peer && from->peer->node == to->node)
			to = from->peer;
		sim_sma(to, &packet->mad);
	} else if (to->node->kind->host_pma || hdr->mgmt_class != IB_MGMT_CLASS_PERF_MGMT ||
		   hdr->method & IB_MGMT_METHOD_RESP) {
		sim_deliver(to, packet);
		return;
	} else if (sim_pma(to, packet, false) != (IB_MAD_RESULT_SUCCESS | IB_MAD_RESULT_REPLY)) {
		return;
	}

	swap(packet->slid, packet->dlid);
	swap(packet->src_qp, packet->dest_qp);
	if (from->knobs.link)
		sim_deliver(from, packet);
}

static void sim_land(struct sim_flight *flight)
{
	flight->from->sending--;
	flight->from->sending_smps -= flight->is_smp;
	flight->to->receiving--;
	flight->from = NULL;
	list_del(&flight->list);
}

static enum hrtimer_restart sim_timer(struct hrtimer *timer)
{
	struct sim_flight *flight = container_of(timer, struct sim_flight, timer);
	unsigned long flags;

	spin_lock_irqsave(&sim_lock, flags);
	if (flight->from) {
		/* The LID may have changed hands on the way. */
		struct sim_port *to = sim_destination(flight->from, &flight->packet);

		if (to)
			sim_arrive(flight->from, to, &flight->packet);
		sim_land(flight);
	}
	spin_unlock_irqrestore(&sim_lock, flags);

	kfree(flight);
	if (atomic_dec_and_test(&sim_timers))
		wake_up_var(&sim_timers);
	return HRTIMER_NORESTART;
}

void sim_transmit(struct sim_port *port, const struct sim_packet *packet)
{
	struct sim_port *to = sim_destination(port, packet);
	struct sim_flight *flight;

	port->calls.sent++;
	/* A simulated switch answers for its LID in place of the one in ibsim. */
	if (port->cable && !(to && to->node->kind->is_switch)) {
		port->transmit(port->cable, packet);
		return;
	}
	if (!to)
		return;

	/* With a host PMA, the time is spent in process_mad(). */
	if (!to->knobs.latency_us || to->node->kind->host_pma) {
		struct sim_packet copy = *packet;

		sim_arrive(port, to, &copy);
		return;
	}

	flight = kmalloc(sizeof(*flight), GFP_ATOMIC);
	if (!flight)
		return;

	flight->from = port;
	flight->to = to;
	flight->packet = *packet;
	list_add(&flight->list, &sim_flights);
	port->sending++;
	port->calls.most_sent = max_t(u64, port->calls.most_sent, port->sending);
	flight->is_smp = !packet->dest_qp;
	port->sending_smps += flight->is_smp;
	port->calls.most_smps_sent = max_t(u64, port->calls.most_smps_sent, port->sending_smps);
	to->receiving++;
	to->calls.most_received = max_t(u64, to->calls.most_received, to->receiving);

	atomic_inc(&sim_timers);
	hrtimer_setup(&flight->timer, sim_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
	hrtimer_start(&flight->timer, (u64)to->knobs.latency_us * NSEC_PER_USEC, HRTIMER_MODE_REL);
}
EXPORT_SYMBOL_GPL(sim_transmit);

/* Leave no pointer to a node that is about to be freed. */
void sim_forget(struct sim_node *node)
{
	struct sim_flight *flight, *next;
	int i;

	list_for_each_entry_safe(flight, next, &sim_flights, list)
		if (flight->from->node == node || flight->to->node == node)
			sim_land(flight);

	for (i = 0; i <= node->nr_ports; i++) {
		struct sim_port *port = &node->ports[i];

		sim_route(port->knobs.lid, port, NULL);
		sim_route(port->knobs.redirect_lid, port, NULL);
		if (port->peer)
			port->peer->peer = NULL;
	}
}

void sim_fabric_drain(void)
{
	wait_var_event(&sim_timers, !atomic_read(&sim_timers));
	/* The last timer function has yet to return. */
	synchronize_rcu();
}
