// SPDX-License-Identifier: GPL-2.0
/* An entry of the watch list. */
#include "print.h"

static void print_text(const struct watch *watch, const struct port_set *ports, bool clear)
{
	g_autofree char *numbers = ports ? port_set_text(ports) : NULL;
	g_autofree char *target = target_text(&watch->target);
	unsigned int i;

	fputs(target, stdout);
	if (is_peer(watch))
		fputs(" peer", stdout);
	if (watch->guid)
		printf(" guid 0x%016llx", watch->guid);
	if (watch->lid)
		printf(" lid %u", watch->lid);
	if (ports)
		printf(" ports %s", numbers);
	if (clear)
		fputs(" clear", stdout);
	if (watch->interval_ms)
		printf(" interval %.7g", watch->interval_ms / 1e3);
	if (watch->sl > 0)
		printf(" sl %d", watch->sl);
	for (i = 0; i < PMACTR_GROUPS; i++)
		if (watch->groups >> i & 1)
			printf("%s%s", watch->groups % (1 << i) ? "," : " with ", group_names[i]);
	if (watch->state != PMACTR_STATE_OK)
		printf("  # %s", state_name(watch->state));
	putchar('\n');
}

static void print_json(const struct watch *watch, const struct port_set *ports, bool clear)
{
	struct json_object *object = target_json(&watch->target), *groups = json_object_new_array();
	unsigned int i;

	for (i = 0; i < PMACTR_GROUPS; i++)
		if (watch->groups >> i & 1)
			json_object_array_add(groups, json_object_new_string(group_names[i]));

	add_bool(object, "peer", is_peer(watch));
	json_object_object_add(object, "guid", guid_json(watch->guid));
	json_object_object_add(object, "lid", nonzero_json(watch->lid));
	json_object_object_add(object, "ports", ports ? port_set_json(ports) : NULL);
	add_bool(object, "clear", clear);
	json_object_object_add(object, "interval_ms", nonzero_json(watch->interval_ms));
	json_object_object_add(object, "sl", json_object_new_int(watch->sl));
	json_object_object_add(object, "groups", groups);
	add_string(object, "state", state_name(watch->state));
	json_list_add(object);
}

/* One entry can take three lines to say, each of which "watch load" accepts. */
void print_watch(const struct watch *watch, bool json)
{
	typeof(print_text) *print = json ? print_json : print_text;
	struct port_set only_read;
	size_t i;

	for (i = 0; i < PMACTR_PORT_SET_SIZE; i++)
		only_read.bits[i] = watch->ports.bits[i] & ~watch->clear_ports.bits[i];

	if (watch->all)
		print(watch, NULL, watch->clear_all);
	if (has_ports(&only_read))
		print(watch, &only_read, false);
	if (has_ports(&watch->clear_ports))
		print(watch, &watch->clear_ports, true);
}
