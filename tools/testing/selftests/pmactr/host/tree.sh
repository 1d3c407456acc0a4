#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The module's directory and header drop into a kernel tree, and build for other targets.
# shellcheck source=ktap.sh
source "$(dirname "$0")/ktap.sh"

LINUX=$("$VM/kernel.sh" source-7.3) || exit
# Beside the source, for hard links.
WORK=$(mktemp -d "$CACHE/tree.XXXXXX")
trap 'rm -rf "$WORK"' EXIT
DIR=drivers/infiniband/pmactr

drops_in()
{
	cp -al "$LINUX" "$WORK/linux"
	cd "$WORK/linux"
	cp -r "$TOP/$DIR" $DIR
	cp "$TOP/include/uapi/rdma/pmactr_netlink.h" include/uapi/rdma
	sed -i "/^endif # INFINIBAND\$/i source \"$DIR/Kconfig\"" drivers/infiniband/Kconfig
	# shellcheck disable=SC2016
	sed -i '$a obj-$(CONFIG_INFINIBAND_PMACTR) += pmactr/' drivers/infiniband/Makefile
	grep -q pmactr drivers/infiniband/Kconfig
}

# build ARCH CROSS_COMPILE OPTION...: leaves the module's objects in $out/$DIR.
build()
{
	local make=(nice make -C "$WORK/linux" "O=$WORK/$1" "ARCH=$1" "CROSS_COMPILE=$2"
		"-j$(nproc)")

	out=$WORK/$1
	shift 2
	"${make[@]}" tinyconfig
	printf 'CONFIG_%s\n' MODULES=y NET=y INET=y PCI=y INFINIBAND=y "$@" >>"$out/.config"
	"${make[@]}" olddefconfig
	"${make[@]}" prepare
	strict "$out/log" "${make[@]}" W=1 $DIR/
	grep -q HAVE_RESTRACK_BEGIN_DEL "$out/$DIR/compat-config.h"
}

module_for_32_bits()
{
	build i386 '' INFINIBAND_PMACTR=m DEBUG_FS=y
	contains "$(readelf -h "$out/$DIR/pmactr.o")" ELF32
	contains "$(nm -u "$out/$DIR/pmactr.o")" debugfs_create_dir
	# The kernel has no helpers for 64-bit division.
	[[ ! $(nm -u "$out/$DIR/pmactr.o") =~ __u?(div|mod|divmod)di[34] ]]
}

built_in_for_big_endian_without_debugfs()
{
	build powerpc powerpc64-linux-gnu- INFINIBAND_PMACTR=y PPC64=y CPU_BIG_ENDIAN=y
	contains "$(readelf -h "$out/$DIR/mad/poller.o")" 'big endian'
	contains "$(ar t "$out/$DIR/built-in.a")" family.o
	[[ $(readelf -Ws "$out/$DIR"/*.o "$out/$DIR"/*/*.o) != *debugfs_* ]]
}

runs_with_debugfs_off()
{
	built 6.12
	PMACTR_APPEND=debugfs=off "$VM/boot.sh" -1 "$BUILD/6.12" sh -ec "
		[ ! -e /sys/kernel/debug ]
		$SELFTESTS/run.sh 'counting/totals.py stuck' 'module/lifecycle.py rename before_and_after'
		rmmod pmactr_sim
		$VM/demo.sh | tee /tmp/demo
		grep -E '^7 more +124507 +7 +7 +124507\$' /tmp/demo
		grep '^(exit status 2)' /tmp/demo
		tail -n 1 /tmp/demo | grep ^OK:"
}

run_tests drops_in module_for_32_bits built_in_for_big_endian_without_debugfs runs_with_debugfs_off
