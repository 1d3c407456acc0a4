#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Building against an ib_core that is not the kernel's own. Debian's stands in
# for a vendor's, rebuilt with other structures and with the traps of NVIDIA's OFED.
# shellcheck source=ktap.sh
source "$(dirname "$0")/ktap.sh"

KERNEL=$("$VM/kernel.sh" 6.1) || exit
RELEASE=$(ls "$KERNEL/lib/modules")
WORK=$BUILD/vendor
OFED=$WORK/ofa_kernel/x86_64/$RELEASE
rm -rf "$WORK"

# build_ib_core [VARIABLE...]
build_ib_core()
{
	make -C "$KERNEL/build" "M=$OFED/core" "-j$(nproc)" KCFLAGS=-g0 "$@" modules
	cp "$OFED/core/Module.symvers" "$OFED"
}

rebuild_ib_core()
{
	local linux

	linux=$("$VM/kernel.sh" source-6.1)
	mkdir -p "$OFED"/include/{linux,uapi}
	cp -r "$linux/include/rdma" "$OFED/include"
	cp -r "$linux/include/uapi/rdma" "$OFED/include/uapi"
	cp -r "$linux/drivers/infiniband/core" "$OFED"
	cd "$OFED"

	# Its headers compile only after those of its compat layer.
	echo '#define VENDOR_WORDS 25' >include/linux/compat-2.6.h
	sed -i '/^struct ib_device\(_ops\)\? {/a long vendor_private[VENDOR_WORDS];' \
		include/rdma/ib_verbs.h
	# That layer supplies headers that the kernel lacks, and has HAVE_ macros of its own.
	cat >include/linux/unaligned.h <<-HEADER
		#ifdef HAVE_LINUX_UNALIGNED_H
		#include_next <linux/unaligned.h>
		#else
		#include <asm/unaligned.h>
		#endif
	HEADER
	# Its objects leave the resource table only after the driver has destroyed them.
	sed -i '/rdma_restrack_\(begin\|abort\)_del/d; s/restrack_commit_del/restrack_del/' core/verbs.c
	sed -i 's/rdma_restrack_begin_del/vendor_unused/' core/*.[ch]
	sed -i '/u32 next_id;/a #ifdef WIDE_TABLE\nlong vendor_private;\n#endif' core/restrack.h
	cat >core/Kbuild <<-KBUILD
		include \$(src)/Makefile
		obj-m := ib_core.o
		LINUXINCLUDE := -I$OFED/include -I$OFED/include/uapi \$(LINUXINCLUDE) \\
			-include $OFED/include/linux/compat-2.6.h
		# Only these look inside the table, so only they are built again when it changes.
		\$(foreach user,counters nldev restrack,\$(eval CFLAGS_\$(user).o := \$(TABLE)))
	KBUILD
	build_ib_core
	[[ $(<Module.symvers) != *rdma_restrack_begin_del* ]]
}

chosen()
{
	make -sC "$TOP" kdir "OFED_ROOT=$WORK/ofa_kernel" "SYSROOT=$WORK/root" "$@" 2>&1 || echo refused
}

found_for_the_target_kernel_only()
{
	contains "$(chosen "KDIR=$KERNEL/build")" "against the ib_core in $OFED"
	contains "$(chosen "KDIR=$("$VM/kernel.sh" 6.12)/build")" "against its own ib_core"
	contains "$(chosen "KDIR=$KERNEL/build" OFED_DIR=)" "against its own ib_core"
	contains "$(chosen "KDIR=$KERNEL/build" "OFED_DIR=$WORK")" "lacks Module.symvers"
}

# later_kernel_loads DIR: Linux 6.12 finds the stand-in, which was built for 6.1, in DIR.
later_kernel_loads()
{
	local kernel release

	kernel=$("$VM/kernel.sh" 6.12)
	release=$(ls "$kernel/lib/modules")
	rm -rf "$WORK/root"
	mkdir -p "$WORK/root/lib/modules/$release/$1"
	ln -s "$OFED/core/ib_core.ko" "$WORK/root/lib/modules/$release/$1"
	depmod -b "$WORK/root" "$release"
	later=KDIR=$kernel/build
}

weak_updates_lead_to_the_older_kernel_and_default_is_last()
{
	local later default=$WORK/ofa_kernel/default

	mkdir "$default"
	ln -s "$OFED"/{include,Module.symvers} "$default"
	later_kernel_loads weak-updates/vendor
	contains "$(chosen "$later")" "against the ib_core in $OFED"

	mkdir "$WORK/only-default"
	mv "$default" "$WORK/only-default"
	contains "$(chosen "$later" "OFED_ROOT=$WORK/only-default")" "in $WORK/only-default/default"
	later_kernel_loads kernel/drivers/infiniband/core
	contains "$(chosen "$later" "OFED_ROOT=$WORK/only-default")" "against its own ib_core"
}

a_vendor_without_headers_is_refused()
{
	local later nowhere=OFED_ROOT=$WORK/nowhere

	later_kernel_loads updates/dkms
	[[ $(chosen "$later" "$nowhere") == *updates/dkms/ib_core.ko,\ whose\ headers*refused ]]
	contains "$(chosen "$later" "$nowhere" OFED_DIR=)" "against its own ib_core"
	contains "$(make -sC "$TOP" help "$later" "$nowhere" "SYSROOT=$WORK/root")" modules
}

# in_guest SCRIPT: with the vendor's ib_core, pmactr, and a port that has 7 errors.
in_guest()
{
	stage_guest "$KERNEL" "$WORK" "$WORK/src" "$OFED/core"
	"$VM/boot.sh" -1 "$WORK" bash -exc "
		modprobe pmactr_sim
		echo add sim0 >/proc/pmactr_sim
		echo event sim0/1 symbol_error=7 >/proc/pmactr_sim
		modprobe pmactr
		timeout 60 sh -c 'until rdma statistic show | grep -q \"symbol_error 7\"; do :; done'
		pmactr show | grep -E 'symbol_error +7'
		cd /sys/class/infiniband/sim0/ports/1
		$1
		rmmod pmactr"
}

counts_and_lists_qps()
{
	build_modules "$KERNEL/build" "$WORK/src" "OFED_ROOT=$WORK/ofa_kernel"
	silent sed '/^#define PMACTR_HAVE_/d' "$WORK/src/compat-config.h"
	in_guest 'grep -x 7 pma_counters/symbol_error
		grep "type GSI state RTS port 1 send_cq - recv_cq -" /sys/kernel/debug/pmactr/sim0/qp'
}

a_named_stack_with_another_table_is_distrusted()
{
	build_ib_core TABLE=-DWIDE_TABLE
	build_modules "$KERNEL/build" "$WORK/src" "OFED_DIR=$OFED"
	in_guest 'grep -x 7 hw_counters/pma_symbol_error
		cat /sys/kernel/debug/pmactr/sim0/qp |& grep "not supported"'
}

run_tests rebuild_ib_core found_for_the_target_kernel_only \
	weak_updates_lead_to_the_older_kernel_and_default_is_last a_vendor_without_headers_is_refused \
	counts_and_lists_qps a_named_stack_with_another_table_is_distrusted
