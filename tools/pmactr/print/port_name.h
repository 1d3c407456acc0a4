/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PRINT_PORT_NAME_H
#define PMACTR_PRINT_PORT_NAME_H

#include "records/port.h"

const char *port_name(const struct port *port);
const char *port_title(const struct port *port);

#endif
