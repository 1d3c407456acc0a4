/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_STORE_CABLING_H
#define PMACTR_STORE_CABLING_H

#include "records/fabric.h"

/* Both exit on an error. */
struct cables load_cabling(void);
void remember_cabling(const struct fabric *fabric);

#endif
