/* SPDX-License-Identifier: GPL-2.0 */
/* For code that provides statistics or registers an ib_device, as the simulator does too. */
#ifndef PMACTR_COMPAT_PROVIDER_H
#define PMACTR_COMPAT_PROVIDER_H

#include <rdma/ib_verbs.h>

/* The type of a port's number in struct ib_device_ops. */
#ifdef PMACTR_HAVE_U32_PORTS
#define compat_port_num		u32
#else
#define compat_port_num		u8
#endif

/* The older operation is also called for the device as a whole, as port 0. */
#ifndef PMACTR_HAVE_HW_PORT_STATS
#define alloc_hw_port_stats	alloc_hw_stats
#endif

#ifndef PMACTR_HAVE_STAT_DESC
/* An array of these is the array of names that this ib_core wants. */
struct rdma_stat_desc {
	const char *name;
};

#define rdma_alloc_hw_stats_struct(descs, count, lifespan) \
	rdma_alloc_hw_stats_struct(&(descs)->name, count, lifespan)
#define rdma_free_hw_stats_struct	kfree
#endif

/* Optional counters came with struct rdma_stat_desc. Without them, these do nothing. */
#ifdef PMACTR_HAVE_STAT_DESC
#define COMPAT_OPTIONAL_STATS	true
#else
#define COMPAT_OPTIONAL_STATS	false
#endif

static inline void pmactr_make_optional(struct rdma_stat_desc *desc)
{
#ifdef PMACTR_HAVE_STAT_DESC
	desc->flags = IB_STAT_FLAG_OPTIONAL;
#endif
}

static inline void pmactr_show_stat(struct rdma_hw_stats *stats, unsigned int index, bool shown)
{
#ifdef PMACTR_HAVE_STAT_DESC
	assign_bit(index, stats->is_disabled, !shown);
#endif
}

/* Return NULL for an optional counter, which has no file. */
static inline const char *pmactr_stat_file_name(const struct rdma_hw_stats *stats, int index)
{
#ifdef PMACTR_HAVE_STAT_DESC
	return stats->descs[index].flags & IB_STAT_FLAG_OPTIONAL ? NULL : stats->descs[index].name;
#else
	return stats->names[index];
#endif
}

static inline void pmactr_set_modify_stat(struct ib_device *ibdev,
					  int (*modify)(struct ib_device *ibdev, u32 num,
							unsigned int index, bool enable))
{
#ifdef PMACTR_HAVE_STAT_DESC
	ibdev->ops.modify_hw_stat = modify;
#endif
}

/* ib_core wants at least one statistic of each port. Hide it, where that can be done. */
static inline struct rdma_hw_stats *pmactr_alloc_empty_stats(void)
{
#ifdef PMACTR_HAVE_STAT_DESC
	static const struct rdma_stat_desc none = { "none", IB_STAT_FLAG_OPTIONAL };
	struct rdma_hw_stats *stats = rdma_alloc_hw_stats_struct(&none, 1, 0);

	if (stats)
		set_bit(0, stats->is_disabled);
	return stats;
#else
	static const struct rdma_stat_desc none = { "none" };

	return rdma_alloc_hw_stats_struct(&none, 1, 0);
#endif
}

static inline void pmactr_set_device_group(struct ib_device *ibdev,
					   const struct attribute_group *group)
{
#ifdef PMACTR_HAVE_DEVICE_GROUP
	ibdev->ops.device_group = group;
#else
	rdma_set_device_sysfs_group(ibdev, group);
#endif
}

#endif
