# SPDX-License-Identifier: GPL-2.0

KVER ?= $(shell uname -r)
KDIR ?= /lib/modules/$(KVER)/build
# The guest of "demo", "shell" and "bench": 5.10, 6.1, 6.12 or 7.3.
KERNEL ?= 6.12

MODULE := drivers/infiniband/pmactr
SELFTESTS := tools/testing/selftests/pmactr
VM := $(SELFTESTS)/vm
VERSION := $(shell sed -n 's/.*PMACTR_VERSION "\(.*\)"/\1/p' $(MODULE)/version.h)
DKMS_DIR := /usr/src/pmactr-$(VERSION)

RELEASE := $(shell sed -n 's/.*UTS_RELEASE "\(.*\)"/\1/p' \
		$(KDIR)/include/generated/utsrelease.h 2>/dev/null)
# Where a vendor's stack keeps its headers. SYSROOT= is the root that has /lib/modules.
OFED_ROOT ?= /usr/src/ofa_kernel /usr/src/ofa_kernel-dkms
FIND_VENDOR = sh $(MODULE)/compat/find-vendor.sh '$(or $(SYSROOT),/)' '$(RELEASE)' $(OFED_ROOT)
# If that fails, "kdir" says why; the targets that build no module go on.
OFED_DIR ?= $(shell $(FIND_VENDOR) 2>/dev/null)
OFED := $(abspath $(OFED_DIR))

KBUILD = $(MAKE) -C $(KDIR) OFED_DIR=$(OFED) $(if $(OFED),KBUILD_EXTRA_SYMBOLS=$(OFED)/Module.symvers)
SOURCES = find $(1) -type f ! -name '*.o' ! -name '*.ko' ! -name '*.mod*' ! -name '.*.cmd' \
	! -name '.*.d' ! -name compat-config.h ! -name Module.symvers ! -name modules.order \
	! -name '*.pyc' ! -path tools/pmactr/pmactr

.PHONY: modules tools install dkms-source dkms-install dkms-uninstall deb rpm dist demo shell \
	check check-deep lint bench docs test-modules clean help kdir guest

modules: kdir ## build pmactr.ko for the running kernel, or for KVER= or KDIR=
	+$(KBUILD) M=$(CURDIR) modules

tools: ## build the command, tools/pmactr/pmactr
	+$(MAKE) -C tools/pmactr

install: modules ## install pmactr.ko; "make -C tools/pmactr install" does the command
	+$(KBUILD) M=$(CURDIR) INSTALL_MOD_PATH=$(or $(INSTALL_MOD_PATH),$(DESTDIR)) modules_install
	$(if $(INSTALL_MOD_PATH)$(DESTDIR),,depmod $(RELEASE))

dkms-install: ## let DKMS build and install the module, now and for each new kernel
	@command -v dkms >/dev/null || { echo "Install the dkms package first." >&2; exit 1; }
	-dkms status pmactr/$(VERSION) | grep -q . && dkms remove pmactr/$(VERSION) --all
	+$(MAKE) dkms-source
	dkms install pmactr/$(VERSION) -k $(KVER)

dkms-uninstall: ## undo dkms-install
	dkms remove pmactr/$(VERSION) --all
	$(RM) -r $(DKMS_DIR)

deb: dist ## build the Debian packages pmactr-dkms and pmactr-tools in build/deb/
	@$(VM)/deps.sh deb
	$(RM) -r build/deb && mkdir build/deb
	tar -xf build/pmactr-$(VERSION).tar.gz -C build/deb
	cd build/deb/pmactr-$(VERSION) && MAKEFLAGS= dpkg-buildpackage -b -uc -us
	$(RM) -r build/deb/pmactr-$(VERSION)

rpm: dist ## build the RPM packages pmactr-dkms and pmactr-tools in build/rpm/
	$(RM) -r build/rpm
	MAKEFLAGS= rpmbuild -tb --nodeps --define '_topdir $(CURDIR)/build/rpm/work' \
		--define '_rpmdir $(CURDIR)/build/rpm' \
		--define '_rpmfilename %%{NAME}-%%{VERSION}-%%{RELEASE}.%%{ARCH}.rpm' \
		build/pmactr-$(VERSION).tar.gz
	$(RM) -r build/rpm/work

