# SPDX-License-Identifier: GPL-2.0
# Builds pmactr.ko outside a kernel tree.

CONFIG_INFINIBAND_PMACTR := m
pmactr-prefix := drivers/infiniband/pmactr/

subdir-ccflags-y += -I$(src)/include -I$(src)/include/uapi

include $(src)/$(pmactr-prefix)Makefile
