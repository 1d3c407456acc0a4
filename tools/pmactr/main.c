// SPDX-License-Identifier: GPL-2.0
/* pmactr: takes the options, and runs the command that is named. */
#include <getopt.h>
#include <signal.h>
#include <sys/resource.h>

#include "commands/commands.h"
#include "version.h"

/* If the output could not be written, as on a full disk, the command has failed. */
static int finish(const struct command *command, int status, bool json)
{
	char *problem;

	if (!fflush(stdout) && !ferror(stdout))
		return status;

	problem = g_strdup_printf("cannot write the output: %m");
	return command && command->failed ? command->failed(problem, json) : status_of(problem);
}

/* Options may stand anywhere, but those after "stat ... --" are another program's. */
static int count_own_words(int argc, char **argv)
{
	bool is_stat = false;
	int i;

	for (i = 1; i < argc && !(is_stat && !strcmp(argv[i], "--")); i++)
		is_stat |= !strcmp(argv[i], "stat");
	return i;
}

/* Returns a copy of the words, in which "--since 1h" and "--since=1h" have become "since 1h". */
static char **without_dashes(char **argv)
{
	GPtrArray *words = g_ptr_array_new();
	const struct command *command = NULL;
	bool options_ended = false;

	for (char **at = argv; *at; at++) {
		bool is_option = command && !options_ended && g_str_has_prefix(*at, "--");
		char **parts = g_strsplit(is_option ? *at + 2 : "", "=", 2);
		bool is_keyword = parts[0] && is_keyword_of(command, parts[0]);

		g_ptr_array_add(words, g_strdup(is_keyword ? parts[0] : *at));
		if (is_keyword && parts[1])
			g_ptr_array_add(words, g_strdup(parts[1]));
		g_strfreev(parts);
		if (!command && at > argv)
			command = find_command(*at);
		options_ended |= !strcmp(*at, "--");
	}
	g_ptr_array_add(words, NULL);
	return (char **)g_ptr_array_free(words, false);
}

/* "pmactr links help" asks for help too, but a mark may have that name. */
static bool asks_for_help(char **words)
{
	return g_strv_length(words) == 2 && !strcmp(words[1], "help") &&
	       strcmp(words[0], "mark") && strcmp(words[0], "help");
}

static int run(int argc, char **argv)
{
	static const struct option options[] = {
		{ "json", no_argument, NULL, 'j' },
		{ "help", no_argument, NULL, 'h' },
		{ "version", no_argument, NULL, 'V' },
		{}
	};
	g_autofree char *unknown = NULL;
	int option, own = count_own_words(argc, argv);
	const struct command *command;
	bool json = false, help = false;
	const char *name;
	char *problem;

	opterr = 0;
	while ((option = getopt_long(own, argv, "jhV", options, NULL)) != -1) {
		if (option == 'V') {
			puts("pmactr " PMACTR_VERSION);
			return finish(NULL, EXIT_SUCCESS, json);
		}
		json |= option == 'j';
		help |= option == 'h';
		if (option == '?' && !unknown)
			unknown = optopt ? g_strdup_printf("-%c", optopt) :
					   g_strdup(argv[optind - 1]);
	}
	if (help || asks_for_help(argv + optind)) {
		print_help(optind < argc ? find_command(argv[optind]) : NULL);
		return finish(NULL, EXIT_SUCCESS, json);
	}

	if (argc == 1 && isatty(STDOUT_FILENO))
		return finish(NULL, show_overview(), false);

	name = optind < argc ? argv[optind++] : "show";
	command = find_command(name);
	if (!command)
		return usage_error(unknown_command(name));
	if (!unknown)
		return finish(command, run_command(command, argv + optind, json), json);

	problem = g_strdup_printf("unknown option '%.200s'; see \"pmactr %s --help\"", unknown,
				  name);
	return command->failed ? command->failed(problem, json) : usage_error(problem);
}

int main(int argc, char **argv)
{
	g_auto(GStrv) words = without_dashes(argv);
	int status = run(g_strv_length(words), words);
	sigset_t fatal;

	if (status >= 0)
		return status;

	/* End as the job of "stat" did, but without a core, which would overwrite the job's. */
	setrlimit(RLIMIT_CORE, &(struct rlimit){});
	signal(-status, SIG_DFL);
	sigemptyset(&fatal);
	sigaddset(&fatal, -status);
	sigprocmask(SIG_UNBLOCK, &fatal, NULL);
	raise(-status);
	return 128 - status;
}
