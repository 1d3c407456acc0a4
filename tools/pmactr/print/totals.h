/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PRINT_TOTALS_H
#define PMACTR_PRINT_TOTALS_H

#include "records/port.h"

const char *since_excuse(const struct port *port);
void print_totals_text(const struct port *port);
void print_totals_json(const struct port *port);

#endif
