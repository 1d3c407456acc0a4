// SPDX-License-Identifier: GPL-2.0
/*
 * Reading the link of a remote port. No locks, I/O or clock.
 *
 *   PortInfo of port 0      once for a switch: which fields it has
 *   PortInfo                at first, after a hint from the counters, and rarely
 *   PortInfo of our port    for a peer: what this end of the cable enables
 */
#include "compat/compat.h"
#include "pma/portinfo.h"

/* One of a node's links is read without a hint after this many sweeps. */
#define RARE_SWEEPS	40

#define CAP_EXTENDED_SPEEDS	BIT_ULL(14)
#define CAP_MASK2		BIT_ULL(15)
#define CAP_XDR			(BIT_ULL(32 + 11) | BIT_ULL(32 + 12))

/* LinkSpeedExtEnabled, when all of them are off. */
#define NO_EXTENDED_SPEEDS	30

/* Of a PortInfo attribute: CapabilityMask in the low word, CapabilityMask2 in the high. */
u64 pmactr_port_caps(const u8 *data)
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

	/* A lower field holds a value too, while a higher one is in force. */
	return (struct pmactr_rates){ pmactr_link_lanes(data[31]), BIT(fls(speeds)) >> 1 };
}

/* Enabled, and supported too. */
static struct pmactr_rates pmactr_enabled(const u8 *data, u64 caps)
{
	u8 extended = (data[63] & 0x1f) == NO_EXTENDED_SPEEDS ? 0 : data[63];

	return (struct pmactr_rates) {
		pmactr_link_lanes(data[29] & data[30]),
		pmactr_speeds(caps, data[35] & (data[32] >> 4), extended & data[62],
			      data[56] & (data[56] >> 3)),
	};
}

static bool pmactr_needs_caps(const struct pmactr_sweep *sweep)
{
	return sweep->finder.is_switch && !sweep->links.caps_known;
}

static bool pmactr_ask_port(struct pmactr_sweep *sweep)
{
	sweep->query = (struct pmactr_query) {
		.mgmt_class = IB_MGMT_CLASS_SUBN_LID_ROUTED,
		.port = pmactr_needs_caps(sweep) ? 0 : sweep->num,
		.attr = PMACTR_ATTR_PORT_INFO,
		.extended = sweep->links.caps & CAP_EXTENDED_SPEEDS,
	};
	return true;
}

static bool pmactr_has_turn(struct pmactr_sweep *sweep)
{
	struct pmactr_links *links = &sweep->links;
	unsigned long next = links->turn;

	if (links->sweeps < RARE_SWEEPS || sweep->scope != PMACTR_SWEEP_ALL)
		return false;
	if (sweep->ops->next(sweep, &next) && sweep->num < next)
		return false;

	links->sweeps = 0;
	links->turn = sweep->num + 1;
	return true;
}

/* The sweep has read the counters of a port, and still holds it. */
bool pmactr_portinfo_ask(struct pmactr_sweep *sweep)
{
	const struct pmactr_tally *tally = sweep->totals->held;

	if (!sweep->finder.node.guid || !tally->seen || sweep->links.failures >= PMACTR_TRIES)
		return false;

	return (!tally->link_asked || tally->link_hint != pmactr_tally_link_hint(tally) ||
		sweep->links.cable_stale || pmactr_has_turn(sweep)) && pmactr_ask_port(sweep);
}

bool pmactr_portinfo_step(struct pmactr_sweep *sweep, int err, const u8 *data)
{
	struct pmactr_tally *tally = sweep->totals->held;
	struct pmactr_links *links = &sweep->links;
	u64 caps;

	if (!pmactr_was_answered(err) || (err && pmactr_needs_caps(sweep))) {
		links->failures++;
		return false;
	}

	if (pmactr_is_directed(&sweep->query)) {
		if (!err)
			tally->link.far_enabled = pmactr_enabled(data, pmactr_port_caps(data));
		return false;
	}

	links->failures = 0;
	if (pmactr_needs_caps(sweep)) {
		links->caps = pmactr_port_caps(data);
		links->caps_known = true;
		return pmactr_ask_port(sweep);
	}

	if (!err) {
		caps = links->caps_known ? links->caps : pmactr_port_caps(data);
		pmactr_link_update(&tally->link, data[32] & 0x0f, data[33] >> 4,
				   pmactr_active(data, caps));
		tally->link.enabled = pmactr_enabled(data, caps);
	}
	tally->link_asked = true;
	tally->link_hint = pmactr_tally_link_hint(tally);
	links->cable_stale = false;

	sweep->query = (struct pmactr_query) {
		IB_MGMT_CLASS_SUBN_DIRECTED_ROUTE, sweep->finder.exit_port, PMACTR_ATTR_PORT_INFO
	};
	return sweep->finder.way == PMACTR_BY_CABLE;
}
