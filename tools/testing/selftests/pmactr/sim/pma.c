// SPDX-License-Identifier: GPL-2.0
/* A Performance Management Agent, and the ways in which it can misbehave. */
#include <rdma/ib_pma.h>

#include "hardware.h"

#define REPLY		(IB_MAD_RESULT_SUCCESS | IB_MAD_RESULT_REPLY)
#define ALL_PORTS	0xff
#define XMIT_PACKETS	2
#define RCV_PACKETS	3
#define FIRST_ERROR	8
#define XMIT_WAIT	20
#define QP1_DROPPED	21
#define JUNK		0xa5a5a5a5a5a5a5a5ULL

/* In the order of PortCountersExtended, whose fields follow each other. */
const char * const sim_counter_names[SIM_COUNTERS] = {
	"port_xmit_data", "port_rcv_data", "port_xmit_packets", "port_rcv_packets",
	"unicast_xmit_packets", "unicast_rcv_packets",
	"multicast_xmit_packets", "multicast_rcv_packets",
	"symbol_error", "link_error_recovery", "link_downed", "port_rcv_errors",
	"port_rcv_remote_physical_errors", "port_rcv_switch_relay_errors", "port_xmit_discards",
	"port_xmit_constraint_errors", "port_rcv_constraint_errors",
	"local_link_integrity_errors", "excessive_buffer_overrun_errors", "VL15_dropped",
	"port_xmit_wait", "qp1_dropped",

	/* And then in that of the optional attributes. */
	"rcv_local_physical_errors", "rcv_malformed_packet_errors", "rcv_buffer_overrun_errors",
	"rcv_dlid_mapping_errors", "rcv_vl_mapping_errors", "rcv_looping_errors",
	"xmit_inactive_discards", "xmit_neighbor_mtu_discards", "xmit_lifetime_discards",
	"xmit_hoq_discards", "sync_header_errors", "unknown_blocks", "fec_corrected_blocks",
	"fec_uncorrectable_blocks", "fec_corrected_symbols",
	"fec_corrected_lane0", "fec_corrected_lane1", "fec_corrected_lane2", "fec_corrected_lane3",
	"fec_corrected_lane4", "fec_corrected_lane5", "fec_corrected_lane6", "fec_corrected_lane7",
	"fec_corrected_lane8", "fec_corrected_lane9", "fec_corrected_lane10",
	"fec_corrected_lane11",
};

/* PortCounters in the order of its select bits: which counter, first bit, bits. */
static const struct {
	u16 counter, offset, bits;
} sim_narrow[] = {
	{ 8, 32, 16 }, { 9, 48, 8 }, { 10, 56, 8 }, { 11, 64, 16 }, { 12, 80, 16 },
	{ 13, 96, 16 }, { 14, 112, 16 }, { 15, 128, 8 }, { 16, 136, 8 }, { 17, 152, 4 },
	{ 18, 156, 4 }, { 19, 176, 16 }, { 0, 192, 32 }, { 1, 224, 32 }, { 2, 256, 32 },
	{ 3, 288, 32 }, { XMIT_WAIT, 320, 32 }, { QP1_DROPPED, 160, 16 },
};

/* One request to one PMA. */
struct sim_call {
	struct sim_port *home;		/* the port it came in by */
	struct sim_port *port;		/* the port it is about */
	const struct sim_kind *driver;	/* set if a driver's PMA answers */
	struct ib_pma_mad *mad;
	u32 mask, mask2;
	bool wide, all_ports;
	u16 optional;			/* the attribute, if it is one of those */
};

/* Bring a steadily rising counter up to now. */
void sim_advance(struct sim_port *port)
{
	u64 risen;

	if (!port->rate)
		return;

	risen = div_u64(port->rate * ktime_us_delta(ktime_get(), port->rising_since), USEC_PER_SEC);
	port->truth[port->rising] += risen - port->risen;
	port->risen = risen;
}

static bool sim_promised(const struct sim_call *call, int counter)
{
	if (counter == XMIT_WAIT && !(call->mask & 0x1000))
		return false;
	if (counter == QP1_DROPPED && !(call->mask & 0x8000))
		return false;
	if (!call->wide)
		return true;
	if (counter >= FIRST_ERROR)
		return call->mask2 & 0x2;
	return call->mask & (counter < 4 ? 0x0600 : 0x0200);
}

