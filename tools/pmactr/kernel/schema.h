/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_KERNEL_SCHEMA_H
#define PMACTR_KERNEL_SCHEMA_H

void fetch_schema(void);

#endif
