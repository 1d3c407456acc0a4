# SPDX-License-Identifier: GPL-2.0
obj-$(CONFIG_INFINIBAND_PMACTR) += pmactr.o
obj-$(CONFIG_INFINIBAND_PMACTR_KUNIT_TEST) += tests/

pmactr-y := agent.o companion.o counters.o cycle.o device.o direct.o journal.o lane.o \
	    ledger.o main.o message.o netlink.o pace.o params.o poller.o port.o quirks.o \
	    readahead.o remote.o roster.o sysfs.o tally.o trace.o watch.o wire.o
pmactr-$(CONFIG_DEBUG_FS) += debugfs.o describe.o objects.o

# The standalone build links pmactr.ko some directories up, and sets the prefix.
pmactr-y := $(addprefix $(pmactr-prefix),$(pmactr-y))
pmactr-src := $(dir $(lastword $(MAKEFILE_LIST)))

ccflags-y += -I$(pmactr-src)

compat-users := $(pmactr-y)
include $(pmactr-src)compat/Makefile
