// SPDX-License-Identifier: GPL-2.0
/* QPs, CQs and MRs as text. The columns have fixed widths, so each row is printed at once. */
#include "objects.h"

#define ROW_BYTES	16

struct column {
	const char *heading;
	int width;		/* negative: flush left */
	const char *attribute;	/* NULL: the far end's address */
};

/* Each list ends with an empty column. */
static const struct column columns[OBJECT_KINDS][12] = {
	[OBJECT_QP] = {
		{ "TYPE", -4, "type" }, { "STATE", -5, "state" }, { "SQ_PSN", 8, "sq_psn" },
		{ "RQ_PSN", 8, "rq_psn" }, { "MTU", 4, "mtu" }, { "TMO", 3, "timeout" },
		{ "RTY", 3, "retry_cnt" }, { "RNR", 3, "rnr_retry" }, { "DEST_QPN", 8, "dest_qpn" },
		{ "DEST" },
	},
	[OBJECT_CQ] = { { "CQE", 8, "cqe" }, { "USERS", 6, "users" } },
	[OBJECT_MR] = {
		{ "IOVA", 18, "iova" }, { "LENGTH", 12, "length" }, { "LKEY", 10, "lkey" },
		{ "RKEY", 10, "rkey" },
	},
};

static char *address_text(const struct object *qp)
{
	const struct field *lid = attribute(qp, "dlid");

	return lid ? g_strdup_printf("lid %s", lid->text) : g_strdup(attribute_text(qp, "dgid"));
}

static char *owner_text(const struct object *object)
{
	g_autofree char *name = printable(object->owner);

	return g_strdup_printf(object->in_kernel ? "[%s]" : "%s", name);
}

static void print_bytes(const struct object *object)
{
	for (size_t i = 0; i < object->raw.count; i++) {
		if (i % ROW_BYTES == 0)
			printf("  %08zx:", i);
		printf(" %02x", object->raw.at[i]);
		if ((i + 1) % ROW_BYTES == 0 || i + 1 == object->raw.count)
			putchar('\n');
	}
}

static void print_problem(const struct object *object)
{
	printf("  %s: %s\n", object->raw.count ? "context not decoded" : "no context",
	       object->problem);
}

/* The first columns of a row. @number is an ID or a count. */
static void print_row_start(const struct object *object, size_t number)
{
	g_autofree char *pid = object->in_kernel ? NULL : g_strdup_printf("%u", object->pid);
	g_autofree char *device = printable(object->device);
	g_autofree char *owner = owner_text(object);

	printf("%-8s %10zu %7s %-15s", device, number, pid ?: "-", owner);
}

void print_owners(const struct owners *owners)
{
	bool has_states = owners->at->states.count;

	printf("%-8s %10s %7s %s\n", "DEVICE", "COUNT", "PID",
	       has_states ? "OWNER           STATES" : "OWNER");
	for_each(owner, owners) {
		print_row_start(&owner->first, owner->count);
		for_each(state, &owner->states)
			printf("%s %llu %s", state == owner->states.at ? "" : ",", state->number,
			       state->name);
		putchar('\n');
	}
}

void print_object_heading(enum object_kind kind)
{
	printf("%-8s %10s %7s %-15s", "DEVICE", "ID", "PID", "OWNER");
	for (const struct column *column = columns[kind]; column->heading; column++)
		printf(" %*s", column->width, column->heading);
	putchar('\n');
}

void print_object_row(const struct object *object, const struct findings *findings, bool raw)
{
	g_autofree char *address = address_text(object);

	print_row_start(object, object->id);
	for (const struct column *column = columns[object->kind]; column->heading; column++)
		printf(" %*s", column->width, column->attribute ?
		       attribute_text(object, column->attribute) : address);
	for (size_t i = 0; i < findings->count; i++)
		printf("  ! %s", findings->at[i].name);
	putchar('\n');

	if (raw && !object->raw.count)
		print_problem(object);
	if (raw)
		print_bytes(object);
}

static void print_title(const struct object *object, const struct findings *findings)
{
	g_autofree char *device = printable(object->device);
	g_autofree char *address = address_text(object);
	g_autofree char *owner = owner_text(object);

	printf("%s %s %u of %s", device, object_kinds[object->kind], object->id, owner);
	if (!object->in_kernel)
		printf(", pid %u", object->pid);
	if (object->kind == OBJECT_QP)
		printf(": %s %s", attribute_text(object, "type"), attribute_text(object, "state"));
	if (attribute(object, "dest_qpn"))
		printf(" to qp %s at %s", attribute_text(object, "dest_qpn"), address);
	putchar('\n');
	for (size_t i = 0; i < findings->count; i++)
		printf("  ! %s\n", findings->at[i].text);
}

/* Explain a code that few know by heart. */
static void print_remark(const struct field *field)
{
	bool is_timeout = !strcmp(field->name, "timeout");

	if ((is_timeout && !field->number) ||
	    (!strcmp(field->name, "rnr_retry") && field->number == 7))
		printf(" (for ever)");
	else if (is_timeout && field->number < 32)
		printf(" (%.4g ms)", 0.004096 * (1ULL << field->number));
	else if (!strcmp(field->name, "query"))
		printf(" (so the driver was not asked for this QP's attributes)");
	else if (!strcmp(field->name, "query_error"))
		printf(" (%s)", strerror(abs((int)strtol(field->text, NULL, 10) % 4096)));
}

static void print_fields(const struct fields *fields, int indent)
{
	for_each(field, fields) {
		printf("%*s%-*s %s", indent, "", 30 - indent, field->name, field->text);
		print_remark(field);
		putchar('\n');
	}
}

void print_object_in_full(const struct object *object, const struct findings *findings, bool raw)
{
	print_title(object, findings);
	print_fields(&object->attributes, 2);
	if (object->layout)
		printf("  %s context:\n", object->layout);
	else
		print_problem(object);
	print_fields(&object->context, 4);
	if (raw || !object->layout)
		print_bytes(object);
}

/* @change is "new", "gone", "moved" or "still". */
void print_object_change(const struct object *object, const char *change, const struct moves *moves,
			 const struct findings *findings)
{
	printf("%-5s ", change);
	print_title(object, findings);
	for_each(move, moves) {
		__u64 rise = move->from.wrap_mask ? field_lead(&move->to, &move->from) : 0;

		printf("  %-28s %s -> %s", move->name, move->from.text, move->to.text);
		if (rise)
			printf(" (+%llu)", rise);
		putchar('\n');
	}
}
