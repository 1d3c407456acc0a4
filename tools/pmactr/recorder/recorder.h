/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDER_RECORDER_H
#define PMACTR_RECORDER_RECORDER_H

#include "judge/judge.h"

/* links.c */
bool record_links(const struct local_ports *present, bool with_module);
struct ports fetch_own_ports(void);
void record_outlived_links(void);
unsigned int links_signature(const struct local_ports *present);
void record_samples(const struct local_ports *present);

/* error_rates.c */
void follow_error_rate(const struct port_id *id, const char *part, const struct link *link,
		       const struct corrections *now);
void end_error_rates(void);
void forget_error_rates(void);

/* minutes.c */
void look_at_minute(bool is_last);
void look_once(void);
void forget_minutes(void);

/* rounds.c */
char *record_once(void);
char *record_until_stopped(void);

#endif
