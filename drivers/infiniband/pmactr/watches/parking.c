// SPDX-License-Identifier: GPL-2.0
/* The watches of local ports that have stopped. Each waits here until its port starts again. */
#include "watches/watch.h"

static DEFINE_MUTEX(pmactr_parking_lock);
static DEFINE_XARRAY_ALLOC(pmactr_parking);

/* Keep a copy of a watch. Return 0, -ENOSPC or -ENOMEM. */
int pmactr_park(const struct pmactr_parked *parked)
{
	struct pmactr_parked *copy = kmemdup(parked, sizeof(*parked), GFP_KERNEL);
	int err;
	u32 id;

	if (!copy)
		return -ENOMEM;

	mutex_lock(&pmactr_parking_lock);
	err = xa_alloc(&pmactr_parking, &id, copy, XA_LIMIT(0, PMACTR_MAX_WATCHED - 1), GFP_KERNEL);
	mutex_unlock(&pmactr_parking_lock);
	if (err)
		kfree(copy);
	return err == -EBUSY ? -ENOSPC : err;
}

/* Pass each watch of the port with that @key to @fn, and forget it. Return the last error. */
int pmactr_unpark(const struct pmactr_key *key, pmactr_parked_fn *fn, void *data)
{
	struct pmactr_parked *parked;
	unsigned long id;
	int err = 0;

	mutex_lock(&pmactr_parking_lock);
	xa_for_each(&pmactr_parking, id, parked) {
		if (!memcmp(&parked->key, key, sizeof(*key))) {
			err = fn(parked, data) ?: err;
			kfree(xa_erase(&pmactr_parking, id));
		}
	}
	mutex_unlock(&pmactr_parking_lock);
	return err;
}

/* Pass on the watches from @pos on, which is at first 0. An error of @fn leaves it at that one. */
int pmactr_parked_walk(u64 *pos, pmactr_parked_fn *fn, void *data)
{
	struct pmactr_parked *parked;
	unsigned long id;
	int err = 0;

	mutex_lock(&pmactr_parking_lock);
	xa_for_each_start(&pmactr_parking, id, parked, *pos) {
		*pos = id;
		err = fn(parked, data);
		if (err)
			break;
	}
	mutex_unlock(&pmactr_parking_lock);
	return err;
}

void pmactr_parked_flush(void)
{
	struct pmactr_parked *parked;
	unsigned long id;

	mutex_lock(&pmactr_parking_lock);
	xa_for_each(&pmactr_parking, id, parked)
		kfree(parked);
	xa_destroy(&pmactr_parking);
	mutex_unlock(&pmactr_parking_lock);
}
