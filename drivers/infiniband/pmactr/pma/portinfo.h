/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_PORTINFO_H
#define PMACTR_PMA_PORTINFO_H

#include "pma/cursor.h"

extern const struct pmactr_job_ops pmactr_link_ops;

bool pmactr_link_in_doubt(const struct pmactr_node *node, const struct pmactr_tally *tally);
int pmactr_ask_sma(struct pmactr_cursor *cursor, u16 attr, u8 port);
int pmactr_ask_port_masks(struct pmactr_cursor *cursor);
void pmactr_take_port_masks(struct pmactr_node *node, const u8 *data);

#endif
