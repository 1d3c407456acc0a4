// SPDX-License-Identifier: GPL-2.0
/* Module parameters. A bad value is refused with EINVAL and changes nothing. */
#include <linux/glob.h>
#include <linux/moduleparam.h>
#include <linux/sysfs.h>

#include "params.h"

#define EXCLUDE_SIZE	1024

struct pmactr_params pmactr_params = {
	.max_age_ms = 10,
	.clear = true,
	.companion = true,
};

/* As it was given, and cut into globs that an empty one ends. */
static char pmactr_exclude[EXCLUDE_SIZE];
static char pmactr_globs[EXCLUDE_SIZE + 1];

static const char * const pmactr_transports[] = {
	[PMACTR_USE_AUTO] = "auto",
	[PMACTR_USE_AGENT] = "agent",
	[PMACTR_USE_DIRECT] = "direct",
};

/**
 * pmactr_set_ms() - set a parameter that is a time
 * @text: what the user wrote
 * @param: the parameter
 * @least: its lowest value
 *
 * Return: 0 or -EINVAL.
 */
int pmactr_set_ms(const char *text, unsigned int *param, unsigned int least)
{
	unsigned int ms;

	if (kstrtouint(text, 10, &ms) || ms < least || ms > PMACTR_MAX_MS)
		return -EINVAL;

	WRITE_ONCE(*param, ms);
	return 0;
}

static int pmactr_set_max_age(const char *text, const struct kernel_param *kp)
{
	return pmactr_set_ms(text, kp->arg, 0);
}

/* param_set_bool() looks at the first letter only, and takes "never" or "10". */
static int pmactr_set_switch(const char *text, const struct kernel_param *kp)
{
	static const char * const words[] = {
		"0", "1", "N", "Y", "n", "y", "off", "on", "no", "yes", "false", "true",
	};
	int i = sysfs_match_string(words, text ?: "on");

	if (i < 0)
		return -EINVAL;

	WRITE_ONCE(*(bool *)kp->arg, i & 1);
	return 0;
}

static int pmactr_set_transport(const char *text, const struct kernel_param *kp)
{
	int i = sysfs_match_string(pmactr_transports, text);

	if (i < 0)
		return -EINVAL;

	pmactr_params.transport = i;
	return 0;
}

static int pmactr_get_transport(char *buf, const struct kernel_param *kp)
{
	return sysfs_emit(buf, "%s\n", pmactr_transports[pmactr_params.transport]);
}

static int pmactr_set_exclude(const char *text, const struct kernel_param *kp)
{
	size_t len = strlen(text);

	/* A glob that is empty or holds a blank would quietly match nothing. */
	if (len >= EXCLUDE_SIZE || strpbrk(text, " \t\n") || strstr(text, ",,") ||
	    (len && (text[0] == ',' || text[len - 1] == ',')))
		return -EINVAL;

	strscpy(pmactr_exclude, text, sizeof(pmactr_exclude));
	strscpy_pad(pmactr_globs, text, sizeof(pmactr_globs));
	strreplace(pmactr_globs, ',', '\0');
	return 0;
}

static int pmactr_get_exclude(char *buf, const struct kernel_param *kp)
{
	return sysfs_emit(buf, "%s\n", pmactr_exclude);
}

/**
 * pmactr_excluded() - match the "exclude" parameter
 * @name: a device name or bus address
 *
 * Return: true if one of its globs matches.
 */
bool pmactr_excluded(const char *name)
{
	const char *glob;

	for (glob = pmactr_globs; *glob; glob += strlen(glob) + 1)
		if (glob_match(glob, name))
			return true;
	return false;
}

static const struct kernel_param_ops pmactr_max_age_ops = {
	.set = pmactr_set_max_age,
	.get = param_get_uint,
};

static const struct kernel_param_ops pmactr_switch_ops = {
	.flags = KERNEL_PARAM_OPS_FL_NOARG,
	.set = pmactr_set_switch,
	.get = param_get_bool,
};

static const struct kernel_param_ops pmactr_transport_ops = {
	.set = pmactr_set_transport,
	.get = pmactr_get_transport,
};

static const struct kernel_param_ops pmactr_exclude_ops = {
	.set = pmactr_set_exclude,
	.get = pmactr_get_exclude,
};

module_param_cb(max_age_ms, &pmactr_max_age_ops, &pmactr_params.max_age_ms, 0644);
MODULE_PARM_DESC(max_age_ms, "Age at which a read refreshes a port, 0 to 3600000 (default 10)");
module_param_cb(clear, &pmactr_switch_ops, &pmactr_params.clear, 0644);
MODULE_PARM_DESC(clear, "Clear narrow hardware counters before they fill (default on)");
module_param_cb(transport, &pmactr_transport_ops, NULL, 0444);
MODULE_PARM_DESC(transport, "How to reach local PMAs: auto (default), agent or direct");
module_param_cb(companion, &pmactr_switch_ops, &pmactr_params.companion, 0444);
MODULE_PARM_DESC(companion, "Register a pmactrK device that has hw_counters (default on)");
module_param_cb(exclude, &pmactr_exclude_ops, NULL, 0444);
MODULE_PARM_DESC(exclude, "Comma-separated globs: bus addresses or device names never to query");
module_param_cb(vfs, &pmactr_switch_ops, &pmactr_params.vfs, 0444);
MODULE_PARM_DESC(vfs, "Also count virtual functions on the host that owns them (default off)");
