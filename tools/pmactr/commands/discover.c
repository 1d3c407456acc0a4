// SPDX-License-Identifier: GPL-2.0
/* pmactr discover: a watch for each switch. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "discover.h"
#include "kernel/discovery.h"
#include "print/json.h"
#include "records/node_names.h"
#include "select/parse.h"
#include "select/words.h"
#include "store/cabling.h"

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

static struct part parse_part(const char *text)
{
	char first[16], second[16];
	struct part part;
	int length = 0;

	if (sscanf(text, "%15[^/]/%15s%n", first, second, &length) != 2 || text[length])
		usage_if("expected K/N after 'part', such as 1/4");
	usage_if(parse_number("the number of parts", second, 1, MAX_PARTS, &part.count));
	usage_if(parse_number("part", first, 1, part.count, &part.number));
	return part;
}

static void print_switch(const struct target *through, const struct node *node, bool json)
{
	const char *name = mapped_name(node->guid) ?: node->description;
	unsigned int lid = node->lid <= PMACTR_MAX_LID ? node->lid : 0;
	struct json_object *object;
	char text[TEXT_SIZE];

	if (!json) {
		printf("%s guid 0x%016llx", target_text(through), node->guid);
		if (lid)
			printf(" lid %u", lid);
		printf("  # %s\n", as_printable(name, text));
		return;
	}

	object = target_json(through);
	json_object_object_add(object, "guid", guid_json(node->guid));
	json_object_object_add(object, "lid", nonzero_json(lid));
	json_object_object_add(object, "description", text_json(node->description));
	json_object_object_add(object, "name", text_json(name));
	json_list_add(object);
}

int cmd_discover(int argc, char **argv, bool json)
{
	struct target through = { .port = NONE };
	struct part part = { 1, 1 };
	const char *cache = NULL;
	const struct node *node;
	struct fabric fabric;
	char **word = argv;
	size_t count = 0;

	while (word < argv + argc) {
		if (take(&word, "from"))
			cache = file_name(&word);
		else if (take(&word, "part"))
			part = parse_part(value(&word));
		else if (word == argv)
			usage_if(parse_target(value(&word), &through));
		else
			unexpected(*word, SYNTAX);
	}

	through = choose_fabric_port(&through);
	fabric = discover_fabric(&through, cache);
	remember_cabling(&fabric);

	for_each(node, &fabric.nodes) {
		if (node->is_switch && is_in_part(node->guid, part)) {
			print_switch(&through, node, json);
			count++;
		}
	}
	if (json)
		json_list_end();
	else if (!count)
		puts("# no switch");	/* For "watch load", no output at all is a failure. */

	free(fabric.nodes.at);
	free(fabric.cables.at);
	return EXIT_SUCCESS;
}
