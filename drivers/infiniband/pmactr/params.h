/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PARAMS_H
#define PMACTR_PARAMS_H

#include <linux/compiler.h>
#include <linux/moduleparam.h>
#include <linux/types.h>

enum pmactr_transport_choice {
	PMACTR_USE_AUTO,
	PMACTR_USE_AGENT,
	PMACTR_USE_DIRECT,
};

/*
 * The parameters that several layers read. The first two can change at any
 * time, and the next six, like "exclude", under the client's lock.
 */
struct pmactr_params {
	unsigned int max_age_ms;
	bool clear;
	bool companion;
	bool totals_in_counters;
	bool vfs;
	bool sub_devices;
	bool suspended;
	unsigned long groups;
	enum pmactr_transport_choice transport;
};

extern struct pmactr_params pmactr_params;

static inline bool pmactr_is_suspended(void)
{
	return READ_ONCE(pmactr_params.suspended);
}

int pmactr_set_ms(const char *text, unsigned int *param, unsigned int least);
int pmactr_set_exclude(const char *text, const struct kernel_param *kp);
int pmactr_get_exclude(char *buf, const struct kernel_param *kp);
bool pmactr_excluded(const char *name, u32 port);

#endif
