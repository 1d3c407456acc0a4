// SPDX-License-Identifier: GPL-2.0
/* A port's files of counters: the driver's, in the same few words for all, and the kernel's. */
#include "samples.h"

/* Of each event, a driver has some of these names, and they add up. */
static const char * const names[NR_SAMPLED][16] = {
	[TRANSPORT_TIMEOUTS] = {
		"local_ack_timeout_err",		/* mlx5, and bnxt_re from Linux 6.18 */
		"sq_num_to",				/* mlx4 */
		"to_retransmits",			/* bnxt_re */
		"retrans_timeout_events",		/* efa */
		"tx_rdma_ack_timeout",			/* ionic */
		"RTO",					/* irdma */
		"completer_retry_err",			/* rxe, for any resend */
	},
	[RETRIES_EXHAUSTED] = {
		"req_transport_retries_exceeded",	/* mlx5 */
		"sq_num_tree",				/* mlx4 */
		"max_retry_exceeded",			/* bnxt_re */
		"unresponsive_remote_events",		/* efa */
		"req_tx_retry_excd_err",		/* ionic */
		"retry_exceeded_err",			/* rxe */
	},
	/* As the sender or as the receiver. */
	[SEQUENCE_ERRORS] = {
		"packet_seq_err", "implied_nak_seq_err", "out_of_sequence",
		"seq_err_naks_rcvd", "missing_resp", "oos_drop_count",
		"req_rx_pkt_seq_err", "req_rx_impl_nak_seq_err", "resp_rx_outouf_seq",
		"Nak Sequence Error", "Nak Sequence Error Implied", "Rcvd Out of order packets",
		"rcvd_seq_err", "out_of_seq_request", "rq_num_oos", "sq_num_oos",
	},
	[ICRC_ERRORS] = { "rx_icrc_encapsulated", "CRC errors" },
	[RECEIVER_NOT_READY] = {
		"rnr_nak_retry_err", "out_of_buffer", "rnr_naks_rcvd", "rx_out_of_buffer",
		"req_rx_rnr_retry_err", "resp_rx_outof_buf", "rcvd_rnr_err", "send_rnr_err",
		"rq_num_rnr", "sq_num_rnr",
	},
	/* Those that this port received, which tell it to slow down. */
	[CONGESTION_NOTICES] = {
		"rp_cnp_handled", "rp_cnp_ignored", "rx_cnp_pkts", "rx_rdma_cnp_pkts",
		"cnpHandled", "cnpIgnored", "rx_cnp_pkt",
	},
	[LINK_DOWNED] = { "link_downed" },		/* rxe */
	/* These are of efa and bnxt_re, then of ionic, irdma and rxe. */
	[RCV_DROPS] = {
		"rx_drops", "rx_roce_discards", "rx_rdma_mtu_discard_pkts", "ip4InDiscards",
		"ip6InDiscards",
	},
	[XMIT_DROPS] = { "tx_roce_discards" },
	[RCV_BYTES] = {
		"rx_bytes", "rx_rdma_ucast_bytes", "rx_rdma_mcast_bytes", "ip4InOctets",
		"ip6InOctets", "rcvd_bytes",
	},
	[XMIT_BYTES] = {
		"tx_bytes", "tx_rdma_ucast_bytes", "tx_rdma_mcast_bytes", "ip4OutOctets",
		"ip6OutOctets", "sent_bytes",
	},
	[RCV_PACKETS] = {
		"rx_pkts", "rx_rdma_ucast_pkts", "rx_rdma_mcast_pkts", "ip4InPkts", "ip6InPkts",
		"rcvd_pkts",
	},
	[XMIT_PACKETS] = {
		"tx_pkts", "tx_rdma_ucast_pkts", "tx_rdma_mcast_pkts", "ip4OutPkts", "ip6OutPkts",
		"sent_pkts",
	},
};

static enum sampled find_event(const char *name)
{
	for (enum sampled event = 0; event < NR_SAMPLED; event++)
		for (size_t i = 0; i < ARRAY_SIZE(names[0]) && names[event][i]; i++)
			if (!strcmp(names[event][i], name))
				return event;
	return NR_SAMPLED;
}

/* Soft-RoCE counts the losses of its netdev's link, which that netdev may have told already. */
static bool has_losses(const struct samples *samples)
{
	return find_in(sample, samples,
		       !sample->part[0] && !strcmp(counters[sample->counter].name, "link_downed"));
}

void sample_transport(struct sampling *sampling)
{
	g_autofree char *port = port_path(&sampling->port->id.local);
	g_autofree char *folder = g_build_filename(port, "hw_counters", NULL);
	__u64 source = source_of(folder);
	struct paths paths __cleanup(free_paths) = find_paths(folder, "*");

	for_each(path, &paths) {
		const char *name = basename(*path);
		enum sampled event = find_event(name);
		struct sample sample = { .term = g_str_hash(name), .source = source };

		if (event == NR_SAMPLED || !is_sampled(sampling, event) ||
		    (event == LINK_DOWNED && has_losses(&sampling->samples)))
			continue;

		/* The kernel does not widen mlx5's counters of queue pairs. */
		sample.wraps = event < ICRC_ERRORS || event == RECEIVER_NOT_READY;
		if (read_count(folder, name, &sample.value))
			add_sample(sampling, event, sample);
	}
}

/*
 * The files of counters/ can be reset, and stop when they are full, so they are only shown. On
 * Ethernet only those of the traffic mean anything.
 */
void sample_kernel_counters(struct sampling *sampling)
{
	g_autofree char *port = port_path(&sampling->port->id.local);
	g_autofree char *folder = g_build_filename(port, "counters", NULL);
	struct paths paths __cleanup(free_paths) = find_paths(folder, "*");
	__u64 source = source_of(folder);

	for_each(path, &paths) {
		const char *name = basename(*path);
		struct sample sample = { .source = source, .is_only_shown = true };
		bool is_data = g_str_has_suffix(name, "_data");
		enum pmactr_kind kind = is_data || strstr(name, "packets") ? PMACTR_KIND_TRAFFIC :
					strstr(name, "wait") ? PMACTR_KIND_CONGESTION :
							       PMACTR_KIND_ERROR;

		if ((kind != PMACTR_KIND_TRAFFIC && !sampling->port->infiniband) ||
		    !read_count(folder, name, &sample.value))
			continue;

		if (is_data)
			name = strstr(name, "rcv") ? "rcv_bytes" : "xmit_bytes";
		sample.value *= is_data ? 4 : 1;
		sample.counter = define_own_counter(name, kind);
		if (sample.counter != NONE)
			*append(&sampling->samples) = sample;
		sampling->has_pma = true;
	}
}
