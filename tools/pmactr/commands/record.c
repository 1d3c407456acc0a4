// SPDX-License-Identifier: GPL-2.0
/* pmactr record: keep the history. */
#include "commands.h"
#include "recorder/recorder.h"
#include "select/select.h"

int cmd_record(char **words, bool json)
{
	bool once = take(&words, "once");

	if (*words)
		return usage_error(unexpected(*words));
	return status_of(once ? record_once() : record_until_stopped());
}
