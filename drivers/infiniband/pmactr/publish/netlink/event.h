/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PUBLISH_NETLINK_EVENT_H
#define PMACTR_PUBLISH_NETLINK_EVENT_H

#include <net/genetlink.h>

#include "ports/log.h"

int pmactr_event_dump(struct sk_buff *skb, struct netlink_callback *cb,
		      const struct genl_family *family);
void pmactr_event_send(const struct genl_family *family, struct pmactr_dev *dev,
		       const struct pmactr_event *event);
void pmactr_event_resume(const struct genl_family *family);

#endif
