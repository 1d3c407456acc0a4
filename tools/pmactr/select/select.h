/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_SELECT_SELECT_H
#define PMACTR_SELECT_SELECT_H

#include "records/selection.h"
#include "records/watch.h"

/* words.c: each moves *at, a place in a list that NULL ends, past the word that it takes. */
bool take(char ***at, const char *keyword);
const char *value(char ***at);
char *take_file(char ***at, const char **path);

int split_words(char *line, char **words, int most);
char *unexpected(const char *word);

/* That of the command which runs, in one line. */
extern const char *command_syntax;

/* parse.c */
char *parse_number(const char *what, const char *text, unsigned int least, unsigned int most,
		   unsigned int *number);
char *parse_seconds(const char *what, const char *text, unsigned int *ms);
bool parse_duration(const char *text, __u64 *ms);
char *parse_guid(const char *text, __u64 *guid);
char *parse_target(const char *text, struct target *target);
char *parse_port_set(const char *text, struct port_set *set);

/* host_list.c */
char *parse_host_list(const char *text, struct host_list **hosts);

/* counter_name.c */
int find_counter(const char *name);

/* selection.c */
#define SELECT_ALL	((struct selection){ .target.port = NONE })
#define TRY_LINKS	"for the errors of a past time, type \"pmactr links since %.200s\""

char *take_selection(char ***at, bool first, struct selection *selection);

/* watch_syntax.c and watch_file.c */
typedef char *(*watch_cb_t)(const struct watch *watch, void *data);

bool take_watch_option(char ***at, struct watch *watch, char **problem);
char *parse_watch(char **word, struct watch *watch);
char *read_watch_file(const char *path, watch_cb_t callback, void *data, char **bad_line);

#endif
