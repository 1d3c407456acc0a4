/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PUBLISH_READER_H
#define PMACTR_PUBLISH_READER_H

#include "ports/port.h"

void pmactr_reader_refresh(struct pmactr_port *port);
void pmactr_reader_await(struct pmactr_port *port);
void pmactr_read(struct pmactr_port *port, struct pmactr_snapshot *snapshot);

#endif
