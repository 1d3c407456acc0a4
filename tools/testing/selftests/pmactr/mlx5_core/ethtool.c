// SPDX-License-Identifier: GPL-2.0
/* What the netdev of an Ethernet function tells ethtool. The values are the port's knobs. */
#include <linux/ethtool.h>
#include <linux/netdevice.h>

#include "model.h"

static const char model_names[][ETH_GSTRING_LEN] = {
	"rx_prio3_packets", "rx_prio3_pause", "rx_prio3_pause_duration", "tx_prio3_pause",
};

static const struct sim_knobs *knobs_of(struct net_device *netdev)
{
	return &(*(struct sim_port **)netdev_priv(netdev))->knobs;
}

static int model_get_settings(struct net_device *netdev, struct ethtool_link_ksettings *settings)
{
	settings->base.speed = netif_carrier_ok(netdev) ? SPEED_100000 : SPEED_UNKNOWN;
	settings->base.duplex = DUPLEX_FULL;
	return 0;
}

static int model_get_reason(struct net_device *netdev, struct ethtool_link_ext_state_info *info)
{
	info->link_ext_state = ETHTOOL_LINK_EXT_STATE_NO_CABLE;
	return netif_carrier_ok(netdev) ? -ENODATA : 0;
}

static void model_get_losses(struct net_device *netdev, struct ethtool_link_ext_stats *stats)
{
	stats->link_down_events = knobs_of(netdev)->eth_losses;
}

static void model_get_phy(struct net_device *netdev, struct ethtool_eth_phy_stats *stats)
{
	stats->SymbolErrorDuringCarrier = knobs_of(netdev)->eth_symbols;
}

/* The first is there to be taken for an error by mistake. */
static void model_get_mac(struct net_device *netdev, struct ethtool_eth_mac_stats *stats)
{
	stats->FramesTransmittedOK = jiffies;
	stats->FrameCheckSequenceErrors = knobs_of(netdev)->eth_fcs;
}

static int model_get_fec_mode(struct net_device *netdev, struct ethtool_fecparam *fec)
{
	fec->fec = ETHTOOL_FEC_RS;
	fec->active_fec = ETHTOOL_FEC_RS;
	return 0;
}

static void model_get_fec(struct net_device *netdev, struct ethtool_fec_stats *stats)
{
	const struct sim_knobs *knobs = knobs_of(netdev);

	stats->uncorrectable_blocks.total = knobs->eth_lost_blocks;
	stats->corrected_blocks.total = knobs->eth_mended_blocks;
	stats->corrected_bits.lanes[0] = knobs->eth_mended_blocks;
	stats->corrected_bits.lanes[1] = 2ULL * knobs->eth_mended_blocks;
}

static void model_get_pause_mode(struct net_device *netdev, struct ethtool_pauseparam *pause)
{
	pause->rx_pause = 1;
	pause->tx_pause = 1;
}

static void model_get_pauses(struct net_device *netdev, struct ethtool_pause_stats *stats)
{
	stats->rx_pause_frames = knobs_of(netdev)->eth_pauses;
	stats->tx_pause_frames = 2ULL * knobs_of(netdev)->eth_pauses;
}

static int model_count_names(struct net_device *netdev, int set)
{
	return set == ETH_SS_STATS ? ARRAY_SIZE(model_names) : -EOPNOTSUPP;
}

static void model_get_names(struct net_device *netdev, u32 set, u8 *names)
{
	memcpy(names, model_names, sizeof(model_names));
}

static void model_get_values(struct net_device *netdev, struct ethtool_stats *stats, u64 *values)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(model_names); i++)
		values[i] = (i + 1) * knobs_of(netdev)->eth_pfc;
}

const struct ethtool_ops model_ethtool_ops = {
	.get_link = ethtool_op_get_link,
	.get_link_ksettings = model_get_settings,
	.get_link_ext_state = model_get_reason,
	.get_link_ext_stats = model_get_losses,
	.get_eth_phy_stats = model_get_phy,
	.get_eth_mac_stats = model_get_mac,
	.get_fecparam = model_get_fec_mode,
	.get_fec_stats = model_get_fec,
	.get_pauseparam = model_get_pause_mode,
	.get_pause_stats = model_get_pauses,
	.get_sset_count = model_count_names,
	.get_strings = model_get_names,
	.get_ethtool_stats = model_get_values,
};
