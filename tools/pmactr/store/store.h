/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_STORE_STORE_H
#define PMACTR_STORE_STORE_H

#include <signal.h>

#include "records/cable.h"
#include "records/port.h"

/* Whose state folder. */
enum owner {
	OWNER_SELF,
	OWNER_ROOT,	/* for another user; else there is no such folder */
	OWNERS
};

/* file.c: a stored file is rows of fields, with tabs between them. A bad row gives false. */
typedef bool (*row_cb_t)(char *row, void *data);
typedef void (*write_cb_t)(GString *text, const void *data);

char *stored_path(enum owner owner, const char *name);
char *load_file(enum owner owner, const char *name, const char *kind, row_cb_t callback,
		void *data);
enum owner find_owner(const char *name);
char *lock_store(void);
char *save_file(const char *name, const char *kind, write_cb_t callback, const void *data);
__u64 number_field(char **row);
bool text_field(char **row, char *bytes, size_t size);

/* A port as it once was. */
struct remembered {
	struct port_id id;
	__u64 time_ms;
	__u64 start_time_ms;
	bool down;
	char *gains;	/* NAME=COUNT of each total that had grown since the start */
};

/* What later totals are compared with: a mark, the acknowledgments, or the start of a command. */
struct baseline {
	struct remembered *at;
	size_t count;
	__u64 time_ms;
};

/* baseline.c */
struct remembered remember(const struct port *port, __u64 which, __u64 time_ms);
struct baseline make_baseline(const struct ports *ports);
const struct remembered *recall(const struct baseline *baseline, const struct port_id *id);
__u64 subtract(struct port *port, const struct remembered *then);
void keep_difference(struct port *port, const struct baseline *baseline);
void free_baseline(struct baseline *baseline);

bool read_baseline_row(char *row, void *baseline);
void write_baseline(GString *text, const void *baseline);

/* acks.c */
char *load_acks(struct baseline *acks);
char *acknowledge(const struct ports *ports);

/* marks.c: a name must come from take_mark(), or be one for which has_mark() holds. */
typedef void (*mark_cb_t)(const char *name, const struct baseline *mark, void *data);

char *take_mark(char ***at, const char **name);
bool has_mark(const char *name);
char *load_mark(const char *name, struct baseline *mark);
char *save_mark(const char *name, const struct baseline *mark);
char *delete_mark(const char *name);
char *walk_marks(mark_cb_t callback, void *data);

/* cabling.c */
char *load_cabling(struct cables *cables);
char *remember_cabling(const struct fabric *fabric);

/* archive.c */
struct archive {
	char path[80];		/* of the archive, in the current directory */
	char *name;		/* of the directory in it */
	char *scratch;		/* a private directory, where the parts wait */
	char *problem;		/* the first; nothing is added after it */
	int fd;
	sigset_t old_signals;
};

void start_archive(struct archive *archive, const char *name);
FILE *add_to_archive(struct archive *archive, const char *part);
void drop_from_archive(struct archive *archive, const char *part);
char *finish_archive(struct archive *archive);

#endif
