/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PUBLISH_NETLINK_H
#define PMACTR_PUBLISH_NETLINK_H

#include <net/genetlink.h>

#include "ports/watch.h"

int pmactr_netlink_module_init(void);
void pmactr_netlink_module_exit(void);

/* message.c; each returns 0 or -EMSGSIZE */
int pmactr_put_port(struct sk_buff *skb, struct pmactr_port *port);
int pmactr_put_snapshot(struct sk_buff *skb, const struct pmactr_snapshot *snapshot,
			u32 data_octets);
int pmactr_put_row(struct sk_buff *skb, const struct pmactr_row *row);
int pmactr_put_watch(struct sk_buff *skb, const struct pmactr_selection *selection,
		     enum pmactr_state state);

#endif
