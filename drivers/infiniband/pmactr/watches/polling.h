/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_WATCHES_POLLING_H
#define PMACTR_WATCHES_POLLING_H

#include "watches/watch.h"

void pmactr_polling_init(struct pmactr_watch *watch);
void pmactr_polling_start(struct pmactr_watch *watch, u16 lid);

#endif
