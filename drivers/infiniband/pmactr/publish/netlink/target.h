/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PUBLISH_NETLINK_TARGET_H
#define PMACTR_PUBLISH_NETLINK_TARGET_H

#include <net/netlink.h>

#include "ports/port.h"

#define PMACTR_PORT_POLICY \
	[PMACTR_A_DEVICE] = { .type = NLA_NUL_STRING, .len = IB_DEVICE_NAME_MAX - 1 }, \
	[PMACTR_A_PORT] = NLA_POLICY_MAX(NLA_U32, PMACTR_MAX_PORT)

extern const struct nla_policy pmactr_target_policy[PMACTR_A_PORT + 1];

struct pmactr_dev *pmactr_find_dev(struct net *net, struct nlattr **attrs,
				   struct netlink_ext_ack *extack);

#endif
