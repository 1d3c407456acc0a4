// SPDX-License-Identifier: GPL-2.0
/* The table of commands, and the help that is made from it. */
#include "commands.h"
#include "select/select.h"

#define ALSO		"\n       pmactr "
#define OBJECT_SYNTAX	"[DEV] [id N | pid N] [raw] [diff SECONDS] [sum]"

static const char overview[] =
	"Usage: pmactr [-j] COMMAND\n"
	"Which InfiniBand link is bad, since when, and whether the repair worked.\n\n"
	"  links    list each cable with something wrong, and what to do about it\n"
	"  check    give this host's verdict, as one line and an exit status\n"
	"  log      tell what happened, and when\n"
	"  ack      declare a cable repaired, and judge it from now on\n"
	"  stat     run a job, and report its traffic and errors\n\n"
	"Counters:     show, top, mark, metrics\n"
	"The fabric:   discover, watch, cabling, congestion\n"
	"Setting up:   expect, record, suspend, resume\n"
	"Debugging:    qp, cq, mr, report\n\n"
	"\"pmactr help COMMAND\" or \"pmactr COMMAND --help\" explains one, with an example.\n"
	"-j or --json prints JSON, and -V or --version the version.\n";

/* Each is printed for the commands whose syntax has its first word. */
static const char *const terms[] = {
	"SELECT: [DEV[/PORT]] [local | peer | lid L | guid G | name GLOB | hosts LIST]\n"
	"        [ports A-B,C]\nLIST:   gpu[01-04,7],login1",
	"WHEN:   MARK | 10m | 2h | 7d | 03:00 | 2026-12-27T03:00",
	"OPTION: clear | interval SECONDS | sl N | with details,fec",
};

static int cmd_help(char **words, bool json);

static const struct command commands[] = {
	{ "links", cmd_links, "[SELECT] [all] [since WHEN] [until WHEN] [limits FILE]",
	  "List each cable with something wrong, worst first. \"all\" adds the good ones.",
	  "pmactr links hosts 'gpu[01-04]' since 2h" },
	{ "check", cmd_check, "[SELECT] [limits FILE]",
	  "Judge this host's cables, or the selected ones, and print one line.\n"
	  "The exit status is 0 for good, 1 for warning, 2 for critical and 3 for unknown.",
	  "pmactr check mlx5_0/1", check_failed },
	{ "log", cmd_log, "[SELECT] [since WHEN] [until WHEN | follow]",
	  "Tell what happened, and when.", "pmactr log mlx5_0/1 since 03:00" },
	{ "ack", cmd_ack, "[SELECT] [rate] [note TEXT]" ALSO "ack list|undo [SELECT]",
	  "Declare these cables repaired, and judge them from now on. \"rate\" also accepts\n"
	  "a link that has slowed down. \"undo\" takes back the last ack.",
	  "sudo pmactr ack mlx5_0/1 local note new cable" },
	{ "stat", cmd_stat, "[SELECT] -- COMMAND...",
	  "Run a command, and report the traffic and errors that came meanwhile.",
	  "pmactr stat -- mpirun ./job" },
	{ "show", cmd_show, "[SELECT] [sum] [since MARK]",
	  "Print the totals. \"sum\" adds up the ports of each node.", "pmactr show mlx5_0/1" },
	{ "top", cmd_top, "[SELECT] [interval SECONDS] [count N] [sort COLUMN]",
	  "Show live rates. Ports with new errors come first, unless COLUMN is given:\n"
	  "rx, tx, rxpkt, txpkt, wait, use, errors or port.", "pmactr top interval 5 sort wait" },
	{ "mark", cmd_mark, "[NAME | del NAME]",
	  "Remember all totals, for \"since NAME\". Without a name, list the marks.",
	  "pmactr mark before-job" },
	{ "metrics", cmd_metrics, "[SELECT] [brief]",
	  "Print metrics for Prometheus. \"brief\" is enough for the alerts and dashboard.",
	  "pmactr metrics brief" },
	{ "discover", cmd_discover, "[DEV/PORT] [from FILE] [part K/N] [adapters] [OPTION...]",
	  "Remember the cabling, and print a watch for each switch, or for adapters too.\n"
	  "FILE is from ibnetdiscover --cache. \"part\" prints the share of host K of N.",
	  "sudo pmactr discover interval 30 | sudo pmactr watch load -" },
	{ "watch", cmd_watch, "add DEV[/PORT]|all peer [OPTION...]"
	  ALSO "watch add DEV/PORT guid GUID [lid LID] [ports A-B,C] [OPTION...]"
	  ALSO "watch add DEV/PORT lid LID [ports A-B,C] [OPTION...]"
	  ALSO "watch del ..., as for add" ALSO "watch list|flush [DEV[/PORT]]"
	  ALSO "watch load FILE [replace]",
	  "Count remote ports too: a cable's far end, a node wherever it is, or whoever has\n"
	  "a LID. \"clear\" lets pmactr clear their counters. \"flush\" deletes every watch.\n"
	  "\"load\" adds each line of FILE, and \"replace\" drops the other watches.",
	  "sudo pmactr watch add all peer" },
	{ "cabling", cmd_cabling, "[against FILE | accept]",
	  "List what the last discovery found missing, new or moved, or accept it as right.",
	  "sudo pmactr cabling accept" },
	{ "congestion", cmd_congestion, "[SELECT] [interval SECONDS]"
	  ALSO "congestion [SELECT] since WHEN [until WHEN]",
	  "Name the likely roots of the waiting on a watched fabric, now or in the past.",
	  "pmactr congestion interval 10" },
	{ "expect", cmd_expect, "", "Describe this host's links, as lines for the limits file.",
	  "pmactr expect | sudo tee -a /etc/pmactr/limits" },
	{ "record", cmd_record, "[once]",
	  "Keep a history that outlives a reboot. pmactr-record.service runs this.",
	  "sudo pmactr record once" },
	{ "suspend", cmd_suspend, "",
	  "Stop counting, and save the totals and watches for the next module.",
	  "sudo pmactr suspend" },
	{ "resume", cmd_resume, "", "Take up what \"pmactr suspend\" saved, and count again.",
	  "sudo pmactr resume" },
	{ "qp", cmd_qp, OBJECT_SYNTAX,
	  "List queue pairs. \"id\" gives all fields of one, \"raw\" its context's bytes,\n"
	  "\"diff\" what moves or is stuck, and \"sum\" the counts by owner and state.",
	  "sudo pmactr qp mlx5_0 diff 1" },
	{ "cq", cmd_cq, OBJECT_SYNTAX,
	  "List completion queues, as \"pmactr qp\" lists queue pairs.", "sudo pmactr cq diff 1" },
	{ "mr", cmd_mr, OBJECT_SYNTAX, "List memory regions, as \"pmactr qp\" lists queue pairs.",
	  "sudo pmactr mr sum" },
	{ "report", cmd_report, "[contexts]",
	  "Write an archive for a bug report. \"contexts\" adds every QP, CQ and MR, with\n"
	  "its memory keys and addresses.", "sudo pmactr report" },
	{ "help", cmd_help, "[COMMAND]", "Explain a command, or list them.", "pmactr help links" },
};

