// SPDX-License-Identifier: GPL-2.0
/*
 * The job that learns which optional counters a port has. No locks, I/O or clock.
 *
 *   details   PortSamplesControl, until two replies agree, once for the node
 *   fec       PortInfo, once for the node: can it tell its FEC mode?
 *             PortInfoExtended, for each port whenever its link has been read
 *
 * A FEC reply does not name its layout. This file chooses the layout as perfquery
 * does. It takes the other modes of Reed-Solomon to have that layout too, and publishes
 * nothing in a mode that it does not know.
 */
#include "compat/compat.h"
#include "pma/cursor.h"

#define PMA_CAP_SAMPLES_ONLY	BIT_ULL(11)
#define PMA_CAP_RS_FEC		BIT_ULL(14)
#define PORT_CAP_INFO_EXTENDED	BIT_ULL(32 + 1)

/* This is a bit of the speeds in struct pmactr_rates. */
#define SPEED_FDR	BIT(4)

enum { FEC_NONE, FEC_FIRE, FEC_RS_528, FEC_FAST_RS, FEC_RS_544, FEC_RS_544_PLR = 13, FEC_FAST_PLR };

static struct pmactr_gate pmactr_undecided(enum pmactr_group_state state, bool must_ask)
{
	return (struct pmactr_gate){ .state = state, .must_ask = must_ask };
}

/* Return a gate that is decided. If @caps is 0, @state says why the group has no counters. */
static struct pmactr_gate pmactr_decided(u64 caps, enum pmactr_group_state state)
{
	return (struct pmactr_gate) {
		.state = caps ? PMACTR_GROUP_STATE_OK : state, .decided = true, .caps = caps,
	};
}

static struct pmactr_gate pmactr_details_gate(const struct pmactr_node *node)
{
	/* Only a PMA in a driver has this mask, and it takes any attribute for PortCounters. */
	if (node->pma.caps == PMACTR_CAP_EXTENDED)
		return pmactr_decided(0, PMACTR_GROUP_STATE_UNSUPPORTED);
	if (!node->masks.options_known)
		return pmactr_undecided(PMACTR_GROUP_STATE_PROBING, true);
	return pmactr_decided(node->masks.options, PMACTR_GROUP_STATE_UNSUPPORTED);
}

static struct pmactr_gate pmactr_fec_layout(const struct pmactr_node *node,
					    const struct pmactr_link *link, int mode)
{
	u64 lanes = PMACTR_FEC_LANE(pmactr_lanes(link->active)) - PMACTR_FEC_LANE(0), caps = 0;

	if (mode == FEC_NONE)
		caps = PMACTR_FEC_PLAIN;
	else if (mode == FEC_FIRE || !(node->pma.caps & PMA_CAP_RS_FEC))
		caps = PMACTR_FEC_PLAIN | PMACTR_FEC_FIRE | lanes;
	else if (mode == FEC_RS_528 || mode == FEC_RS_544)
		caps = PMACTR_FEC_RS | lanes;
	else if (mode == FEC_FAST_RS || mode == FEC_RS_544_PLR || mode == FEC_FAST_PLR)
		caps = PMACTR_FEC_RS | PMACTR_FEC_INFERRED | lanes;
	return pmactr_decided(caps, PMACTR_GROUP_STATE_UNKNOWN_LAYOUT);
}

static struct pmactr_gate pmactr_fec_gate(const struct pmactr_node *node,
					  const struct pmactr_record *record)
{
	const struct pmactr_tally *standard = pmactr_latest(record, PMACTR_STANDARD);
	const struct pmactr_tally *fec = pmactr_latest(record, PMACTR_FEC);
	const struct pmactr_link *link = &standard->link;

	if (!pmactr_is_local(node) && (!pmactr_needs_proof(node) || !link->state))
		return pmactr_undecided(PMACTR_GROUP_STATE_NO_SMPS, false);
	if (!pmactr_mbps(link->active))
		return pmactr_undecided(PMACTR_GROUP_STATE_LINK_DOWN, false);
	if (pmactr_link_in_doubt(node, standard))
		return pmactr_undecided(PMACTR_GROUP_STATE_PROBING, false);
	if (link->active.speeds < SPEED_FDR)
		return pmactr_decided(0, PMACTR_GROUP_STATE_SLOW_LINK);

	if (!(node->pma.caps & PMA_CAP_RS_FEC) ||
	    (node->masks.port_known && !(node->masks.port & PORT_CAP_INFO_EXTENDED)))
		return pmactr_fec_layout(node, link, -1);
	if (!fec || fec->fec_mode_at != standard->link_read_at)
		return pmactr_undecided(PMACTR_GROUP_STATE_PROBING, true);
	return pmactr_fec_layout(node, link, fec->fec_mode);
}

