/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_MAD_DIRECT_H
#define PMACTR_MAD_DIRECT_H

#include "mad/request.h"

int pmactr_direct_call(struct ib_device *ibdev, u32 port, struct pmactr_request *request);

#endif
