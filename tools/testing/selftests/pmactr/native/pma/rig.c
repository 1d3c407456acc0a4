// SPDX-License-Identifier: GPL-2.0
/* Does for a sweep what the poller and the fabric do in the kernel, on a clock of its own. */
#include "rig.h"

struct rig rig;

static const struct sim_kind adapter_kind = { "plain" };
static const struct sim_kind switch_kind = { "switch", .is_switch = true };

ktime_t ktime_get(void)
{
	return rig.now;
}

void *kmemdup(const void *from, size_t size, int gfp)
{
	if (!rig.fail_allocations)
		return memcpy(malloc(size), from, size);

	rig.fail_allocations--;
	return NULL;
}

static int bind(struct pmactr_sweep *sweep, const struct pmactr_identity *node)
{
	int num, bound = node->guid ? node->guid - 1 : RIG_NODES;

	if (rig.bound == RIG_NODES && node->guid)
		for (num = 1; num <= RIG_PORTS; num++)
			pmactr_totals_merge(&rig.totals[bound][num], totals(num));
	rig.bound = bound;
	return 0;
}

static struct pmactr_totals *next(struct pmactr_sweep *sweep, unsigned long *num)
{
	*num = *num ?: 1;
	return rig.bound >= 0 && *num <= rig.nodes[0]->nr_ports ? totals(*num) : NULL;
}

static bool may_clear(struct pmactr_sweep *sweep, u8 num)
{
	return rig.may_clear;
}

static void report(struct pmactr_sweep *sweep, u8 num, struct pmactr_totals *group,
		   const struct pmactr_news *news)
{
	unsigned int id;

	if (group != totals(num)) {
		rig.optional_errors |= (u64)news->errors << group->tally.group->first;
		return;
	}

	for_each_set_bit(id, &news->errors, PMACTR_COUNTERS)
		rig.rises[rig.bound][num] += totals(num)->held->count[id].total - total(num, id);
	rig.news.errors |= news->errors;
	rig.news.cleared |= news->cleared;
	rig.news.saturated |= news->saturated;
	rig.link_changes += news->link;
}

static const struct pmactr_sweep_ops ops = { bind, next, may_clear, report };

static struct sim_node *new_node(int i, const struct sim_kind *kind, u8 nr_ports, u64 caps)
{
	struct sim_node *node = calloc(1, sizeof(*node) + (nr_ports + 1) * sizeof(*node->ports));
	int num;

	node->kind = kind;
	node->guid = i + 1;
	node->nr_ports = nr_ports;
	for (num = 0; num <= nr_ports; num++) {
		node->ports[num].node = node;
		node->ports[num].num = num;
		node->ports[num].knobs = (struct sim_knobs) {
			.mask = (u16)caps, .mask2 = caps >> 32, .lid = RIG_LID, .link = 1, .smp = 1,
			SIM_4X_EDR,
		};
	}
	return node;
}

static void start(const struct sim_kind *kind, u8 nr_ports, u64 caps)
{
	int i, num;

	for (i = 0; i <= RIG_NODES; i++)
		for (num = 0; num <= RIG_PORTS; num++)
			pmactr_totals_destroy(&rig.totals[i][num]);
	for (i = 0; i < RIG_NODES; i++)
		free(rig.nodes[i]);

	memset(&rig, 0, sizeof(rig));
	rig.now = ktime_add_ms(0, 1000);
	for (i = 0; i < RIG_NODES; i++)
		rig.nodes[i] = new_node(i, kind, nr_ports, caps);
	for (i = 0; i <= RIG_NODES; i++)
		for (num = 0; num <= nr_ports; num++)
			pmactr_totals_init(&rig.totals[i][num], &pmactr_standard_group, rig.now);

	rig.at_lid = rig.nodes[0];
	rig.may_clear = true;
	rig.event = true;
	rig.sweep.ops = &ops;
	rig.sweep.interval_ms = 1000;
	rig.sweep.may_clear = true;
	rig.sweep.finder.node.lid = RIG_LID;
	rig.sweep.finder.exit_port = 1;
}

/* Start again, with port 1 of an adapter. */
void rig_local(u64 caps)
{
	start(&adapter_kind, 1, caps);
}

/* Start again, with a watch of a LID that the first of two switches has. */
void rig_switches(u8 nr_ports, u64 caps)
{
	start(&switch_kind, nr_ports, caps);
	rig.sweep.finder.way = PMACTR_BY_LID;
	rig.bound = -1;
}

/* Start again, with a watch of the switch at the end of a cable. */
void rig_peer(u64 caps)
{
	rig_switches(1, caps);
	rig.sweep.finder.way = PMACTR_BY_CABLE;
	rig.nodes[1]->kind = &adapter_kind;
}

