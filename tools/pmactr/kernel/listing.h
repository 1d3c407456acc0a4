/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_KERNEL_LISTING_H
#define PMACTR_KERNEL_LISTING_H

#include "records/object.h"

struct listing;

/* These exit on an error. A device that goes away is none. */
struct listing *open_listing(const struct object_query *query);
void freeze_listing(struct listing *listing);
bool next_object(struct listing *listing, struct object *object);
void close_listing(struct listing *listing);

bool listing_lacks_device(const struct listing *listing);

#endif
