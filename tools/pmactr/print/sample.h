/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PRINT_SAMPLE_H
#define PMACTR_PRINT_SAMPLE_H

#include "records/port_id.h"

/* Prometheus samples: in its text format, or as elements of a JSON list. */
void samples_as_json(void);
void start_family(const char *metric, const char *type, const char *help);
void start_sample(const struct port_id *port);
void add_label(const char *name, const char *bytes);
void end_sample(const char *value);

#endif
