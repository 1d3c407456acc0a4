// SPDX-License-Identifier: GPL-2.0
/*
 * The job that reads the link of a remote port. No locks, I/O or clock.
 *
 *   PortInfo of port 0      once for a switch: which fields it has
 *   PortInfo                whenever the link is in doubt, and now and then
 *   PortInfo of our port    for a peer: what this end of the cable enables
 */
#include "compat/compat.h"
#include "pma/cursor.h"

/*
 * A link can change with no sign in its counters. So a node's links are also read in turn, on
 * average one in this many sweeps.
 */
#define RARE_SWEEPS	40

/*
 * A link that is up, but waits for the subnet manager, is at first read in every sweep. The pause
 * doubles after each run of this many readings.
 */
#define EAGER_READINGS	16

#define CAP_EXTENDED_SPEEDS	BIT_ULL(14)
#define CAP_MASK2		BIT_ULL(15)
#define CAP_XDR			(BIT_ULL(32 + 11) | BIT_ULL(32 + 12))

/* LinkSpeedExtEnabled has this value when all extended speeds are off. */
#define NO_EXTENDED_SPEEDS	30

/* Return CapabilityMask in the low word, and CapabilityMask2 in the high. */
static u64 pmactr_port_caps(const u8 *data)
{
	u64 caps = get_unaligned_be32(data + 20);

	return caps & CAP_MASK2 ? caps | (u64)get_unaligned_be16(data + 60) << 32 : caps;
}

/* PortInfo has three fields for speeds: SDR to QDR, FDR to NDR, and XDR. FDR10 reads as QDR. */
static u16 pmactr_speeds(u64 caps, u8 base, u8 extended, u8 xdr)
{
	return (base & 0x07) | (caps & CAP_EXTENDED_SPEEDS ? (extended & 0x0f) << 4 : 0) |
	       ((caps & CAP_XDR) == CAP_XDR ? (xdr & 1) << 8 : 0);
}

static struct pmactr_rates pmactr_active(const u8 *data, u64 caps)
{
	u16 speeds = pmactr_speeds(caps, data[35] >> 4, data[62] >> 4, data[56] >> 5);

	/* The fields for lower speeds are filled in too, so only the highest bit counts. */
	return (struct pmactr_rates){ pmactr_link_lanes(data[31]), BIT(fls(speeds)) >> 1 };
}

/* Return the widths and speeds that are both enabled and supported. */
static struct pmactr_rates pmactr_enabled(const u8 *data, u64 caps)
{
	u8 extended = (data[63] & 0x1f) == NO_EXTENDED_SPEEDS ? 0 : data[63];

	return (struct pmactr_rates) {
		pmactr_link_lanes(data[29] & data[30]),
		pmactr_speeds(caps, data[35] & (data[32] >> 4), extended & data[62],
			      data[56] & (data[56] >> 3)),
	};
}

/* Ask the node's subnet management agent. For a local port, nothing goes on the wire. */
int pmactr_ask_sma(struct pmactr_cursor *cursor, u16 attr, u8 port)
{
	const struct pmactr_node *node = cursor->node;

	cursor->query = (struct pmactr_query) {
		.mgmt_class = pmactr_is_local(node) ? IB_MGMT_CLASS_SUBN_DIRECTED_ROUTE :
						      IB_MGMT_CLASS_SUBN_LID_ROUTED,
		.port = port,
		.attr = attr,
		.extended = attr == PMACTR_ATTR_PORT_INFO && node->finder.is_switch &&
			    node->masks.port & CAP_EXTENDED_SPEEDS,
	};
	return PMACTR_MORE;
}

/* A switch has its capability masks on port 0 only. */
int pmactr_ask_port_masks(struct pmactr_cursor *cursor)
{
	return pmactr_ask_sma(cursor, PMACTR_ATTR_PORT_INFO,
			      cursor->node->finder.is_switch ? 0 : cursor->num);
}

void pmactr_take_port_masks(struct pmactr_node *node, const u8 *data)
{
	node->masks.port = pmactr_port_caps(data);
	node->masks.port_known = true;
}

