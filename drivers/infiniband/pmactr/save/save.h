/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_SAVE_SAVE_H
#define PMACTR_SAVE_SAVE_H

#include <linux/sizes.h>
#include <net/netlink.h>

#include "watches/watch.h"

/* Room for the largest item, which is a record with every counter. */
#define PMACTR_ITEM_SIZE	SZ_16K

/* items.c. Each adds the parts of one item to @skb, and returns 0 or -EMSGSIZE. */
int pmactr_save_entry(struct sk_buff *skb, const struct pmactr_entry *entry);
int pmactr_save_watch(struct sk_buff *skb, const struct pmactr_parked *parked);
int pmactr_save_event(struct sk_buff *skb, const struct pmactr_event *event);

/* restore.c */
int pmactr_restore(const struct nlattr *item);

/* mark.c */
int pmactr_set_mark(void);
void pmactr_remove_mark(void);

#endif
