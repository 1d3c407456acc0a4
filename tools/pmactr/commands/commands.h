/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_COMMANDS_COMMANDS_H
#define PMACTR_COMMANDS_COMMANDS_H

#include "records/watch.h"

/*
 * Each gets the words after its name, up to a NULL. It returns an exit status, or minus the
 * signal that the program is to end by.
 */
int cmd_ack(char **words, bool json);
int cmd_cabling(char **words, bool json);
int cmd_check(char **words, bool json);
int cmd_congestion(char **words, bool json);
int cmd_cq(char **words, bool json);
int cmd_discover(char **words, bool json);
int cmd_expect(char **words, bool json);
int cmd_links(char **words, bool json);
int cmd_log(char **words, bool json);
int cmd_mark(char **words, bool json);
int cmd_metrics(char **words, bool json);
int cmd_mr(char **words, bool json);
int cmd_qp(char **words, bool json);
int cmd_record(char **words, bool json);
int cmd_report(char **words, bool json);
int cmd_resume(char **words, bool json);
int cmd_show(char **words, bool json);
int cmd_stat(char **words, bool json);
int cmd_suspend(char **words, bool json);
int cmd_top(char **words, bool json);
int cmd_watch(char **words, bool json);

/* help.c */
struct command {
	const char *name;
	int (*run)(char **words, bool json);
	const char *syntax, *purpose, *example;
	/* If set, this reports bad options and write errors, and gives their status. */
	int (*failed)(char *problem, bool json);
};

const struct command *find_command(const char *name);
int run_command(const struct command *command, char **words, bool json);
char *unknown_command(const char *name);
bool is_keyword_of(const struct command *command, const char *word);
void print_help(const struct command *command);

/* overview.c */
int show_overview(void);

/* check.c */
int check_failed(char *problem, bool json);

/* follow.c */
struct reader;

char *follow(struct reader *reader);

/* watch_load.c */
char *expand_watch(const struct watch *watch, void *watches);
char *unless_incapable(const struct watch *watch, char *problem);
char *load_watches(const char *path, bool replace);

#endif
