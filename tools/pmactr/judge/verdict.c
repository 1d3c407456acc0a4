// SPDX-License-Identifier: GPL-2.0
/* The verdict on a whole survey, for "check" and the metrics. */
#include "judge.h"

static bool expects_none(const struct limits *limits)
{
	return find_in(expected, &limits->expected, !expected->glob.device[0] && !expected->count);
}

/* Returns why the survey cannot give OK, whatever it has found, or NULL. */
const char *verdict_doubt(const struct survey *survey)
{
	if (survey->no_module && !survey->limits.module_optional)
		return survey->no_module;
	if (survey->no_hosts)
		return survey->no_hosts;
	if (survey->ends.count)
		return NULL;
	return expects_none(&survey->limits) ? survey->no_history : NO_COUNTERS;
}

/* A warning says that jobs can run, which nobody knows while the module or the past is missing. */
enum level verdict_level(const struct survey *survey)
{
	bool is_doubted = verdict_doubt(survey);
	enum level level = LEVEL_OK;

	for_each(end, &survey->ends) {
		if (end->level > LEVEL_NOTE)
			level = MAX(level, end->level);
		is_doubted |= end->is_node && find_fault(end, FAULT_NO_RECORD);
	}
	return level < LEVEL_CRITICAL && is_doubted ? LEVEL_UNKNOWN : level;
}

/* As Nagios has them. */
int verdict_status(enum level level)
{
	static const int statuses[LEVELS] = {
		[LEVEL_WARNING] = 1, [LEVEL_CRITICAL] = 2, [LEVEL_UNKNOWN] = 3
	};

	return statuses[level];
}
