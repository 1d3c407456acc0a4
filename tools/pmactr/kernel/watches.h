/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_KERNEL_WATCHES_H
#define PMACTR_KERNEL_WATCHES_H

#include "records/watch.h"

typedef void (*watch_cb_t)(const struct watch *watch, enum pmactr_state state);

/* These two return NULL, or why the module refused. */
const char *add_watch(const struct watch *watch);
const char *delete_watch(const struct watch *watch);

void fetch_watches(const struct target *target, watch_cb_t callback);

#endif
