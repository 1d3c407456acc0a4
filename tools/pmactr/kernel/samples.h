/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_KERNEL_SAMPLES_H
#define PMACTR_KERNEL_SAMPLES_H

#include "kernel.h"

/* A cable's counters have the names of their InfiniBand kin, and so their limits. */
enum sampled {
	SYMBOL_ERROR,
	LINK_DOWNED,
	PORT_RCV_ERRORS,
	FEC_UNCORRECTABLE_BLOCKS,
	PCIE_CORRECTABLE_ERRORS,
	PCIE_NONFATAL_ERRORS,
	PCIE_FATAL_ERRORS,
	TRANSPORT_TIMEOUTS,
	RETRIES_EXHAUSTED,
	SEQUENCE_ERRORS,
	ICRC_ERRORS,
	RCV_DROPS,
	XMIT_DROPS,
	RECEIVER_NOT_READY,
	CONGESTION_NOTICES,
	PAUSES_RECEIVED,
	PAUSES_SENT,
	FEC_CORRECTED_BLOCKS,
	FEC_CORRECTED_BITS,
	FEC_CORRECTED_LANE0,	/* and the other lanes after it */
	RCV_BYTES = FEC_CORRECTED_LANE0 + MAX_LANES,
	XMIT_BYTES,
	RCV_PACKETS,
	XMIT_PACKETS,
	NR_SAMPLED
};

/* The readings of one port, while they are taken. */
struct sampling {
	const struct local_port *port;
	bool only_errors;
	bool has_pma;		/* which counts its traffic */
	struct samples samples;
};

/* samples.c */
bool is_sampled(const struct sampling *sampling, enum sampled which);
void add_sample(struct sampling *sampling, enum sampled which, struct sample sample);
__u64 source_of(const char *folder);

/* netdev.c */
bool read_member_losses(const struct netdev *netdev, __u64 *count);
struct netdevs find_ipoib(const struct local_port *port);
struct sample netdev_sample(const struct netdev *netdev, enum sampled which, __u64 value);

/* pci.c, hw_counters.c, ethtool.c and statistics.c */
void sample_bus(struct sampling *sampling);
void sample_transport(struct sampling *sampling);
void sample_kernel_counters(struct sampling *sampling);
void sample_cable(struct sampling *sampling, const struct netdev *netdev);
void sample_statistics(struct sampling *sampling, const struct netdev *netdev);

#endif
