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
	[RECEIVER_NOT_READY] = { "receiver_not_ready", PMACTR_KIND_CONGESTION },
	[CONGESTION_NOTICES] = { "congestion_notices", PMACTR_KIND_CONGESTION },
	[PAUSES_RECEIVED] = { "pauses_received", PMACTR_KIND_CONGESTION },
	[PAUSES_SENT] = { "pauses_sent", PMACTR_KIND_CONGESTION },
	[FEC_CORRECTED_BLOCKS] = { "fec_corrected_blocks", PMACTR_KIND_CORRECTION },
	[FEC_CORRECTED_BITS] = { "fec_corrected_bits", PMACTR_KIND_CORRECTION },
};

/* Call this after fetch_schema(), so that those that the module has too are its own. */
void define_sampled_counters(void)
{
	size_t i;

	for (i = 0; i < NR_SAMPLED; i++)
		define_own_counter(sampled[i].name, sampled[i].kind);
}

bool is_sampled(const struct sampling *sampling, enum sampled which)
{
	return !sampling->only_errors || sampled[which].kind == PMACTR_KIND_ERROR;
}

/* Drivers give all ones for what they do not know. */
void add_sample(struct sampling *sampling, enum sampled which, struct sample sample)
{
	sample.counter = counter_index(sampled[which].name, 0);
	if (sample.counter != NONE && sample.source && sample.value != ~0ULL &&
	    is_sampled(sampling, which))
		*append(&sampling->samples) = sample;
}

/* A driver that restarts makes its folders in sysfs anew. Returns 0 if there is no such folder. */
__u64 source_of(const char *folder)
{
	struct stat status;

	return stat(folder, &status) ? 0 : (this_boot() + status.st_ino) << CARRIER_BITS;
}
