// SPDX-License-Identifier: GPL-2.0
/* pmactr qp, cq and mr */
#include <time.h>

#include "commands/commands.h"
#include "objects.h"
#include "print/json.h"
#include "select/select.h"

#define SYNTAX	" [DEV] [id N | pid N] [raw] [diff SECONDS]"

struct request {
	struct object_query query;
	bool json;
	bool raw;
	unsigned int diff_ms;	/* 0: read once */
	char *problem;		/* the listings put theirs here */
};

/* Of the objects that a diff has seen. */
struct tally {
	size_t moved, still, came, went;
};

static char *parse_request(char **words, struct request *request, const char *syntax)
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
		} else if (take(&at, "diff")) {
			problem = parse_seconds("diff", value(&at), &request->diff_ms);
		} else if (at == words && !strchr(*at, '/')) {
			query->device = value(&at);
		} else {
			problem = unexpected(*at, syntax);
		}
	}
	return problem;
}

static size_t list(struct listing *listing, const struct request *request)
{
	struct object object = {};
	size_t count;

	for (count = 0; next_object(listing, &object); count++) {
		struct findings findings = judge_object(NULL, &object);

		if (request->json) {
			json_list_add(object_json(&object, &findings, request->raw));
		} else if (request->query.by_id) {
			fputs(count ? "\n" : "", stdout);
			print_object_in_full(&object, &findings, request->raw);
		} else {
			if (!count)
				print_object_heading(object.kind);
			print_object_row(&object, &findings, request->raw);
		}
	}
	return count;
}

static void show_change(const struct request *request, const struct object *object,
			const char *change, const struct moves *moves,
			const struct findings *findings)
{
	struct json_object *json;

	if (!request->json) {
		print_object_change(object, change, moves, findings);
		return;
	}

	json = object_json(object, findings, request->raw);
	add_string(json, "change", change);
	json_object_object_add(json, "moved", moves_json(moves));
	json_list_add(json);
}

static void show_one_reading(const struct request *request, const struct object *object,
			     const char *change)
{
	struct findings findings = judge_object(NULL, object);

	show_change(request, object, change, &(struct moves){}, &findings);
}

/* Returns whether it moved. */
static bool show_two_readings(const struct request *request, const struct object *before,
			      const struct object *after)
{
	g_autofree struct moves moves = find_moves(before, after, request->raw);
	struct findings findings = judge_object(before, after);

	if (moves.count || findings.count)
		show_change(request, after, moves.count ? "moved" : "still", &moves, &findings);
	return moves.count;
}

/* Both are in the same order, so one object of each is all that is in memory. */
static struct tally compare(struct listing *first, struct listing *second,
			    const struct request *request)
{
	struct object before = {}, after = {};
	bool has_before = next_object(first, &before), has_after = next_object(second, &after);
	struct tally tally = {};

	while ((has_before || has_after) && !request->problem) {
		int order = !has_after ? -1 : !has_before ? 1 : compare_objects(&before, &after);

		if (!order && !is_same_object(&before, &after))
			order = -1;

		if (order < 0) {
			show_one_reading(request, &before, "gone");
			tally.went++;
		} else if (order > 0) {
			show_one_reading(request, &after, "new");
			tally.came++;
		} else if (show_two_readings(request, &before, &after)) {
			tally.moved++;
		} else {
			tally.still++;
		}

		if (order <= 0)
			has_before = next_object(first, &before);
		if (order >= 0)
			has_after = next_object(second, &after);
	}
	free_object(&before);
	free_object(&after);
	return tally;
}

static size_t diff(struct listing *first, struct request *request)
{
	struct listing *second;
	struct tally tally;
	size_t count;

	freeze_listing(first);
	if (!request->problem)
		pause_ms(request->diff_ms);
	/* Else a slow terminal would stretch the time between the readings. */
	second = open_listing(&request->query, &request->problem);
	freeze_listing(second);

	tally = compare(first, second, request);
	close_listing(second);
	count = tally.moved + tally.still + tally.came + tally.went;
	if (count && !request->json && !request->problem)
		printf("in %g s: %zu moved, %zu still, %zu new, %zu gone\n", request->diff_ms / 1e3,
		       tally.moved, tally.still, tally.came, tally.went);
	return count;
}

static int run(enum object_kind kind, char **words, bool json)
{
	struct request request = { .query.kind = kind, .json = json };
	const struct object_query *query = &request.query;
	g_autofree char *syntax = g_strconcat(object_kinds[kind], SYNTAX, NULL);
	char *problem = parse_request(words, &request, syntax);
	struct listing *listing;
	size_t count;

	if (problem)
		return usage_error(problem);

	listing = open_listing(query, &request.problem);
	if (!request.problem && listing_lacks_device(listing))
		request.problem = g_strdup_printf("there is no device '%.200s'; expected: %s",
						  query->device, syntax);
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
