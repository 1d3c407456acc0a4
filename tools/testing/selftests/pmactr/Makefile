# SPDX-License-Identifier: GPL-2.0
# "make run_tests" runs the tests on this host, as root. See the manual's page on testing.

TEST_PROGS := totals.py polling.py params.py companion.py lifecycle.py faults.py drivers.py \
	      failures.py debugfs.py objects.py remote.py sweeps.py fabric.py \
	      manners.py watches.py facts.py events.py netlink.py command.py \
	      prometheus.py released.py hwcheck.py churn.py rxe.py failslab.py kmemleak.py \
	      sub_devices.py neighbours.py answers.py groups.py dashboard.py contexts.py report.py \
	      recovery.py changes.py stand_in.py

# Only for Linux 5.10.
TEST_PROGS_EXTENDED := old_kernel.py

.PHONY: all run_tests

all:
	$(MAKE) -C ../../../.. modules test-modules tools
	vm/released.sh

run_tests:
	@./run.sh $(TEST_PROGS)
