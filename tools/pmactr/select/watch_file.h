/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_SELECT_WATCH_FILE_H
#define PMACTR_SELECT_WATCH_FILE_H

#include "records/watch.h"

/* Returns NULL, or what is wrong. */
typedef const char *(*watch_cb_t)(const struct watch *watch, void *data);

bool read_watch_file(const char *path, watch_cb_t callback, void *data);

#endif
