/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDER_RECORDER_H
#define PMACTR_RECORDER_RECORDER_H

#include "records/adapter.h"
#include "records/port.h"

/* links.c */
bool record_links(const struct local_ports *present, bool with_module);
struct ports fetch_own_ports(void);
void record_outlived_links(void);
unsigned int links_signature(const struct local_ports *present);
void record_samples(const struct local_ports *present);

/* rounds.c */
char *record_once(void);
char *record_until_stopped(void);

#endif
