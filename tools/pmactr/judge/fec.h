/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_JUDGE_FEC_H
#define PMACTR_JUDGE_FEC_H

#include "end.h"
#include "store/baseline.h"

void judge_fec(struct end *end, const struct port *port, const struct remembered *then);

#endif
