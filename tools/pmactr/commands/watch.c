// SPDX-License-Identifier: GPL-2.0
/* pmactr watch */
#include <err.h>
#include <json-c/json.h>
#include <stdlib.h>
#include <string.h>

#include "pmactr.h"

#define MAX_WORDS	8

struct watch {
	struct target target;
	unsigned int lid;	/* 0: the peer */
	bool has_ports;
	struct port_set ports;
	bool clear;
};

/* DEV/PORT peer|lid LID [ports A-B,C] [clear], up to a NULL */
static const char *parse_watch(char **word, struct watch *watch)
{
	char printable[TEXT_SIZE];
	const char *problem;

	*watch = (struct watch){};
	problem = *word ? parse_target(*word++, &watch->target) : "expected DEV/PORT";
	if (problem)
		return problem;
	if (watch->target.port == NONE)
		return format("expected DEV/PORT, such as %s/1", target_text(&watch->target));

	if (*word && !strcmp(*word, "lid"))
		problem = parse_number("LID", *++word ?: "", 1, PMACTR_MAX_LID, &watch->lid);
	else if (!*word || strcmp(*word, "peer"))
		problem = "expected 'peer' or 'lid LID' after the port";

	while (!problem && *++word) {
		if (!strcmp(*word, "clear")) {
			watch->clear = true;
		} else if (!strcmp(*word, "ports") && watch->lid) {
			watch->has_ports = true;
			problem = parse_port_set(*++word ?: "", &watch->ports);
		} else {
			problem = format("unexpected '%s'", as_printable(*word, printable));
		}
	}
	return problem;
}

static const char *send_watch(int cmd, const struct watch *watch)
{
	struct nlmsghdr *message = request_start(cmd, NLM_F_ACK, &watch->target);
	const char *failure;

	if (watch->lid)
		mnl_attr_put_u32(message, PMACTR_A_LID, watch->lid);
	else
		mnl_attr_put(message, PMACTR_A_PEER, 0, "");
	if (watch->has_ports)
		mnl_attr_put(message, PMACTR_A_PORTS, sizeof(watch->ports), &watch->ports);
	if (watch->clear && cmd == PMACTR_CMD_WATCH_ADD)
		mnl_attr_put(message, PMACTR_A_CLEAR, 0, "");

	failure = request_send(NULL, NULL);
	return failure ? format("%s: %s", target_text(&watch->target), failure) : NULL;
}

static int change(int cmd, char **words)
{
	struct watch watch;
	const char *problem;

	problem = parse_watch(words, &watch);
	if (problem)
		errx(EXIT_USAGE, "%s", problem);
	problem = send_watch(cmd, &watch);
	if (problem)
		errx(EXIT_FAILURE, "%s", problem);
	return EXIT_SUCCESS;
}

/* "1-4, 7" and "1 - 4" are one word. */
static void join_lists(char *line)
{
	char *to = line, *from;

	for (from = line; *from; from++) {
		char next = from[strspn(from, " \t")];

		if (strchr(" \t", *from) && to > line &&
		    (strchr(",-", to[-1]) || (next && strchr(",-", next))))
			continue;
		*to++ = *from;
	}
	*to = '\0';
}

static const char *load_line(char *line)
{
	char *words[MAX_WORDS + 1], *word;
	struct watch watch;
	const char *problem;
	int count = 0;

	line[strcspn(line, "#")] = '\0';
	if (strstr(line, "ports"))
		join_lists(strstr(line, "ports"));

	while ((word = strsep(&line, " \t\r\n")) && count < MAX_WORDS)
		if (*word)
			words[count++] = word;
	words[count] = NULL;
	if (!count)
		return NULL;

	problem = count == MAX_WORDS ? "too many words" : parse_watch(words, &watch);
	return problem ?: send_watch(PMACTR_CMD_WATCH_ADD, &watch);
}

static int load(const char *path)
{
	FILE *file = strcmp(path, "-") ? fopen(path, "re") : stdin;
	int status = EXIT_SUCCESS;
	unsigned int number = 0;
	const char *problem;
	char *line = NULL;
	ssize_t length;
	size_t size;

	if (!file)
		err(EXIT_FAILURE, "%s", path);

	while ((length = getline(&line, &size, file)) >= 0) {
		bool has_bom = !number++ && !strncmp(line, "\xef\xbb\xbf", 3);

		if (strlen(line) != (size_t)length)
			problem = "not plain text; save the file as UTF-8";
		else
			problem = load_line(has_bom ? line + 3 : line);
		if (problem) {
			warnx("%s:%u: %s", path, number, problem);
			status = EXIT_FAILURE;
		}
	}
	if (ferror(file))
		err(EXIT_FAILURE, "%s", path);

	free(line);
	fclose(file);
	return status;
}

