// SPDX-License-Identifier: GPL-2.0
/* A row of "pmactr links": a cable, its two ends, and what is wrong. */
#include "print.h"

#define UNCHECKED	"The link has been down since its far end was discovered, so another " \
			"may be there now. Run pmactr discover before you act on that name."

#define SHARED		"These hosts share this cable, but their packets may have gone another way."

/* With no error in this much, the error rate is very likely below InfiniBand's limit of 1e-12. */
#define CONFIRMING_OCTETS	1e12

static bool is_shared(const struct end *end)
{
	return end->cable && end->cable->is_shared;
}

/* The words that select a port in our commands, and those that address it in perfquery. */
static char *selection_text(const struct port_id *id)
{
	g_autofree char *local = target_text(&id->local);

	if (!id->remote || id->peer)
		return g_strconcat(local, id->remote ? " peer" : " local", NULL);
	return id->guid ? g_strdup_printf("guid 0x%016llx ports %d", id->guid, id->remote_port) :
			  g_strdup_printf("lid %u ports %d", id->lid, id->remote_port);
}

static char *address_text(const struct port_id *id)
{
	g_autofree char *device = printable(id->local.device);

	return g_strdup_printf(id->remote ? "-C %s -P %d %u %d" : "-C %s -P %d", device,
			       id->local.port, id->lid, id->remote_port);
}

char *advice_text(const struct cause *cause)
{
	const struct port_id *id = &cause->here->id;
	struct port_id far;
	bool is_known = name_far_end(cause->here, &far) && !is_far_end_unchecked(cause->here);
	char *words[][2] = {
		{ "THERE", is_known ? end_name(&far) : g_strdup("the far end") },
		{ "HERE", end_name(id) }, { "WHICH", selection_text(id) },
		{ "ADDRESS", address_text(id) },
	};
	GString *text = g_string_new(NULL);
	size_t i;

	for (const char *at = cause->advice; *at;) {
		for (i = 0; i < ARRAY_SIZE(words) && !g_str_has_prefix(at, words[i][0]);)
			i++;
		if (i < ARRAY_SIZE(words)) {
			g_string_append(text, words[i][1]);
			at += strlen(words[i][0]);
		} else {
			g_string_append_c(text, *at++);
		}
	}
	for (i = 0; i < ARRAY_SIZE(words); i++)
		free(words[i][1]);
	return g_string_free(text, false);
}

/* The LID tells unmanaged switches apart, which all have the same name. */
static void print_end(const char *before, const struct port_id *id, const struct netdevs *netdevs)
{
	g_autofree char *name = with_netdevs(end_name(id), netdevs);

	printf("%s%s", before, name);
	if (id->guid && id->lid)
		printf(" (lid %u)", id->lid);
}

void print_cable_heading(const struct end *end)
{
	const struct link *link = end->link.state[0] || !end->far ? &end->link : &end->far->link;
	g_autofree char *level = g_ascii_strup(level_names[end->level], -1);
	g_autofree char *rate = rate_text(link);
	struct port_id far;

	printf("%-8s ", level);
	if (end->nr_silent > 1 && end->findings.count == 1) {
		g_autofree char *subject = subject_text(end, end->findings.at);

		fputs(subject, stdout);
		return;
	}

	print_end("", &end->id, &end->netdevs);
	if (name_far_end(end, &far))
		print_end(is_far_end_unchecked(end) ? " <-> formerly " : " <-> ", &far,
			  &(struct netdevs){});
	if (link->state[0])
		printf(", %s", rate);
	if (local_end(end) && local_end(end)->ignored)
		fputs(", ignored", stdout);
	if (is_shared(end))
		fputs(", shared", stdout);
}

static void print_finding(const char *before, const struct end *end, const struct finding *finding)
{
	g_autofree char *subject = subject_text(end, finding);
	g_autofree char *text = finding_text(end, finding);

	printf("%s%s: %s", before, subject, text);
}

static bool was_disturbed(const struct end *end)
{
	return find_in(stretch, &end->timeline.stretches, stretch->fault && !stretch->is_counted &&
		       !stretch->excuse && stretch->seen_from > end->question.from);
}

/* What confirms a repair: no error at either end since the ack. */
static bool is_clean(const struct end *end)
{
	const struct end *both[] = { end, end->far ?: end };

	for (size_t i = 0; i < ARRAY_SIZE(both); i++)
		if (both[i]->level || both[i]->then != both[i]->ack || was_disturbed(both[i]) ||
		    is_down(&both[i]->link) || both[i]->lacks_errors)
			return false;
	return end->ack && !end->out_of_reach;
}

static void print_clean(const char *before, const struct end *end)
{
	g_autofree char *time = age_text(uptime_ms() - end->ack->at);
	g_autofree char *note = printable_line(end->ack->note ?: "");
	g_autofree char *bytes = prefixed_text(end->octets);

	printf("%sclean for %s since the ack, over %s%sB of traffic", before, time,
	       end->since == SINCE_MARK ? "" : "at least ", bytes);
	if (*note)
		printf(" (%s)", note);
	if (end->octets < CONFIRMING_OCTETS)
		fputs("; it takes 1.0TB to confirm a repair, as from ib_write_bw -b -D 60", stdout);
}

