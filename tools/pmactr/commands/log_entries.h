/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_COMMANDS_LOG_ENTRIES_H
#define PMACTR_COMMANDS_LOG_ENTRIES_H

#include "print/print.h"

/* What "pmactr log" has been asked. */
struct reader {
	struct selection selection;
	struct period period;
	bool json;
	bool follow;
};

void put_event(const struct reader *reader, const struct event *event);
char *put_past(struct reader *reader, struct events *log);

#endif
