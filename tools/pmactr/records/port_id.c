// SPDX-License-Identifier: GPL-2.0
/* Which port is meant, and the order of ports. */
#include "port_id.h"

char *target_text(const struct target *target)
{
	g_autofree char *device = printable(target->device);

	return target->port == NONE ? g_strdup(device) :
				      g_strdup_printf("%s/%d", device, target->port);
}

/* A-B,C */
char *port_set_text(const struct port_set *set)
{
	GString *text = g_string_new(NULL);
	unsigned int last;

	for (unsigned int first = 0; first <= PMACTR_MAX_PORT; first = last + 1) {
		last = first;
		if (!has_port(set, first))
			continue;
		while (last < PMACTR_MAX_PORT && has_port(set, last + 1))
			last++;
		g_string_append_printf(text, "%s%u", text->len ? "," : "", first);
		if (last > first)
			g_string_append_printf(text, "-%u", last);
	}
	return g_string_free(text, false);
}

bool has_ports(const struct port_set *set)
{
	return memcmp(set, &(struct port_set){}, sizeof(*set));
}

/* An adapter is one node; a remote one is its GUID or else its LID, behind one local port. */
int compare_nodes(const struct port_id *a, const struct port_id *b)
{
	/* On a fabric nearly all ports have the same short name, and memcmp() takes no call. */
	const char *first = a->local.device, *second = b->local.device;
	bool is_same = (!first[7] && !memcmp(first, second, 8)) || !strcmp(first, second);
	int order = is_same ? a->remote - b->remote : strverscmp(first, second);

	if (order || !a->remote)
		return order;
	return a->local.port - b->local.port ?: compare_u64(a->guid, b->guid) ?:
	       a->guid ? 0 : compare_u64(a->lid, b->lid);
}

int compare_ports(const void *first, const void *second)
{
	const struct port_id *a = first, *b = second;

	return compare_nodes(a, b) ?: a->local.port - b->local.port ?:
	       a->remote_port - b->remote_port;
}
