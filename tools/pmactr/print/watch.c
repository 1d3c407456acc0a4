// SPDX-License-Identifier: GPL-2.0
/* An entry of the watch list. */
#include "base/format.h"
#include "json.h"
#include "records/schema.h"
#include "watch.h"

/* A line that "watch load" accepts. */
void print_watch_text(const struct watch *watch, enum pmactr_state state)
{
	printf("%s %s", target_text(&watch->target),
	       watch->lid ? format("lid %u", watch->lid) : "peer");
	if (watch->has_ports)
		printf(" ports %s", port_set_text(&watch->ports));
	printf("%s%s\n", watch->clear ? " clear" : "",
	       state == PMACTR_STATE_OK ? "" : format("  # %s", state_name(state)));
}

void print_watch_json(const struct watch *watch, enum pmactr_state state)
{
	struct json_object *object = target_json(&watch->target);

	json_object_object_add(object, "peer", json_object_new_boolean(!watch->lid));
	json_object_object_add(object, "lid", watch->lid ? json_object_new_int(watch->lid) : NULL);
	json_object_object_add(object, "ports",
			       watch->has_ports ? port_set_json(&watch->ports) : NULL);
	json_object_object_add(object, "clear", json_object_new_boolean(watch->clear));
	json_object_object_add(object, "state", json_object_new_string(state_name(state)));
	json_list_add(object);
}
