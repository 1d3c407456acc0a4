/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_BASE_CAPTURE_H
#define PMACTR_BASE_CAPTURE_H

const char *run_into(const char *program, const char *const *words, int output,
		     unsigned int seconds);

#endif
