// SPDX-License-Identifier: GPL-2.0
/* Does for a sweep what the poller and the fabric do in the kernel, on a clock of its own. */
#include <rdma/ib_user_ioctl_verbs.h>

#include "rig.h"

struct rig rig;
struct rig_poller poller;

const struct sim_kind mlx5_kind = {
	"mlx5", RDMA_DRIVER_MLX5, .driver_pma = true, .driver_mask = 0x0200,
	.driver_counts = GENMASK(20, 0), .any_attr = true, .function_traffic = true,
};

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

/* The node is the first field of its poller. */
static int *bound_of(struct pmactr_node *node)
{
	return &((struct rig_poller *)node)->bound;
}

static int bind(struct pmactr_node *node, const struct pmactr_identity *found)
{
	int num, bound = found->guid ? found->guid - 1 : RIG_NODES;

	if (*bound_of(node) == RIG_NODES && found->guid)
		for (num = 1; num <= rig.nodes[0]->nr_ports; num++)
			pmactr_record_merge(&rig.records[bound][num], &rig.records[RIG_NODES][num]);
	*bound_of(node) = bound;
	return 0;
}

static struct pmactr_record *next(struct pmactr_node *node, unsigned long *num)
{
	*num = *num ?: 1;
	if (*bound_of(node) < 0 || *num > rig.nodes[0]->nr_ports)
		return NULL;
	return &rig.records[*bound_of(node)][*num];
}

static bool may_clear(struct pmactr_node *node, u8 num)
{
	return rig.may_clear;
}

static void report(struct pmactr_node *node, u8 num, const struct pmactr_tally *old,
		   struct pmactr_tally *new, const struct pmactr_news *news)
{
	unsigned int id;

	if (new->group->first) {
		rig.optional_errors |= (u64)news->errors << new->group->first;
		rig.optional_link_lost |= (u64)news->link_lost << new->group->first;
		return;
	}

	for_each_set_bit(id, &news->errors, PMACTR_COUNTERS)
		rig.rises[*bound_of(node)][num] += pmactr_risen(&new->count[id]) -
						   pmactr_risen(&old->count[id]);
	rig.news.errors |= news->errors;
	rig.news.unread |= news->unread;
	rig.news.link_lost |= news->link_lost;
	rig.news.cleared |= news->cleared;
	rig.news.saturated |= news->saturated;
	rig.link_changes += news->link;
}

static bool announce(struct pmactr_node *node, unsigned long counters)
{
	if (!rig.refuse_announcements)
		node->announced |= counters;
	return !rig.refuse_announcements;
}

static const struct pmactr_node_ops ops = { bind, next, may_clear, announce, report };

static void start_poller(struct rig_poller *new, enum pmactr_way way)
{
	*new = (struct rig_poller) {
		.node = {
			.ops = &ops, .interval_ms = 1000, .groups = BIT(PMACTR_STANDARD),
			.may_clear = true,
			.finder = { .way = way, .exit_port = 1, .found.lid = RIG_LID },
		},
		.event = true,
		.bound = way == PMACTR_LOCAL ? 0 : -1,
	};
	if (way == PMACTR_BY_GUID)
		new->node.finder.wanted = rig.nodes[0]->guid;
}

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
			.qp1 = 1, SIM_4X_EDR,
		};
	}
	return node;
}

static void start(const struct sim_kind *kind, u8 nr_ports, u64 caps)
{
	int i, num;

	for (i = 0; i <= RIG_NODES; i++)
		for (num = 0; num <= RIG_PORTS; num++)
			pmactr_record_destroy(&rig.records[i][num]);
	for (i = 0; i < RIG_NODES; i++)
		free(rig.nodes[i]);

	memset(&rig, 0, sizeof(rig));
	rig.now = ktime_add_ms(0, 1000);
	for (i = 0; i < RIG_NODES; i++)
		rig.nodes[i] = new_node(i, kind, nr_ports, caps);
	for (i = 0; i <= RIG_NODES; i++)
		for (num = 0; num <= nr_ports; num++)
			pmactr_record_init(&rig.records[i][num], rig.now);

	rig.at_lid = rig.nodes[0];
	rig.lid = RIG_LID;
	rig.may_clear = true;
}

