// SPDX-License-Identifier: GPL-2.0
/* pmactr check: should this host be drained? One line, and a status as Nagios has them. */
#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/format.h"
#include "check.h"
#include "judge/rows.h"
#include "judge/survey.h"
#include "kernel/absent.h"
#include "print/cable.h"
#include "print/finding.h"
#include "print/words.h"
#include "select/selection.h"
#include "select/words.h"
#include "store/acks.h"

#define SYNTAX		"check [SELECT] [limits FILE]"
#define MAX_SHOWN	2

static const int statuses[LEVELS] = {
	[LEVEL_WARNING] = 1, [LEVEL_CRITICAL] = 2, [LEVEL_UNKNOWN] = 3
};

struct verdict {
	enum level level;
	char text[MAX_SHOWN * LINE_SIZE];
	size_t count;		/* of reasons */
};

static struct {
	bool json;
	bool concluded;
	FILE *stderr;
	char *said;
	size_t size;
} guard;

static struct json_object *verdict_json(enum level level, const char *text)
{
	struct json_object *object = json_object_new_object();

	json_object_object_add(object, "status", json_object_new_int(statuses[level]));
	add_string(object, "level", level_names[level]);
	add_string(object, "text", text);
	return object;
}

static void print_verdict(enum level level, const char *text)
{
	printf("%s: ", level_text(level));
	/* For Nagios, a bar ends the text. */
	for (; *text; text++)
		printf(*text == '|' ? "\\x%02x" : "%c", *text);
	putchar('\n');
}

static void end_guard(void)
{
	const char *name = program_invocation_short_name;
	char *last;

	fclose(stderr);
	stderr = guard.stderr;
	if (guard.concluded || strchr(guard.said, '\n') != strrchr(guard.said, '\n'))
		fputs(guard.said, stderr);
	if (guard.concluded)
		return;

	if (guard.size)
		guard.said[guard.size - 1] = '\0';
	last = (strrchr(guard.said, '\n') ?: guard.said - 1) + 1;
	if (!strncmp(last, name, strlen(name)))
		last += strlen(name) + strlen(": ");

	if (guard.json)
		json_line(verdict_json(LEVEL_UNKNOWN, last));
	else
		print_verdict(LEVEL_UNKNOWN, last);
	fflush(stdout);
	_exit(statuses[LEVEL_UNKNOWN]);
}

/*
 * An error exits with 1 or 2, which here would drain a host. From now on its
 * message becomes the one line, and the status is "unknown".
 */
void guard_check(bool json)
{
	guard.json = json;
	guard.stderr = stderr;
	stderr = open_memstream(&guard.said, &guard.size);
	if (!stderr || atexit(end_guard))
		_exit(statuses[LEVEL_UNKNOWN]);
}

static void add_reason(struct verdict *verdict, enum level level, const char *text)
{
	size_t length = strlen(verdict->text);

	if (level > verdict->level)
		verdict->level = level;
	if (verdict->count++ < MAX_SHOWN)
		snprintf(verdict->text + length, sizeof(verdict->text) - length, "%s%s",
			 length ? "; " : "", text);
}

static void add_findings(struct verdict *verdict, const struct end *end, enum level level,
			 bool is_far)
{
	const struct finding *finding;

	for_each(finding, &end->findings)
		if (finding->level == level && !(is_far && repeats_far_end(end, finding)))
			add_reason(verdict, finding->level,
				   format("%s: %s", subject_text(end, finding),
					  finding_text(end, finding)));
}

struct census {
	size_t local, active, down, unwatched;
};

static struct census take_census(const struct ends *ends)
{
	struct census census = {};
	const struct end *end;

	for_each(end, ends) {
		if (end->id.remote)
			continue;
		census.local++;
		census.active += is_active(&end->link);
		census.down += is_down(&end->link);
		census.unwatched += is_active(&end->link) && end->infiniband && !end->far;
	}
	return census;
}

