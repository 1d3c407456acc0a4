// SPDX-License-Identifier: GPL-2.0
/* A counter as a user names it: as pmactr does, or as perfquery does. */
#include "records/schema.h"
#include "select.h"

/* The other names of perfquery differ from ours only in case, underscores and "Counter". */
static const char * const aliases[][2] = {
	{ "PortLocalPhysicalErrors", "rcv_local_physical_errors" },
	{ "PortMalformedPktErrors", "rcv_malformed_packet_errors" },
	{ "PortBufferOverrunErrors", "rcv_buffer_overrun_errors" },
	{ "PortDLIDMappingErrors", "rcv_dlid_mapping_errors" },
	{ "PortVLMappingErrors", "rcv_vl_mapping_errors" },
	{ "PortLoopingErrors", "rcv_looping_errors" },
	{ "PortInactiveDiscards", "xmit_inactive_discards" },
	{ "PortNeighborMTUDiscards", "xmit_neighbor_mtu_discards" },
	{ "PortSwLifetimeLimitDiscards", "xmit_lifetime_discards" },
	{ "PortSwHOQLifetimeLimitDiscards", "xmit_hoq_discards" },
	{ "SyncHeaderErrorCounter", "sync_header_errors" },
	{ "UnknownBlockCounter", "unknown_blocks" },
	{ "PortFECUncorrectableBlockCtr", "fec_uncorrectable_blocks" },
};

static bool is_spelling_of(const char *typed, const char *name)
{
	for (; *name; name++) {
		if (*name == '_' && *typed != '_')
			continue;
		if (g_ascii_tolower(*typed) != g_ascii_tolower(*name))
			return false;
		typed++;
	}
	return !*typed || !strcmp(typed, "Counter");
}

/* Returns the index, or NONE. */
int find_counter(const char *name)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(aliases); i++)
		if (!strcmp(name, aliases[i][0]))
			return counter_index(aliases[i][1], 0);
	for (unsigned int i = 0; i < ALL_COUNTERS; i++)
		if (counters[i].name && is_spelling_of(name, counters[i].name))
			return i;
	return NONE;
}
