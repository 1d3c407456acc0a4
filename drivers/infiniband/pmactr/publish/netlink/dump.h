/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PUBLISH_NETLINK_DUMP_H
#define PMACTR_PUBLISH_NETLINK_DUMP_H

#include <net/genetlink.h>
#include <uapi/rdma/pmactr_netlink.h>

extern const struct nla_policy pmactr_ports_policy[PMACTR_A_ONLY_RISEN + 1];
extern const struct nla_policy pmactr_watches_policy[PMACTR_A_WITH_GUIDS + 1];

int pmactr_dump_start(struct netlink_callback *cb, const struct genl_family *family);
int pmactr_dump_done(struct netlink_callback *cb);
int pmactr_port_get(struct sk_buff *skb, struct netlink_callback *cb);
int pmactr_watch_get(struct sk_buff *skb, struct netlink_callback *cb);

#endif
