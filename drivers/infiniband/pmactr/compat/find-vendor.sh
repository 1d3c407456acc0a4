#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# find-vendor.sh SYSROOT RELEASE ROOT...: print the directory, under one of the ROOTs, with
# the headers of the vendor's ib_core that kernel RELEASE loads. Print nothing if it loads
# its own, and fail if it loads a vendor's that has no headers.
set -eu

sysroot=$1
release=$2
shift 2
PATH=$PATH:/usr/sbin:/sbin

# A kernel need not be installed to be built for.
module=$(modinfo -b "$sysroot" -k "$release" -n ib_core 2>/dev/null) || module=
case $module in
'' | '(builtin)' | */"$release"/kernel/*)
	module=
	names=$release
	;;
*)
	# weak-updates lends a module to later kernels, but its headers stay under the name
	# of the kernel that it was built for. "default" may serve any kernel, so it is last.
	names="$(modinfo -F vermagic "$module" | cut -d' ' -f1) $release default"
	;;
esac

for name in $names; do
	for root; do
		for dir in "$root"/*/"$name" "$root/$name"; do
			if [ -e "$dir/Module.symvers" ]; then
				echo "$dir"
				exit
			fi
		done
	done
done

[ -n "$module" ] || exit 0
echo "Linux $release loads $module, whose headers are not in: $*" >&2
echo "Install the vendor's development package, or set OFED_DIR=." >&2
exit 1
