// SPDX-License-Identifier: GPL-2.0
/* The network device of an Ethernet function, whose carrier is the driver's port state. */
#include <linux/etherdevice.h>
#include <linux/rtnetlink.h>

#include "model.h"

static netdev_tx_t model_xmit(struct sk_buff *skb, struct net_device *netdev)
{
	dev_kfree_skb_any(skb);
	return NETDEV_TX_OK;
}

static const struct net_device_ops model_netdev_ops = {
	.ndo_start_xmit = model_xmit,
	.ndo_set_mac_address = eth_mac_addr,
};

void model_update_carrier(struct model_function *function)
{
	if (function->port->knobs.link)
		netif_carrier_on(function->netdev);
	else
		netif_carrier_off(function->netdev);
}

int model_add_netdev(struct model_function *function)
{
	struct net_device *netdev;
	int err;

	if (!function->kind->ethernet)
		return 0;

	netdev = alloc_etherdev(sizeof(struct sim_port *));
	if (!netdev)
		return -ENOMEM;

	*(struct sim_port **)netdev_priv(netdev) = function->port;
	netdev->netdev_ops = &model_netdev_ops;
	netdev->ethtool_ops = &model_ethtool_ops;
	eth_hw_addr_random(netdev);
	SET_NETDEV_DEV(netdev, function->core.device);
	/* As in mlx5e_create_netdev(), so that the first link counts in carrier_up_count. */
	netif_carrier_off(netdev);
	err = register_netdev(netdev);
	if (err) {
		free_netdev(netdev);
		return err;
	}

	function->netdev = netdev;
	model_update_carrier(function);
	rtnl_lock();
	err = dev_open(netdev, NULL);
	rtnl_unlock();
	return err;
}

void model_remove_netdev(struct model_function *function)
{
	if (!function->netdev)
		return;

	unregister_netdev(function->netdev);
	free_netdev(function->netdev);
}

int mlx5_blocking_notifier_register(struct mlx5_core_dev *core, struct notifier_block *nb)
{
	return blocking_notifier_chain_register(&to_function(core)->netdev_events, nb);
}

int mlx5_blocking_notifier_unregister(struct mlx5_core_dev *core, struct notifier_block *nb)
{
	return blocking_notifier_chain_unregister(&to_function(core)->netdev_events, nb);
}

void mlx5_core_uplink_netdev_event_replay(struct mlx5_core_dev *core)
{
	struct model_function *function = to_function(core);

	blocking_notifier_call_chain(&function->netdev_events, MLX5_DRIVER_EVENT_UPLINK_NETDEV,
				     function->netdev);
}

bool mlx5_is_roce_on(struct mlx5_core_dev *core)
{
	return core->roce.roce_en;
}
