// SPDX-License-Identifier: GPL-2.0
/*
 * A client's statistics on a port, for an ib_core that has no interface for them. This adds
 * files to hw_counters/, and puts files of its own in place of those in counters/. It uses only
 * exported functions, writes to nothing of ib_core's, and undoes all that it has done.
 */
#include <linux/delay.h>

#include "port_stats.h"

#ifndef PMACTR_HAVE_IB_PORT_STATS_H

#define COUNTERS_DIR	"counters"

struct pmactr_added_file {
	struct ib_port_attribute attr;
	struct ib_port_stats *ps;	/* NULL unless the file has been added */
};

static struct attribute *pmactr_no_attrs[] = { NULL };

static const struct attribute_group pmactr_hw_dir = {
	.name = "hw_counters",
	.attrs = pmactr_no_attrs,
};

/* Return the attribute of a file in a port's directory @dir, or NULL. */
static struct attribute *pmactr_find_file(struct kobject *port, const char *dir, const char *name)
{
	struct kernfs_node *parent = sysfs_get_dirent(port->sd, dir);
	struct kernfs_node *file = parent ? sysfs_get_dirent(parent, name) : NULL;
	struct attribute *attr = file ? file->priv : NULL;

	sysfs_put(file);
	sysfs_put(parent);
	return attr;
}

static ssize_t pmactr_added_show(struct ib_device *ibdev, u32 num, struct ib_port_attribute *attr,
				 char *buf)
{
	struct pmactr_added_file *file = container_of(attr, struct pmactr_added_file, attr);
	struct ib_port_stats *ps = file->ps;
	u64 value;

	mutex_lock(&ps->stats->lock);
	ps->update(ps);
	value = ps->stats->value[file - ps->files];
	mutex_unlock(&ps->stats->lock);
	return sysfs_emit(buf, "%llu\n", value);
}

/*
 * The files are added one by one, and a name that the driver has is left to it. sysfs would warn
 * of such a name, and since it removes files by name, it would later take the driver's away.
 */
int ib_port_register_stats(struct ib_device *ibdev, u32 port_num, struct ib_port_stats *ps)
{
	struct kobject *port = pmactr_port_kobj(ibdev, port_num);
	struct kernfs_node *dir = sysfs_get_dirent(port->sd, pmactr_hw_dir.name);
	int i, err;

	sysfs_put(dir);
	mutex_init(&ps->stats->lock);
	ps->files = kcalloc(ps->stats->num_counters, sizeof(*ps->files), GFP_KERNEL);
	if (!ps->files)
		return -ENOMEM;

	err = dir ? 0 : sysfs_create_group(port, &pmactr_hw_dir);
	ps->made_dir = !dir && !err;
	for (i = 0; !err && i < ps->stats->num_counters; i++) {
		const char *name = pmactr_stat_file_name(ps->stats, i);
		struct pmactr_added_file *file = &ps->files[i];

		if (!name || pmactr_find_file(port, pmactr_hw_dir.name, name))
			continue;

		pmactr_port_attr_init(&file->attr, name, pmactr_added_show);
		file->ps = ps;
		err = sysfs_add_file_to_group(port, &file->attr.attr, pmactr_hw_dir.name);
		if (err)
			file->ps = NULL;
	}
	if (err)
		ib_port_unregister_stats(ibdev, port_num, ps);
	return err;
}

/* Removing a file waits for its readers. */
void ib_port_unregister_stats(struct ib_device *ibdev, u32 port_num, struct ib_port_stats *ps)
{
	struct kobject *port = pmactr_port_kobj(ibdev, port_num);
	int i;

	for (i = 0; i < ps->stats->num_counters; i++)
		if (ps->files[i].ps)
			sysfs_remove_file_from_group(port, &ps->files[i].attr.attr,
						     pmactr_hw_dir.name);
	if (ps->made_dir)
		sysfs_remove_group(port, &pmactr_hw_dir);
	kfree(ps->files);
}

static ssize_t pmactr_replaced_show(struct ib_device *ibdev, u32 num,
				    struct ib_port_attribute *attr, char *buf)
{
	struct ib_port_counter *counter = container_of(attr, struct ib_port_counter, attr);
	u64 value;

	wait_for_completion(&counter->handed_over);
	return counter->read(counter, &value) ?: sysfs_emit(buf, "%llu\n", value);
}

/* Nothing else would ever bring ib_core's file back, so this waits for memory if it must. */
static void pmactr_put_back(struct kobject *port, const struct attribute *original)
{
	while (sysfs_add_file_to_group(port, original, COUNTERS_DIR) == -ENOMEM)
		msleep(20);
}

/*
 * sysfs cannot exchange two files, so the name is missing for a moment, and a descriptor that
 * is open fails from then on. To keep that moment short, the hardware is read only afterwards.
 */
int ib_port_register_counter(struct ib_device *ibdev, u32 port_num,
			     struct ib_port_counter *counter)
{
	struct kobject *port = pmactr_port_kobj(ibdev, port_num);
	char *text;
	int err;

	counter->original = pmactr_find_file(port, COUNTERS_DIR, counter->name);
	if (!counter->original)
		return 0;

	text = (char *)get_zeroed_page(GFP_KERNEL);
	if (!text)
		return -ENOMEM;

	init_completion(&counter->handed_over);
	pmactr_port_attr_init(&counter->attr, counter->name, pmactr_replaced_show);
	sysfs_remove_file_from_group(port, counter->original, COUNTERS_DIR);
	err = sysfs_add_file_to_group(port, &counter->attr.attr, COUNTERS_DIR);
	if (err)
		pmactr_put_back(port, counter->original);
	else if (pmactr_port_attr_show(port, counter->original, text) < 0 ||
		 kstrtou64(text, 10, &counter->handover))
		counter->handover = 0;
	complete_all(&counter->handed_over);
	free_page((unsigned long)text);
	return err;
}

void ib_port_unregister_counter(struct ib_device *ibdev, u32 port_num,
				struct ib_port_counter *counter)
{
	struct kobject *port = pmactr_port_kobj(ibdev, port_num);

	if (!counter->original)
		return;

	sysfs_remove_file_from_group(port, &counter->attr.attr, COUNTERS_DIR);
	pmactr_put_back(port, counter->original);
}

#endif
