/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PRINT_WATCH_H
#define PMACTR_PRINT_WATCH_H

#include "records/watch.h"

void print_watch_text(const struct watch *watch, enum pmactr_state state);
void print_watch_json(const struct watch *watch, enum pmactr_state state);

#endif
