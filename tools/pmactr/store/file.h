/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_STORE_FILE_H
#define PMACTR_STORE_FILE_H

#include <linux/types.h>
#include <stdbool.h>
#include <stdio.h>

/* Whose state folder. */
enum owner {
	OWNER_SELF,
	OWNER_ROOT,	/* for another user; else there is no such folder */
	OWNERS
};

/* A stored file is rows of fields, with tabs between them. Returns false for a bad row. */
typedef bool (*row_cb_t)(char *row, void *data);
typedef void (*write_cb_t)(FILE *file, const void *data);

const char *stored_path(enum owner owner, const char *name);
const char *try_to_load(const char *path, const char *kind, row_cb_t callback, void *data);
bool load_file(const char *path, const char *kind, row_cb_t callback, void *data);
void lock_store(void);
void save_file(const char *name, const char *kind, write_cb_t callback, const void *data);

__u64 number_field(char **row);
bool text_field(char **row, char *bytes, size_t size);

#endif