static u64 sim_events(const struct sim_call *call, struct sim_port *port, int counter)
{
	sim_advance(port);
	return port->truth[counter] - (call->wide ? port->wide_base : port->narrow_base)[counter];
}

/* As in mlx5, packets are the sum of the unicast and the multicast ones. */
static u64 sim_function_traffic(const struct sim_call *call, int counter)
{
	if (counter != XMIT_PACKETS && counter != RCV_PACKETS)
		return sim_events(call, call->port, counter) / 2;
	return sim_events(call, call->port, counter + 2) / 2 +
	       sim_events(call, call->port, counter + 4) / 2;
}

static u64 sim_value(const struct sim_call *call, int counter)
{
	struct sim_node *node = call->home->node;
	u64 value = 0;
	int i;

	if (call->driver) {
		if (!(call->driver->driver_counts & BIT(counter)))
			return 0;
		if (call->driver->function_traffic && counter < FIRST_ERROR)
			return call->wide ? sim_function_traffic(call, counter) : 0;
	} else if (!sim_promised(call, counter)) {
		return JUNK;
	}

	if (!call->all_ports)
		return sim_events(call, call->port, counter);
	for (i = 1; i <= node->nr_ports; i++)
		value += sim_events(call, &node->ports[i], counter);
	return value;
}

/* Write the counters, or @lie in place of each. */
static void sim_put_counters(const struct sim_call *call, const u64 *lie)
{
	bool wrap = call->driver ? call->driver->driver_wraps : call->port->knobs.wrap;
	u8 *data = call->mad->data;
	int i, bit;

	memset(data + 4, 0, sizeof(call->mad->data) - 4);
	if (call->optional) {
		sim_advance(call->port);
		if (lie)
			memset(data + 4, 0x77, sizeof(call->mad->data) - 4);
		else
			sim_put_optional(call->port, call->optional, data);
		return;
	}

	for (i = 0; call->wide && i < SIM_STANDARD; i++)
		put_unaligned_be64(lie ? *lie : sim_value(call, i), data + 8 + 8 * i);

	for (i = 0; !call->wide && i < ARRAY_SIZE(sim_narrow); i++) {
		u64 value = lie ? *lie : sim_value(call, sim_narrow[i].counter);
		int last = sim_narrow[i].offset + sim_narrow[i].bits - 1;

		if (!lie && !wrap && value != JUNK)
			value = min(value, BIT_ULL(sim_narrow[i].bits) - 1);
		for (bit = last; bit >= sim_narrow[i].offset && value; bit--, value >>= 1)
			data[bit / 8] |= (value & 1) << (7 - bit % 8);
	}
}

static void sim_clear_narrow(struct sim_port *port, u32 select)
{
	int i;

	sim_advance(port);
	for (i = 0; i < ARRAY_SIZE(sim_narrow); i++) {
		int counter = sim_narrow[i].counter;

		if (!(select & BIT(i)))
			continue;
		port->narrow_base[counter] = port->truth[counter];
		if (port->node->kind->coupled)
			port->wide_base[counter] = port->truth[counter];
	}
}

static void sim_clear(const struct sim_call *call, u32 select)
{
	int i;

	if (call->optional) {
		sim_clear_optional(call->port, call->optional, select);
		return;
	}
	if (!call->wide) {
		sim_clear_narrow(call->port, select);
		return;
	}

	sim_advance(call->port);
	for (i = 0; i < SIM_STANDARD; i++)
		if (select & BIT(i))
			call->port->wide_base[i] = call->port->truth[i];
}

static int sim_status(const struct sim_call *call, u16 status)
{
	call->mad->mad_hdr.status = cpu_to_be16(status);
	return REPLY;
}

