// SPDX-License-Identifier: GPL-2.0
/* Whether a port's optional groups are being read, and why not. */
#include "print.h"

static const struct {
	const char *name;
	const char *excuse;
} states[] = {
	[PMACTR_GROUP_STATE_PROBING] = { "probing", "not read yet" },
	[PMACTR_GROUP_STATE_OK] = { "ok" },
	[PMACTR_GROUP_STATE_FAILING] = { "failing", "the node refuses or ignores the query" },
	[PMACTR_GROUP_STATE_UNSUPPORTED] = { "unsupported", "the PMA does not have them" },
	[PMACTR_GROUP_STATE_DIRECT] = {
		"direct", "only the agent transport can read them, and this port uses its driver"
	},
	[PMACTR_GROUP_STATE_LINK_DOWN] = { "link_down", "not read while the link is down" },
	[PMACTR_GROUP_STATE_NO_SMPS] = { "no_smps", "their layout cannot be told without SMPs" },
	[PMACTR_GROUP_STATE_SLOW_LINK] = { "slow_link", "a link below FDR has none" },
	[PMACTR_GROUP_STATE_UNKNOWN_LAYOUT] = { "unknown_layout", "their layout is not certain" },
};

static unsigned int known_state(const struct group *group)
{
	return group->state < ARRAY_SIZE(states) ? group->state : PMACTR_GROUP_STATE_FAILING;
}

void print_group_excuses(const struct port *port)
{
	const struct group *group;

	for (unsigned int i = 0; i < PMACTR_GROUPS; i++) {
		group = &port->groups[i];
		if (!group->on || group->state == PMACTR_GROUP_STATE_OK)
			continue;

		printf("  %s: %s", group_names[i], states[known_state(group)].excuse);
		if (group->state != PMACTR_GROUP_STATE_UNKNOWN_LAYOUT)
			putchar('\n');
		else if (group->fec_mode == NONE)
			puts(", as the port does not tell its FEC mode");
		else
			printf(" in FEC mode %d\n", group->fec_mode);
	}
}

/* This adds nothing if no group is turned on. */
void add_groups_json(struct json_object *object, const struct port *port)
{
	struct json_object *groups = NULL, *entry;
	const struct group *group;

	for (unsigned int i = 0; i < PMACTR_GROUPS; i++) {
		group = &port->groups[i];
		if (!group->on)
			continue;

		entry = json_object_new_object();
		add_string(entry, "state", states[known_state(group)].name);
		add_json(entry, "age_ms", group->counters ? u64_json(group->age_ms) : NULL);
		if (group->fec_mode != NONE)
			add_json(entry, "fec_mode", json_object_new_int(group->fec_mode));
		groups = groups ?: json_object_new_object();
		add_json(groups, group_names[i], entry);
	}
	if (groups)
		add_json(object, "groups", groups);
}
