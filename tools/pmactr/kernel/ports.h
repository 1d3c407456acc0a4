/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_KERNEL_PORTS_H
#define PMACTR_KERNEL_PORTS_H

#include "records/port.h"
#include "records/selection.h"

/* The port lasts only for the call. */
typedef void (*port_cb_t)(struct port *port, void *data);

/* Each exits on an error. All but the first also do if the words select no port. */
size_t walk_any_ports(const struct selection *selection, port_cb_t callback, void *data);
void walk_ports(const struct selection *selection, port_cb_t callback, void *data);
struct ports fetch_ports(const struct selection *selection);
struct ports fetch_fresh_ports(const struct selection *selection);

#endif
