/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PUBLISH_NETLINK_TARGET_H
#define PMACTR_PUBLISH_NETLINK_TARGET_H

#include <net/netlink.h>

#include "ports/port.h"

#define PMACTR_PORT_POLICY \
	[PMACTR_A_DEVICE] = { .type = NLA_NUL_STRING, .len = IB_DEVICE_NAME_MAX - 1 }, \
	[PMACTR_A_PORT] = NLA_POLICY_MAX(NLA_U32, PMACTR_MAX_PORT)

#define PMACTR_NODE_POLICY \
	[PMACTR_A_LID] = { .type = NLA_U32 }, \
	[PMACTR_A_PEER] = { .type = NLA_FLAG }, \
	[PMACTR_A_GUID] = { .type = NLA_U64 }, \
	[PMACTR_A_PORTS] = NLA_POLICY_EXACT_LEN(PMACTR_PORT_SET_SIZE)

extern const struct nla_policy pmactr_target_policy[PMACTR_A_PORT + 1];

struct pmactr_dev *pmactr_find_dev(struct net *net, struct nlattr **attrs,
				   struct netlink_ext_ack *extack);
int pmactr_parse_ports(const struct nlattr *set, unsigned long *ports,
		       struct netlink_ext_ack *extack);

#endif
