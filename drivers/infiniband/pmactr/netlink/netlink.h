/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_NETLINK_H
#define PMACTR_NETLINK_H

#include <net/genetlink.h>
#include <net/sock.h>

#include "watches/watch.h"

/* Room for the schema, or for a port that has every optional counter. */
#define PMACTR_LARGE_MESSAGE	7168

/* family.c */
int pmactr_netlink_module_init(void);
void pmactr_netlink_module_exit(void);

/* change.c */
int pmactr_watch_doit(struct sk_buff *skb, struct genl_info *info);
int pmactr_flush_doit(struct sk_buff *skb, struct genl_info *info);

/* dump.c */
int pmactr_dump_start(struct netlink_callback *cb);
int pmactr_dump_done(struct netlink_callback *cb);
int pmactr_port_get(struct sk_buff *skb, struct netlink_callback *cb);
int pmactr_watch_get(struct sk_buff *skb, struct netlink_callback *cb);

/* suspend.c */
int pmactr_suspend_doit(struct sk_buff *skb, struct genl_info *info);
int pmactr_restore_doit(struct sk_buff *skb, struct genl_info *info);
int pmactr_save_start(struct netlink_callback *cb);
int pmactr_save_get(struct sk_buff *skb, struct netlink_callback *cb);

/* event.c */
int pmactr_event_get(struct sk_buff *skb, struct netlink_callback *cb);
void pmactr_event_send(struct pmactr_dev *dev, const struct pmactr_event *event);
void pmactr_event_resume(void);

/* target.c */
struct pmactr_dev *pmactr_find_dev(struct net *net, struct nlattr **attrs,
				   struct netlink_ext_ack *extack);
int pmactr_parse_ports(const struct nlattr *set, unsigned long *ports,
		       struct netlink_ext_ack *extack);

/* message.c. Each function that puts attributes returns 0 or -EMSGSIZE. */
extern struct genl_family pmactr_family;

void *pmactr_message_start(struct sk_buff *skb, struct netlink_callback *cb);
int pmactr_message_end(struct sk_buff *skb, void *header, bool full);
int pmactr_put_u64(struct sk_buff *skb, int type, u64 value);
int pmactr_put_node(struct sk_buff *skb, const struct pmactr_identity *node, bool peer,
		    u8 remote_port);
int pmactr_put_link(struct sk_buff *skb, const struct pmactr_link *link);
int pmactr_put_row(struct sk_buff *skb, struct pmactr_port *port, const struct pmactr_row *row,
		   bool only_risen);
int pmactr_put_watch(struct sk_buff *skb, struct pmactr_port *port,
		     const struct pmactr_selection *selection, enum pmactr_state state);
int pmactr_schema_get(struct sk_buff *skb, struct genl_info *info);

#endif
