// SPDX-License-Identifier: GPL-2.0
/*
 * The parts of a saved item. Each is a nest with an attribute for each field of a structure that
 * is not zero. A number is always a u64.
 *
 * Other versions of the module read these too, and skip what they do not know. The type of an
 * attribute is its place in a table below, so rows may only be added at the end.
 */
#include "save/format.h"
#include "watches/watch.h"

struct pmactr_saved_field {
	u16 offset;
	u16 size;
	enum { FIELD_END, FIELD_NUMBER, FIELD_TIME, FIELD_BYTES, FIELD_STRING } kind;
	u64 max;
};

#define FIELD(kind, max, ...) \
	{ offsetof(struct __VA_ARGS__), sizeof_field(struct __VA_ARGS__), kind, max }
#define UP_TO(type, member, max)	FIELD(FIELD_NUMBER, max, type, member)
#define NUMBER(type, member)		UP_TO(type, member, U64_MAX)
#define FLAG(type, member)		UP_TO(type, member, 1)
#define TIME(type, member)		FIELD(FIELD_TIME, 0, type, member)
#define BYTES(type, member)		FIELD(FIELD_BYTES, 0, type, member)
#define STRING(type, member)		FIELD(FIELD_STRING, 0, type, member)

static const struct pmactr_saved_field pmactr_entry_fields[] = {
	NUMBER(pmactr_entry, index),
	FLAG(pmactr_entry, logged_failing),
	TIME(pmactr_entry, record.link_lost_at),
	NUMBER(pmactr_entry, local_guid),
	{}
};

static const struct pmactr_saved_field pmactr_watch_fields[] = {
	UP_TO(pmactr_parked, selection.way, PMACTR_BY_GUID),
	NUMBER(pmactr_parked, selection.guid),
	UP_TO(pmactr_parked, selection.lid, PMACTR_MAX_LID),
	UP_TO(pmactr_parked, selection.interval_ms, PMACTR_MAX_INTERVAL_MS),
	UP_TO(pmactr_parked, selection.sl, PMACTR_MAX_SL),
	NUMBER(pmactr_parked, selection.groups),
	FLAG(pmactr_parked, selection.all),
	FLAG(pmactr_parked, selection.clear_all),
	BYTES(pmactr_parked, selection.ports),
	BYTES(pmactr_parked, selection.clear),
	FLAG(pmactr_parked, bound),
	FLAG(pmactr_parked, logged_failing),
	NUMBER(pmactr_parked, port_guid),
	{}
};

static const struct pmactr_saved_field pmactr_event_fields[] = {
	UP_TO(pmactr_event, id, S64_MAX),
	UP_TO(pmactr_event, type, U8_MAX),
	NUMBER(pmactr_event, time_ms),
	TIME(pmactr_event, made_at),
	TIME(pmactr_event, grown_at),
	NUMBER(pmactr_event, subject.index),
	STRING(pmactr_event, subject.adapter),
	STRING(pmactr_event, subject.device),
	NUMBER(pmactr_event, subject.local_guid),
	UP_TO(pmactr_event, subject.port, PMACTR_MAX_PORT),
	FLAG(pmactr_event, subject.remote),
	FLAG(pmactr_event, subject.peer),
	NUMBER(pmactr_event, subject.remote_port),
	NUMBER(pmactr_event, count),
	NUMBER(pmactr_event, unread_ms),
	FLAG(pmactr_event, link_lost),
	NUMBER(pmactr_event, old_guid),
	UP_TO(pmactr_event, old_lid, PMACTR_MAX_LID),
	FLAG(pmactr_event, was_fixed),
	{}
};

static const struct pmactr_saved_field pmactr_key_fields[] = {
	STRING(pmactr_key, adapter),
	UP_TO(pmactr_key, port, PMACTR_MAX_PORT),
	FLAG(pmactr_key, remote),
	UP_TO(pmactr_key, remote_port, PMACTR_MAX_PORT),
	UP_TO(pmactr_key, lid, PMACTR_MAX_LID),
	NUMBER(pmactr_key, guid),
	{}
};

static const struct pmactr_saved_field pmactr_node_fields[] = {
	NUMBER(pmactr_identity, guid),
	UP_TO(pmactr_identity, lid, PMACTR_MAX_LID),
	UP_TO(pmactr_identity, first_port, PMACTR_MAX_PORT),
	UP_TO(pmactr_identity, nr_ports, PMACTR_MAX_PORT),
	BYTES(pmactr_identity, description),
	{}
};

/* The highest bit of a set of widths gives a number of lanes. */
#define LANES(member)	UP_TO(pmactr_link, member, GENMASK(PMACTR_MAX_LANES, 0))

static const struct pmactr_saved_field pmactr_link_fields[] = {
	UP_TO(pmactr_link, state, PMACTR_LINK_ACTIVE),
	NUMBER(pmactr_link, phys_state),
	LANES(active.lanes),
	NUMBER(pmactr_link, active.speeds),
	LANES(best_seen.lanes),
	NUMBER(pmactr_link, best_seen.speeds),
	LANES(enabled.lanes),
	NUMBER(pmactr_link, enabled.speeds),
	LANES(far_enabled.lanes),
	NUMBER(pmactr_link, far_enabled.speeds),
	{}
};

