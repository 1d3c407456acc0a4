/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_SELECTION_H
#define PMACTR_RECORDS_SELECTION_H

#include "hosts.h"

/* Which ports a command is about. With nothing set, all of them. */
struct selection {
	struct target target;
	bool local;
	bool peer;
	bool own_cables;	/* local ports and their far ends; see walk_cables() */
	unsigned int lid;
	__u64 guid;
	const char *name;	/* a glob on the node's name */
	struct host_list *hosts;	/* see find_host_cables() */
	struct port_set ports;
	bool only_risen;	/* of the standard counters, only those that rose or are full */
	bool only_sending;	/* of those, only port_xmit_data, _wait and link_downed */
	const char *syntax;	/* of the command, in case the device is a mistyped word */
};

bool names_node(const struct selection *selection);
bool is_whole_host(const struct selection *selection);
bool selects(const struct selection *selection, const struct port_id *port);

#endif
