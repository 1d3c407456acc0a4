/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_CLIENT_H
#define PMACTR_CLIENT_H

#include <linux/mutex.h>

/* While this is held, no port starts or stops. If all are suspended, no record changes either. */
extern struct mutex pmactr_client_lock;

int pmactr_client_suspend(bool suspended);
int pmactr_client_module_init(void);
void pmactr_client_module_exit(void);

#endif