static int sim_set(const struct sim_call *call)
{
	struct sim_port *port = call->port;
	u32 mode = (call->driver ? call->driver->driver_set : 0) ?: port->knobs.set_mode;
	u8 *data = call->mad->data;
	u32 select = get_unaligned_be16(data + 2);
	u64 zero = 0;

	if (call->wide)
		select = (select & 0xff) | get_unaligned_be32(data + 4) << 8;
	else
		select |= data[18] << 16;
	port->calls.sets++;
	port->calls.set_bits |= (u64)select << (call->wide ? 32 : 0);

	if (mode == SIM_SET_REFUSED)
		return sim_status(call, IB_MGMT_MAD_STATUS_UNSUPPORTED_METHOD_ATTRIB);
	if (mode == SIM_SET_LOST)
		return IB_MAD_RESULT_FAILURE;
	if (mode == SIM_SET_LATE || mode == SIM_SET_TWICE)
		port->late_select = select;
	port->lose_next_get = mode == SIM_SET_THEN_SILENCE;

	sim_put_counters(call, NULL);
	if (mode != SIM_SET_IGNORED && mode != SIM_SET_LATE)
		sim_clear(call, select);
	if (mode != SIM_SET_OLD_DATA)
		sim_put_counters(call, mode == SIM_SET_ZERO_DATA ? &zero : NULL);
	return mode == SIM_SET_UNANSWERED ? IB_MAD_RESULT_FAILURE : REPLY;
}

static struct ib_class_port_info *sim_put_class_info(const struct sim_call *call)
{
	struct ib_class_port_info *info = (void *)call->mad->data;

	memset(call->mad->data, 0, sizeof(call->mad->data));
	info->base_version = !call->driver;
	info->class_version = !call->driver;
	info->capability_mask = cpu_to_be16(call->mask);
	info->cap_mask2_resp_time = cpu_to_be32(call->mask2 << 5 | 18);
	return info;
}

static int sim_redirect(const struct sim_call *call, u16 lid, u32 qp)
{
	struct ib_class_port_info *info = sim_put_class_info(call);

	info->redirect_tcslfl = cpu_to_be32(call->home->knobs.redirect_sl << 20);
	info->redirect_lid = cpu_to_be16(lid);
	info->redirect_pkey = cpu_to_be16(IB_DEFAULT_PKEY_FULL);
	info->redirect_qp = cpu_to_be32(qp);
	info->redirect_qkey = cpu_to_be32(call->home->knobs.redirect_qkey);
	return sim_status(call, IB_MGMT_MAD_STATUS_REDIRECT_REQD);
}

static enum sim_fault sim_next_fault(struct sim_port *port, u16 attr)
{
	struct sim_knobs *knobs = &port->knobs;
	enum sim_fault fault = knobs->fault;

	if (port->lose_next_get) {
		port->lose_next_get = false;
		return SIM_TIMEOUT;
	}
	if (!fault || (knobs->fault_attr == 0xffff ? attr == 1 :
		       knobs->fault_attr && knobs->fault_attr != attr))
		return SIM_NO_FAULT;
	if (knobs->fault_skip) {
		knobs->fault_skip--;
		return SIM_NO_FAULT;
	}

	if (knobs->fault_count && !--knobs->fault_count)
		knobs->fault = SIM_NO_FAULT;
	port->calls.faults++;
	return fault;
}

static int sim_spoil(const struct sim_call *call, struct sim_packet *packet, enum sim_fault fault)
{
	u64 lie = fault == SIM_CEILINGS ? U64_MAX : U64_MAX - 1;
	struct ib_pma_mad *mad = call->mad;

	/* Whoever counts a reply that should be dropped ends far from the truth. */
	sim_put_counters(call, &lie);

	switch (fault) {
	case SIM_FAIL:
		pr_info("pmactr_sim: %s: firmware command failed\n", call->home->node->name);
		fallthrough;
	case SIM_TIMEOUT:
		return IB_MAD_RESULT_FAILURE;
	case SIM_ERRNO:
		return -EIO;
	case SIM_BUSY:
		return sim_status(call, IB_MGMT_MAD_STATUS_BUSY);
	case SIM_REFUSE:
		return sim_status(call, IB_MGMT_MAD_STATUS_INVALID_ATTRIB_VALUE);
	case SIM_REDIRECT_LOOP:
		return sim_redirect(call, packet->dlid, packet->dest_qp + 1);
	case SIM_SHORT:
		packet->size = 128;
		break;
	case SIM_WRONG_ATTR:
		mad->mad_hdr.attr_id ^= cpu_to_be16(0x0f);
		break;
	case SIM_WRONG_PORT:
		mad->data[1]++;
		break;
	case SIM_WRONG_SOURCE:
		packet->dlid++;
		break;
	case SIM_ZEROS:
	case SIM_ONES:
		memset(mad->data + 2, fault == SIM_ONES ? 0xff : 0, sizeof(mad->data) - 2);
		break;
	default:
		break;
	}
	return REPLY;
}

