// SPDX-License-Identifier: GPL-2.0
/* A row of "pmactr links": a cable, its two ends, and what is wrong. */
#include <string.h>

#include "base/array.h"
#include "base/format.h"
#include "cable.h"
#include "finding.h"
#include "judge/cause.h"
#include "judge/rows.h"
#include "port_name.h"
#include "words.h"

static const char * const fault_names[] = {
	[FAULT_BIT_ERRORS] = "bit_errors",
	[FAULT_LANE] = "lane",
	[FAULT_RISE] = "rise",
	[FAULT_SATURATED] = "saturated",
	[FAULT_DEGRADED] = "degraded",
	[FAULT_DOWN] = "down",
	[FAULT_INACTIVE] = "inactive",
	[FAULT_SILENT] = "silent",
};

/* Returns false if the far end is not known. A peer that was never found is not. */
static bool find_far_end(const struct end *end, struct port_id *far)
{
	if (end->far && (!end->far->id.remote || end->far->id.guid)) {
		*far = end->far->id;
	} else if (end->id.peer) {
		*far = (struct port_id){ end->id.local, .remote_port = NONE };
	} else if (end->cable) {
		*far = (struct port_id){ end->id.local, true, .guid = end->cable->far.guid,
					 .remote_port = end->cable->far.port };
		strcpy(far->description, end->cable->far_description);
	} else {
		return false;
	}
	return true;
}

static void put_advice(FILE *file, const struct cause *cause)
{
	const char *advice = cause->advice, *there = "the far end";
	struct port_id far;

	if (find_far_end(cause->here, &far))
		there = end_name(&far);

	while (*advice) {
		if (!strncmp(advice, "HERE", 4)) {
			fputs(end_name(&cause->here->id), file);
			advice += 4;
		} else if (!strncmp(advice, "THERE", 5)) {
			fputs(there, file);
			advice += 5;
		} else {
			putc(*advice++, file);
		}
	}
}

static const char *advice_text(const struct cause *cause)
{
	char text[LINE_SIZE] = "";
	FILE *file = fmemopen(text, sizeof(text) - 1, "w");

	if (file) {
		put_advice(file, cause);
		fclose(file);
	}
	return format("%s", text);
}

/* Unmanaged switches all have the same name. */
static const char *with_lid(const struct port_id *id)
{
	return id->guid && id->lid ? format("%s (lid %u)", end_name(id), id->lid) : end_name(id);
}

static void print_heading(const struct end *end)
{
	const struct link *link = end->link.state[0] || !end->far ? &end->link : &end->far->link;
	struct port_id far;

	printf("%-8s ", level_text(end->level));
	if (end->nr_silent > 1 && end->findings.count == 1) {
		fputs(subject_text(end, end->findings.at), stdout);
		return;
	}

	fputs(with_lid(&end->id), stdout);
	if (find_far_end(end, &far))
		printf(" <-> %s", with_lid(&far));
	if (link->state[0])
		printf(", %s", rate_text(link));
}

static void print_finding(const char *before, const struct end *end, const struct finding *finding)
{
	printf("%s%s: %s", before, subject_text(end, finding), finding_text(end, finding));
}

/* One line, which for a person is folded at its parts. */
void print_cable(const struct end *end, bool on_terminal)
{
	const char *separator = on_terminal ? "\n    " : "; ";
	struct cause cause = find_cause(end);
	const struct finding *finding;

	print_heading(end);
	for_each(finding, &end->findings)
		print_finding(separator, end, finding);
	if (end->far)
		for_each(finding, &end->far->findings)
			if (!repeats_far_end(end->far, finding))
				print_finding(separator, end->far, finding);
	if (cause.name)
		printf("%s%s", separator, advice_text(&cause));
	putchar('\n');
}

static struct json_object *finding_json(const struct end *end, const struct finding *finding)
{
	struct json_object *object = json_object_new_object();

	add_string(object, "kind", fault_names[finding->fault]);
	add_string(object, "level", level_names[finding->level]);
	add_string(object, "text", finding_text(end, finding));
	if (finding->counter != NONE)
		add_string(object, "counter", counters[finding->counter].name);
	if (finding->count)
		json_object_object_add(object, "count", u64_json(finding->count));
	if (finding->fault == FAULT_RISE)
		json_object_object_add(object, "age_ms", u64_json(finding->age_ms));
	if (finding->fault == FAULT_BIT_ERRORS) {
		json_object_object_add(object, "raw_estimate",
				       json_object_new_double(finding->raw_rate));
		json_object_object_add(object, "effective_estimate",
				       json_object_new_double(finding->effective_rate));
	}
	if (finding->fault == FAULT_SILENT)
		json_object_object_add(object, "ports", u64_json(end->nr_silent));
	return object;
}

static struct json_object *end_json(const struct end *end)
{
	struct json_object *object = port_name_json(&end->id), *list = json_object_new_array();
	const struct finding *finding;

	for_each(finding, &end->findings)
		json_object_array_add(list, finding_json(end, finding));
	add_string(object, "state", state_name(end->state));
	json_object_object_add(object, "link", link_json(&end->link));
	json_object_object_add(object, "findings", list);
	return object;
}

struct json_object *cable_json(const struct end *end)
{
	struct json_object *object = end_json(end);
	struct cause cause = find_cause(end);
	struct port_id far;

	add_string(object, "level", level_names[end->level]);
	json_object_object_add(object, "far", end->far ? end_json(end->far) :
			       find_far_end(end, &far) ? port_name_json(&far) : NULL);
	add_string(object, "cause", cause.name);
	add_string(object, "advice", cause.name ? advice_text(&cause) : NULL);
	return object;
}
