/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_KERNEL_HOST_FACTS_H
#define PMACTR_KERNEL_HOST_FACTS_H

#include <stdio.h>

/* Each returns NULL, or why it could not write all that it should. */
const char *write_versions(FILE *out);
const char *write_parameters(FILE *out);
const char *write_devices(FILE *out);
const char *write_kernel_log(FILE *out);

#endif
