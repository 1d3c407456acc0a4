/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_COMMANDS_WATCH_LOAD_H
#define PMACTR_COMMANDS_WATCH_LOAD_H

#include "records/watch.h"

const char *expand_watch(const struct watch *watch, void *watches);
const char *unless_incapable(const struct watch *watch, const char *failure);
int load_watches(const char *path, bool replace);

#endif
