# SPDX-License-Identifier: GPL-2.0

KVER ?= $(shell uname -r)
KDIR ?= /lib/modules/$(KVER)/build
# Of the test kernels 6.1, 6.12 and 7.3, the one for "demo", "shell" and "bench".
KERNEL ?= 6.12

MODULE := drivers/infiniband/pmactr
SELFTESTS := tools/testing/selftests/pmactr
VM := $(SELFTESTS)/vm
KBUILD = $(MAKE) -C $(KDIR)

.PHONY: modules test-modules install clean kdir guest demo shell check

modules: kdir ## build pmactr.ko for the running kernel, or for KVER= or KDIR=
	+$(KBUILD) M=$(CURDIR) modules

test-modules: kdir ## build the simulator and the KUnit tests, for the same kernel
	+$(KBUILD) M=$(CURDIR)/$(SELFTESTS)/sim modules
	+if grep -qs ^CONFIG_KUNIT= $(KDIR)/.config; then \
		$(KBUILD) M=$(CURDIR)/$(MODULE)/tests CONFIG_INFINIBAND_PMACTR_KUNIT_TEST=m modules; \
	fi

kdir:
	@test -e $(KDIR)/Makefile || { \
		echo "No kernel headers in $(KDIR): install them, or set KDIR=." >&2; exit 1; }
