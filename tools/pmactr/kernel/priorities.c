// SPDX-License-Identifier: GPL-2.0
/* Pauses by priority. No standard group has them, so they come from what "ethtool -S" prints. */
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

/* The priority stands in place of the "#". */
static const struct {
	const char *received;
	const char *sent;
} names[] = {
	{ "rx_prio#_pause", "tx_prio#_pause" },					/* mlx5 */
	{ "rx_pause_prio_#", "tx_pause_prio_#" },				/* mlx4 */
	{ "rx_pfc_ena_frames_pri#", "tx_pfc_ena_frames_pri#" },			/* bnxt */
	{ "rx_priority_#_xoff.nic", "tx_priority_#_xoff.nic" },			/* ice */
	{ "port.rx_priority_#_xoff_rx", "port.tx_priority_#_xoff_tx" },		/* i40e */
	{ "mac_rx_pfc_pri#_pkt_num", "mac_tx_pfc_pri#_pkt_num" },		/* hns3 */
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

static void take_statistic(struct sampling *sampling, const struct netdev *netdev,
			   const char *bytes, __u64 value)
{
	g_autofree char *name = g_strndup(bytes, ETH_GSTRING_LEN);
	struct sample sample = netdev_sample(netdev, value);
	char *digit = strpbrk(name, "01234567");
	size_t i;

	if (!digit)
		return;

	snprintf(sample.part, sizeof(sample.part), "%s%spriority %c",
		 netdev->is_member ? netdev->name : "", netdev->is_member ? ", " : "", *digit);
	sample.term = g_str_hash(sample.part);
	*digit = '#';
	for (i = 0; i < ARRAY_SIZE(names); i++) {
		if (!strcmp(name, names[i].received))
			add_sample(sampling, PAUSES_RECEIVED, sample);
		if (!strcmp(name, names[i].sent))
			add_sample(sampling, PAUSES_SENT, sample);
	}
}

/* mlx5 has a priority's names only while that is paused by PFC, so they are asked for each time. */
void sample_priorities(struct sampling *sampling, const struct netdev *netdev)
{
	g_autofree struct ethtool_gstrings *strings = g_malloc0(ROOM * ETH_GSTRING_LEN);
	g_autofree struct ethtool_stats *values = g_malloc0(ROOM * sizeof(__u64));
	__u32 i;

	strings->cmd = ETHTOOL_GSTRINGS;
	strings->string_set = ETH_SS_STATS;
	values->cmd = ETHTOOL_GSTATS;
	if (!ask_driver(netdev, strings) || !ask_driver(netdev, values) ||
	    strings->len != values->n_stats)
		return;

	for (i = 0; i < strings->len; i++)
		take_statistic(sampling, netdev, (char *)strings->data + i * ETH_GSTRING_LEN,
			       values->data[i]);
}
