# SPDX-License-Identifier: GPL-2.0
obj-$(CONFIG_INFINIBAND_PMACTR) += pmactr.o

pmactr-y := client.o main.o params.o compat/port_stats.o
pmactr-y += $(addprefix publish/,companion.o facts.o hw_stats.o provider.o reader.o sysfs.o)
pmactr-y += $(addprefix netlink/,change.o dump.o event.o family.o message.o suspend.o target.o)
pmactr-y += $(addprefix save/,format.o items.o mark.o restore.o)
pmactr-y += $(addprefix watches/,coverage.o list.o parking.o polling.o rows.o)
pmactr-y += $(addprefix ports/,device.o log.o news.o port.o scope.o table.o)
pmactr-y += $(addprefix mad/,agent.o direct.o exchange.o poller.o stats.o turn.o window.o worker.o)
pmactr-y += $(addprefix pma/,clearing.o counters.o counting.o cycle.o gate.o identity.o \
		jobs.o link.o portinfo.o probe.o quirks.o record.o row.o schedule.o sweep.o \
		tally.o transport.o wire.o)
pmactr-$(CONFIG_DEBUG_FS) += publish/debugfs.o $(addprefix contexts/,attributes.o listing.o print.o)

# The standalone build links pmactr.ko some directories up, and sets the prefix.
pmactr-y := $(addprefix $(pmactr-prefix),$(pmactr-y))
pmactr-src := $(dir $(lastword $(MAKEFILE_LIST)))

ccflags-y += -I$(pmactr-src)

compat-users := $(pmactr-y)
include $(pmactr-src)compat/Makefile
