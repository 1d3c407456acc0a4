// SPDX-License-Identifier: GPL-2.0
/* pmactr qp, cq and mr */
#include "commands/commands.h"
#include "objects.h"
#include "print/json.h"
#include "select/select.h"

#define SCREEN_ROWS	40

struct request {
	struct object_query query;
	bool json;
	bool raw;
	unsigned int diff_ms;	/* 0: read once */
	char *problem;		/* the listings put theirs here */
};

enum change { MOVED, STILL, NEW, GONE, CHANGES };

static const char *const change_names[CHANGES] = { "moved", "still", "new", "gone" };

static char *parse_request(char **words, struct request *request)
{
	struct object_query *query = &request->query;
	char **at = words, *problem = NULL;

	while (*at && !problem) {
		bool narrowed = query->by_id || query->pid;

		if (!narrowed && take(&at, "id")) {
			problem = parse_number("id", value(&at), 0, UINT_MAX, &query->id);
			query->by_id = true;
		} else if (!narrowed && take(&at, "pid")) {
			problem = parse_number("pid", value(&at), 1, INT_MAX, &query->pid);
		} else if (take(&at, "raw")) {
			request->raw = true;
		} else if (take(&at, "sum")) {
			query->brief = true;
		} else if (take(&at, "diff")) {
			problem = parse_seconds("diff", value(&at), &request->diff_ms);
		} else if (at == words && !strchr(*at, '/')) {
			query->device = value(&at);
		} else {
			problem = unexpected(*at);
		}
	}
	if (!problem && query->brief && (request->raw || request->diff_ms))
		return g_strdup("sum goes with neither raw nor diff");
	return problem;
}

static void show_object(const struct request *request, const struct object *object, bool is_first)
{
	struct findings findings = judge_object(NULL, object);

	if (request->json) {
		json_list_add(object_json(object, &findings, request->raw));
	} else if (request->query.by_id) {
		fputs(is_first ? "" : "\n", stdout);
		print_object_in_full(object, &findings, request->raw);
	} else {
		if (is_first)
			print_object_heading(object->kind);
		print_object_row(object, &findings, request->raw);
	}
}

/* When the rows scroll off a terminal, what stays in view is whose they are. */
static size_t list(struct listing *listing, const struct request *request)
{
	struct owners owners __cleanup(free_owners) = {};
	bool only_sum = request->query.brief;
	struct object object = {};
	size_t count;

	for (count = 0; next_object(listing, &object); count++) {
		count_object(&owners, &object);
		if (!only_sum)
			show_object(request, &object, !count);
	}
	if (!count || request->problem)
		return count;

	rank_owners(&owners);
	if (only_sum && request->json) {
		for_each(owner, &owners)
			json_list_add(owner_json(owner));
	} else if (only_sum || (count > SCREEN_ROWS && !request->json && isatty(STDOUT_FILENO))) {
		fputs(only_sum ? "" : "\n", stdout);
		print_owners(&owners);
	}
	return count;
}

/* Either reading may be NULL, if the object has come or gone. */
static void show_change(const struct request *request, const struct object *before,
			const struct object *after, size_t *tally)
{
	const struct object *object = after ?: before;
	struct findings findings = judge_object(after ? before : NULL, object);
	struct moves moves = {};
	enum change change;

	if (before && after)
		moves = find_moves(before, after, request->raw);
	change = !after ? GONE : !before ? NEW : moves.count ? MOVED : STILL;
	tally[change]++;
	if (change == STILL && !findings.count)
		return;

	if (request->json)
		json_list_add(add_change(object_json(object, &findings, request->raw),
					 change_names[change], &moves));
	else
		print_object_change(object, change_names[change], &moves, &findings);
	free(moves.at);
}

/* Both readings are in the same order, so only one object of each is in memory at a time. */
static size_t compare(struct listing *first, struct listing *second, const struct request *request)
{
	struct object before = {}, after = {};
	bool has_before = next_object(first, &before), has_after = next_object(second, &after);
	size_t tally[CHANGES] = {}, count;

	for (count = 0; (has_before || has_after) && !request->problem; count++) {
		int order = !has_after ? -1 : !has_before ? 1 : compare_objects(&before, &after);

		if (!order && !is_same_object(&before, &after))
			order = -1;
		show_change(request, order > 0 ? NULL : &before, order < 0 ? NULL : &after, tally);
		if (order <= 0)
			has_before = next_object(first, &before);
		if (order >= 0)
			has_after = next_object(second, &after);
	}
	if (count && !request->json && !request->problem)
		printf("in %g s: %zu moved, %zu still, %zu new, %zu gone\n", request->diff_ms / 1e3,
		       tally[MOVED], tally[STILL], tally[NEW], tally[GONE]);
	free_object(&before);
	free_object(&after);
	return count;
}

static size_t diff(struct listing *first, struct request *request)
{
	struct listing *second;
	size_t count;

	freeze_listing(first);
	if (!request->problem && listing_is_copy(first))
		request->problem = g_strdup("a copy has only one reading, so it shows no movement");
	if (!request->problem)
		pause_ms(request->diff_ms);

	/* If this were read as it is printed, a slow terminal would stretch the interval. */
	second = open_listing(&request->query, &request->problem);
	freeze_listing(second);
	count = compare(first, second, request);
	close_listing(second);
	return count;
}

static int run(enum object_kind kind, char **words, bool json)
{
	struct request request = { .query.kind = kind, .json = json };
	const struct object_query *query = &request.query;
	char *problem = parse_request(words, &request);
	struct listing *listing;
	size_t count;

	if (problem)
		return usage_error(problem);

	listing = open_listing(query, &request.problem);
	if (!request.problem && listing_lacks_device(listing))
		request.problem = g_strdup_printf("there is no device '%.200s'; expected: %s",
						  query->device, command_syntax);
	count = request.diff_ms ? diff(listing, &request) : list(listing, &request);
	close_listing(listing);

	if (request.problem)
		return status_of(request.problem);
	if (!count && query->by_id)
		return status_of(g_strdup_printf("no %s has id %u", object_kinds[kind], query->id));
	if (json)
		json_list_end();
	else if (!count && query->pid)
		warnx("pid %u has no %s", query->pid, object_kinds[kind]);
	else if (!count)
		warnx("there is no %s", object_kinds[kind]);
	return EXIT_SUCCESS;
}

int cmd_qp(char **words, bool json)
{
	return run(OBJECT_QP, words, json);
}

int cmd_cq(char **words, bool json)
{
	return run(OBJECT_CQ, words, json);
}

int cmd_mr(char **words, bool json)
{
	return run(OBJECT_MR, words, json);
}
