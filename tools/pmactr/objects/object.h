/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_OBJECTS_OBJECT_H
#define PMACTR_OBJECTS_OBJECT_H

#include <limits.h>

#include "base/base.h"

enum object_kind { OBJECT_QP, OBJECT_CQ, OBJECT_MR, OBJECT_KINDS };

/* What a field of a context stands for, whatever its driver calls it. */
enum field_role {
	ROLE_NONE,
	ROLE_SENDS_POSTED,
	ROLE_SENDS_DONE,
	ROLE_NEXT_PSN,
	ROLE_ACKED_PSN,
	ROLE_AWAITED_PSN,	/* the first that is not acknowledged */
	ROLE_RETRY_LIMIT,
	ROLE_RETRIES_LEFT,
	ROLE_RNR_LIMIT,
	ROLE_RNR_LEFT,
	ROLE_CQES_WRITTEN,
	ROLE_CQES_POLLED,
	ROLE_OVERRUN_IGNORED,	/* if set, the owner need not say what it has polled */
	ROLE_CQ_STATUS,		/* 0 is good */
};

enum field_type {
	FIELD_UNKNOWN,
	FIELD_DECIMAL,
	FIELD_HEX,
	FIELD_WORD,
};

struct field {
	char name[32];
	char text[48];		/* printable ASCII, as is the name */
	enum field_type type;
	__u64 number;
	__u64 wrap_mask;	/* all its bits, if it counts up and wraps; else 0 */
	enum field_role role;
};

DEFINE_ARRAY_TYPE(fields, struct field);

/* A QP, CQ or MR, at one moment. */
struct object {
	enum object_kind kind;
	char device[NAME_MAX + 1];
	unsigned int id;
	bool in_kernel;
	unsigned int pid;
	char owner[65];			/* a process's or module's name: any bytes */
	struct fields attributes;	/* from ib_core */

	DECLARE_ARRAY(raw, unsigned char);
	struct fields context;		/* decoded from that */
	const char *layout;		/* by whose table; NULL if not decoded */
	char problem[200];		/* why not */
};

/* Which of them a user wants. */
struct object_query {
	enum object_kind kind;
	const char *device;		/* NULL: all */
	bool by_id;
	unsigned int id;
	unsigned int pid;		/* 0: any */
	bool brief;			/* only owners and states are needed, and no contexts */
};

extern const char *const object_kinds[OBJECT_KINDS];

struct field *field_named(const struct fields *fields, const char *name);
const struct field *attribute(const struct object *object, const char *name);
const char *attribute_text(const struct object *object, const char *name);
const struct field *field_in_role(const struct object *object, enum field_role role);
__u64 field_lead(const struct field *ahead, const struct field *behind);
bool has_same_owner(const struct object *a, const struct object *b);
int compare_objects(const struct object *a, const struct object *b);
void free_object(struct object *object);

#endif
