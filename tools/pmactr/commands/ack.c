// SPDX-License-Identifier: GPL-2.0
/* pmactr ack: these cables are repaired. It changes no counter and no total. */
#include "commands.h"
#include "print/print.h"
#include "select/select.h"

#define ASKS	(ASK_BOTH_ENDS | ASK_OLD_ERRORS | ASK_LENIENT)

static bool remains(const struct survey *after, const struct end *end,
		    const struct finding *finding)
{
	const struct end *later = search_first(&after->ends, end, compare_ports);

	if (!later)
		return false;

	return find_in(other, &later->findings,
		       other->fault == finding->fault && other->counter == finding->counter &&
		       other->ended == finding->ended && !strcmp(other->part, finding->part));
}

static const char *hint(const struct end *end, const struct finding *finding)
{
	if (finding->fault == FAULT_DEGRADED || finding->fault == FAULT_PCIE)
		return " (to accept that, add the word \"rate\")";
	if (finding->fault == FAULT_AWAY ||
	    ((finding->fault == FAULT_DOWN || finding->fault == FAULT_MISSING) &&
	     finding->stretch && !end->expected))
		return " (to retire it, name it in the ack)";
	return "";
}

/* Pass on the findings that the ack has silenced or, with @kept, those that it has not. */
static void put_findings(const struct survey *after, const struct end *end, bool kept,
			 struct json_object *list)
{
	for_each(finding, &end->findings) {
		g_autofree char *subject = subject_text(end, finding);
		g_autofree char *text = finding_text(end, finding);

		if (finding->level == LEVEL_OK || remains(after, end, finding) != kept)
			continue;
		if (list)
			json_object_array_add(list, json_object_new_string(text));
		else if (end->far && end->far < end && repeats_far_end(end, finding))
			continue;
		else if (kept)
			printf("%s is still at fault: %s%s\n", subject, text, hint(end, finding));
		else
			printf("Silenced %s: %s\n", subject, text);
	}
}

static void print_result(const struct survey *before, const struct survey *after, bool json)
{
	static const char * const keys[] = { "silenced", "remaining" };
	g_autofree char *count = plural_text(count_ports(&before->ends), "port");
	struct json_object *object, *list;

	for_each(end, &before->ends) {
		object = json ? port_name_json(&end->id) : NULL;
		for (int kept = false; kept <= true; kept++) {
			list = json ? json_object_new_array() : NULL;
			put_findings(after, end, kept, list);
			if (json)
				add_json(object, keys[kept], list);
		}
		if (json)
			json_list_add(object);
	}
	if (json)
		json_list_end();
	else
		printf("Judging %s from now on.\n", count);
}

/* A survey only warns of damaged acks, but no ack can be added to them. */
static char *check_acks(void)
{
	struct baseline acks __cleanup(free_baseline) = {};

	return load_acks(&acks);
}

/* A second look shows what the ack has changed. */
static char *acknowledge(const struct selection *selection, bool accept_rates, const char *note,
			 bool json)
{
	struct survey before __cleanup(free_survey) = { *selection, ASKS | ASK_TOTALS | ASK_FRESH };
	struct survey after __cleanup(free_survey) = { *selection, ASKS };
	char *problem = check_acks() ?: take_survey(&before);
	struct baseline acks __cleanup(free_baseline) = make_acks(&before, accept_rates, false,
								  note);

	if (problem || !before.ends.count)
		return problem ?: g_strdup(before.no_module ?: NO_COUNTERS);

	problem = add_acks(&acks);
	if (problem)
		return problem;

	/* That fails if the only selected port was missing, and is now forgotten. */
	free(take_survey(&after));
	print_result(&before, &after, json);
	if (!is_store_shared())
		warnx("this ack is yours alone; root's \"pmactr check\" needs \"sudo pmactr ack\"");
	return NULL;
}

struct choice {
	const struct selection *selection;
	struct local_ports ports;
};

static bool is_chosen(const struct remembered *ack, void *data)
{
	const struct choice *choice = data;
	struct port_id id = ack->id;

	use_present_name(&id, &choice->ports);
	return selects(choice->selection, &id);
}

static char *list_or_undo(const struct selection *selection, bool undo, bool json)
{
	struct choice choice = { selection, list_local_ports() };
	struct baseline acks __cleanup(free_baseline) = {};
	char *problem;

	open_history();
	complain(close_history());
	problem = look_up_hosts(selection) ?:
		  (undo ? undo_acks(is_chosen, &choice, &acks) : load_acks(&acks));
	for_each(ack, &acks) {
		g_autofree char *time = time_text(ack->when.wall_ms);
		g_autofree char *name = NULL;

		if (problem)
			break;
		if (!undo && (!is_chosen(ack, &choice) || recall(&acks, &ack->id) != ack))
			continue;

		use_present_name(&ack->id, &choice.ports);
		name = end_name(&ack->id);
		if (undo && !json)
			printf("Took back the ack of %s from %s.\n", name, time);
		else
			print_ack(ack, json);
	}
	if (json && !problem)
		json_list_end();
	free(choice.ports.at);
	return problem;
}

/* The note is the rest of the command line, so it needs no quotes. */
static char *take_note(char ***at, char **note)
{
	*note = g_strjoinv(" ", *at);
	*at += g_strv_length(*at);
	if (!**note || strlen(*note) > MAX_NOTE)
		return g_strdup_printf("expected up to %d bytes of text after 'note'", MAX_NOTE);
	return NULL;
}

int cmd_ack(char **words, bool json)
{
	bool list = take(&words, "list"), undo = !list && take(&words, "undo");
	struct selection selection = SELECT_ALL;
	char **at = words, *problem = NULL;
	g_autofree char *note = NULL;
	bool accept_rates = false;

	while (*at && !problem) {
		if (!list && !undo && take(&at, "rate"))
			accept_rates = true;
		else if (!list && !undo && take(&at, "note"))
			problem = take_note(&at, &note);
		else
			problem = take_selection(&at, at == words, &selection);
	}
	if (problem)
		return usage_error(problem);

	return status_of(list || undo ? list_or_undo(&selection, undo, json) :
					acknowledge(&selection, accept_rates, note, json));
}
