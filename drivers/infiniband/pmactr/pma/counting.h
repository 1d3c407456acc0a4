/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_COUNTING_H
#define PMACTR_PMA_COUNTING_H

#include "pma/cursor.h"

extern const struct pmactr_job_ops pmactr_standard_ops, pmactr_optional_ops;

#endif
