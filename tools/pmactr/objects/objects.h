/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_OBJECTS_OBJECTS_H
#define PMACTR_OBJECTS_OBJECTS_H

#include <json-c/json.h>

#include "object.h"

/* debugfs.c */
const char *debugfs_root(void);
const char *debugfs_problem(int error);
char *list_debugfs_devices(char ***names);

/* listing.c */
struct listing *open_listing(const struct object_query *query, char **problem);
bool listing_lacks_device(const struct listing *listing);
bool listing_is_copy(const struct listing *listing);
void freeze_listing(struct listing *listing);
bool next_object(struct listing *listing, struct object *object);
void close_listing(struct listing *listing);

/* parse.c, decode.c and source_gid.c */
bool parse_object(char *text, struct object *object);
void decode_context(struct object *object);
void add_source_gid(struct object *qp, bool is_copy);

/* owners.c */
struct owner_sum {
	struct object first;	/* without its fields and bytes */
	size_t count;
	struct fields states;	/* how many QPs are in each */
};

DEFINE_ARRAY_TYPE(owners, struct owner_sum);

void count_object(struct owners *owners, const struct object *object);
void rank_owners(struct owners *owners);
void free_owners(struct owners *owners);

/* findings.c */
struct finding {
	const char *name;	/* one word, for programs */
	char text[120];
};

struct findings {
	struct finding at[6];
	size_t count;
};

struct findings judge_object(const struct object *before, const struct object *object);

/* moves.c */
/* A field that differs between two readings. It is unknown in one that lacks it. */
struct move {
	char name[48];
	struct field from, to;
};

DEFINE_ARRAY_TYPE(moves, struct move);

bool is_same_object(const struct object *before, const struct object *after);
struct moves find_moves(const struct object *before, const struct object *after, bool raw);

/* print_text.c and print_json.c */
void print_object_heading(enum object_kind kind);
void print_object_row(const struct object *object, const struct findings *findings, bool raw);
void print_object_in_full(const struct object *object, const struct findings *findings, bool raw);
void print_object_change(const struct object *object, const char *change, const struct moves *moves,
			 const struct findings *findings);
void print_owners(const struct owners *owners);
struct json_object *owner_json(const struct owner_sum *owner);
struct json_object *object_json(const struct object *object, const struct findings *findings,
				bool raw);
struct json_object *add_change(struct json_object *json, const char *change,
			       const struct moves *moves);

#endif