/* Start again, with port 1 of an adapter that only the agent can ask. */
void rig_local(u64 caps)
{
	start(&adapter_kind, 1, caps);
	start_poller(&poller, PMACTR_LOCAL);
	pmactr_transport_init(&rig.transport, &poller.node, 0, true, false, rig.now);
}

/* Start again, with an adapter whose driver can be asked, and perhaps the agent too. */
void rig_driver(const struct sim_kind *kind, u64 caps, bool agent)
{
	start(kind ?: &adapter_kind, 1, caps);
	start_poller(&poller, PMACTR_LOCAL);
	pmactr_transport_init(&rig.transport, &poller.node, rig.nodes[0]->kind->driver, agent, true,
			      rig.now);
}

/* Start again, with a watch of a LID that the first of two switches has. */
void rig_switches(u8 nr_ports, u64 caps)
{
	start(&switch_kind, nr_ports, caps);
	start_poller(&poller, PMACTR_BY_LID);
}

/* Start again, with a watch of the switch at the end of a cable. */
void rig_peer(u64 caps)
{
	rig_switches(1, caps);
	poller.node.finder.way = PMACTR_BY_CABLE;
	rig.nodes[1]->kind = &adapter_kind;
}

/* Watch the first switch in a second way. */
void rig_add_watch(enum pmactr_way way)
{
	start_poller(&rig.second, way);
	rig.second.node.phase = 0x0400;
}

static bool ask_sa(u8 *mad)
{
	rig.paths++;
	if (!rig.at_lid || get_unaligned_be64(mad + 72) != rig.at_lid->guid)
		put_unaligned_be16(0x0300, mad + 4);
	put_unaligned_be16(rig.lid, mad + 96);
	mad[3] = IB_MGMT_METHOD_GET_RESP;
	return !rig.sa_silent;
}

static bool ask_sma(struct sim_port *home, const struct pmactr_query *query, struct ib_mad *mad)
{
	/* For a peer, the second node stands for the local adapter. */
	if (pmactr_is_directed(query) && !query->exit_port)
		home = &rig.nodes[1]->ports[1];

	rig.smps++;
	if (rig.lose_smps) {
		rig.lose_smps--;
		return false;
	}
	if (!home || sim_smp_is_lost(home, mad))
		return false;

	sim_sma(home, mad);
	return true;
}

/* Turn a request into its reply, and return 0; or return the errno of the transport. */
static int answer(const struct rig_poller *from, struct sim_packet *packet)
{
	const struct pmactr_query *query = &from->cursor.query;
	struct sim_port *home =
		rig.at_lid ? &rig.at_lid->ports[!rig.at_lid->kind->is_switch] : NULL;
	bool direct = from->node.pma.direct;
	int result;

	if (!direct && !pmactr_is_directed(query) && from->node.finder.found.lid != rig.lid)
		home = NULL;
	if (pmactr_is_sa(query))
		return ask_sa((u8 *)&packet->mad) ? 0 : -ETIMEDOUT;
	if (pmactr_is_smp(query))
		return ask_sma(home, query, &packet->mad) ? 0 : -ETIMEDOUT;

	rig.queries++;
	if (!home || (!direct && !home->knobs.qp1))
		return -ETIMEDOUT;

	result = sim_pma(home, packet, direct);
	if (result == (IB_MAD_RESULT_SUCCESS | IB_MAD_RESULT_REPLY))
		return 0;
	return !direct ? -ETIMEDOUT : result == IB_MAD_RESULT_SUCCESS ? -EOPNOTSUPP : -EIO;
}

static int sweep_step(struct rig_poller *who, int err, const u8 *data)
{
	if (pmactr_is_local(&who->node))
		return pmactr_transport_step(&rig.transport, &who->cursor, err, data, rig.now);
	return pmactr_sweep_step(&who->cursor, err, data, rig.now);
}