/* This is one line for a program. On a terminal, each of its parts gets a line. */
void print_cable(const struct end *end, bool with_excuses, bool on_terminal)
{
	const char *separator = on_terminal ? "\n    " : "; ";
	struct cause cause = find_cause(end);
	g_autofree char *advice = cause.advice ? advice_text(&cause) : NULL;

	print_cable_heading(end);
	for_each(finding, &end->findings)
		print_finding(separator, end, finding);
	if (end->far)
		for_each(finding, &end->far->findings)
			if (!repeats_far_end(end->far, finding))
				print_finding(separator, end->far, finding);
	if (with_excuses)
		print_excuses(separator, end);
	if (with_excuses && end->far)
		print_excuses(separator, end->far);
	if (is_clean(end))
		print_clean(separator, end);
	if (advice)
		printf("%s%s", separator, advice);
	if (advice && is_far_end_unchecked(end))
		printf("%s%s", on_terminal ? separator : " ", UNCHECKED);
	if (end->level && is_shared(end))
		printf("%s%s", on_terminal || !advice ? separator : " ", SHARED);
	putchar('\n');
}

static void add_absence(struct json_object *object, const struct finding *finding)
{
	if (finding->nr_cables) {
		add_u64(object, "cables", finding->nr_cables);
		add_bool(object, "unchecked", finding->unchecked);
	}
	if (finding->away.from != LONG_AGO)
		add_u64(object, "from_ms", boot_wall_ms() + finding->away.from);
	if (finding->ended)
		add_u64(object, "until_ms", boot_wall_ms() + finding->away.until);
}

struct json_object *finding_json(const struct end *end, const struct finding *finding)
{
	struct json_object *object = json_object_new_object();
	g_autofree char *text = finding_text(end, finding);

	add_string(object, "kind", checks[finding->fault].name);
	add_string(object, "level", level_names[finding->level]);
	add_string(object, "text", text);
	if (finding->counter != NONE)
		add_string(object, "counter", counters[finding->counter].name);
	if (finding->part[0])
		add_string(object, "part", finding->part);
	if (finding->reason)
		add_string(object, "reason", finding->reason);
	if (finding->count)
		add_u64(object, "count", finding->count);
	if (finding->ended)
		add_bool(object, "ended", true);
	if (finding->fault == FAULT_WAITING)
		add_episode_json(object, &finding->episode);
	if (finding->fault == FAULT_AWAY || finding->fault == FAULT_WAITING ||
	    (finding->fault == FAULT_NO_RECORD && finding->ended))
		add_absence(object, finding);
	if (finding->ended && finding->fault != FAULT_RISE && finding->fault != FAULT_AWAY)
		add_u64(object, "duration_ms", finding->duration_ms);
	if (finding->fault == FAULT_RISE)
		add_u64(object, "age_ms", finding->age_ms);
	if (finding->fault == FAULT_BIT_ERRORS) {
		add_double(object, "raw_estimate", finding->fec.raw);
		add_double(object, "effective_estimate", finding->effective_rate);
		add_double(object, "raw_limit", finding->rate_limit);
	}
	if (finding->fault == FAULT_BIT_ERRORS && finding->fec.has_risen) {
		add_double(object, "usual_estimate", finding->fec.usual);
		add_u64(object, "from_ms", boot_wall_ms() + finding->fec.risen_at);
	}
	if (finding->fault == FAULT_SILENT)
		add_u64(object, "ports", end->nr_silent ?: 1);
	return object;
}

static struct json_object *end_json(const struct end *end)
{
	struct json_object *object = port_name_json(&end->id), *list = json_object_new_array();

	for_each(finding, &end->findings)
		json_object_array_add(list, finding_json(end, finding));
	add_string(object, "state", end->uncounted ? "uncounted" : state_name(end->state));
	add_json(object, "link", link_json(&end->link));
	add_json(object, "findings", list);
	add_netdevs_json(object, &end->netdevs);
	return object;
}

struct json_object *cable_json(const struct end *end)
{
	struct json_object *object = end_json(end);
	struct cause cause = find_cause(end);
	g_autofree char *advice = cause.advice ? advice_text(&cause) : NULL;
	struct port_id far;

	add_string(object, "level", level_names[end->level]);
	add_json(object, "far", end->far ? end_json(end->far) :
		 name_far_end(end, &far) ? port_name_json(&far) : NULL);
	add_bool(object, "far_unchecked", is_far_end_unchecked(end));
	if (is_shared(end))
		add_bool(object, "shared", true);
	add_string(object, "cause", cause.name);
	add_string(object, "advice", advice);
	if (is_clean(end)) {
		add_u64(object, "clean_ms", uptime_ms() - end->ack->at);
		add_u64(object, "clean_bytes", end->octets);
		add_bool(object, "confirmed", end->octets >= CONFIRMING_OCTETS);
	}
	return object;
}
