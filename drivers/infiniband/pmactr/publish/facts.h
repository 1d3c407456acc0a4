/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PUBLISH_FACTS_H
#define PMACTR_PUBLISH_FACTS_H

#include "ports/port.h"

/* Each fills the page of one file in pma_status/, and returns as its ->show() does. */
ssize_t pmactr_show_lower_bounds(struct pmactr_port *port, char *buf);
ssize_t pmactr_show_saturated(struct pmactr_port *port, char *buf);
ssize_t pmactr_show_start_time(struct pmactr_port *port, char *buf);
ssize_t pmactr_show_initial(struct pmactr_port *port, char *buf);
ssize_t pmactr_show_rise_ages(struct pmactr_port *port, char *buf);
ssize_t pmactr_show_link(struct pmactr_port *port, char *buf);

#endif
