// SPDX-License-Identifier: GPL-2.0
/* pmactr discover: a watch for each switch, and on request for each adapter. */
#include "commands.h"
#include "print/print.h"
#include "select/select.h"

#define SYNTAX		"discover [DEV/PORT] [from FILE] [part K/N] [adapters]"
#define MAX_PARTS	4096

struct part {
	unsigned int number;	/* from 1 */
	unsigned int count;
};

/* SplitMix64's finalizer. Hosts with different releases must agree on it. */
static __u64 mix(__u64 value)
{
	value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9ULL;
	value = (value ^ value >> 27) * 0x94d049bb133111ebULL;
	return value ^ value >> 31;
}

/*
 * Each part draws a lot for the switch, and the highest wins. So no other switch
 * has any say, and one more part takes only its own share from the others.
 */
static bool is_in_part(__u64 guid, struct part part)
{
	__u64 own = mix(mix(guid) + part.number);
	unsigned int other;

	for (other = 1; other <= part.count; other++)
		if (mix(mix(guid) + other) > own)
			return false;
	return true;
}

static char *parse_part(const char *text, struct part *part)
{
	char first[16], second[16];
	int length = 0;

	if (sscanf(text, "%15[^/]/%15s%n", first, second, &length) != 2 || text[length])
		return g_strdup("expected K/N after 'part', such as 1/4");
	return parse_number("the number of parts", second, 1, MAX_PARTS, &part->count) ?:
	       parse_number("part", first, 1, part->count, &part->number);
}

static void print_node(const struct target *through, const struct node *node, bool json)
{
	g_autofree char *target = target_text(through);
	const char *name = mapped_name(node->guid) ?: node->description;
	unsigned int lid = node->lid <= PMACTR_MAX_LID ? node->lid : 0;
	__u64 guid = node->port_guid ?: node->guid;
	g_autofree char *comment = printable(name);
	struct json_object *object;

	if (!json) {
		printf("%s guid 0x%016llx", target, guid);
		if (lid)
			printf(" lid %u", lid);
		printf("  # %s\n", comment);
		return;
	}

	object = target_json(through);
	json_object_object_add(object, "guid", guid_json(guid));
	json_object_object_add(object, "lid", nonzero_json(lid));
	add_string(object, "description", node->description);
	add_string(object, "name", name);
	json_list_add(object);
}

/* This host's own ports are counted without a watch. */
static bool is_local(const struct local_ports *ports, const struct node *node)
{
	const struct local_port *port;

	for_each(port, ports)
		if (port->id.local_guid == node->guid)
			return true;
	return false;
}

/* An adapter is in the part of its switch, so that one host has both ends of its cable. */
static void print_nodes(const struct target *through, const struct fabric *fabric, struct part part,
			bool with_adapters, bool json)
{
	g_autofree struct local_ports ports = list_local_ports();
	const struct node *node;
	size_t count = 0;

	for_each(node, &fabric->nodes) {
		if ((node->is_switch || (with_adapters && !is_local(&ports, node))) &&
		    is_in_part(node->far_guid ?: node->guid, part)) {
			print_node(through, node, json);
			count++;
		}
	}
	if (json)
		json_list_end();
	else if (!count)
		puts("# no switch");	/* For "watch load", no output at all is a failure. */
}

static char *remember(const struct cables *found)
{
	g_autofree struct changes changes = {};
	g_autofree struct cables accepted = {};
	g_autofree struct cables cables = {};
	g_autofree char *places = NULL;
	char *problem = remember_cabling(found, &cables, &accepted);

	if (problem)
		return problem;

	changes = compare_cabling(&accepted, &cables);
	places = plural_text(changes.count, "place");
	if (changes.count)
		warnx("the cabling differs from the accepted one in %s; see \"pmactr cabling\"",
		      places);
	return NULL;
}

int cmd_discover(char **words, bool json)
{
	struct target through = { .port = NONE };
	char **at = words, *problem = NULL;
	struct part part = { 1, 1 };
	struct fabric fabric = {};
	bool with_adapters = false;
	const char *cache = NULL;

	while (*at && !problem) {
		if (take(&at, "from"))
			problem = take_file(&at, &cache);
		else if (take(&at, "part"))
			problem = parse_part(value(&at), &part);
		else if (take(&at, "adapters"))
			with_adapters = true;
		else if (at == words)
			problem = parse_target(value(&at), &through);
		else
			problem = unexpected(*at, SYNTAX);
	}
	if (problem)
		return usage_error(problem);

	problem = choose_fabric_port(&through) ?: discover_fabric(through, cache, &fabric) ?:
		  remember(&fabric.cables);
	if (!problem)
		print_nodes(&through, &fabric, part, with_adapters, json);
	free(fabric.nodes.at);
	free(fabric.cables.at);
	return status_of(problem);
}
