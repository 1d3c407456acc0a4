/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PRINT_WATCH_H
#define PMACTR_PRINT_WATCH_H

#include "records/watch.h"

void print_watch(const struct watch *watch, bool json);

#endif
