/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PUBLISH_NETLINK_FAMILY_H
#define PMACTR_PUBLISH_NETLINK_FAMILY_H

#include "publish/netlink/suspend.h"

int pmactr_netlink_module_init(pmactr_suspend_fn suspend);
void pmactr_netlink_module_exit(void);

#endif
