/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_PORTINFO_H
#define PMACTR_PMA_PORTINFO_H

#include "pma/node.h"

/* For sweep.c. Each returns true if @sweep->query is to be sent. */
u64 pmactr_port_caps(const u8 *data);
bool pmactr_portinfo_ask(struct pmactr_sweep *sweep);
bool pmactr_portinfo_step(struct pmactr_sweep *sweep, int err, const u8 *data);

#endif
