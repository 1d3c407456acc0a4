# SPDX-License-Identifier: GPL-2.0
obj-$(CONFIG_INFINIBAND_PMACTR) += pmactr.o
obj-$(CONFIG_INFINIBAND_PMACTR_KUNIT_TEST) += tests/

pmactr-y := main.o params.o
pmactr-y += $(addprefix publish/,companion.o netlink/message.o netlink/dump.o reader.o sysfs.o)
pmactr-y += $(addprefix ports/,device.o port.o record.o remote.o watch.o watched.o)
pmactr-y += $(addprefix mad/,agent.o direct.o poller.o stats.o trace.o window.o)
pmactr-y += $(addprefix pma/,clearing.o counters.o cycle.o quirks.o tally.o wire.o)
pmactr-$(CONFIG_DEBUG_FS) += publish/debugfs.o contexts/listing.o contexts/print.o

# The standalone build links pmactr.ko some directories up, and sets the prefix.
pmactr-y := $(addprefix $(pmactr-prefix),$(pmactr-y))
pmactr-src := $(dir $(lastword $(MAKEFILE_LIST)))

ccflags-y += -I$(pmactr-src)

compat-users := $(pmactr-y)
include $(pmactr-src)compat/Makefile
