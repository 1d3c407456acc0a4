/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_WATCHES_COVERAGE_H
#define PMACTR_WATCHES_COVERAGE_H

#include "watches/watch.h"

void pmactr_covered_ports(const struct pmactr_selection *selection,
			  const struct pmactr_identity *node, unsigned long *ports);
int pmactr_coverage_resize(struct pmactr_watch *watch, const struct pmactr_selection *selection);
int pmactr_coverage_bind(struct pmactr_watch *watch, const struct pmactr_identity *node);
void pmactr_coverage_release(struct pmactr_watch *watch, bool keep);

#endif
