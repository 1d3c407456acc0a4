/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PUBLISH_READER_H
#define PMACTR_PUBLISH_READER_H

#include "ports/port.h"

void pmactr_reader_refresh(struct pmactr_port *port);
void pmactr_reader_await(struct pmactr_port *port);
const struct pmactr_row *pmactr_read_row(struct pmactr_port *port) __acquires(&port->lock);

#endif
