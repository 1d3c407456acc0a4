// SPDX-License-Identifier: GPL-2.0
/*
 * Which optional counters a port promises. No locks, I/O or clock.
 *
 *   details   PortSamplesControl, until two replies agree, once for the node
 *   fec       PortInfo, once for the node: can it tell its FEC mode?
 *             PortInfoExtended, for each port whenever its link has trained
 *
 * A FEC reply does not name its layout. This chooses as perfquery does, but for
 * the modes of which nobody has said that perfquery is right.
 */
#include "compat/compat.h"
#include "pma/gate.h"
#include "pma/portinfo.h"

/* A port rests longer than its node, so that the others get their turn. */
#define NODE_REST_MS	2000
#define PORT_REST_MS	8000

#define PMA_CAP_SAMPLES_ONLY	BIT_ULL(11)
#define PMA_CAP_RS_FEC		BIT_ULL(14)
#define PORT_CAP_INFO_EXTENDED	BIT_ULL(32 + 1)

/* As in struct pmactr_rates. */
#define SPEED_FDR	BIT(4)

enum { FEC_NONE, FEC_FIRE, FEC_RS_528, FEC_RS_544 = 4 };

static enum pmactr_gate pmactr_shut(struct pmactr_sweep *sweep, enum pmactr_group_state why)
{
	sweep->optional->state = why;
	return PMACTR_GATE_SHUT;
}

/* With no @caps, @state says why. */
static enum pmactr_gate pmactr_decide(struct pmactr_sweep *sweep, u64 caps,
				      enum pmactr_group_state state)
{
	struct pmactr_optional *optional = sweep->optional;

	optional->gated = true;
	optional->caps = caps;
	optional->state = caps ? PMACTR_GROUP_STATE_OK : state;
	return PMACTR_GATE_KNOWN;
}

static enum pmactr_gate pmactr_ask_options(struct pmactr_sweep *sweep)
{
	const struct pmactr_gates *gates = &sweep->gates;
	u64 wanted = 0;
	unsigned int id;

	/* The mask of a PMA in a driver, which takes any attribute for PortCounters. */
	if (sweep->pma.caps == PMACTR_CAP_EXTENDED)
		return pmactr_decide(sweep, 0, PMACTR_GROUP_STATE_UNSUPPORTED);

	for (id = PMACTR_FIRST_DETAIL; id < PMACTR_FIRST_FEC; id++)
		wanted |= pmactr_counters[id].needs_caps;
	if (gates->options_known)
		return pmactr_decide(sweep, gates->options & wanted,
				     PMACTR_GROUP_STATE_UNSUPPORTED);

	sweep->query = (struct pmactr_query) {
		IB_MGMT_CLASS_PERF_MGMT, sweep->num, PMACTR_ATTR_SAMPLES_CONTROL
	};
	return PMACTR_GATE_ASKING;
}

static int pmactr_got_options(struct pmactr_sweep *sweep, const u8 *data)
{
	struct pmactr_gates *gates = &sweep->gates;
	u64 options = get_unaligned_be64(data + 12);

	if (sweep->pma.caps & PMA_CAP_SAMPLES_ONLY)
		options &= ~get_unaligned_be64(data + 72);

	gates->options_known = gates->replies && options == gates->options;
	gates->options = options;
	gates->replies = gates->options_known ? 0 : (gates->replies + 1) % PMACTR_MAX_DOUBTS;
	return gates->options_known || gates->replies ? 0 : -EBADMSG;
}

/* A number that changes when the link has trained. */
static u64 pmactr_training(const struct pmactr_tally *tally)
{
	return tally->link_hint << 32 | tally->link.active.lanes << 16 | tally->link.active.speeds;
}

static enum pmactr_gate pmactr_decide_layout(struct pmactr_sweep *sweep, int mode)
{
	const struct pmactr_tally *tally = sweep->totals->held;
	u64 lanes = PMACTR_FEC_LANE(pmactr_lanes(tally->link.active)) - PMACTR_FEC_LANE(0);
	u64 caps = 0;

	if (mode == FEC_NONE)
		caps = PMACTR_FEC_PLAIN;
	else if (mode == FEC_FIRE || !(sweep->pma.caps & PMA_CAP_RS_FEC))
		caps = PMACTR_FEC_PLAIN | PMACTR_FEC_FIRE | lanes;
	else if (mode == FEC_RS_528 || mode == FEC_RS_544)
		caps = PMACTR_FEC_RS | lanes;

	sweep->optional->fec_mode = mode;
	sweep->optional->training = pmactr_training(tally);
	return pmactr_decide(sweep, caps, PMACTR_GROUP_STATE_UNKNOWN_LAYOUT);
}

/* A local port is asked with no hop, so nothing goes on the wire. */
static enum pmactr_gate pmactr_ask_sma(struct pmactr_sweep *sweep, u16 attr, u8 port)
{
	sweep->query = (struct pmactr_query) {
		sweep->finder.way == PMACTR_LOCAL ? IB_MGMT_CLASS_SUBN_DIRECTED_ROUTE :
						    IB_MGMT_CLASS_SUBN_LID_ROUTED, port, attr
	};
	return PMACTR_GATE_ASKING;
}

static enum pmactr_gate pmactr_ask_layout(struct pmactr_sweep *sweep)
{
	const struct pmactr_tally *tally = sweep->totals->held;
	struct pmactr_optional *optional = sweep->optional;
	const struct pmactr_gates *gates = &sweep->gates;

