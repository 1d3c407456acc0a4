// SPDX-License-Identifier: GPL-2.0
/* An entry of the watch list. */
#include "print.h"

static void print_line(const struct watch *watch, const struct port_set *ports, bool clear,
		       bool json)
{
	g_autoptr(GString) names = g_string_new(NULL);
	g_autofree char *numbers = ports ? port_set_text(ports) : NULL;
	g_autofree char *target = target_text(&watch->target);
	struct json_object *row = json ? target_json(&watch->target) : NULL;
	struct json_object *groups = json ? json_object_new_array() : NULL;

	for (unsigned int i = 0; i < PMACTR_GROUPS; i++) {
		if (watch->groups >> i & 1 && json)
			json_object_array_add(groups, text_json(group_names[i]));
		else if (watch->groups >> i & 1)
			g_string_append_printf(names, ",%s", group_names[i]);
	}

	fputs(json ? "" : target, stdout);
	put_field(row, "peer", json_object_new_boolean(is_peer(watch)), is_peer(watch), " peer");
	put_field(row, "guid", guid_json(watch->guid), watch->guid, " guid 0x%016llx", watch->guid);
	put_field(row, "lid", nonzero_json(watch->lid), watch->lid, " lid %u", watch->lid);
	put_field(row, "ports", ports ? port_set_json(ports) : NULL, ports, " ports %s", numbers);
	put_field(row, "clear", json_object_new_boolean(clear), clear, " clear");
	put_field(row, "interval_ms", nonzero_json(watch->interval_ms), watch->interval_ms,
		  " interval %.7g", watch->interval_ms / 1e3);
	put_field(row, "sl", json_object_new_int(watch->sl), watch->sl > 0, " sl %d", watch->sl);
	put_field(row, "groups", groups, names->len, " with %s", names->str + 1);
	put_field(row, "state", text_json(state_name(watch->state)),
		  watch->state != PMACTR_STATE_OK, "  # %s", state_name(watch->state));
	end_row(row);
}

/* One entry can take three lines to say, each of which "watch load" accepts. */
void print_watch(const struct watch *watch, bool json)
{
	struct port_set only_read;

	for (size_t i = 0; i < PMACTR_PORT_SET_SIZE; i++)
		only_read.bits[i] = watch->ports.bits[i] & ~watch->clear_ports.bits[i];

	if (watch->all)
		print_line(watch, NULL, watch->clear_all, json);
	if (has_ports(&only_read))
		print_line(watch, &only_read, false, json);
	if (has_ports(&watch->clear_ports))
		print_line(watch, &watch->clear_ports, true, json);
}