const struct command *find_command(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(commands[i].name, name))
			return &commands[i];
	return NULL;
}

int run_command(const struct command *command, char **words, bool json)
{
	g_autofree char *usage = g_strjoin(" ", command->name, command->syntax, NULL);
	char **forms = g_strsplit(g_strchomp(usage), ALSO, 0);
	g_autofree char *line = g_strjoinv(" | ", forms);

	g_strfreev(forms);
	command_syntax = g_intern_string(line);
	return command->run(words, json);
}

/* How many letters of the longer word are left without the start and end that both share. */
static size_t difference(const char *a, const char *b)
{
	size_t start = 0, end_a = strlen(a), end_b = strlen(b);

	while (a[start] && a[start] == b[start])
		start++;
	for (; end_a > start && end_b > start && a[end_a - 1] == b[end_b - 1]; end_a--)
		end_b--;
	return MAX(end_a, end_b) - start;
}

/* A near miss is never run: "acks", typed for a list, would acknowledge every cable. */
char *unknown_command(const char *name)
{
	g_autoptr(GString) all = g_string_new(NULL);
	const char *nearest = NULL;
	size_t least = 3;

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		size_t letters = difference(name, commands[i].name);

		g_string_append_printf(all, "%s%s", i ? ", " : "", commands[i].name);
		if (letters < least && 2 * letters <= strlen(commands[i].name)) {
			nearest = commands[i].name;
			least = letters;
		}
	}
	if (nearest)
		return g_strdup_printf("unknown command '%s'; did you mean '%s'?", name, nearest);
	return g_strdup_printf("unknown command '%.200s'; expected one of: %s", name, all->str);
}

/* The explanations of SELECT and the like, as far as the command has them. */
static char *terms_of(const struct command *command)
{
	GString *text = g_string_new(NULL);

	for (size_t i = 0; i < ARRAY_SIZE(terms); i++) {
		g_autofree char *name = g_strndup(terms[i], strcspn(terms[i], ":"));

		if (strstr(command->syntax, name))
			g_string_append_printf(text, "\n%s", terms[i]);
	}
	return g_string_free(text, false);
}

bool is_keyword_of(const struct command *command, const char *word)
{
	g_autofree char *more = terms_of(command);
	g_autofree char *syntax = g_strconcat(" ", command->syntax, more, " ", NULL);
	g_autofree char *wanted = g_strconcat(" ", word, " ", NULL);

	return g_ascii_islower(*word) && strstr(g_strdelimit(syntax, "[]|\n", ' '), wanted);
}

/* Without a command, this prints the overview. */
void print_help(const struct command *command)
{
	g_autofree char *more = command ? terms_of(command) : NULL;

	if (command)
		printf("Usage: pmactr %s%s%s\n%s\n%s%s\nExample: %s\n", command->name,
		       *command->syntax ? " " : "", command->syntax, command->purpose, more,
		       *more ? "\n" : "", command->example);
	else
		fputs(overview, stdout);
}

static int cmd_help(char **words, bool json)
{
	if (*words && !find_command(*words))
		return usage_error(unknown_command(*words));

	print_help(*words ? find_command(*words) : NULL);
	return EXIT_SUCCESS;
}
