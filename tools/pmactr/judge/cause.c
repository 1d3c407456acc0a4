// SPDX-License-Identifier: GPL-2.0
/* What a pattern of findings suggests, and which end to look at. */
#include "judge.h"

#define DAMAGE	"Cable or optics: the damage arrives at HERE. Reseat or swap the cable; " \
		"if it stays, suspect the sender, THERE."
#define ROUTING	"Configuration: HERE gets packets that it has no route for. " \
		"Look at the subnet manager's routing, or for a host that has left."
#define KEYS	"Configuration: HERE drops packets of a partition that it is not in. " \
		"Look at the subnet manager's partitions."
#define OVERRUN	"Configuration: THERE sends more than HERE has room for. " \
		"Compare their MTU and virtual lanes."
#define BUS	"Adapter: reseat the card of HERE and its riser, and check the slot's settings."
#define LOST	"The network or another host: packets of HERE are lost or late. " \
		"Look for a rank that died, and then at the links on the way."
#define BUSY	"Congestion: management packets come faster than HERE takes them. " \
		"Look for tools that scan the fabric."

/* Of findings with the same level, the first here decides. A bad cable causes discards too. */
static const struct pattern {
	enum fault fault;
	const char *detail;	/* the counter that rose, or the physical state; NULL for any */
	const char *name;
	const char *advice;
} patterns[] = {
	{ FAULT_MISSING, NULL, "adapter",
	  "Adapter: look in lspci and dmesg. If it was taken out, run: sudo pmactr ack WHICH" },
	{ FAULT_SILENT, "dead", "adapter",
	  "Adapter: HERE fell silent. Look in dmesg, and restart its driver or the host." },
	{ FAULT_AWAY, NULL, "node",
	  "Not the cables: HERE was restarted or lost its power, or all its links were pulled." },
	{ FAULT_DOWN, "disabled", "configuration", "Configuration: someone has disabled HERE." },
	{ FAULT_DOWN, NULL, "cable",
	  "Cable or optics, unless THERE is switched off. Look at that end first." },
	{ FAULT_RISE, "symbol_error", "cable", DAMAGE },
	{ FAULT_RISE, "link_error_recovery", "cable", DAMAGE },
	{ FAULT_RISE, "local_link_integrity_errors", "cable", DAMAGE },
	{ FAULT_RISE, "port_rcv_errors", "cable", DAMAGE },
	{ FAULT_RISE, "fec_uncorrectable_blocks", "cable", DAMAGE },
	{ FAULT_RISE, "sync_header_errors", "cable", DAMAGE },
	{ FAULT_RISE, "unknown_blocks", "cable", DAMAGE },
	{ FAULT_LANE, NULL, "cable",
	  "Cable or optics: one lane into HERE is weak. Clean and reseat both ends, or swap it." },
	{ FAULT_BIT_ERRORS, NULL, "cable", DAMAGE },
	{ FAULT_PCIE, NULL, "adapter", BUS },
	{ FAULT_RISE, "pcie_fatal_errors", "adapter", BUS },
	{ FAULT_RISE, "pcie_nonfatal_errors", "adapter", BUS },
	{ FAULT_RISE, "pcie_correctable_errors", "adapter", BUS },
	{ FAULT_DEGRADED, "never_faster", "cable",
	  "The cable or an end may be of a slower kind. If it is, run: sudo pmactr ack WHICH" },
	{ FAULT_DEGRADED, NULL, "cable",
	  "Cable or optics: the link did not train at its best. Reseat both ends, or swap it." },
	{ FAULT_INACTIVE, NULL, "configuration",
	  "Configuration: no subnet manager has brought HERE up. Run sminfo to look for one." },
	{ FAULT_RISE, "link_downed", "cable",
	  "Cable or optics, unless THERE was restarted. Look for a loose plug at both ends." },
	{ FAULT_RISE, "excessive_buffer_overrun_errors", "configuration", OVERRUN },
	{ FAULT_RISE, "port_xmit_discards", "congestion",
	  "Congestion: HERE could not send in time. Look at THERE, and what lies beyond it." },
	{ FAULT_RISE, "port_xmit_constraint_errors", "configuration", KEYS },
	{ FAULT_RISE, "port_rcv_constraint_errors", "configuration", KEYS },
	{ FAULT_RISE, "port_rcv_switch_relay_errors", "configuration", ROUTING },
	{ FAULT_RISE, "port_rcv_remote_physical_errors", "elsewhere",
	  "Another cable: these packets were damaged before they reached THERE." },
	{ FAULT_RISE, "VL15_dropped", "congestion", BUSY },
	{ FAULT_RISE, "qp1_dropped", "congestion", BUSY },
	{ FAULT_RISE, "rcv_local_physical_errors", "cable", DAMAGE },
	{ FAULT_RISE, "rcv_malformed_packet_errors", "elsewhere",
	  "Not the cable: THERE passes on packets that are malformed. Look for their source." },
	{ FAULT_RISE, "rcv_buffer_overrun_errors", "configuration", OVERRUN },
	{ FAULT_RISE, "rcv_dlid_mapping_errors", "configuration", ROUTING },
	{ FAULT_RISE, "rcv_vl_mapping_errors", "configuration",
	  "Configuration: HERE has no lane for a service level. Look at the SL-to-VL tables." },
	{ FAULT_RISE, "rcv_looping_errors", "configuration",
	  "Configuration: routes lead from HERE straight back. Look at the routing." },
	{ FAULT_RISE, "xmit_inactive_discards", "configuration",
	  "A dead port: packets were routed to HERE while its link was not active." },
	{ FAULT_RISE, "xmit_neighbor_mtu_discards", "configuration",
	  "Configuration: packets are larger than the MTU of THERE. Lower the sender's." },
	{ FAULT_RISE, "xmit_lifetime_discards", "congestion",
	  "Congestion: packets for HERE outlived the switch's lifetime limit." },
	{ FAULT_RISE, "xmit_hoq_discards", "congestion",
	  "Congestion: packets timed out at the head of the queue, as THERE did not take them." },
	{ FAULT_RISE, "icrc_errors", "elsewhere",
	  "Any cable or switch on the way: packets arrive at HERE damaged." },
	{ FAULT_RISE, "retries_exhausted", "elsewhere", LOST },
	{ FAULT_RISE, "transport_timeouts", "elsewhere", LOST },
	{ FAULT_RISE, "sequence_errors", "elsewhere", LOST },
	{ FAULT_WAITING, "slow_receiver", "congestion",
	  "Congestion: THERE took data too slowly. Look at its PCIe link and its host's load." },
	{ FAULT_WAITING, "pausing", "congestion",
	  "Congestion: HERE took data too slowly. Look at its PCIe link and its host's load." },
	{ FAULT_WAITING, "paused", "congestion",
	  "Congestion: the switch paused HERE. Look for a host that sent pause frames then." },
	{ FAULT_WAITING, NULL, "congestion",
	  "Congestion: run pmactr congestion for this time, on a host that watches the fabric." },
	{ FAULT_CABLING, NULL, "configuration",
	  "Run pmactr cabling to see where. If that is right, run: sudo pmactr cabling accept" },
	{ FAULT_SILENT, NULL, "unknown",
	  "Nothing can be told. See that the node is on and can be reached." },
	{ FAULT_GROUP, NULL, "unknown",
	  "HERE refuses or ignores the query. Turn the group off if it does not have it." },
	{ FAULT_SATURATED, NULL, "unknown",
	  "Nothing more is counted there. To clear it once, run: sudo perfquery -R ADDRESS" },
	{ FAULT_OLD_ERRORS, NULL, "unknown",
	  "These may be long past. If they do not rise under load, run: sudo pmactr ack WHICH" },
};