static bool answer(struct sim_packet *packet)
{
	struct sim_node *node = rig.at_lid;
	struct sim_port *home = node ? &node->ports[!node->kind->is_switch] : NULL;

	if (pmactr_is_pma(&rig.sweep.query)) {
		rig.queries++;
		return home && sim_pma(home, packet, false) ==
			       (IB_MAD_RESULT_SUCCESS | IB_MAD_RESULT_REPLY);
	}

	/* For a peer, the second node stands for the local adapter. */
	if (pmactr_is_directed(&rig.sweep.query) && !rig.sweep.query.exit_port)
		home = &rig.nodes[1]->ports[1];

	rig.smps++;
	if (rig.lose_smps) {
		rig.lose_smps--;
		return false;
	}
	if (home && home->knobs.smp)
		sim_sma(home, &packet->mad);
	return home && home->knobs.smp;
}

static void exchange(void)
{
	struct sim_packet packet = { .size = sizeof(packet.mad) };
	struct pmactr_sweep *sweep = &rig.sweep;
	int err = -ETIMEDOUT;

	pmactr_wire_encode(&packet.mad, &sweep->query, 1);
	if (answer(&packet)) {
		u16 status = be16_to_cpu(packet.mad.mad_hdr.status & ~IB_SMP_DIRECTION);

		rig.now += LATENCY_US * NSEC_PER_USEC;
		err = pmactr_wire_status(status);
		if (!err && !pmactr_wire_answers(&packet.mad, &sweep->query))
			err = -EBADMSG;
	} else {
		rig.now = ktime_add_ms(rig.now, TIMEOUT_MS);
	}
	rig.sweeping = pmactr_sweep_step(sweep, err, (u8 *)&packet.mad + PMACTR_DATA_OFFSET,
					 rig.now) == PMACTR_MORE;
}

static void step_before(ktime_t limit)
{
	if (rig.sweeping) {
		exchange();
		return;
	}

	if (rig.event)
		pmactr_sweep_event(&rig.sweep);
	rig.event = false;

	rig.now = max(rig.now, min(pmactr_sweep_due(&rig.sweep), limit));
	if (rig.now < limit)
		rig.sweeping = pmactr_sweep_begin(&rig.sweep, rig.now) == PMACTR_MORE;
}

/* Send one query, or wait for the next sweep, but at most a second. */
void rig_step(void)
{
	step_before(ktime_add_ms(rig.now, 1000));
}

/* A port event arrives, or the watch is changed, before the next query is answered. */
void rig_cancel(void)
{
	if (rig.sweeping)
		EQ(pmactr_sweep_step(&rig.sweep, -ECANCELED, NULL, rig.now), -ECANCELED);
	rig.sweeping = false;
	rig.event = true;
}

void rig_run_ms(unsigned int ms)
{
	ktime_t end = ktime_add_ms(rig.now, ms);

	while (rig.now < end)
		step_before(end);
}

void rig_run_until(bool (*condition)(void))
{
	ktime_t limit = ktime_add_ms(rig.now, 600000);

	while (!condition()) {
		CHECK(rig.now < limit);
		rig_step();
	}
}

/* The simulator shares no table with pmactr, only the names. */
int sim_id(unsigned int id)
{
	static int ids[PMACTR_ALL_COUNTERS];

	while (strcmp(sim_counter_names[ids[id]], pmactr_counters[id].name))
		ids[id]++;
	return ids[id];
}

struct sim_port *port(u8 num)
{
	return &rig.nodes[0]->ports[num];
}

u64 *truth(u8 num, unsigned int id)
{
	sim_advance(port(num));
	return &port(num)->truth[sim_id(id)];
}

void clear_by_hand(struct sim_port *port, unsigned int id)
{
	port->narrow_base[sim_id(id)] = port->truth[sim_id(id)];
	port->wide_base[sim_id(id)] = port->truth[sim_id(id)];
}

struct pmactr_totals *totals(u8 num)
{
	return &rig.totals[max(rig.bound, 0)][num];
}

u64 total(u8 num, unsigned int id)
{
	return totals(num)->tally.count[id].total;
}

enum pmactr_state state(u8 num)
{
	return pmactr_port_state(rig.sweep.state, totals(num));
}

/* A different number of events for each counter, and small enough for the narrow ones. */
void burst(u8 num)
{
	unsigned int id;

	for (id = 0; id < PMACTR_COUNTERS; id++)
		*truth(num, id) += pmactr_counters[id].in[PMACTR_NARROW].width == 4 ? 1 : id + 1;
}

/* After a few seconds, each total is the truth and just these are marked. */
void expect_exact(u8 num, unsigned long lower_bound)
{
	unsigned long present;
	unsigned int id;

	rig_run_ms(5500);
	present = pmactr_tally_present(&totals(num)->tally);
	CHECK(present);
	EQ(state(num), PMACTR_STATE_OK);
	for_each_set_bit(id, &present, PMACTR_COUNTERS)
		EQ(total(num, id), *truth(num, id));
	EQ(totals(num)->tally.lower_bound, lower_bound);
}
