// SPDX-License-Identifier: GPL-2.0
/* Module parameters. A bad value is refused with EINVAL and changes nothing. */
#include <linux/glob.h>
#include <linux/moduleparam.h>
#include <linux/sysfs.h>
#include <rdma/ib_verbs.h>
#include <uapi/rdma/pmactr_netlink.h>

#include "params.h"

#define EXCLUDE_SIZE	1024

struct pmactr_params pmactr_params = {
	.max_age_ms = 10,
	.clear = true,
	.companion = true,
};

/* The "exclude" parameter as it was written, and as a list of globs ended by an empty one. */
static char pmactr_exclude[EXCLUDE_SIZE];
static char pmactr_globs[EXCLUDE_SIZE + 1];

static const char * const pmactr_transports[] = {
	[PMACTR_USE_AUTO] = "auto",
	[PMACTR_USE_AGENT] = "agent",
	[PMACTR_USE_DIRECT] = "direct",
};

/* Parse a time of at least @least milliseconds into @param. Return 0 or -EINVAL. */
int pmactr_set_ms(const char *text, unsigned int *param, unsigned int least)
{
	unsigned int ms;

	if (kstrtouint(text, 10, &ms) || ms < least || ms > PMACTR_MAX_INTERVAL_MS)
		return -EINVAL;

	WRITE_ONCE(*param, ms);
	return 0;
}

static int pmactr_set_max_age(const char *text, const struct kernel_param *kp)
{
	return pmactr_set_ms(text, kp->arg, 0);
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

/* An entry must be GLOB or GLOB/PORT. Anything else would quietly match nothing. */
static bool pmactr_is_valid_entry(const char *entry, size_t len)
{
	size_t glob = strcspn(entry, ",/ \t\n");
	const char *port = entry + glob + 1;
	size_t digits = len - glob - 1;

	if (!glob || glob == len)
		return glob;
	return entry[glob] == '/' && digits && strspn(port, "0123456789") == digits &&
	       (port[0] != '0' || digits == 1);
}

int pmactr_set_exclude(const char *text, const struct kernel_param *kp)
{
	size_t len = strlen(text), at, end;

	if (len && text[len - 1] == '\n')
		len--;
	if (len >= EXCLUDE_SIZE)
		return -EINVAL;

	for (at = 0; len && at <= len; at = end + 1) {
		end = min(at + strcspn(text + at, ","), len);
		if (!pmactr_is_valid_entry(text + at, end - at))
			return -EINVAL;
	}

	strscpy(pmactr_exclude, text, len + 1);
	strscpy_pad(pmactr_globs, pmactr_exclude, sizeof(pmactr_globs));
	strreplace(pmactr_globs, ',', '\0');
	return 0;
}

int pmactr_get_exclude(char *buf, const struct kernel_param *kp)
{
	return sysfs_emit(buf, "%s\n", pmactr_exclude);
}

/* Tell whether "exclude" matches @port of a device. @name is its name or its bus address. */
bool pmactr_excluded(const char *name, u32 port)
{
	char with_port[IB_DEVICE_NAME_MAX + sizeof("/4294967295")];
	const char *glob;

	scnprintf(with_port, sizeof(with_port), "%s/%u", name, port);
	for (glob = pmactr_globs; *glob; glob += strlen(glob) + 1)
		if (glob_match(glob, strchr(glob, '/') ? with_port : name))
			return true;
	return false;
}

static const struct kernel_param_ops pmactr_max_age_ops = {
	.set = pmactr_set_max_age,
	.get = param_get_uint,
};

static const struct kernel_param_ops pmactr_transport_ops = {
	.set = pmactr_set_transport,
	.get = pmactr_get_transport,
};

module_param_cb(max_age_ms, &pmactr_max_age_ops, &pmactr_params.max_age_ms, 0644);
MODULE_PARM_DESC(max_age_ms, "Age at which a read refreshes a port, 0 to 3600000 (default 10)");
module_param_named(clear, pmactr_params.clear, bool, 0644);
MODULE_PARM_DESC(clear, "Clear narrow hardware counters before they fill (default on)");
module_param_cb(transport, &pmactr_transport_ops, NULL, 0444);
MODULE_PARM_DESC(transport, "How to reach local PMAs: auto (default), agent or direct");
module_param_named(suspended, pmactr_params.suspended, bool, 0444);
MODULE_PARM_DESC(suspended, "Count and publish nothing until \"pmactr resume\" (default off)");