/* A switch discards what is routed to a link that is down, and that is no congestion. */
static bool was_down_meanwhile(const struct end *end, const struct finding *finding)
{
	__u64 count = 0;

	if (finding->fault != FAULT_RISE ||
	    strcmp(counters[finding->counter].name, "port_xmit_discards"))
		return false;

	for_each(rise, &end->timeline.rises)
		if (rise->counter == finding->counter &&
		    (rise->link_lost || find_loss(&end->timeline, rise->span)))
			count += rise->asked;
	return is_down(&end->link) || count > finding->count / 2;
}

static size_t rank(const struct end *end, const struct finding *finding)
{
	const char *detail = finding->counter == NONE ? finding->reason ?: end->link.phys_state :
							counters[finding->counter].name;
	size_t i;

	if (finding->fault == FAULT_DEGRADED && finding->stretch->never_faster &&
	    finding->level < LEVEL_CRITICAL)
		detail = "never_faster";
	if (finding->fault == FAULT_SILENT && finding->stretch)
		detail = "dead";
	if (finding->fault == FAULT_WAITING)
		detail = episode_names[finding->episode.kind];
	if (was_down_meanwhile(end, finding))
		detail = "xmit_inactive_discards";
	for (i = 0; i < ARRAY_SIZE(patterns); i++)
		if (patterns[i].fault == finding->fault &&
		    (!patterns[i].detail || !strcmp(patterns[i].detail, detail)))
			break;
	return i;
}

/* The detail that accounts for most of a rise, or else the finding itself. */
static const struct finding *refine(const struct end *end, const struct finding *finding)
{
	const struct finding *best = NULL;

	for_each(other, &end->findings)
		if (finding->fault == FAULT_RISE && other->fault == FAULT_RISE &&
		    counters[other->counter].parent == finding->counter &&
		    (!best || other->count > best->count))
			best = other;
	return best && best->count > finding->count / 2 ? best : finding;
}

/* Takes a cable's worse end. The name of the cause is NULL if the findings suggest none. */
struct cause find_cause(const struct end *end)
{
	const struct end *both[] = { end, end->far }, *here = NULL;
	const struct finding *decisive = NULL;
	size_t i, best = ARRAY_SIZE(patterns);

	for (i = 0; i < ARRAY_SIZE(both) && both[i] && end->level; i++) {
		for_each(finding, &both[i]->findings) {
			if (finding->level != end->level || rank(both[i], finding) >= best)
				continue;
			best = rank(both[i], finding);
			decisive = finding;
			here = both[i];
		}
	}
	if (!decisive)
		return (struct cause){};

	i = rank(here, refine(here, decisive));
	if (i < ARRAY_SIZE(patterns))
		best = i;

	/* A few errors are no reason to touch a cable. */
	if (decisive->fault == FAULT_RISE && decisive->level == LEVEL_NOTE &&
	    !strcmp(patterns[best].name, "cable"))
		return (struct cause){ patterns[best].name, NULL, here };
	return (struct cause){ patterns[best].name, patterns[best].advice, here };
}
