/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PRINT_EVENT_H
#define PMACTR_PRINT_EVENT_H

#include "json.h"
#include "records/event.h"

void print_event_text(const struct event *event);
struct json_object *event_json(const struct event *event);
void print_lost_text(__u64 time_ms, __u64 count);
struct json_object *lost_json(__u64 time_ms, __u64 count);

#endif
