/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_STORE_STORE_H
#define PMACTR_STORE_STORE_H

#include <signal.h>

#include "history.h"
#include "records/cable.h"
#include "records/port.h"
#include "records/save.h"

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
bool is_absent(const char *path);
bool is_store_shared(void);
bool is_store_in_memory(void);
char *make_folders(const char *path);
enum owner find_owner(const char *name);
char *lock_store(void);
char *set_aside(const char *path, const char *suffix, const char *const *endings, char *problem);
char *save_file(const char *name, const char *kind, write_cb_t callback, const void *data);
__u64 number_field(char **row);
bool text_field(char **row, char *bytes, size_t size);

#define MAX_NOTE	200

/* A port as it once was. */
struct remembered {
	struct port_id id;
	struct moment when;
	__s64 at;
	__u64 start_time_ms;	/* of its totals, or 0 if they are not remembered */
	bool down;
	char *gains;	/* NAME=COUNT of each total that had grown since the start */
	char *growing;	/* ID:TIME:COUNT of each entry of the log that could still grow */
	char *samples;	/* KEY:SOURCE:VALUE of each sampled counter */

	/* For an ack. */
	bool missing;
	unsigned int accepted_mbps;
	unsigned int accepted_bus;	/* in thousandths of what the PCIe link could do */
	struct plug far;
	char *note;
	char *dead_members;	/* <SOURCE:CHANGES> of each member of its bond that had no link */
};

/* What later totals are compared with: a mark, the acknowledgments, or the start of a command. */
struct baseline {
	struct remembered *at;
	size_t count;
	struct moment when;
	struct port_index index;
};

/* baseline.c */
char *gains_text(const struct port *port);
void add_growing(GString *text, __u64 id, __u64 time_ms, __u64 count);
char *samples_text(const struct samples *samples);
char *dead_members_text(const struct netdevs *netdevs);
void index_baseline(struct baseline *baseline);
const struct remembered *recall(const struct baseline *baseline, const struct port_id *id);
bool recall_growing(const struct remembered *then, __u64 id, __u64 time_ms, __u64 *count);
bool recall_sample(const struct remembered *then, struct sample *sample);
bool is_dead_since(const struct remembered *then, const struct netdev *member);
__u64 subtract(struct port *port, const struct remembered *then);
void keep_difference(struct port *port, const struct baseline *baseline);
void free_remembered(struct remembered *then);
void free_baseline(struct baseline *baseline);

/* baseline_file.c */
bool read_baseline_row(char *row, void *baseline);
void write_baseline(GString *text, const void *baseline);

/* acks.c */
typedef bool (*ack_cb_t)(const struct remembered *ack, void *data);

char *load_acks(struct baseline *acks);
char *add_acks(const struct baseline *new);
char *undo_acks(ack_cb_t is_selected, void *data, struct baseline *undone);

/* marks.c: a name must come from take_mark(), or be one for which has_mark() holds. */
typedef void (*mark_cb_t)(const char *name, const struct baseline *mark, void *data);

bool is_mark_name(const char *name);
char *take_mark(char ***at, const char **name);
bool has_mark(const char *name);
char *load_mark(const char *name, struct baseline *mark);
char *save_mark(const char *name, const struct baseline *mark);
char *delete_mark(const char *name);
char *walk_marks(mark_cb_t callback, void *data);

/* period.c */
struct period {
	const char *since_text;	/* these two are NULL for no limit */
	const char *until_text;
	__s64 since;
	__s64 until;
};

char *take_when(char ***at, const char **when, bool must_exist);
char *place_period(struct period *period, struct baseline *mark);

/* cabling.c */
char *load_cabling(struct cables *cables);
__u64 cabling_stamp(void);
bool has_other_accepted_cabling(void);
char *load_accepted_cabling(struct cables *cables);
char *remember_cabling(const struct cables *found, struct cables *cables, struct cables *accepted);
char *accept_cabling(const struct cables *cables);

/* save.c */
void lock_save(void);
char *read_save(struct save *save, bool *found);
char *write_save(const struct save *save);
char *remove_save(void);
char *set_save_aside(char *problem);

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
