/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PUBLISH_NETLINK_MESSAGE_H
#define PMACTR_PUBLISH_NETLINK_MESSAGE_H

#include <net/netlink.h>

#include "watches/watch.h"

/* Room for the schema, or for a port that has every optional counter. */
#define PMACTR_LARGE_MESSAGE	7168

/* Each returns 0 or -EMSGSIZE. */
int pmactr_put_port(struct sk_buff *skb, struct pmactr_port *port);
int pmactr_put_local_guid(struct sk_buff *skb, u64 guid);
int pmactr_put_node(struct sk_buff *skb, const struct pmactr_identity *node, bool peer,
		    u8 remote_port);
int pmactr_put_link(struct sk_buff *skb, const struct pmactr_link *link);
int pmactr_put_row(struct sk_buff *skb, struct pmactr_port *port, const struct pmactr_row *row,
		   bool only_risen);
int pmactr_put_watch(struct sk_buff *skb, const struct pmactr_selection *selection,
		     enum pmactr_state state);
int pmactr_put_schema(struct sk_buff *skb);

#endif
