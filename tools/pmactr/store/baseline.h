/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_STORE_BASELINE_H
#define PMACTR_STORE_BASELINE_H

#include "file.h"
#include "records/port.h"

/* A port as it once was. */
struct remembered {
	struct port_id id;
	__u64 time_ms;
	__u64 start_time_ms;
	bool down;
	char *gains;	/* NAME=COUNT of each total that had grown since the start */
};

/* What later totals are compared with: a mark, the acknowledgments, or the start of a command. */
struct baseline {
	struct remembered *at;
	size_t count;
	__u64 time_ms;
};

struct remembered remember(const struct port *port, __u64 which, __u64 time_ms);
struct baseline make_baseline(const struct ports *ports);
const struct remembered *recall(const struct baseline *baseline, const struct port_id *id);
__u64 subtract(struct port *port, const struct remembered *then);
void keep_difference(struct port *port, const struct baseline *baseline);
void free_baseline(struct baseline *baseline);

bool read_baseline_row(char *row, void *baseline);
void write_baseline(FILE *file, const void *baseline);

#endif