static void print_watch(const struct watch *watch, enum pmactr_state state, bool json)
{
	struct json_object *object;

	if (!json) {
		printf("%s %s", target_text(&watch->target),
		       watch->lid ? format("lid %u", watch->lid) : "peer");
		if (watch->has_ports)
			printf(" ports %s", port_set_text(&watch->ports));
		printf("%s%s\n", watch->clear ? " clear" : "",
		       state == PMACTR_STATE_OK ? "" : format("  # %s", state_name(state)));
		return;
	}

	object = target_json(&watch->target);
	json_object_object_add(object, "peer", json_object_new_boolean(!watch->lid));
	json_object_object_add(object, "lid", watch->lid ? json_object_new_int(watch->lid) : NULL);
	json_object_object_add(object, "ports",
			       watch->has_ports ? port_set_json(&watch->ports) : NULL);
	json_object_object_add(object, "clear", json_object_new_boolean(watch->clear));
	json_object_object_add(object, "state", json_object_new_string(state_name(state)));
	json_list_add(object);
}

static __u8 set_byte(const struct nlattr *set, size_t i)
{
	return set ? ((const __u8 *)mnl_attr_get_payload(set))[i] : 0;
}

/* One entry can take three lines to say, each of which "watch add" accepts. */
static int got_watch(const struct nlmsghdr *message, void *json)
{
	const struct nlattr *attrs[PMACTR_A_MAX + 1];
	enum pmactr_state state;
	struct watch watch = {};
	size_t i;
	int clear;

	parse_message(message, attrs);
	snprintf(watch.target.device, DEVICE_SIZE, "%s", mnl_attr_get_str(attrs[PMACTR_A_DEVICE]));
	watch.target.port = mnl_attr_get_u32(attrs[PMACTR_A_PORT]);
	state = mnl_attr_get_u32(attrs[PMACTR_A_STATE]);
	watch.lid = attrs[PMACTR_A_LID] ? mnl_attr_get_u32(attrs[PMACTR_A_LID]) : 0;
	watch.clear = attrs[PMACTR_A_CLEAR];
	if (attrs[PMACTR_A_PEER] || attrs[PMACTR_A_ALL_PORTS])
		print_watch(&watch, state, *(bool *)json);

	for (clear = 0; clear < 2; clear++) {
		watch.clear = clear;
		watch.has_ports = false;
		for (i = 0; i < PMACTR_PORT_SET_SIZE; i++) {
			watch.ports.bits[i] = set_byte(attrs[PMACTR_A_CLEAR_PORTS], i) ^
					      (clear ? 0 : set_byte(attrs[PMACTR_A_PORTS], i));
			watch.has_ports |= watch.ports.bits[i];
		}
		if (watch.has_ports)
			print_watch(&watch, state, *(bool *)json);
	}
	return MNL_CB_OK;
}

static int list(const char *where, bool json)
{
	struct target target = { .port = NONE };
	const char *problem = where ? parse_target(where, &target) : NULL;

	if (problem)
		errx(EXIT_USAGE, "%s", problem);

	dump(PMACTR_CMD_WATCH_GET, &target, got_watch, &json);
	if (json)
		json_list_end();
	return EXIT_SUCCESS;
}

int cmd_watch(int argc, char **argv, bool json)
{
	if (!argc || (argc <= 2 && !strcmp(argv[0], "list")))
		return list(argc ? argv[1] : NULL, json);
	if (!strcmp(argv[0], "add"))
		return change(PMACTR_CMD_WATCH_ADD, argv + 1);
	if (!strcmp(argv[0], "del"))
		return change(PMACTR_CMD_WATCH_DEL, argv + 1);
	if (!strcmp(argv[0], "load") && argc == 2)
		return load(argv[1]);

	errx(EXIT_USAGE, "expected: watch add|del DEV/PORT ..., watch list, or watch load FILE");
}
