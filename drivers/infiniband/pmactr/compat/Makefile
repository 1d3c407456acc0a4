# SPDX-License-Identifier: GPL-2.0
#
# Writes compat-config.h for the objects in $(compat-users). Distributions
# backport freely, so nothing here looks at a version number.

compat-dir := $(dir $(lastword $(MAKEFILE_LIST)))

# A vendor's headers go before the kernel's, and may bring a compat layer of their own.
ifneq ($(OFED_DIR),)
LINUXINCLUDE := -I$(OFED_DIR)/include -I$(OFED_DIR)/include/uapi $(LINUXINCLUDE) \
	$(addprefix -include ,$(wildcard $(OFED_DIR)/include/linux/compat-2.6.h))
endif

# What ib_core exports is in Module.symvers, or in its source in a kernel tree.
compat-exports := $(if $(KBUILD_EXTMOD), \
	$(or $(KBUILD_EXTRA_SYMBOLS),$(objtree)/Module.symvers), \
	$(srctree)/drivers/infiniband/core/restrack.c)

quiet_cmd_compat = GEN     $@
      cmd_compat = $(CONFIG_SHELL) $(compat-dir)probe.sh "$(strip $(compat-exports))" \
	$(CC) $(NOSTDINC_FLAGS) $(LINUXINCLUDE) $(KBUILD_CPPFLAGS) $(KBUILD_CFLAGS) \
	-include $(srctree)/include/linux/compiler_types.h >$@

$(obj)/compat-config.h: $(compat-dir)probe.sh $(compat-dir)probes.c $(wildcard $(compat-exports)) \
			FORCE
	$(call if_changed,compat)

$(addprefix $(obj)/,$(compat-users)): $(obj)/compat-config.h

ccflags-y += -I$(obj) -include $(compat-dir)backports.h
targets += compat-config.h
clean-files += compat-config.h
