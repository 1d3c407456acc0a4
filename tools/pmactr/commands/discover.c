// SPDX-License-Identifier: GPL-2.0
/* pmactr discover: a watch for each switch, and on request for each adapter. */
#include "commands.h"
#include "print/print.h"
#include "select/select.h"

#define MAX_PARTS	4096

struct part {
	unsigned int number;	/* from 1 */
	unsigned int count;
};

struct request {
	struct target through;
	const char *cache;
	struct part part;
	bool with_adapters;
	GString *options;	/* for each watch, as typed, with a blank before each word */
	bool json;
};

/* SplitMix64's finalizer. Hosts with different releases must agree on it. */
static __u64 mix(__u64 value)
{
	value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9ULL;
	value = (value ^ value >> 27) * 0x94d049bb133111ebULL;
	return value ^ value >> 31;
}

/*
 * A switch is in the part for which a hash of its GUID and the part's number is highest. So adding
 * a switch moves no other, and adding a part moves only the switches that go to it.
 */
static bool is_in_part(__u64 guid, struct part part)
{
	__u64 own = mix(mix(guid) + part.number);

	for (unsigned int other = 1; other <= part.count; other++)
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

static void print_node(const struct request *request, const struct node *node)
{
	g_autofree char *target = target_text(&request->through);
	const char *name = mapped_name(node->guid) ?: node->description;
	unsigned int lid = node->lid <= PMACTR_MAX_LID ? node->lid : 0;
	__u64 guid = node->port_guid ?: node->guid;
	g_autofree char *comment = printable(name);
	struct json_object *row = request->json ? target_json(&request->through) : NULL;
	const char *options = request->options->str;

	fputs(row ? "" : target, stdout);
	put_field(row, "guid", guid_json(guid), true, " guid 0x%016llx", guid);
	put_field(row, "lid", nonzero_json(lid), lid, " lid %u", lid);
	if (*options)
		put_field(row, "options", text_json(options + 1), true, "%s", options);
	put_field(row, "name", text_json(name), true, "  # %s", comment);
	if (row)
		add_string(row, "description", node->description);
	end_row(row);
}

/* This host's own ports are counted without a watch. */
static bool is_local(const struct local_ports *ports, const struct node *node)
{
	return find_in(port, ports, port->id.local_guid == node->guid);
}

/* An adapter is in the part of its switch, so that one host has both ends of its cable. */
static void print_nodes(const struct request *request, const struct fabric *fabric)
{
	g_autofree struct local_ports ports = list_local_ports();
	size_t count = 0;

	for_each(node, &fabric->nodes) {
		if ((node->is_switch || (request->with_adapters && !is_local(&ports, node))) &&
		    is_in_part(node->far_guid ?: node->guid, request->part)) {
			print_node(request, node);
			count++;
		}
	}
	if (request->json)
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

static char *parse_request(char **words, struct request *request)
{
	char **at = words, **option, *problem = NULL;

	while (*at && !problem) {
		option = at;
		if (take(&at, "from"))
			problem = take_file(&at, &request->cache);
		else if (take(&at, "part"))
			problem = parse_part(value(&at), &request->part);
		else if (take(&at, "adapters"))
			request->with_adapters = true;
		else if (take_watch_option(&at, &(struct watch){}, &problem))
			while (option < at)
				g_string_append_printf(request->options, " %s", *option++);
		else if (at == words)
			problem = parse_target(value(&at), &request->through);
		else
			problem = unexpected(*at);
	}
	return problem;
}

static char *discover(struct request *request)
{
	struct fabric fabric = {};
	char *problem = choose_fabric_port(&request->through) ?:
			discover_fabric(request->through, request->cache, &fabric) ?:
			remember(&fabric.cables);

	if (!problem)
		print_nodes(request, &fabric);
	free(fabric.nodes.at);
	free(fabric.cables.at);
	return problem;
}

int cmd_discover(char **words, bool json)
{
	struct request request = {
		.through.port = NONE, .part = { 1, 1 }, .options = g_string_new(NULL), .json = json
	};
	char *problem = parse_request(words, &request);
	int status = problem ? usage_error(problem) : status_of(discover(&request));

	g_string_free(request.options, true);
	return status;
}
