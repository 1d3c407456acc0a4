/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_BASE_CHILD_H
#define PMACTR_BASE_CHILD_H

const char *run_child(const char *program, const char *const *words, int output,
		      unsigned int seconds);

#endif
