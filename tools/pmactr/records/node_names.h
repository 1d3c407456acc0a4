/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_NODE_NAMES_H
#define PMACTR_RECORDS_NODE_NAMES_H

#include "port_id.h"

const char *mapped_name(__u64 guid);
const char *node_name(const struct port_id *port);

#endif
