/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PUBLISH_NETLINK_FAMILY_H
#define PMACTR_PUBLISH_NETLINK_FAMILY_H

int pmactr_netlink_module_init(void);
void pmactr_netlink_module_exit(void);

#endif
