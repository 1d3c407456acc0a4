/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PORTS_REMOTE_H
#define PMACTR_PORTS_REMOTE_H

#include "ports/watch.h"

void pmactr_remote_init(struct pmactr_watch *watch);
void pmactr_remote_start(struct pmactr_watch *watch);

#endif
