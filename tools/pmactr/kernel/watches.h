/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_KERNEL_WATCHES_H
#define PMACTR_KERNEL_WATCHES_H

#include "records/watch.h"

struct targets {
	struct target *at;
	size_t count;
};

/* These return NULL, or why the module refused. A watch must name its port. */
const char *add_watch(const struct watch *watch);
const char *set_watch(const struct watch *watch);
const char *delete_watch(const struct watch *watch);
const char *retire_watch(const struct watch *watch);
const char *flush_watches(const struct target *target);
const char *check_target(const struct target *target);
const char *fetch_fabric_ports(const struct target *target, struct targets *ports);

struct watches fetch_watches(const struct target *target);

#endif
