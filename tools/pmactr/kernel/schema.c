// SPDX-License-Identifier: GPL-2.0
/* Asks the module which counters and states it has. */
#include <linux/genetlink.h>

#include "netlink.h"
#include "version.h"

struct reading {
	unsigned int next_state;
	bool too_many;
};

static int got_attr(const struct nlattr *attr, void *data)
{
	const struct nlattr *attrs[PMACTR_A_COUNTER_MAX + 1];
	struct reading *reading = data;
	char parent[64];

	switch (mnl_attr_get_type(attr)) {
	case PMACTR_A_COUNTER:
		parse_nest(attr, attrs, PMACTR_A_COUNTER_MAX);
		get_string(attrs[PMACTR_A_COUNTER_PARENT], parent, sizeof(parent));
		if (!define_counter(mnl_attr_get_str(attrs[PMACTR_A_COUNTER_NAME]),
				    mnl_attr_get_u32(attrs[PMACTR_A_COUNTER_KIND]),
				    mnl_attr_get_u32(attrs[PMACTR_A_COUNTER_UNIT]), parent))
			reading->too_many = true;
		break;
	case PMACTR_A_STATE_NAME:
		define_state(reading->next_state++, mnl_attr_get_str(attr));
		break;
	}
	return MNL_CB_OK;
}

static int got_schema(const struct nlmsghdr *message, void *data)
{
	return mnl_attr_parse(message, GENL_HDRLEN, got_attr, data);
}

static bool is_module_older(void)
{
	g_autofree char *folder = sysfs_path("module/pmactr");
	g_autofree char *version = read_value(folder, "version");

	return *version && strverscmp(version, PMACTR_VERSION) < 0;
}

/* After a failure of fetch_schema(): is there no module that this command can read? */
bool lacks_module(void)
{
	return request_errno() == ENOENT || is_module_older();
}

/* Call this before each dump, since another version may have been loaded after the last. */
char *fetch_schema(void)
{
	struct reading reading = {};
	char *problem;

	if (is_module_older())
		return g_strdup_printf("the loaded module is older than this command; %s",
				       "reload it (modprobe -r pmactr && modprobe pmactr)");

	request_start(PMACTR_CMD_SCHEMA_GET, NLM_F_ACK, &(struct target){ .port = NONE });
	problem = request_send(got_schema, &reading);
	if (!problem && reading.too_many)
		return g_strdup("the module has more counters than this command knows");
	return problem;
}
