// SPDX-License-Identifier: GPL-2.0
/* Suspends and resumes the module, and moves the items of a save out of it and into it. */
#include <sys/stat.h>

#include "netlink.h"

#define MARK		"/sys/kernel/pmactr_suspended"
#define UEVENT		"/sys/module/pmactr/uevent"

static const struct target whole_host = { .port = NONE };

static char *send_request(mnl_cb_t callback, void *data)
{
	char *problem = request_send(callback, data);

	if (!problem || request_errno() != EOPNOTSUPP)
		return problem;

	free(problem);
	return g_strdup("the module that is loaded is too old to be suspended");
}

char *suspend_module(void)
{
	request_start(PMACTR_CMD_SUSPEND, NLM_F_ACK, &whole_host);
	return send_request(NULL, NULL);
}

/* udev applies the watches file when it hears of the change. */
char *resume_module(void)
{
	char *problem;
	FILE *uevent;

	request_start(PMACTR_CMD_RESUME, NLM_F_ACK, &whole_host);
	problem = send_request(NULL, NULL);

	uevent = fopen(UEVENT, "we");
	if (uevent) {
		fputs("change", uevent);
		fclose(uevent);
	}
	return problem;
}

char *identify_module(struct origin *origin)
{
	g_autofree char *boot_id = read_value("/proc/sys/kernel/random", "boot_id");
	struct family family;
	struct stat mark;
	char *problem;

	g_strlcpy(origin->boot_id, boot_id, sizeof(origin->boot_id));
	problem = find_family(&family);
	origin->family = family.id;
	origin->mark = stat(MARK, &mark) ? 0 : mark.st_ino;
	return problem;
}

/* A module removes the mark when it counts, since it may then publish higher totals. */
char *why_stale(const struct origin *saved, const struct origin *present)
{
	if (strcmp(saved->boot_id, present->boot_id))
		return g_strdup("it is from another boot");
	if (saved->mark && saved->mark != present->mark)
		return g_strdup("pmactr has counted since it was made");
	return NULL;
}

/* A module that has counted takes no save. */
char *ask_if_counted(bool *counted)
{
	g_autofree char *problem = NULL;

	request_start(PMACTR_CMD_RESTORE, NLM_F_ACK, &whole_host);
	problem = send_request(NULL, NULL);
	*counted = problem && request_errno() == EBUSY;
	return *counted ? NULL : g_steal_pointer(&problem);
}

static int got_item(const struct nlmsghdr *message, void *save)
{
	const struct nlattr *attrs[PMACTR_A_MAX + 1];
	struct item *item = append((struct save *)save);

	parse_message(message, attrs);
	item->size = mnl_attr_get_payload_len(attrs[PMACTR_A_ITEM]);
	item->bytes = g_memdup(mnl_attr_get_payload(attrs[PMACTR_A_ITEM]), item->size);
	return MNL_CB_OK;
}

char *fetch_items(struct save *save)
{
	request_start(PMACTR_CMD_SAVE_GET, NLM_F_DUMP, &whole_host);
	return send_request(got_item, save);
}

/*
 * An item that is refused does not keep the others out; the first refusal is returned. The module
 * may have some already, if an earlier command was interrupted.
 */
char *restore_items(const struct save *save)
{
	char *first = NULL;

	for_each(item, save) {
		g_autofree char *problem = NULL;

		mnl_attr_put(request_start(PMACTR_CMD_RESTORE, NLM_F_ACK, &whole_host),
			     PMACTR_A_ITEM, item->size, item->bytes);
		problem = send_request(NULL, NULL);
		if (problem && !first && request_errno() != EEXIST)
			first = g_strdup_printf("the module refused item %td: %s",
						item - save->at + 1, problem);
	}
	return first;
}
