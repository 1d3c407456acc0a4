// SPDX-License-Identifier: GPL-2.0
/* /proc/pmactr_sim: write a command of ctl.c, then read its reply from the same descriptor. */
#include <linux/module.h>
#include <linux/proc_fs.h>

#include "sim.h"

static ssize_t sim_write(struct file *file, const char __user *buf, size_t size, loff_t *pos)
{
	char *reply = simple_transaction_get(file, buf, size);
	char *line;
	int len;

	if (IS_ERR(reply))
		return PTR_ERR(reply);

	line = kstrdup(reply, GFP_KERNEL);
	if (!line)
		return -ENOMEM;
	len = sim_command(strim(line), reply, SIMPLE_TRANSACTION_LIMIT);
	kfree(line);
	if (len < 0)
		return len;

	simple_transaction_set(file, len);
	return size;
}

/* Not in debugfs, so that pmactr can be tested on a kernel that has none. */
static const struct proc_ops sim_proc_ops = {
	.proc_write = sim_write,
	.proc_read = simple_transaction_read,
	.proc_release = simple_transaction_release,
};

static int __init sim_init(void)
{
	return proc_create(KBUILD_MODNAME, 0600, NULL, &sim_proc_ops) ? 0 : -ENOMEM;
}

static void __exit sim_exit(void)
{
	remove_proc_entry(KBUILD_MODNAME, NULL);
	sim_remove_all();
	sim_fabric_drain();
}

module_init(sim_init);
module_exit(sim_exit);

MODULE_DESCRIPTION("Simulated InfiniBand adapters and switches, for testing pmactr");
MODULE_LICENSE("GPL");