/* Tell whether there is a reason to think that a link has changed since it was read. */
bool pmactr_link_in_doubt(const struct pmactr_node *node, const struct pmactr_tally *tally)
{
	return tally->link_read_at <= node->links_doubted_at ||
	       tally->link_hint != pmactr_tally_link_hint(tally);
}

static bool pmactr_link_due(const struct pmactr_cursor *cursor, ktime_t now)
{
	const struct pmactr_tally *tally = pmactr_latest(cursor->record, PMACTR_STANDARD);
	const struct pmactr_node *node = cursor->node;
	s64 max_age_ms = (s64)RARE_SWEEPS * node->schedule.nr_ports * node->interval_ms;

	if (!pmactr_needs_proof(node) || !tally->seen)
		return false;
	if (pmactr_link_in_doubt(node, tally) || cursor->record->backoff[cursor->id].err)
		return true;

	/* No counter tells when an idle link becomes active. */
	if (tally->inactive_readings && cursor->whole &&
	    ktime_ms_delta(cursor->began_at, tally->link_read_at) >=
	    (s64)node->interval_ms * (BIT(tally->inactive_readings / EAGER_READINGS) - 1) &&
	    tally->link_read_at < cursor->began_at)
		return true;

	/* Old links are read one in each sweep, so that their SMPs do not come in a burst. */
	return cursor->whole && !cursor->aged_link &&
	       tally->link_read_at < cursor->began_at - max_age_ms * NSEC_PER_MSEC;
}

static bool pmactr_lacks_port_0(const struct pmactr_node *node)
{
	return node->finder.is_switch && !node->masks.port_known;
}

static int pmactr_link_ask(struct pmactr_cursor *cursor, ktime_t now)
{
	cursor->aged_link |= !pmactr_link_in_doubt(cursor->node, pmactr_held(cursor));
	if (pmactr_lacks_port_0(cursor->node))
		return pmactr_ask_port_masks(cursor);
	return pmactr_ask_sma(cursor, PMACTR_ATTR_PORT_INFO, cursor->num);
}

static int pmactr_link_take(struct pmactr_cursor *cursor, int err, const u8 *data, ktime_t now)
{
	struct pmactr_tally *tally = pmactr_held(cursor);
	struct pmactr_node *node = cursor->node;

	/* The link is known by now, even if our own port does not say what it enables. */
	if (pmactr_is_directed(&cursor->query) && err != -ECANCELED) {
		if (!err)
			tally->link.far_enabled = pmactr_enabled(data, pmactr_port_caps(data));
		return 0;
	}
	if (err)
		return err;

	if (pmactr_lacks_port_0(node)) {
		pmactr_take_port_masks(node, data);
		return pmactr_link_ask(cursor, now);
	}
	if (!node->finder.is_switch)
		pmactr_take_port_masks(node, data);

	pmactr_link_update(&tally->link, data[32] & 0x0f, data[33] >> 4,
			   pmactr_active(data, node->masks.port));
	tally->link.enabled = pmactr_enabled(data, node->masks.port);
	tally->link_read_at = now;
	if (tally->link.state <= PMACTR_LINK_DOWN || tally->link.state == PMACTR_LINK_ACTIVE)
		tally->inactive_readings = 0;
	else if (tally->inactive_readings < 8 * EAGER_READINGS)
		tally->inactive_readings++;
	tally->link_hint = pmactr_tally_link_hint(tally);
	pmactr_record_note_down(cursor->record, now);
	if (node->finder.way != PMACTR_BY_CABLE)
		return 0;

	cursor->query = (struct pmactr_query) {
		IB_MGMT_CLASS_SUBN_DIRECTED_ROUTE, node->finder.exit_port, PMACTR_ATTR_PORT_INFO
	};
	return PMACTR_MORE;
}

const struct pmactr_job_ops pmactr_link_ops = {
	.due = pmactr_link_due,
	.ask = pmactr_link_ask,
	.take = pmactr_link_take,
};