/* Tell what is known so far about one optional group of a port. */
struct pmactr_gate pmactr_gate(const struct pmactr_node *node, const struct pmactr_record *record,
			       unsigned int group)
{
	if (node->pma.stand_in)
		return pmactr_undecided(PMACTR_GROUP_STATE_LINK_DOWN, false);
	/* The mlx5 driver would answer with the data of another attribute. */
	if (node->pma.direct)
		return pmactr_undecided(PMACTR_GROUP_STATE_DIRECT, false);
	if (!pmactr_latest(record, PMACTR_STANDARD)->seen)
		return pmactr_undecided(PMACTR_GROUP_STATE_PROBING, false);
	return group == PMACTR_FEC ? pmactr_fec_gate(node, record) : pmactr_details_gate(node);
}

/* Tell whether a group that has a tally may be read as the plan in that tally says. */
bool pmactr_gate_is_open(const struct pmactr_node *node, const struct pmactr_record *record,
			 unsigned int group)
{
	struct pmactr_gate gate = pmactr_gate(node, record, group);

	return gate.decided && gate.caps == pmactr_latest(record, group)->caps;
}

static bool pmactr_gate_due(const struct pmactr_cursor *cursor, ktime_t now)
{
	const struct pmactr_tally *tally = pmactr_latest(cursor->record, cursor->job->group);
	struct pmactr_gate gate = pmactr_gate(cursor->node, cursor->record, cursor->job->group);

	return gate.must_ask || (gate.decided && gate.caps != (tally ? tally->caps : 0));
}

static void pmactr_change_plan(struct pmactr_tally *tally, u64 caps)
{
	struct pmactr_plan plan = pmactr_plan(tally->group, caps, 0);
	unsigned long counters = tally->seen;
	unsigned int id;

	/* A sum over more or fewer lanes does not continue the last reading. */
	for_each_set_bit(id, &counters, PMACTR_MAX_COUNTERS) {
		if (pmactr_tally_field(tally, id)->by_lane) {
			tally->rebase |= BIT(id);
			tally->lower_bound |= BIT(id);
		}
	}
	pmactr_tally_source(tally, &plan, false);
	tally->caps = caps;
}

/* Ask for the next thing that is missing or, if nothing is, give the group its counters. */
static int pmactr_gate_ask(struct pmactr_cursor *cursor, ktime_t now)
{
	struct pmactr_gate gate = pmactr_gate(cursor->node, cursor->record, cursor->job->group);

	if (gate.decided && gate.caps != pmactr_held(cursor)->caps)
		pmactr_change_plan(pmactr_held(cursor), gate.caps);
	if (!gate.must_ask)
		return 0;

	if (cursor->job->group == PMACTR_DETAILS) {
		cursor->query = (struct pmactr_query) {
			IB_MGMT_CLASS_PERF_MGMT, cursor->num, PMACTR_ATTR_SAMPLES_CONTROL
		};
		return PMACTR_MORE;
	}
	if (!cursor->node->masks.port_known)
		return pmactr_ask_port_masks(cursor);
	return pmactr_ask_sma(cursor, PMACTR_ATTR_PORT_INFO_EXTENDED, cursor->num);
}

static int pmactr_take_options(struct pmactr_cursor *cursor, const u8 *data)
{
	struct pmactr_masks *masks = &cursor->node->masks;
	u64 options = get_unaligned_be64(data + 12);
	unsigned int id;
	int ret;

	if (cursor->node->pma.caps & PMA_CAP_SAMPLES_ONLY)
		options &= ~get_unaligned_be64(data + 72);

	ret = pmactr_agree(&cursor->agreement, options);
	if (ret)
		return ret;

	for (id = PMACTR_FIRST_DETAIL; id < PMACTR_FIRST_FEC; id++)
		masks->options |= options & pmactr_counters[id].needs_caps;
	masks->options_known = true;
	return 0;
}

static int pmactr_gate_take(struct pmactr_cursor *cursor, int err, const u8 *data, ktime_t now)
{
	struct pmactr_tally *tally = pmactr_held(cursor);

	if (err)
		return err;

	if (pmactr_is_pma(&cursor->query)) {
		err = pmactr_take_options(cursor, data);
	} else if (cursor->query.attr == PMACTR_ATTR_PORT_INFO) {
		pmactr_take_port_masks(cursor->node, data);
	} else {
		tally->fec_mode = get_unaligned_be32(data) & 1 ? get_unaligned_be16(data + 4) : -1;
		tally->fec_mode_at = pmactr_latest(cursor->record, PMACTR_STANDARD)->link_read_at;
	}
	return err ?: pmactr_gate_ask(cursor, now);
}

const struct pmactr_job_ops pmactr_gate_ops = {
	.due = pmactr_gate_due,
	.ask = pmactr_gate_ask,
	.take = pmactr_gate_take,
};
