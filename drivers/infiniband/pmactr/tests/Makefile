# SPDX-License-Identifier: GPL-2.0
obj-$(CONFIG_INFINIBAND_PMACTR_KUNIT_TEST) += pmactr_kunit.o

pmactr_kunit-y := main.o property_test.o tally_test.o wire_test.o

pmactr-src := $(dir $(lastword $(MAKEFILE_LIST)))../
ccflags-y += -I$(pmactr-src)

compat-users := main.o
include $(pmactr-src)compat/Makefile
