/* SPDX-License-Identifier: GPL-2.0 */
/* The callback of ib_sa_path_rec_get(), which has had three forms, with their names. */
#ifndef PMACTR_COMPAT_SA_H
#define PMACTR_COMPAT_SA_H

#include <rdma/ib_sa.h>

#include "compat.h"

#if defined(PMACTR_HAVE_PATH_CALLBACK_WITHOUT_COUNT)
#define COMPAT_PATH_CALLBACK_ARGS \
	int status, struct sa_path_rec *record, void *lookup
#elif defined(PMACTR_HAVE_PATH_CALLBACK_WITH_INT)
#define COMPAT_PATH_CALLBACK_ARGS \
	int status, struct sa_path_rec *record, int count, void *lookup
#else
#define COMPAT_PATH_CALLBACK_ARGS \
	int status, struct sa_path_rec *record, unsigned int count, void *lookup
#endif

#endif