static void exchange(struct rig_poller *who)
{
	struct sim_packet packet = { .size = sizeof(packet.mad) };
	const u8 gid[16] = {};
	int err;

	pmactr_wire_encode(&packet.mad, &who->cursor.query, 1, gid);
	err = answer(who, &packet);
	rig.now += err == -ETIMEDOUT ? TIMEOUT_MS * NSEC_PER_MSEC : LATENCY_US * NSEC_PER_USEC;

	err = err ?: pmactr_wire_status(be16_to_cpu(packet.mad.mad_hdr.status & ~IB_SMP_DIRECTION));
	if (!err && !who->node.pma.direct && !pmactr_wire_answers(&packet.mad, &who->cursor.query))
		err = -EBADMSG;
	who->sweeping = sweep_step(who, err, (u8 *)&packet.mad + PMACTR_DATA_OFFSET) == PMACTR_MORE;
}

static void begin(struct rig_poller *who)
{
	int ret, lid = rig.link_down ? -ENETDOWN : rig.lid;

	if (pmactr_is_local(&who->node))
		ret = pmactr_transport_begin(&rig.transport, &who->cursor, &who->node,
					     rig.transport.direct ? 0 : lid, rig.limited, rig.now);
	else if (lid < 0)
		ret = pmactr_node_skip(&who->node, lid, rig.now);
	else
		ret = pmactr_sweep_begin(&who->cursor, &who->node, rig.now);
	who->sweeping = ret == PMACTR_MORE;
}

/* Deliver a waiting event, and return when the poller has something to do. */
static ktime_t due(struct rig_poller *who)
{
	if (!who->node.ops)
		return KTIME_MAX;
	if (who->sweeping)
		return rig.now;

	if (who->event && pmactr_is_local(&who->node))
		pmactr_transport_event(&rig.transport, &who->node, rig.now);
	else if (who->event)
		pmactr_node_event(&who->node, rig.now);
	who->event = false;
	return max(rig.now, pmactr_node_due(&who->node));
}

static void step_before(ktime_t limit)
{
	ktime_t first = due(&poller), second = due(&rig.second);
	struct rig_poller *who = second < first || (second == first && random() % 2) ?
				 &rig.second : &poller;

	if (who->sweeping) {
		exchange(who);
		return;
	}

	rig.now = max(rig.now, min(min(first, second), limit));
	if (rig.now < limit)
		begin(who);
}

/* Send one query, or wait for the next sweep, but at most a second. */
void rig_step(void)
{
	step_before(ktime_add_ms(rig.now, 1000));
}

static void cancel(struct rig_poller *who)
{
	if (who->sweeping)
		EQ(sweep_step(who, -ECANCELED, NULL), -ECANCELED);
	who->sweeping = false;
	who->event = true;
}

/* A port event arrives, or the watch is changed, before the next query is answered. */
void rig_cancel(void)
{
	cancel(&poller);
	cancel(&rig.second);
}

/* The link of the local port goes or returns. */
void rig_set_link(bool up)
{
	rig.link_down = !up;
	rig_cancel();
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

struct pmactr_record *record(u8 num)
{
	return &rig.records[max(poller.bound, 0)][num];
}

struct pmactr_row row_of(const struct rig_poller *whose, u8 num)
{
	const struct pmactr_node *node = &whose->node;
	struct pmactr_row row = { .node = pmactr_is_local(node) ? NULL : &node->finder.found };

	pmactr_row_fill(&row, &rig.records[max(whose->bound, 0)][num], node->state, node->groups);
	return row;
}

u64 age_ms(u8 num)
{
	return ktime_ms_delta(rig.now, row_of(&poller, num).oldest);
}

u64 total(u8 num, unsigned int id)
{
	return record(num)->standard.count[id].total;
}

enum pmactr_state state(u8 num)
{
	return row_of(&poller, num).state;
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
	present = pmactr_tally_present(&record(num)->standard);
	CHECK(present);
	EQ(state(num), PMACTR_STATE_OK);
	for_each_set_bit(id, &present, PMACTR_COUNTERS)
		EQ(total(num, id), *truth(num, id));
	EQ(record(num)->standard.lower_bound, lower_bound);
}
