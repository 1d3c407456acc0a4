/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_WATCH_H
#define PMACTR_RECORDS_WATCH_H

#include "port_set.h"
#include "target.h"

/* What one "watch add" says. */
struct watch {
	struct target target;
	unsigned int lid;	/* 0: the peer */
	bool has_ports;
	struct port_set ports;
	bool clear;
};

#endif