static const char *summary(const struct ends *ends, const struct census *census, bool own_cables)
{
	const char *text = format("%s within limits", plural_text(ends->count, "port"));

	if (census->local)
		text = format("%s active, %s", plural_text(census->active, "link"), text);
	if (census->down)
		text = format("%s, %zu unused", text, census->down);
	if (census->unwatched && own_cables)
		text = format("%s; %s not watched (pmactr watch add all peer)", text,
			      plural_text(census->unwatched, "far end"));
	return text;
}

static void judge(struct verdict *verdict, const struct ends *ends, const struct rows *rows,
		  const struct limits *limits, bool own_cables)
{
	struct census census = take_census(ends);
	const struct end **row;
	enum level level;

	if (census.local && census.active < limits->links)
		add_reason(verdict, LEVEL_CRITICAL,
			   format("%zu of %u links are active", census.active, limits->links));

	for (level = LEVEL_CRITICAL; level > LEVEL_NOTE; level--) {
		for_each(row, rows) {
			add_findings(verdict, *row, level, false);
			if ((*row)->far)
				add_findings(verdict, (*row)->far, level, true);
		}
	}

	/* One port may be unused, but not all. */
	if (census.local && census.down == census.local &&
	    verdict->level < limits->of_condition[CONDITION_DOWN] &&
	    limits->of_condition[CONDITION_DOWN] > LEVEL_NOTE)
		add_reason(verdict, limits->of_condition[CONDITION_DOWN], "no port has a link");

	if (!verdict->count)
		add_reason(verdict, LEVEL_OK, summary(ends, &census, own_cables));
}

static struct json_object *limits_json(const struct limits *limits)
{
	struct json_object *list = json_object_new_array(), *object;
	enum level level;
	unsigned int i;

	for (i = 0; i < nr_counters; i++) {
		for (level = LEVEL_WARNING; level < LEVELS; level++) {
			const struct limit *limit = &limits->of_counter[i][level];

			if (!limit->window_ms)
				continue;
			object = json_object_new_object();
			add_string(object, "counter", counters[i].name);
			add_string(object, "level", level_names[level]);
			json_object_object_add(object, "count", u64_json(limit->count));
			json_object_object_add(object, "window_ms", u64_json(limit->window_ms));
			json_object_array_add(list, object);
		}
	}
	return list;
}

static int conclude(const struct verdict *verdict, const struct rows *rows,
		    const struct limits *limits, bool json)
{
	struct json_object *object, *list;
	char text[sizeof(verdict->text) + 64];
	const struct end **row;

	snprintf(text, sizeof(text), "%s%s", verdict->text, verdict->count <= MAX_SHOWN ? "" :
		 format("; and %zu more (pmactr links)", verdict->count - MAX_SHOWN));
	if (json) {
		object = verdict_json(verdict->level, text);
		list = json_object_new_array();
		for_each(row, rows)
			json_object_array_add(list, cable_json(*row));
		json_object_object_add(object, "links", list);
		json_object_object_add(object, "limits", limits_json(limits));
		json_line(object);
	} else {
		print_verdict(verdict->level, text);
	}

	guard.concluded = !fflush(stdout);
	return statuses[verdict->level];
}

int cmd_check(int argc, char **argv, bool json)
{
	struct selection selection = SELECT_ALL;
	struct verdict verdict = {};
	const char *path = NULL;
	struct baseline acks;
	struct limits limits;
	struct survey survey;
	char **word = argv;
	struct rows rows;
	int status;

	while (word < argv + argc) {
		if (take(&word, "limits"))
			path = file_name(&word);
		else
			take_selection(&word, word == argv, &selection, SYNTAX);
	}
	selection.own_cables = !names_node(&selection);

	load_limits(path, &limits);
	acks = load_acks();
	survey = take_survey(&selection, &acks, &limits);
	if (!survey.ends.count)
		errx(EXIT_FAILURE, NO_COUNTERS);

	rows = rank_cables(&survey.ends, LEVEL_UNKNOWN);
	judge(&verdict, &survey.ends, &rows, &limits, selection.own_cables);
	status = conclude(&verdict, &rows, &limits, json);

	free(rows.at);
	free_survey(&survey);
	free_baseline(&acks);
	return status;
}
