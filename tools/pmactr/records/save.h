/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_SAVE_H
#define PMACTR_RECORDS_SAVE_H

#include <linux/types.h>

#include "base/base.h"

#define MAX_ITEM_SIZE	16384

/* One load of the module. */
struct origin {
	char boot_id[37];
	unsigned int family;
	__u64 mark;	/* the inode of the mark that a suspension leaves in sysfs, or 0 */
};

/* Only the module knows what these bytes mean. */
struct item {
	void *bytes;
	size_t size;
};

/* All that a suspended module knew. */
struct save {
	struct item *at;
	size_t count;
	struct origin origin;
};

static inline bool is_same_origin(const struct origin *a, const struct origin *b)
{
	return a->family == b->family && !strcmp(a->boot_id, b->boot_id);
}

static inline void free_save(struct save *save)
{
	for_each(item, save)
		free(item->bytes);
	free(save->at);
}

#endif
