/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_SELECT_WATCH_FILE_H
#define PMACTR_SELECT_WATCH_FILE_H

#include "records/watch.h"

/* Returns NULL, or why it failed. */
typedef const char *(*watch_action_t)(const struct watch *watch);

int read_watch_file(const char *path, watch_action_t action);

#endif
