// SPDX-License-Identifier: GPL-2.0
/* The attributes of error details and of FEC. A field that is not promised holds junk. */
#include "hardware.h"

#define SAMPLES_CONTROL	0x10
#define RCV_DETAILS	0x15
#define XMIT_DETAILS	0x16
#define EXTENDED_SPEEDS	0x1f

/* Positions in sim_counter_names. */
enum {
	FIRST_RCV = SIM_STANDARD,
	FIRST_XMIT = FIRST_RCV + 6,
	SYNC_HEADER = FIRST_XMIT + 4,
	UNKNOWN_BLOCK,
	CORRECTED_BLOCKS,
	UNCORRECTABLE_BLOCKS,
	CORRECTED_SYMBOLS,
	FIRST_LANE,
};

bool sim_is_optional(u16 attr)
{
	return attr == SAMPLES_CONTROL || attr == RCV_DETAILS || attr == XMIT_DETAILS ||
	       attr == EXTENDED_SPEEDS;
}

static u64 sim_since_clear(const struct sim_port *port, int counter)
{
	return port->truth[counter] - port->narrow_base[counter];
}

static void sim_put(const struct sim_port *port, u64 value, u8 *at, int bytes)
{
	if (!port->knobs.wrap)
		value = min(value, BIT_ULL(8 * bytes) - 1);
	for (; bytes--; value >>= 8)
		at[bytes] = value;
}

static void sim_put_details(const struct sim_port *port, int first, int end, u8 *data)
{
	u32 polled = port->knobs.options & ~port->knobs.samples_only;
	int i;

	for (i = first; i < end; i++)
		sim_put(port, polled & BIT(6 + i - FIRST_RCV) ? sim_since_clear(port, i) : 0xa5a5,
			data + 4 + 2 * (i - first), 2);
}

/* With the Fire code, each lane has its own uncorrectable blocks. They take turns. */
static void sim_put_fec(const struct sim_port *port, u8 *data)
{
	u32 width = port->knobs.width, mode = port->knobs.fec_mode;
	int lane, lanes = width == 1 ? 1 : width == 16 ? 2 : width == 2 ? 4 : width == 4 ? 8 : 12;
	u64 bad = sim_since_clear(port, UNCORRECTABLE_BLOCKS);

	memset(data + 20, 0xa5, 132);
	sim_put(port, sim_since_clear(port, SYNC_HEADER), data + 16, 2);
	sim_put(port, sim_since_clear(port, UNKNOWN_BLOCK), data + 18, 2);
	for (lane = 0; mode && lane < lanes; lane++) {
		sim_put(port, sim_since_clear(port, FIRST_LANE + lane), data + 44 + 4 * lane, 4);
		if (mode == 1)
			sim_put(port, div_u64(bad + lane, lanes), data + 92 + 4 * lane, 4);
	}
	if (mode < 2)
		return;

	sim_put(port, sim_since_clear(port, CORRECTED_BLOCKS), data + 140, 4);
	sim_put(port, bad, data + 144, 4);
	sim_put(port, sim_since_clear(port, CORRECTED_SYMBOLS), data + 148, 4);
}

/* Into an attribute that is zeros from its fifth byte on. */
void sim_put_optional(const struct sim_port *port, u16 attr, u8 *data)
{
	if (attr == RCV_DETAILS) {
		sim_put_details(port, FIRST_RCV, FIRST_XMIT, data);
	} else if (attr == XMIT_DETAILS) {
		sim_put_details(port, FIRST_XMIT, SYNC_HEADER, data);
	} else if (attr == EXTENDED_SPEEDS) {
		sim_put_fec(port, data);
	} else {
		data[1] = 0;
		put_unaligned_be64(port->knobs.options, data + 12);
		put_unaligned_be64(port->knobs.samples_only, data + 72);
	}
}

/* Any Set of the FEC counters clears them all. */
void sim_clear_optional(struct sim_port *port, u16 attr, u32 select)
{
	int first = attr == RCV_DETAILS ? FIRST_RCV : FIRST_XMIT, i;
	int end = attr == RCV_DETAILS ? FIRST_XMIT : SYNC_HEADER;

	if (attr == EXTENDED_SPEEDS) {
		first = SYNC_HEADER;
		end = SIM_COUNTERS;
		select = ~0;
	}
	for (i = first; i < end; i++)
		if (select & BIT(i - first))
			port->narrow_base[i] = port->truth[i];
}