	if (sweep->finder.way != PMACTR_LOCAL && (!sweep->finder.node.guid || !tally->link.state))
		return pmactr_shut(sweep, PMACTR_GROUP_STATE_NO_SMPS);
	if (!pmactr_mbps(tally->link.active))
		return pmactr_shut(sweep, PMACTR_GROUP_STATE_LINK_DOWN);
	/* It has trained since its width and speed were read. */
	if (tally->link_hint != pmactr_tally_link_hint(tally))
		return pmactr_shut(sweep, PMACTR_GROUP_STATE_PROBING);

	if (tally->link.active.speeds < SPEED_FDR) {
		optional->training = 0;
		return pmactr_decide(sweep, 0, PMACTR_GROUP_STATE_SLOW_LINK);
	}
	if (optional->gated && optional->training == pmactr_training(tally))
		return pmactr_decide(sweep, optional->caps, PMACTR_GROUP_STATE_UNKNOWN_LAYOUT);

	if (!(sweep->pma.caps & PMA_CAP_RS_FEC))
		return pmactr_decide_layout(sweep, -1);
	if (!gates->port_caps_known)
		return pmactr_ask_sma(sweep, PMACTR_ATTR_PORT_INFO,
				      sweep->finder.is_switch ? 0 : sweep->num);
	if (!(gates->port_caps & PORT_CAP_INFO_EXTENDED))
		return pmactr_decide_layout(sweep, -1);
	return pmactr_ask_sma(sweep, PMACTR_ATTR_PORT_INFO_EXTENDED, sweep->num);
}

enum pmactr_gate pmactr_gate_ask(struct pmactr_sweep *sweep, ktime_t now)
{
	struct pmactr_optional *optional = sweep->optional;

	/* mlx5 would answer with the data of another attribute. */
	if (sweep->pma.direct)
		return pmactr_shut(sweep, sweep->pma.stand_in ? PMACTR_GROUP_STATE_LINK_DOWN :
								PMACTR_GROUP_STATE_DIRECT);
	if (now < sweep->gates.backoff[sweep->group].retry_at)
		return pmactr_shut(sweep, optional->gated ? optional->state :
							    sweep->gates.state[sweep->group]);
	if (now < optional->backoff.retry_at)
		return PMACTR_GATE_SHUT;

	if (sweep->group == PMACTR_GROUP_FEC)
		return pmactr_ask_layout(sweep);
	return pmactr_ask_options(sweep);
}

static void pmactr_rest_node(struct pmactr_sweep *sweep, enum pmactr_group_state why, ktime_t now)
{
	pmactr_backoff_rest(&sweep->gates.backoff[sweep->group], NODE_REST_MS, now);
	sweep->gates.state[sweep->group] = why;
}

/**
 * pmactr_gate_failed() - rest a query about one port; after a timeout, the whole group
 * @sweep: the sweep
 * @backoff: that query's
 * @err: its errno
 * @now: the time
 */
void pmactr_gate_failed(struct pmactr_sweep *sweep, struct pmactr_backoff *backoff, int err,
			ktime_t now)
{
	pmactr_backoff_rest(backoff, PORT_REST_MS, now);
	if (!pmactr_was_answered(err))
		pmactr_rest_node(sweep, PMACTR_GROUP_STATE_FAILING, now);
}

static void pmactr_got_no_answer(struct pmactr_sweep *sweep, int err, ktime_t now)
{
	enum pmactr_group_state why = PMACTR_GROUP_STATE_FAILING;

	if (err == -EPERM)
		why = PMACTR_GROUP_STATE_NO_SMPS;
	else if (err == -EREMOTEIO && pmactr_is_pma(&sweep->query))
		why = PMACTR_GROUP_STATE_UNSUPPORTED;

	sweep->optional->state = why;
	if (sweep->query.attr == PMACTR_ATTR_PORT_INFO_EXTENDED)
		pmactr_gate_failed(sweep, &sweep->optional->backoff, err, now);
	else
		pmactr_rest_node(sweep, why, now);
}

/* Take the outcome of that query. pmactr_gate_ask() then tells what follows. */
void pmactr_gate_step(struct pmactr_sweep *sweep, int err, const u8 *data, ktime_t now)
{
	if (!err && pmactr_is_pma(&sweep->query)) {
		err = pmactr_got_options(sweep, data);
	} else if (!err && sweep->query.attr == PMACTR_ATTR_PORT_INFO) {
		sweep->gates.port_caps = pmactr_port_caps(data);
		sweep->gates.port_caps_known = true;
	} else if (!err) {
		pmactr_backoff_reset(&sweep->optional->backoff);
		pmactr_decide_layout(sweep, get_unaligned_be32(data) & 1 ?
					    get_unaligned_be16(data + 4) : -1);
	}

	if (err)
		pmactr_got_no_answer(sweep, err, now);
}

/* After a port event. A link of our own may have trained without counting that. */
void pmactr_gates_retry(struct pmactr_sweep *sweep)
{
	bool own_link = sweep->finder.way == PMACTR_LOCAL || sweep->finder.way == PMACTR_BY_CABLE;
	struct pmactr_optional *optional;
	struct pmactr_totals *totals;
	unsigned int group;
	unsigned long num;

	memset(sweep->gates.backoff, 0, sizeof(sweep->gates.backoff));
	for (num = 0; own_link && (totals = sweep->ops->next(sweep, &num)); num++) {
		for (group = 0; group < PMACTR_GROUPS; group++) {
			optional = totals->optional[group];
			if (!optional)
				continue;
			optional->training = 0;
			pmactr_backoff_reset(&optional->backoff);
			memset(optional->totals.backoff, 0, sizeof(optional->totals.backoff));
		}
	}
}
