/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_BASE_CHILD_H
#define PMACTR_BASE_CHILD_H

#include <stdnoreturn.h>

/* Statuses are those of waitpid(). */
noreturn void become(char **command);
int run_child(char **command);
noreturn void exit_like(int status);

#endif
