/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_BASE_CLOCK_H
#define PMACTR_BASE_CLOCK_H

double now(void);
unsigned long long wall_ms(void);
void pause_ms(unsigned int ms);

#endif
