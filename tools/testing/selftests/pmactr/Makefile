# SPDX-License-Identifier: GPL-2.0
# "make run_tests" runs the tests on this host, as root. See the manual's page on testing.

FOLDERS := counting module watches command contexts stress

# The first is only for Linux 5.10, and the others need the 6.12 guest.
TEST_PROGS_EXTENDED := contexts/old_kernel.py $(wildcard mlx5/*.py)
TEST_PROGS := $(filter-out $(TEST_PROGS_EXTENDED) stress/kmemleak.py, \
			   $(wildcard $(addsuffix /*.py,$(FOLDERS)))) stress/kmemleak.py

.PHONY: all run_tests

all:
	$(MAKE) -C ../../../.. modules test-modules tools

run_tests:
	@./run.sh $(TEST_PROGS)
