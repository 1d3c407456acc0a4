/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_SELECT_WATCH_SYNTAX_H
#define PMACTR_SELECT_WATCH_SYNTAX_H

#include "records/watch.h"

const char *parse_watch(char **word, struct watch *watch);

#endif
