/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_SELECT_SELECTION_H
#define PMACTR_SELECT_SELECTION_H

#include "records/selection.h"

#define SELECT_ALL	((struct selection){ .target.port = NONE })

void take_selection(char ***at, bool first, struct selection *selection, const char *syntax);

#endif
