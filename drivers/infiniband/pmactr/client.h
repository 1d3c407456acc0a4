/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_CLIENT_H
#define PMACTR_CLIENT_H

int pmactr_client_module_init(void);
void pmactr_client_module_exit(void);

#endif
