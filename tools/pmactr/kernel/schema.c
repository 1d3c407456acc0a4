// SPDX-License-Identifier: GPL-2.0
/* Asks the module which counters and states it has. */
#include <err.h>
#include <errno.h>
#include <linux/genetlink.h>
#include <stdlib.h>

#include "netlink.h"
#include "records/schema.h"
#include "schema.h"

static int got_attr(const struct nlattr *attr, void *data)
{
	const struct nlattr *attrs[PMACTR_A_COUNTER_MAX + 1];
	unsigned int *next_state = data;
	char parent[64];

	switch (mnl_attr_get_type(attr)) {
	case PMACTR_A_COUNTER:
		parse_nest(attr, attrs, PMACTR_A_COUNTER_MAX);
		get_string(attrs[PMACTR_A_COUNTER_PARENT], parent, sizeof(parent));
		define_counter(mnl_attr_get_str(attrs[PMACTR_A_COUNTER_NAME]),
			       mnl_attr_get_u32(attrs[PMACTR_A_COUNTER_KIND]),
			       mnl_attr_get_u32(attrs[PMACTR_A_COUNTER_UNIT]), parent);
		break;
	case PMACTR_A_STATE_NAME:
		define_state((*next_state)++, mnl_attr_get_str(attr));
		break;
	}
	return MNL_CB_OK;
}

static int got_schema(const struct nlmsghdr *message, void *data)
{
	return mnl_attr_parse(message, GENL_HDRLEN, got_attr, data);
}

/* Call before each dump: another version may have been loaded since the last. Exits on an error. */
void fetch_schema(void)
{
	unsigned int next_state = 0;
	const char *failure;

	request_start(PMACTR_CMD_SCHEMA_GET, NLM_F_ACK, &(struct target){ .port = NONE });
	failure = request_send(got_schema, &next_state);
	if (request_errno() == EOPNOTSUPP)
		errx(EXIT_FAILURE, "the loaded module is older than this command; reload it (%s)",
		     "modprobe -r pmactr && modprobe pmactr");
	if (failure)
		errx(EXIT_FAILURE, "%s", failure);
}
