// SPDX-License-Identifier: GPL-2.0
/* pmactr: shows the module's totals, and edits its watch list. */
#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/common.h"
#include "base/text.h"
#include "commands/log.h"
#include "commands/metrics.h"
#include "commands/show.h"
#include "commands/top.h"
#include "commands/watch.h"
#include "version.h"

static const char usage[] =
	"Usage: pmactr [-j] COMMAND\n"
	"Free-running 64-bit totals of InfiniBand port counters.\n"
	"\n"
	"  show [DEV[/PORT]] [sum]     totals; sum adds up the ports of each node\n"
	"  top [DEV[/PORT]] [interval SECONDS] [count N]\n"
	"                              live rates, ports with new errors first\n"
	"  log [DEV[/PORT]] [since 10m] [follow]\n"
	"                              what happened, and when\n"
	"  metrics [DEV[/PORT]]        totals in Prometheus text format\n"
	"  watch add DEV[/PORT]|all peer [OPTION...]\n"
	"                              also count the far end of each cable\n"
	"  watch add DEV/PORT guid GUID [lid LID] [ports A-B,C] [OPTION...]\n"
	"                              also count that node, wherever it is\n"
	"  watch add DEV/PORT lid LID [ports A-B,C] [OPTION...]\n"
	"                              also count whoever has that LID\n"
	"      OPTION: clear | interval SECONDS | sl N\n"
	"  watch del ...               the reverse of watch add\n"
	"  watch list [DEV[/PORT]]\n"
	"  watch flush [DEV[/PORT]]    delete every watch\n"
	"  watch load FILE [replace]   add each line of FILE; replace drops the rest\n"
	"\n"
	"  -j, --json                  print JSON (show, top and watch list)\n"
	"  -h, --help                  print this text\n"
	"  -V, --version               print the version\n";

/* Each gets the words after its name, and returns an exit status. */
static const struct {
	const char *name;
	int (*run)(int argc, char **argv, bool json);
} commands[] = {
	{ "show", cmd_show },
	{ "top", cmd_top },
	{ "log", cmd_log },
	{ "metrics", cmd_metrics },
	{ "watch", cmd_watch },
};

static int run(int argc, char **argv)
{
	static const struct option options[] = {
		{ "json", no_argument, NULL, 'j' },
		{ "help", no_argument, NULL, 'h' },
		{ "version", no_argument, NULL, 'V' },
		{}
	};
	char text[TEXT_SIZE];
	bool json = false;
	int option;
	size_t i;

	while ((option = getopt_long(argc, argv, "jhV", options, NULL)) != -1) {
		if (option == 'h' || option == 'V') {
			fputs(option == 'h' ? usage : "pmactr " PMACTR_VERSION "\n", stdout);
			return EXIT_SUCCESS;
		}
		if (option != 'j')
			return EXIT_USAGE;
		json = true;
	}

	if (optind == argc)
		return cmd_show(0, argv + argc, json);

	for (i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(commands[i].name, argv[optind]))
			return commands[i].run(argc - optind - 1, argv + optind + 1, json);

	errx(EXIT_USAGE, "unknown command '%s'; see pmactr --help",
	     as_printable(argv[optind], text));
}

int main(int argc, char **argv)
{
	int status = run(argc, argv);

	/* A full disk must not pass for a complete metrics file. */
	if (fflush(stdout) || ferror(stdout))
		err(EXIT_FAILURE, "cannot write the output");
	return status;
}
