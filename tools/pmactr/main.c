// SPDX-License-Identifier: GPL-2.0
/* pmactr: takes the options, and runs the command that is named. */
#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/common.h"
#include "base/format.h"
#include "base/text.h"
#include "commands/ack.h"
#include "commands/check.h"
#include "commands/discover.h"
#include "commands/links.h"
#include "commands/log.h"
#include "commands/mark.h"
#include "commands/metrics.h"
#include "commands/objects.h"
#include "commands/report.h"
#include "commands/show.h"
#include "commands/stat.h"
#include "commands/top.h"
#include "commands/watch.h"
#include "version.h"

static const char usage[] =
	"Usage: pmactr [-j] COMMAND\n"
	"Which InfiniBand link is bad, since when, and whether the repair worked.\n"
	"\n"
	"Answers\n"
	"  links [SELECT] [all] [since MARK] [limits FILE]\n"
	"                              each cable with something wrong, worst first\n"
	"  check [SELECT] [limits FILE]\n"
	"                              one line; 0 good, 1 warning, 2 critical, 3 unknown\n"
	"  ack [SELECT]                repaired: judge these ports from now on\n"
	"  log [SELECT] [since 10m|MARK] [follow]\n"
	"                              what happened, and when\n"
	"  stat [SELECT] -- COMMAND... run it, and report what it added\n"
	"  mark [NAME | del NAME]      remember all totals; alone, list the marks\n"
	"\n"
	"Totals\n"
	"  show [SELECT] [sum] [since MARK]\n"
	"                              totals; sum adds up the ports of each node\n"
	"  top [SELECT] [interval SECONDS] [count N] [sort COLUMN]\n"
	"                              live rates, ports with new errors first\n"
	"      COLUMN: rx | tx | rxpkt | txpkt | wait | use | errors | port\n"
	"  metrics [SELECT] [brief]    totals for Prometheus\n"
	"\n"
	"Other nodes\n"
	"  discover [DEV/PORT] [from FILE] [part K/N]\n"
	"                              print a watch for each switch; remember the cabling\n"
	"  watch add DEV[/PORT]|all peer [OPTION...]\n"
	"                              also count the far end of each cable\n"
	"  watch add DEV/PORT guid GUID [lid LID] [ports A-B,C] [OPTION...]\n"
	"                              also count that node, wherever it is\n"
	"  watch add DEV/PORT lid LID [ports A-B,C] [OPTION...]\n"
	"                              also count whoever has that LID\n"
	"      OPTION: clear | interval SECONDS | sl N | with details,fec\n"
	"  watch del ...               the reverse of watch add\n"
	"  watch list [DEV[/PORT]]\n"
	"  watch flush [DEV[/PORT]]    delete every watch\n"
	"  watch load FILE [replace]   add each line of FILE; replace drops the rest\n"
	"  qp|cq|mr [DEV] [id N | pid N] [raw] [diff SECONDS]\n"
	"                              QPs, CQs or MRs; diff shows what moves or is stuck\n"
	"  report [contexts]           write one archive for a bug report\n"
	"\n"
	"SELECT: [DEV[/PORT]] [local | peer | lid L | guid G | name GLOB] [ports A-B,C]\n"
	"\n"
	"  -j, --json                  print JSON\n"
	"  -h, --help, help            print this text\n"
	"  -V, --version               print the version\n";

static int cmd_help(int argc, char **argv, bool json)
{
	(void)argc;
	(void)argv;
	(void)json;
	fputs(usage, stdout);
	return EXIT_SUCCESS;
}

static const struct command {
	const char *name;
	/* Gets the words after its name, and returns an exit status. */
	int (*run)(int argc, char **argv, bool json);
	/* If there is one, it is called before anything can fail. */
	void (*prepare)(bool json);
} commands[] = {
	{ "show", cmd_show },
	{ "links", cmd_links },
	{ "check", cmd_check, guard_check },
	{ "ack", cmd_ack },
	{ "log", cmd_log },
	{ "stat", cmd_stat },
	{ "mark", cmd_mark },
	{ "top", cmd_top },
	{ "metrics", cmd_metrics },
	{ "discover", cmd_discover },
	{ "watch", cmd_watch },
	{ "qp", cmd_qp },
	{ "cq", cmd_cq },
	{ "mr", cmd_mr },
	{ "report", cmd_report },
	{ "help", cmd_help },
};

static const struct command *find_command(const char *name)
{
	const char *names = commands[0].name;
	char text[TEXT_SIZE];
	size_t i;

	for (i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!strcmp(commands[i].name, name))
			return &commands[i];
		if (i)
			names = format("%s, %s", names, commands[i].name);
	}
	errx(EXIT_USAGE, "unknown command '%s'; expected one of: %s",
	     as_printable(name, text), names);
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

static int run(int argc, char **argv)
{
	static const struct option options[] = {
		{ "json", no_argument, NULL, 'j' },
		{ "help", no_argument, NULL, 'h' },
		{ "version", no_argument, NULL, 'V' },
		{}
	};
	int option, own = count_own_words(argc, argv);
	const struct command *command;
	const char *unknown = NULL;
	char text[TEXT_SIZE];
	bool json = false;

	opterr = 0;
	while ((option = getopt_long(own, argv, "jhV", options, NULL)) != -1) {
		if (option == 'h' || option == 'V') {
			fputs(option == 'h' ? usage : "pmactr " PMACTR_VERSION "\n", stdout);
			return EXIT_SUCCESS;
		}
		if (option == 'j')
			json = true;
		else if (!unknown)
			unknown = optopt ? format("-%c", optopt) : argv[optind - 1];
	}
	if (unknown)
		as_printable(unknown, text);

	command = find_command(optind < argc ? argv[optind++] : "show");
	if (command->prepare)
		command->prepare(json);
	if (unknown)
		errx(EXIT_USAGE, "unknown option '%s'; expected --json, --help or --version", text);
	return command->run(argc - optind, argv + optind, json);
}

int main(int argc, char **argv)
{
	int status = run(argc, argv);

	/* A full disk must not pass for a complete metrics file. */
	if (fflush(stdout) || ferror(stdout))
		err(EXIT_FAILURE, "cannot write the output");
	return status;
}
