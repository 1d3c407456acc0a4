/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_SELECT_PARSE_H
#define PMACTR_SELECT_PARSE_H

#include "records/port_set.h"
#include "records/target.h"

const char *parse_number(const char *what, const char *text, unsigned int least, unsigned int most,
			 unsigned int *number);
const char *parse_seconds(const char *what, const char *text, unsigned int *ms);
bool parse_duration(const char *text, __u64 *ms);
const char *parse_guid(const char *text, __u64 *guid);
const char *parse_target(const char *text, struct target *target);
const char *parse_port_set(const char *text, struct port_set *set);

#endif
