# SPDX-License-Identifier: GPL-2.0

# Where the objects and the command go.
O := .

prefix ?= /usr/local
sysconfdir ?= /etc
libdir ?= $(prefix)/lib
unitdir ?= $(libdir)/systemd/system
modprobedir ?= $(libdir)/modprobe.d
PKG_CONFIG ?= pkg-config
LIBRARIES := glib-2.0 libmnl json-c sqlite3 libibnetdisc libibmad libibumad

CFLAGS ?= -O2 -g
override CFLAGS += -std=gnu11 -Wall -Wextra -Wno-missing-field-initializers -Wno-unused-parameter
# Enterprise Linux 8 has GLib 2.56, so the compiler is to warn of anything later.
override CPPFLAGS += -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_56 \
		     -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_56
override CPPFLAGS += -D_GNU_SOURCE -DSYSCONFDIR='"$(sysconfdir)"' -I../../include/uapi \
		     -iquote . -iquote ../../drivers/infiniband/pmactr \
		     $(shell $(PKG_CONFIG) --cflags $(LIBRARIES))
LDLIBS += $(shell $(PKG_CONFIG) --libs $(LIBRARIES))

# A file includes only from its own folder and from those after it. The first two are one layer.
FOLDERS := commands objects print recorder judge store select kernel records base
OBJECTS := $(patsubst %.c,$(O)/%.o,main.c $(sort $(wildcard $(FOLDERS:=/*.c))))
depfile = $(dir $(1)).$(notdir $(1)).d
DEPFILES := $(foreach object,$(OBJECTS),$(call depfile,$(object)))
UNITS := $(notdir $(wildcard systemd/*.service systemd/*.timer))

.PHONY: install clean libraries

$(O)/pmactr: $(OBJECTS)
	$(LINK.o) $^ $(LDLIBS) -o $@

$(OBJECTS): $(O)/%.o: %.c | libraries
	@mkdir -p $(@D)
	$(COMPILE.c) -MMD -MP -MF $(call depfile,$@) $< -o $@

-include $(DEPFILES)

libraries:
	@$(PKG_CONFIG) --exists $(LIBRARIES) 'glib-2.0 >= 2.56' 'json-c >= 0.13' 'sqlite3 >= 3.26' || { \
		echo "pmactr needs pkg-config and the headers of GLib 2.56, json-c 0.13 and" \
		     "SQLite 3.26 or later, libmnl and libibnetdisc (Debian: pkg-config" \
		     "libglib2.0-dev libjson-c-dev libsqlite3-dev libmnl-dev libibnetdisc-dev" \
		     "libibmad-dev libibumad-dev)." >&2; \
		exit 1; }

install: $(O)/pmactr
	install -D -t $(DESTDIR)$(prefix)/bin $<
	install -D pmactr-hwcheck.py $(DESTDIR)$(prefix)/bin/pmactr-hwcheck
	install -D -m 644 -t $(DESTDIR)$(prefix)/share/man/man8 pmactr.8 pmactr-hwcheck.8
	install -D -m 644 completion.bash $(DESTDIR)$(prefix)/share/bash-completion/completions/pmactr
	install -D -m 644 -t $(DESTDIR)$(prefix)/share/pmactr prometheus/*.yml \
		prometheus/dashboard.json examples/limits.example examples/npd-plugin.json
	install -D -t $(DESTDIR)$(prefix)/share/pmactr examples/slurm-prolog examples/slurm-epilog \
		examples/slurm-health examples/npd-plugin
	install -D -t $(DESTDIR)$(prefix)/libexec/pmactr prometheus/write-textfile
	install -D -m 644 -t $(DESTDIR)$(libdir)/udev/rules.d systemd/90-pmactr.rules
	install -D -t $(DESTDIR)$(prefix)/libexec/pmactr modprobe/modprobe-hook modprobe/openibd-hook
	install -d $(DESTDIR)$(unitdir) $(DESTDIR)$(sysconfdir)/pmactr $(DESTDIR)$(modprobedir)
	sed 's|@prefix@|$(prefix)|g' modprobe/pmactr-resume.conf \
		>$(DESTDIR)$(modprobedir)/pmactr-resume.conf
	for unit in $(UNITS); do \
		sed 's|@prefix@|$(prefix)|; s|@sysconfdir@|$(sysconfdir)|' systemd/$$unit \
			>$(DESTDIR)$(unitdir)/$$unit || exit; \
	done
	test -e $(DESTDIR)$(sysconfdir)/pmactr/watches || \
		install -m 644 -t $(DESTDIR)$(sysconfdir)/pmactr systemd/watches

clean:
	$(RM) $(O)/pmactr $(OBJECTS) $(DEPFILES)
