/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_SAVE_RESTORE_H
#define PMACTR_SAVE_RESTORE_H

#include <net/netlink.h>

int pmactr_restore(const struct nlattr *item);

#endif
