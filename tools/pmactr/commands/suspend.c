// SPDX-License-Identifier: GPL-2.0
/* pmactr suspend and pmactr resume: carry totals, watches and the log into the next module. */
#include "commands.h"
#include "kernel/kernel.h"
#include "recorder/recorder.h"
#include "select/select.h"
#include "store/store.h"

/*
 * Give the module what its predecessor saved. A module needs nothing from a save of its own. Any
 * other save that it cannot have is set aside, which is no failure.
 */
static char *take_up_save(struct origin *present)
{
	__cleanup(free_save) struct save save = {};
	bool counted, found;
	char *problem;

	lock_save();
	problem = identify_module(present) ?: ask_if_counted(&counted);
	if (problem)
		return problem;

	problem = read_save(&save, &found);
	if (!found || (!problem && is_same_origin(&save.origin, present)))
		return NULL;

	if (!problem && counted)
		problem = g_strdup("this module has counted without it");
	problem = problem ?: why_stale(&save.origin, present) ?: restore_items(&save);
	return problem ? set_save_aside(problem) : NULL;
}

/* A module that has never been resumed passes on the save that was waiting for it. */
int cmd_suspend(char **words, bool json)
{
	__cleanup(free_save) struct save save = {};

	(void)json;
	if (*words)
		return usage_error(unexpected(*words, "suspend"));

	/* Nothing else would tell of an adapter that goes while no module is loaded. */
	if (!is_recorder_at_work())
		free(record_once());
	return status_of(take_up_save(&save.origin) ?: suspend_module() ?:
			 identify_module(&save.origin) ?: fetch_items(&save) ?: write_save(&save));
}

/* The module is resumed whatever becomes of the save. */
int cmd_resume(char **words, bool json)
{
	struct origin present;
	char *problem, *refusal;

	(void)json;
	if (*words)
		return usage_error(unexpected(*words, "resume"));

	problem = take_up_save(&present) ?: remove_save();
	refusal = resume_module();
	if (refusal)
		free(problem);
	return status_of(refusal ?: problem);
}
