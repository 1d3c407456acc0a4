/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PUBLISH_NETLINK_SUSPEND_H
#define PMACTR_PUBLISH_NETLINK_SUSPEND_H

#include <net/genetlink.h>
#include <uapi/rdma/pmactr_netlink.h>

/* Sets the parameter "suspended", and stops or starts the ports. Returns 0 or an errno. */
typedef int (*pmactr_suspend_fn)(bool suspended);

extern struct mutex pmactr_suspend_lock;
extern const struct nla_policy pmactr_restore_policy[PMACTR_A_ITEM + 1];

int pmactr_suspend_doit(struct sk_buff *skb, struct genl_info *info, pmactr_suspend_fn suspend);
int pmactr_restore_doit(struct sk_buff *skb, struct genl_info *info);
int pmactr_save_start(struct netlink_callback *cb);
int pmactr_save_dump(struct sk_buff *skb, struct netlink_callback *cb,
		     const struct genl_family *family);

#endif
