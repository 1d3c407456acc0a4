/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_GATE_H
#define PMACTR_PMA_GATE_H

#include "pma/node.h"

enum pmactr_gate {
	PMACTR_GATE_SHUT,	/* nothing is to be read now, and nothing changes */
	PMACTR_GATE_ASKING,	/* send the sweep's query */
	PMACTR_GATE_KNOWN,	/* its caps say what to read, which may be nothing */
};

/* These are about the optional group of the port that the sweep has come to. */
enum pmactr_gate pmactr_gate_ask(struct pmactr_sweep *sweep, ktime_t now);
void pmactr_gate_step(struct pmactr_sweep *sweep, int err, const u8 *data, ktime_t now);
void pmactr_gate_failed(struct pmactr_sweep *sweep, struct pmactr_backoff *backoff, int err,
			ktime_t now);

void pmactr_gates_retry(struct pmactr_sweep *sweep);

#endif
