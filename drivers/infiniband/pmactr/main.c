// SPDX-License-Identifier: GPL-2.0
/* pmactr: free-running 64-bit totals of InfiniBand port counters. */
#include <linux/module.h>

#include "client.h"
#include "netlink/netlink.h"
#include "params.h"
#include "ports/port.h"
#include "publish/publish.h"
#include "save/save.h"
#include "version.h"
#include "watches/watch.h"

static int __init pmactr_init(void)
{
	int err;

	if (!pmactr_is_suspended())
		pmactr_remove_mark();
	pmactr_sysfs_module_init();
	pmactr_log_module_init();

	err = pmactr_table_module_init();
	if (err)
		return err;

	err = pmactr_worker_module_init();
	if (err)
		goto err_table;

	err = pmactr_companion_module_init();
	if (err)
		goto err_worker;

	pmactr_debugfs_module_init();

	err = pmactr_client_module_init();
	if (err)
		goto err_debugfs;

	err = pmactr_netlink_module_init();
	if (err)
		goto err_client;

	return 0;

err_client:
	pmactr_client_module_exit();
err_debugfs:
	pmactr_parked_flush();
	pmactr_debugfs_module_exit();
	pmactr_companion_module_exit();
	pmactr_scope_module_exit();
err_worker:
	pmactr_worker_module_exit();
err_table:
	pmactr_table_module_exit();
	pmactr_log_module_exit();
	return err;
}

static void __exit pmactr_exit(void)
{
	pmactr_netlink_module_exit();
	/* Stop all pollers at once, even in a clear, since the totals go with the module. */
	pmactr_worker_signal_all(NULL, PMACTR_SIGNAL_STOP | PMACTR_SIGNAL_ABORT);
	pmactr_client_module_exit();
	pmactr_debugfs_module_exit();
	pmactr_companion_module_exit();
	pmactr_scope_module_exit();
	pmactr_worker_module_exit();
	pmactr_parked_flush();
	pmactr_table_module_exit();
	pmactr_log_module_exit();
}

module_init(pmactr_init);
module_exit(pmactr_exit);

MODULE_DESCRIPTION("Free-running 64-bit totals of InfiniBand port counters");
MODULE_LICENSE("GPL");
MODULE_VERSION(PMACTR_VERSION);