static const struct pmactr_saved_field pmactr_counter_fields[] = {
	STRING(pmactr_saved_counter, name),
	NUMBER(pmactr_saved_counter, attribute),
	NUMBER(pmactr_saved_counter, count.total),
	NUMBER(pmactr_saved_counter, count.initial),
	NUMBER(pmactr_saved_counter, count.last),
	TIME(pmactr_saved_counter, count.rose_at),
	NUMBER(pmactr_saved_counter, count.ceilings),
	NUMBER(pmactr_saved_counter, count.own_clears),
	NUMBER(pmactr_saved_counter, count.foreign_clears),
	FLAG(pmactr_saved_counter, provisional),
	FLAG(pmactr_saved_counter, rebase),
	FLAG(pmactr_saved_counter, cleared),
	FLAG(pmactr_saved_counter, lower_bound),
	NUMBER(pmactr_saved_counter, count.carried),
	{}
};

static const struct pmactr_saved_field pmactr_tally_fields[] = {
	NUMBER(pmactr_tally, start_time_ms),
	FLAG(pmactr_tally, direct),
	NUMBER(pmactr_tally, caps),
	TIME(pmactr_tally, read_at[0]),
	TIME(pmactr_tally, whole_at[0]),
	TIME(pmactr_tally, read_at[1]),
	TIME(pmactr_tally, whole_at[1]),
	NUMBER(pmactr_tally, other_traffic),
	{}
};

static const struct pmactr_saved_field *pmactr_fields_of(enum pmactr_part part)
{
	static const struct pmactr_saved_field * const tables[] = {
		[PMACTR_PART_ENTRY] = pmactr_entry_fields,
		[PMACTR_PART_WATCH] = pmactr_watch_fields,
		[PMACTR_PART_EVENT] = pmactr_event_fields,
		[PMACTR_PART_KEY] = pmactr_key_fields,
		[PMACTR_PART_NODE] = pmactr_node_fields,
		[PMACTR_PART_LINK] = pmactr_link_fields,
		[PMACTR_PART_COUNTER] = pmactr_counter_fields,
	};

	return part >= PMACTR_PART_TALLY ? pmactr_tally_fields : tables[part];
}

/* Return where the low @size bytes of a number are. */
static void *pmactr_low_bytes(u64 *number, size_t size)
{
	return (u8 *)number + (IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) ? sizeof(*number) - size : 0);
}

static int pmactr_put_field(struct sk_buff *skb, int type, const struct pmactr_saved_field *field,
			    const void *from)
{
	u64 number = 0;

	if (!memchr_inv(from, 0, field->size))
		return 0;
	if (field->kind == FIELD_STRING)
		return nla_put(skb, type, strnlen(from, field->size), from);
	if (field->kind == FIELD_BYTES)
		return nla_put(skb, type, field->size, from);

	memcpy(pmactr_low_bytes(&number, field->size), from, field->size);
	return nla_put(skb, type, sizeof(number), &number);
}

/* Add the structure at @from to an item. Return 0 or -EMSGSIZE. */
int pmactr_put_part(struct sk_buff *skb, enum pmactr_part part, const void *from)
{
	const struct pmactr_saved_field *field = pmactr_fields_of(part);
	struct nlattr *nest = nla_nest_start(skb, part);
	int type;

	if (!nest)
		return -EMSGSIZE;

	for (type = 1; field->kind; type++, field++)
		if (pmactr_put_field(skb, type, field, from + field->offset))
			return -EMSGSIZE;

	nla_nest_end(skb, nest);
	return 0;
}

static int pmactr_get_field(const struct nlattr *attr, const struct pmactr_saved_field *field,
			    void *to)
{
	u64 number;

	if (field->kind == FIELD_STRING || field->kind == FIELD_BYTES) {
		if (nla_len(attr) > (field->kind == FIELD_STRING ? field->size - 1 : field->size))
			return -EINVAL;
		nla_memcpy(to, attr, field->size);
		return 0;
	}

	if (nla_len(attr) != sizeof(number))
		return -EINVAL;
	number = nla_get_u64(attr);
	if (number > (field->kind == FIELD_TIME ? ktime_get() : field->max) ||
	    fls64(number) > BITS_PER_BYTE * field->size)
		return -EINVAL;

	memcpy(to, pmactr_low_bytes(&number, field->size), field->size);
	return 0;
}

/**
 * pmactr_get_part() - read a part into its structure
 * @part: a part of a type that this module knows, or NULL
 * @to: the structure; a field that the part lacks is left as it is
 *
 * Return: 0, or -EINVAL if the part is missing or malformed, or a field is out of range.
 */
int pmactr_get_part(const struct nlattr *part, void *to)
{
	const struct pmactr_saved_field *field;
	const struct nlattr *attr;
	int type;

	if (!part || !pmactr_is_attributes(part))
		return -EINVAL;

	for (type = 1, field = pmactr_fields_of(nla_type(part)); field->kind; type++, field++) {
		attr = nla_find_nested(part, type);
		if (attr && pmactr_get_field(attr, field, to + field->offset))
			return -EINVAL;
	}
	return 0;
}

/* Tell whether an item or a part consists of whole attributes, and nothing else. */
bool pmactr_is_attributes(const struct nlattr *nest)
{
	const struct nlattr *attr;
	int left;

	nla_for_each_nested(attr, nest, left)
		continue;
	return !left;
}
