// SPDX-License-Identifier: GPL-2.0
/* What no standard group of ethtool has, from the driver's own names in "ethtool -S". */
#include <linux/ethtool.h>
#include <linux/netlink.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "samples.h"

/*
 * Older kernels write as many statistics as the driver has by then, whatever room they are told
 * of. So there is far more than any needs. What is not written to takes no memory.
 */
#define ROOM	250000

/* A priority or a lane stands in place of the "#". */
static const struct {
	const char *name;
	enum sampled counter;
} names[] = {
	{ "rx_prio#_pause", PAUSES_RECEIVED }, { "tx_prio#_pause", PAUSES_SENT },	/* mlx5 */
	{ "rx_discards_phy", RCV_DROPS }, { "tx_discards_phy", XMIT_DROPS },
	{ "rx_corrected_bits_phy", FEC_CORRECTED_BITS },
	{ "rx_err_lane_#_phy", FEC_CORRECTED_LANE0 },
	{ "rx_pause_prio_#", PAUSES_RECEIVED }, { "tx_pause_prio_#", PAUSES_SENT },	/* mlx4 */
	{ "rx_pfc_ena_frames_pri#", PAUSES_RECEIVED },					/* bnxt */
	{ "tx_pfc_ena_frames_pri#", PAUSES_SENT },
	{ "rx_priority_#_xoff.nic", PAUSES_RECEIVED },					/* ice */
	{ "tx_priority_#_xoff.nic", PAUSES_SENT },
	{ "port.rx_priority_#_xoff_rx", PAUSES_RECEIVED },				/* i40e */
	{ "port.tx_priority_#_xoff_tx", PAUSES_SENT },
	{ "mac_rx_pfc_pri#_pkt_num", PAUSES_RECEIVED },					/* hns3 */
	{ "mac_tx_pfc_pri#_pkt_num", PAUSES_SENT },
	{ "frames_rx_pripause", PAUSES_RECEIVED },					/* ionic */
	{ "frames_tx_pripause", PAUSES_SENT },
};

/* Any socket will do, and the recorder's service may open no other kind. */
static bool ask_driver(const struct netdev *netdev, void *request)
{
	int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_GENERIC);
	struct ifreq ifreq = { .ifr_data = request };
	bool answered;

	if (fd < 0)
		return false;

	g_strlcpy(ifreq.ifr_name, netdev->name, sizeof(ifreq.ifr_name));
	answered = !ioctl(fd, SIOCETHTOOL, &ifreq);
	close(fd);
	return answered;
}

/* An InfiniBand port has its pauses and drops in its PMA, so only FEC is taken of it. */
static void take_statistic(struct sampling *sampling, const struct netdev *netdev,
			   const char *bytes, __u64 value)
{
	g_autofree char *name = g_strndup(bytes, ETH_GSTRING_LEN);
	char *digit = strpbrk(name, "01234567");
	int number = digit ? *digit - '0' : 0;
	struct sample sample;
	enum sampled which;

	if (digit)
		*digit = '#';
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		which = names[i].counter;
		if (strcmp(name, names[i].name) ||
		    (sampling->port->infiniband && which < FEC_CORRECTED_BLOCKS))
			continue;

		sample = netdev_sample(netdev, which, value);
		if (which == PAUSES_RECEIVED || which == PAUSES_SENT) {
			snprintf(sample.part, sizeof(sample.part),
				 digit ? "%s%spriority %d" : "%s%sany priority",
				 netdev->is_member ? netdev->name : "",
				 netdev->is_member ? ", " : "", number);
			sample.term = g_str_hash(sample.part);
		}
		add_sample(sampling, which + (which == FEC_CORRECTED_LANE0 ? number : 0), sample);
	}
}

/* mlx5 has a priority's names only while that is paused by PFC, so they are asked for each time. */
void sample_statistics(struct sampling *sampling, const struct netdev *netdev)
{
	g_autofree struct ethtool_gstrings *strings = g_malloc0(ROOM * ETH_GSTRING_LEN);
	g_autofree struct ethtool_stats *values = g_malloc0(ROOM * sizeof(__u64));

	strings->cmd = ETHTOOL_GSTRINGS;
	strings->string_set = ETH_SS_STATS;
	values->cmd = ETHTOOL_GSTATS;
	if (!ask_driver(netdev, strings) || !ask_driver(netdev, values) ||
	    strings->len != values->n_stats)
		return;

	for (__u32 i = 0; i < strings->len; i++)
		take_statistic(sampling, netdev, (char *)strings->data + i * ETH_GSTRING_LEN,
			       values->data[i]);
}
