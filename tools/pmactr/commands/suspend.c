// SPDX-License-Identifier: GPL-2.0
/* pmactr suspend and pmactr resume: carry totals, watches and the log into the next module. */
#include "commands.h"
#include "kernel/kernel.h"
#include "recorder/recorder.h"
#include "select/select.h"
#include "store/store.h"

/*
 * Give the module what an earlier module saved. If this module made the save, it still has it all.
 * A save that is stale or refused is moved aside, and that is not a failure.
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

/* If the module was never resumed, it first takes up the earlier save, so that is not lost. */
int cmd_suspend(char **words, bool json)
{
	__cleanup(free_save) struct save save = {};

	if (*words)
		return usage_error(unexpected(*words));

	/* Record the adapters now, so that one which goes while no module is loaded is missed. */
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

	if (*words)
		return usage_error(unexpected(*words));

	problem = take_up_save(&present) ?: remove_save();
	refusal = resume_module();
	if (refusal)
		free(problem);
	return status_of(refusal ?: problem);
}