dist: ## write a source tarball to build/
	mkdir -p build
	$(call SOURCES,.ci .flake8 .gitignore Documentation Kbuild LICENSE Makefile README.md debian \
		dkms.conf drivers include patches rpm tools CHANGELOG.md) | \
		tar -czf build/pmactr-$(VERSION).tar.gz --transform 's|^|pmactr-$(VERSION)/|' \
		--owner=0 --group=0 -T -

demo: guest ## watch pmactr beside the kernel's own counter, in a virtual machine
	@$(VM)/boot.sh build/$(KERNEL) $(VM)/demo.sh

shell: guest ## get a prompt in that virtual machine; FABRIC=1 adds a fat tree and OpenSM
	@$(VM)/boot.sh -i build/$(KERNEL) $(if $(FABRIC),$(VM)/fabric-shell.py,$(VM)/demo.sh shell)

check: ## run the linters and the main tests, or only ONLY='pattern' of the jobs
	@$(VM)/check.sh quick '$(ONLY)'

check-deep: ## run the rest: other kernels, KASAN, races, packages; takes ONLY= too
	@$(VM)/check.sh deep '$(ONLY)'

lint: ## run only the linters and type checkers
	@$(VM)/check.sh quick lint

bench: guest ## print each speed figure beside its baseline, or only ONLY=name; takes ROUNDS=
	@$(SELFTESTS)/bench/baseline.sh
	@$(CC) -O2 -Wall -D_GNU_SOURCE -Iinclude/uapi -Itools/pmactr -o build/probe \
		$(SELFTESTS)/bench/probe.c \
		$(addprefix tools/pmactr/,kernel/netlink.o records/port_id.o base/*.o) \
		$$(pkg-config --cflags --libs glib-2.0 libmnl)
	@[ "$(ONLY)" = day ] || \
		$(VM)/boot.sh build/$(KERNEL) env ROUNDS=$(ROUNDS) $(SELFTESTS)/bench/bench.py $(ONLY)
	@[ "$(or $(ONLY),day)" != day ] || MAKEFLAGS= $(MAKE) -sC $(SELFTESTS)/native/command bench \
		SANITIZE=-O2 O=$(CURDIR)/build/native-fast

docs: ## build the manual as HTML in build/docs/
	@$(VM)/deps.sh docs
	/usr/bin/python3 -m sphinx -q -W -n -E -C -D project=pmactr \
		Documentation/infiniband/pmactr build/docs

test-modules: kdir ## build the simulator, to run tests on this host
	+$(KBUILD) M=$(CURDIR)/$(SELFTESTS)/sim modules

clean: ## remove all that was built; the cache of test kernels stays
	$(RM) -r build
	find . \( -name '*.o' -o -name '*.ko' -o -name '*.mod' -o -name '*.mod.c' -o -name '.*.cmd' \
		-o -name '.*.d' -o -name compat-config.h -o -name Module.symvers \
		-o -name modules.order -o -path ./tools/pmactr/pmactr \) ! -path './.git/*' -delete

help: ## list these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 16

kdir:
	@test -e $(KDIR)/Makefile || { \
		echo "No kernel headers in $(KDIR): install them, or set KDIR=." >&2; exit 1; }
	@$(if $(filter file,$(origin OFED_DIR)),$(FIND_VENDOR) >/dev/null)
	@test -z '$(OFED)' || test -e '$(OFED)/Module.symvers' -a -d '$(OFED)/include/rdma' || { \
		echo "OFED_DIR=$(OFED) lacks Module.symvers or include/rdma." >&2; exit 1; }
	@echo "Building for $(RELEASE) against $(if $(OFED),the ib_core in $(OFED),its own ib_core)"

dkms-source:
	$(call SOURCES,Kbuild Makefile dkms.conf drivers include) \
		-exec install -D -m 644 {} $(DESTDIR)$(DKMS_DIR)/{} \;
	chmod +x $(DESTDIR)$(DKMS_DIR)/$(MODULE)/compat/probe.sh

guest:
	@$(VM)/deps.sh guest
	@echo "Building for the $(KERNEL) guest..."
	@$(MAKE) -s -C tools/pmactr
	@$(VM)/build.sh $(KERNEL)
