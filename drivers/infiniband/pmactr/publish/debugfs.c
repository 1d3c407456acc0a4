// SPDX-License-Identifier: GPL-2.0
/* The debugfs tree, and the files that show the module's own workings. */
#include <linux/seq_file.h>

#include "compat/compat.h"
#include "contexts/contexts.h"
#include "ports/port.h"
#include "publish/publish.h"

#define DIR_NAME_SIZE	(IB_DEVICE_NAME_MAX + 12)

static struct dentry *pmactr_debugfs_root;

static int pmactr_counters_show(struct seq_file *m, void *unused)
{
	const struct pmactr_tally *tally = pmactr_port_lock_row(m->private)->tally[PMACTR_STANDARD];
	unsigned long present = pmactr_tally_present(tally);
	unsigned int id;

	seq_printf(m, "%-31s %-20s %5s %20s %20s %8s %10s %14s\n", "name", "source", "width",
		   "last", "total", "ceilings", "own_clears", "foreign_clears");
	for_each_set_bit(id, &present, PMACTR_COUNTERS) {
		const struct pmactr_count *count = &tally->count[id];

		seq_printf(m, "%-31s %-20s %5u %20llu %20llu %8u %10u %14u\n",
			   pmactr_counters[id].name,
			   tally->group->attributes[pmactr_tally_attr(tally, id)].name,
			   pmactr_tally_field(tally, id)->width, count->last, count->total,
			   count->ceilings, count->own_clears, count->foreign_clears);
	}
	pmactr_port_unlock_row(m->private);
	return 0;
}

static void pmactr_show_outcomes(struct seq_file *m, struct pmactr_stats *stats, bool remote)
{
	static const char * const names[PMACTR_STATS] = {
		[PMACTR_STAT_SWEEPS] = "sweeps",
		[PMACTR_STAT_GETS] = "gets",
		[PMACTR_STAT_SETS] = "sets",
		[PMACTR_STAT_REPLIES] = "replies",
		[PMACTR_STAT_TIMEOUTS] = "timeouts",
		[PMACTR_STAT_BUSY] = "busy",
		[PMACTR_STAT_REDIRECTS] = "redirects",
		[PMACTR_STAT_REFUSALS] = "refusals",
		[PMACTR_STAT_BAD_REPLIES] = "bad_replies",
		[PMACTR_STAT_OTHER_ERRORS] = "other_errors",
		[PMACTR_STAT_SMPS] = "smps",
		[PMACTR_STAT_PATHS] = "paths",
	};
	const char *prefix = remote ? "remote_" : "";
	struct pmactr_outcomes outcomes;
	int i;

	spin_lock(&stats->lock);
	outcomes = stats->outcomes[remote];
	spin_unlock(&stats->lock);

	for (i = 0; i < PMACTR_STATS; i++)
		seq_printf(m, "%s%s %llu\n", prefix, names[i], outcomes.n[i]);
	seq_printf(m, "%slatency_mean_us %llu\n", prefix,
		   div64_u64(outcomes.latency_sum_us, outcomes.n[PMACTR_STAT_REPLIES] ?: 1));
	seq_printf(m, "%slatency_max_us %llu\n", prefix, outcomes.latency_max_us);
}

static int pmactr_stats_show(struct seq_file *m, void *unused)
{
	struct pmactr_port *port = m->private;
	const struct pmactr_tally *tally = pmactr_port_lock_row(port)->tally[PMACTR_STANDARD];

	seq_printf(m, "cap_mask 0x%04x\n", lower_32_bits(port->caps));
	seq_printf(m, "cap_mask2 0x%07x\n", upper_32_bits(port->caps));
	seq_printf(m, "backoff_ms %u\n", port->backoff_ms);
	seq_printf(m, "sets_paused_ms %lld\n",
		   max(ktime_ms_delta(tally->sets.retry_at, ktime_get()), 0LL));
	pmactr_port_unlock_row(port);

	pmactr_show_outcomes(m, &port->stats, false);
	pmactr_show_outcomes(m, &port->stats, true);
	return 0;
}

static int pmactr_errors_show(struct seq_file *m, void *unused)
{
	struct pmactr_stats *stats = &((struct pmactr_port *)m->private)->stats;
	char text[PMACTR_ATTEMPT_TEXT];
	unsigned int i;

	spin_lock(&stats->lock);
	for (i = 0; i < PMACTR_KEPT_ERRORS; i++) {
		const struct pmactr_attempt *attempt =
			&stats->errors[(stats->failures + i) % PMACTR_KEPT_ERRORS];
		struct timespec64 time = ktime_to_timespec64(ktime_mono_to_real(attempt->sent_at));

		if (attempt->err)
			seq_printf(m, "%ptT.%06ldZ %s\n", &time.tv_sec,
				   time.tv_nsec / NSEC_PER_USEC,
				   pmactr_attempt_text(attempt, text));
	}
	spin_unlock(&stats->lock);
	return 0;
}

static int pmactr_port_file_open(struct inode *inode, struct file *file,
				 int (*show)(struct seq_file *, void *))
{
	return capable(CAP_NET_ADMIN) ? single_open(file, show, inode->i_private) : -EPERM;
}

#define DEFINE_PORT_FILE(name)							\
static int pmactr_##name##_open(struct inode *inode, struct file *file)		\
{										\
	return pmactr_port_file_open(inode, file, pmactr_##name##_show);	\
}										\
										\
static const struct file_operations pmactr_##name##_fops = {			\
	.owner = THIS_MODULE,							\
	.open = pmactr_##name##_open,						\
	.read = seq_read,							\
	.llseek = seq_lseek,							\
	.release = single_release,						\
}

DEFINE_PORT_FILE(counters);
DEFINE_PORT_FILE(stats);
DEFINE_PORT_FILE(errors);

/* Two namespaces can each have a device of the same name. */
static const char *pmactr_dir_name(struct pmactr_dev *dev, char *name)
{
	if (dev->in_init_net)
		return dev_name(&dev->ibdev->dev);

	snprintf(name, DIR_NAME_SIZE, "%s@%u", dev_name(&dev->ibdev->dev), dev->ibdev->index);
	return name;
}

struct dentry *pmactr_debugfs_add(struct pmactr_dev *dev)
{
	struct dentry *top, *ports, *dir;
	char name[DIR_NAME_SIZE];
	u32 i;

	top = debugfs_create_dir(pmactr_dir_name(dev, name), pmactr_debugfs_root);
	pmactr_listing_add(dev->ibdev, top);

	ports = debugfs_create_dir("ports", top);
	for (i = 0; i < dev->nr_ports; i++) {
		struct pmactr_port *port = &dev->ports[i];

		snprintf(name, sizeof(name), "%u", port->num);
		dir = debugfs_create_dir(name, ports);
		debugfs_create_file("counters", 0400, dir, port, &pmactr_counters_fops);
		debugfs_create_file("stats", 0400, dir, port, &pmactr_stats_fops);
		debugfs_create_file("errors", 0400, dir, port, &pmactr_errors_fops);
	}
	return top;
}

void pmactr_debugfs_rename(struct dentry *top, struct pmactr_dev *dev)
{
	char name[DIR_NAME_SIZE];

	pmactr_rename_dentry(top, pmactr_dir_name(dev, name));
}

void __init pmactr_debugfs_module_init(void)
{
	pmactr_listing_module_init();
	pmactr_debugfs_root = debugfs_create_dir(KBUILD_MODNAME, NULL);
}

void pmactr_debugfs_module_exit(void)
{
	debugfs_remove(pmactr_debugfs_root);
}
