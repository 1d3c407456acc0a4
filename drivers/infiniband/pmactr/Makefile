# SPDX-License-Identifier: GPL-2.0
obj-$(CONFIG_INFINIBAND_PMACTR) += pmactr.o

pmactr-y := client.o main.o params.o
pmactr-y += $(addprefix publish/,companion.o facts.o hw_stats.o reader.o sysfs.o)
pmactr-y += $(addprefix publish/netlink/,change.o dump.o event.o family.o message.o \
		target.o)
pmactr-y += $(addprefix ports/,choice.o device.o log.o news.o port.o record.o remote.o \
		scope.o snapshot.o watched.o watchlist.o)
pmactr-y += $(addprefix mad/,agent.o direct.o exchange.o path.o poller.o stats.o trace.o \
		turn.o window.o worker.o)
pmactr-y += $(addprefix pma/,clearing.o counters.o cycle.o gate.o history.o identity.o \
		link.o optional.o portinfo.o probe.o quirks.o schedule.o sum.o sweep.o tally.o \
		totals.o wire.o)
pmactr-$(CONFIG_DEBUG_FS) += publish/debugfs.o $(addprefix contexts/,attributes.o listing.o print.o)

# The standalone build links pmactr.ko some directories up, and sets the prefix.
pmactr-y := $(addprefix $(pmactr-prefix),$(pmactr-y))
pmactr-src := $(dir $(lastword $(MAKEFILE_LIST)))

ccflags-y += -I$(pmactr-src)

compat-users := $(pmactr-y)
include $(pmactr-src)compat/Makefile
