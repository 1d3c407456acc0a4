# SPDX-License-Identifier: GPL-2.0
obj-$(CONFIG_INFINIBAND_PMACTR) += pmactr.o

pmactr-y := agent.o companion.o counters.o cycle.o device.o direct.o journal.o ledger.o \
	    main.o pace.o params.o poller.o port.o quirks.o sysfs.o tally.o trace.o wire.o

# The standalone build links pmactr.ko some directories up, and sets the prefix.
pmactr-y := $(addprefix $(pmactr-prefix),$(pmactr-y))
pmactr-src := $(firstword $(wildcard $(srctree)/$(src)/$(pmactr-prefix)) $(src)/$(pmactr-prefix))

ccflags-y += -I$(pmactr-src)

compat-users := $(pmactr-y)
include $(pmactr-src)compat/Makefile
