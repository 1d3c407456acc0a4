// SPDX-License-Identifier: GPL-2.0
/* pmactr discover: a watch for each switch. */
#include "commands.h"
#include "kernel/kernel.h"
#include "print/json.h"
#include "select/select.h"
#include "store/store.h"

#define SYNTAX		"discover [DEV/PORT] [from FILE] [part K/N]"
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

static void print_switch(const struct target *through, const struct node *node, bool json)
{
	g_autofree char *target = target_text(through);
	const char *name = mapped_name(node->guid) ?: node->description;
	unsigned int lid = node->lid <= PMACTR_MAX_LID ? node->lid : 0;
	g_autofree char *comment = printable(name);
	struct json_object *object;

	if (!json) {
		printf("%s guid 0x%016llx", target, node->guid);
		if (lid)
			printf(" lid %u", lid);
		printf("  # %s\n", comment);
		return;
	}

	object = target_json(through);
	json_object_object_add(object, "guid", guid_json(node->guid));
	json_object_object_add(object, "lid", nonzero_json(lid));
	add_string(object, "description", node->description);
	add_string(object, "name", name);
	json_list_add(object);
}

static void print_switches(const struct target *through, const struct fabric *fabric,
			   struct part part, bool json)
{
	const struct node *node;
	size_t count = 0;

	for_each(node, &fabric->nodes) {
		if (node->is_switch && is_in_part(node->guid, part)) {
			print_switch(through, node, json);
			count++;
		}
	}
	if (json)
		json_list_end();
	else if (!count)
		puts("# no switch");	/* For "watch load", no output at all is a failure. */
}

int cmd_discover(char **words, bool json)
{
	struct target through = { .port = NONE };
	char **at = words, *problem = NULL;
	struct part part = { 1, 1 };
	struct fabric fabric = {};
	const char *cache = NULL;

	while (*at && !problem) {
		if (take(&at, "from"))
			problem = take_file(&at, &cache);
		else if (take(&at, "part"))
			problem = parse_part(value(&at), &part);
		else if (at == words)
			problem = parse_target(value(&at), &through);
		else
			problem = unexpected(*at, SYNTAX);
	}
	if (problem)
		return usage_error(problem);

	problem = choose_fabric_port(&through) ?: discover_fabric(through, cache, &fabric) ?:
		  remember_cabling(&fabric);
	if (!problem)
		print_switches(&through, &fabric, part, json);
	free(fabric.nodes.at);
	free(fabric.cables.at);
	return status_of(problem);
}
