/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_KERNEL_PORT_MESSAGE_H
#define PMACTR_KERNEL_PORT_MESSAGE_H

#include <linux/netlink.h>

#include "records/port.h"

void parse_port(const struct nlmsghdr *message, struct port *port);

#endif
