/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PUBLISH_NETLINK_CHANGE_H
#define PMACTR_PUBLISH_NETLINK_CHANGE_H

#include <net/genetlink.h>
#include <uapi/rdma/pmactr_netlink.h>

extern const struct nla_policy pmactr_add_policy[PMACTR_A_GROUPS + 1];
extern const struct nla_policy pmactr_set_policy[PMACTR_A_GROUPS + 1];
extern const struct nla_policy pmactr_del_policy[PMACTR_A_KEEP + 1];

int pmactr_watch_doit(struct sk_buff *skb, struct genl_info *info);
int pmactr_flush_doit(struct sk_buff *skb, struct genl_info *info);

#endif