static int sim_get(const struct sim_call *call, struct sim_packet *packet, bool class_info)
{
	struct sim_port *port = call->port;
	enum sim_fault fault = sim_next_fault(port, be16_to_cpu(call->mad->mad_hdr.attr_id));

	if (call->optional)
		port->calls.optional_gets++;
	else if (!class_info)
		++*(call->wide ? &port->calls.wide_gets : &port->calls.narrow_gets);
	if (fault)
		return sim_spoil(call, packet, fault);

	if (class_info) {
		sim_put_class_info(call);
	} else {
		sim_put_counters(call, NULL);
		sim_clear_narrow(port, port->late_select);
		port->late_select = 0;
	}
	return REPLY;
}

static int sim_dispatch(struct sim_call *call, struct sim_packet *packet)
{
	struct sim_node *node = call->home->node;
	__be16 attr = call->mad->mad_hdr.attr_id;
	u8 select = call->mad->data[1];

	if (call->driver && call->driver->no_class_info)
		attr = IB_PMA_PORT_COUNTERS;
	if (attr == IB_PMA_CLASS_PORT_INFO)
		return sim_get(call, packet, true);

	call->wide = attr == IB_PMA_PORT_COUNTERS_EXT;
	if (!call->driver && call->home->knobs.options && sim_is_optional(be16_to_cpu(attr)))
		call->optional = be16_to_cpu(attr);
	else if (call->wide ? !(call->mask & 0x0600) && !(call->mask2 & 0x2) :
		 attr != IB_PMA_PORT_COUNTERS && !(call->driver && call->driver->any_attr))
		return sim_status(call, IB_MGMT_MAD_STATUS_UNSUPPORTED_METHOD_ATTRIB);

	call->all_ports = select == ALL_PORTS && call->mask & 0x0100;
	if (!call->driver && !call->all_ports) {
		if (select > node->nr_ports || (!select && !node->kind->is_switch))
			return sim_status(call, IB_MGMT_MAD_STATUS_INVALID_ATTRIB_VALUE);
		call->port = &node->ports[select];
	}

	if (call->mad->mad_hdr.method == IB_MGMT_METHOD_SET)
		return sim_set(call);
	return sim_get(call, packet, false);
}

/* Turn a request into its reply, in place. Returns what process_mad() would. */
int sim_pma(struct sim_port *port, struct sim_packet *packet, bool direct)
{
	const struct sim_kind *kind = port->node->kind;
	struct sim_knobs *knobs = &port->knobs;
	struct sim_call call = {
		.home = port,
		.port = port,
		.mad = (struct ib_pma_mad *)&packet->mad,
		.mask = knobs->mask,
		.mask2 = knobs->mask2,
	};
	u32 lid = knobs->redirect_lid ?: knobs->lid;
	int ret;

	port->calls.calls++;
	port->calls.direct_calls += direct;
	if (kind->no_reply)
		return IB_MAD_RESULT_SUCCESS;

	if (direct && kind->driver_pma) {
		call.driver = kind;
		call.mask = kind->driver_mask;
		call.mask2 = 0;
	}

	if (!direct && knobs->redirect_qp &&
	    (packet->dlid != lid || packet->dest_qp != knobs->redirect_qp))
		ret = sim_redirect(&call, lid, knobs->redirect_qp);
	else
		ret = sim_dispatch(&call, packet);

	call.mad->mad_hdr.method = IB_MGMT_METHOD_GET_RESP;
	if (call.driver) {
		/* Drivers write the counters and the status, and nothing else. */
		call.mad->mad_hdr = (struct ib_mad_hdr){ .status = call.mad->mad_hdr.status };
		call.mad->data[1] = 0;
	}
	return ret;
}
EXPORT_SYMBOL_GPL(sim_pma);
