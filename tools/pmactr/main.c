// SPDX-License-Identifier: GPL-2.0
/* pmactr: takes the options, and runs the command that is named. */
#include <getopt.h>
#include <signal.h>
#include <sys/resource.h>

#include "commands/commands.h"
#include "version.h"

static const char usage[] =
	"Usage: pmactr [-j] COMMAND\n"
	"Which InfiniBand link is bad, since when, and whether the repair worked.\n"
	"\n"
	"Answers\n"
	"  links [SELECT] [all] [since WHEN] [until WHEN] [limits FILE]\n"
	"                              each cable with something wrong, worst first\n"
	"  check [SELECT] [limits FILE]\n"
	"                              one line; 0 good, 1 warning, 2 critical, 3 unknown\n"
	"  ack [SELECT] [rate] [note TEXT]\n"
	"                              repaired: judge these cables from now on\n"
	"  ack list|undo [SELECT]      show the acks, or take back the last one\n"
	"  expect                      describe this host, for the limits file\n"
	"  log [SELECT] [since WHEN] [until WHEN | follow]\n"
	"                              what happened, and when\n"
	"  record [once]               keep a history that outlives a reboot\n"
	"  congestion [SELECT] [interval SECONDS]\n"
	"                              the likely roots of the waiting on a fabric\n"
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
	"  discover [DEV/PORT] [from FILE] [part K/N] [adapters]\n"
	"                              print a watch for each switch; remember the cabling\n"
	"  cabling [against FILE]      what is missing, new or moved since it was accepted\n"
	"  cabling accept              take the last discovery as right\n"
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
	"  qp|cq|mr [DEV] [id N | pid N] [raw] [diff SECONDS] [sum]\n"
	"                              QPs, CQs or MRs; diff shows what moves or is stuck\n"
	"  report [contexts]           write one archive for a bug report\n"
	"  suspend | resume            carry totals and watches over a reload of the module\n"
	"\n"
	"SELECT: [DEV[/PORT]] [local | peer | lid L | guid G | name GLOB | hosts LIST]\n"
	"        [ports A-B,C]\n"
	"LIST: gpu[01-04,7],login1\n"
	"WHEN: MARK | 10m | 03:00 | 2026-12-27T03:00\n"
	"\n"
	"  -j, --json                  print JSON\n"
	"  -h, --help, help            print this text\n"
	"  -V, --version               print the version\n";

static int cmd_help(char **words, bool json)
{
	(void)words;
	(void)json;
	fputs(usage, stdout);
	return EXIT_SUCCESS;
}

static const struct command {
	const char *name;
	int (*run)(char **words, bool json);
	/* If set, this reports bad options and write errors, and gives their status. */
	int (*failed)(char *problem, bool json);
} commands[] = {
	{ "show", cmd_show },
	{ "links", cmd_links },
	{ "check", cmd_check, check_failed },
	{ "congestion", cmd_congestion },
	{ "ack", cmd_ack },
	{ "expect", cmd_expect },
	{ "log", cmd_log },
	{ "record", cmd_record },
	{ "stat", cmd_stat },
	{ "mark", cmd_mark },
	{ "top", cmd_top },
	{ "metrics", cmd_metrics },
	{ "discover", cmd_discover },
	{ "cabling", cmd_cabling },
	{ "watch", cmd_watch },
	{ "qp", cmd_qp },
	{ "cq", cmd_cq },
	{ "mr", cmd_mr },
	{ "report", cmd_report },
	{ "suspend", cmd_suspend },
	{ "resume", cmd_resume },
	{ "help", cmd_help },
};

static const struct command *find_command(const char *name)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(commands[i].name, name))
			return &commands[i];
	return NULL;
}

static char *unknown_command(const char *name)
{
	GString *text = g_string_new(NULL);
	size_t i;

	g_string_printf(text, "unknown command '%.200s'; expected one of: ", name);
	for (i = 0; i < ARRAY_SIZE(commands); i++)
		g_string_append_printf(text, "%s%s", i ? ", " : "", commands[i].name);
	return g_string_free(text, false);
}

/* A full disk must not pass for a complete metrics file. */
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
	const char *name;
	bool json = false;
	char *problem;

	opterr = 0;
	while ((option = getopt_long(own, argv, "jhV", options, NULL)) != -1) {
		if (option == 'h' || option == 'V') {
			fputs(option == 'h' ? usage : "pmactr " PMACTR_VERSION "\n", stdout);
			return finish(NULL, EXIT_SUCCESS, json);
		}
		if (option == 'j')
			json = true;
		else if (!unknown)
			unknown = optopt ? g_strdup_printf("-%c", optopt) :
					   g_strdup(argv[optind - 1]);
	}

	name = optind < argc ? argv[optind++] : "show";
	command = find_command(name);
	if (!command)
		return usage_error(unknown_command(name));
	if (!unknown)
		return finish(command, command->run(argv + optind, json), json);

	problem = g_strdup_printf("unknown option '%.200s'; expected --json, --help or --version",
				  unknown);
	return command->failed ? command->failed(problem, json) : usage_error(problem);
}

int main(int argc, char **argv)
{
	int status = run(argc, argv);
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
