/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_STORE_ACKS_H
#define PMACTR_STORE_ACKS_H

#include "baseline.h"

/* Both exit on an error. */
struct baseline load_acks(void);
void acknowledge(const struct ports *ports);

#endif
