// SPDX-License-Identifier: GPL-2.0
/* The optional counters of a local port: which of them are turned on. */
#include "params.h"
#include "ports/choice.h"

/* Return the groups that a comma-separated list names, or -EINVAL. */
int pmactr_parse_groups(const char *text)
{
	char copy[32], *rest, *name;
	int group, groups = 0;

	if (strscpy(copy, text, sizeof(copy)) < 0)
		return -EINVAL;

	rest = strim(copy);
	if (!*rest || !strcmp(rest, "none"))
		return 0;

	while ((name = strsep(&rest, ","))) {
		for (group = PMACTR_DETAILS; strcmp(name, pmactr_groups[group].name); group++)
			if (group == PMACTR_ALL_GROUPS - 1)
				return -EINVAL;
		groups |= BIT(group);
	}
	return groups;
}

int pmactr_get_groups(char *buf, const struct kernel_param *kp)
{
	unsigned int group;
	int len = 0;

	for_each_set_bit(group, &pmactr_params.groups, PMACTR_ALL_GROUPS)
		len += sysfs_emit_at(buf, len, "%s%s", len ? "," : "", pmactr_groups[group].name);
	return len + sysfs_emit_at(buf, len, "\n");
}

/* Turn optional counters on or off. This never waits, so ib_core's locks may be held. */
void pmactr_choose(struct pmactr_port *port, u64 counters, bool on)
{
	u64 chosen;

	spin_lock(&port->lock);
	chosen = on ? port->chosen | counters : port->chosen & ~counters;
	if (chosen != port->chosen && port->counted)
		pmactr_poller_refresh(&port->poller);
	port->chosen = chosen;
	spin_unlock(&port->lock);
}

u64 pmactr_chosen(struct pmactr_port *port)
{
	u64 chosen;

	spin_lock(&port->lock);
	chosen = port->chosen;
	spin_unlock(&port->lock);
	return chosen;
}
