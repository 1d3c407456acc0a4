// SPDX-License-Identifier: GPL-2.0
/* pmactr: free-running 64-bit totals of InfiniBand port counters. */
#include <linux/module.h>

#include "publish/companion.h"
#include "publish/debugfs.h"
#include "publish/netlink/family.h"
#include "publish/sysfs.h"
#include "version.h"

static int __init pmactr_init(void)
{
	int err;

	pmactr_sysfs_module_init();

	err = pmactr_poller_module_init();
	if (err)
		return err;

	err = pmactr_companion_module_init();
	if (err)
		goto err_poller;

	pmactr_debugfs_module_init();

	err = pmactr_device_module_init();
	if (err)
		goto err_debugfs;

	err = pmactr_netlink_module_init();
	if (err)
		goto err_device;

	return 0;

err_device:
	pmactr_device_module_exit();
err_debugfs:
	pmactr_debugfs_module_exit();
	pmactr_companion_module_exit();
	pmactr_ledger_module_exit();
err_poller:
	pmactr_poller_module_exit();
	return err;
}

static void __exit pmactr_exit(void)
{
	pmactr_netlink_module_exit();
	pmactr_device_module_exit();
	pmactr_debugfs_module_exit();
	pmactr_companion_module_exit();
	pmactr_ledger_module_exit();
	pmactr_poller_module_exit();
}

module_init(pmactr_init);
module_exit(pmactr_exit);

MODULE_DESCRIPTION("Free-running 64-bit totals of InfiniBand port counters");
MODULE_LICENSE("GPL");
MODULE_VERSION(PMACTR_VERSION);
