/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PRINT_PORT_NAME_H
#define PMACTR_PRINT_PORT_NAME_H

#include "records/port_id.h"

const char *port_name(const struct port_id *port);
const char *port_title(const struct port_id *port);
const char *end_name(const struct port_id *port);

#endif
