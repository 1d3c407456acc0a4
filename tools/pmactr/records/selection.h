/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_SELECTION_H
#define PMACTR_RECORDS_SELECTION_H

#include "port.h"

/* Which ports a command is about. With nothing set, all of them. */
struct selection {
	struct target target;
	bool local;
	bool peer;
	unsigned int lid;
	__u64 guid;
	const char *name;	/* a glob on the node's name */
	struct port_set ports;
};

bool selects(const struct selection *selection, const struct port *port);

#endif
