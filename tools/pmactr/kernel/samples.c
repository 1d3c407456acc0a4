// SPDX-License-Identifier: GPL-2.0
/* The counters that the command reads itself. One that cannot be read is left out. */
#include <sys/stat.h>

#include "samples.h"

static const struct {
	const char *name;
	enum pmactr_kind kind;
} sampled[NR_SAMPLED] = {
	[SYMBOL_ERROR] = { "symbol_error", PMACTR_KIND_ERROR },
	[LINK_DOWNED] = { "link_downed", PMACTR_KIND_ERROR },
	[PORT_RCV_ERRORS] = { "port_rcv_errors", PMACTR_KIND_ERROR },
	[FEC_UNCORRECTABLE_BLOCKS] = { "fec_uncorrectable_blocks", PMACTR_KIND_ERROR },
	[PCIE_CORRECTABLE_ERRORS] = { "pcie_correctable_errors", PMACTR_KIND_ERROR },
	[PCIE_NONFATAL_ERRORS] = { "pcie_nonfatal_errors", PMACTR_KIND_ERROR },
	[PCIE_FATAL_ERRORS] = { "pcie_fatal_errors", PMACTR_KIND_ERROR },
	[TRANSPORT_TIMEOUTS] = { "transport_timeouts", PMACTR_KIND_ERROR },
	[RETRIES_EXHAUSTED] = { "retries_exhausted", PMACTR_KIND_ERROR },
	[SEQUENCE_ERRORS] = { "sequence_errors", PMACTR_KIND_ERROR },
	[ICRC_ERRORS] = { "icrc_errors", PMACTR_KIND_ERROR },
	[RCV_DROPS] = { "rcv_drops", PMACTR_KIND_ERROR },
	[XMIT_DROPS] = { "xmit_drops", PMACTR_KIND_ERROR },
	[RECEIVER_NOT_READY] = { "receiver_not_ready", PMACTR_KIND_CONGESTION },
	[CONGESTION_NOTICES] = { "congestion_notices", PMACTR_KIND_CONGESTION },
	[PAUSES_RECEIVED] = { "pauses_received", PMACTR_KIND_CONGESTION },
	[PAUSES_SENT] = { "pauses_sent", PMACTR_KIND_CONGESTION },
	[FEC_CORRECTED_BLOCKS] = { "fec_corrected_blocks", PMACTR_KIND_CORRECTION },
	[FEC_CORRECTED_BITS] = { "fec_corrected_bits", PMACTR_KIND_CORRECTION },
	[RCV_BYTES] = { "rcv_bytes", PMACTR_KIND_TRAFFIC },
	[XMIT_BYTES] = { "xmit_bytes", PMACTR_KIND_TRAFFIC },
	[RCV_PACKETS] = { "port_rcv_packets", PMACTR_KIND_TRAFFIC },
	[XMIT_PACKETS] = { "port_xmit_packets", PMACTR_KIND_TRAFFIC },
};

static int define_sampled(enum sampled which)
{
	if (!sampled[which].name)
		return lane_counter(which - FEC_CORRECTED_LANE0);
	return define_own_counter(sampled[which].name, sampled[which].kind);
}

/* Call this after fetch_schema(), so that those that the module has too are its own. */
void define_sampled_counters(void)
{
	for (enum sampled which = 0; which < NR_SAMPLED; which++)
		define_sampled(which);
}

bool is_sampled(const struct sampling *sampling, enum sampled which)
{
	if (which >= RCV_BYTES && sampling->has_pma)
		return false;
	return !sampling->only_errors || which < RECEIVER_NOT_READY;
}

/* Drivers give all ones for what they do not know. Of two sources of one thing, the first holds. */
void add_sample(struct sampling *sampling, enum sampled which, struct sample sample)
{
	sample.counter = define_sampled(which);
	sample.is_only_shown = which >= FEC_CORRECTED_LANE0;
	if (sample.counter != NONE && sample.source && sample.value != ~0ULL &&
	    is_sampled(sampling, which) &&
	    !find_in(old, &sampling->samples,
		     old->counter == sample.counter && old->term == sample.term))
		*append(&sampling->samples) = sample;
}

/* A driver that restarts makes its folders in sysfs anew. Returns 0 if there is no such folder. */
__u64 source_of(const char *folder)
{
	struct stat status;

	return stat(folder, &status) ? 0 : (this_boot() + status.st_ino) << CARRIER_BITS;
}
