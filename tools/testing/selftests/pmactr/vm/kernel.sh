#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# kernel.sh NAME: put a test kernel in the cache and print its directory.
#
#   5.10, 6.1, 6.12   Debian's stock kernels: vmlinuz, build/ and lib/modules/
#   7.3               the same three, built from source with debug.config
#   source-X.Y        Debian's source tree of that version
#
# Packages are unpacked, never installed, and apt keeps its state in the cache.
set -euo pipefail
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

APT=$CACHE/apt
APT_OPTIONS=(
	-o "Dir::Etc::SourceList=$APT/sources.list" -o Dir::Etc::SourceParts=/dev/null
	-o "Dir::State::Lists=$APT/lists" -o Dir::State::status=/dev/null
	-o "Dir::Cache=$APT/cache" -o "APT::Sandbox::User=$(id -un)"
)

# What KASAN and UBSAN check in the debug kernel: the code that is handed a module's memory.
# Checking the rest would slow the build and every guest. Other modules are checked whole.
SANITIZED="drivers/infiniband/% drivers/base/% fs/debugfs/% fs/kernfs/% fs/sysfs/% fs/seq_file.o
	kernel/locking/% kernel/params.o kernel/sched/build_utility.o kernel/time/timer.o
	kernel/workqueue.o lib/% net/core/skbuff.o net/netlink/%"

# use_suite SUITE...
use_suite()
{
	local suite label

	mkdir -p "$APT/lists/partial" "$APT/cache/archives/partial"
	for suite; do
		label=Debian
		[[ $suite != *-security ]] || label=Debian-Security
		echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]" \
			"$(debian_mirror "$label") $suite main"
	done >"$APT/sources.list"
	logged "$APT/update.log" apt-get "${APT_OPTIONS[@]}" --error-on=any update
}

# depends PACKAGE REGEX: the direct dependencies that match.
depends()
{
	apt-cache "${APT_OPTIONS[@]}" depends "$1" |
		awk -v re="$2" '$1 == "Depends:" && $2 ~ re { print $2 }'
}

# unpack DIR PACKAGE...
unpack()
{
	local dir=$1 deb
	shift

	say "fetching $*"
	mkdir -p "$dir/debs"
	(cd "$dir/debs" && logged "$APT/download.log" apt-get "${APT_OPTIONS[@]}" download "$@")
	for deb in "$dir"/debs/*.deb; do
		dpkg-deb -x "$deb" "$dir"
	done
	rm -r "$dir/debs"
}

# stock DIR SUITE FLAVOUR: exact versions leave the archive, so follow the meta-packages.
stock()
{
	local dir=$1 image headers release

	use_suite "$2" "$2-security"
	image=$(depends "linux-image-$3" ^linux-image)
	headers=$(depends "linux-headers-$3" ^linux-headers)
	release=${image#linux-image-}
	# shellcheck disable=SC2046
	unpack "$dir" "$image" "$headers" $(depends "$headers" '^linux-(headers|kbuild)')

	[[ -d $dir/lib/modules/$release/kernel ]] || ln -sfn usr/lib "$dir/lib"
	sed -i "s|/usr/src/|$dir/usr/src/|" "$dir/usr/src/$headers/Makefile"
	# Debian 12 lacks the compiler that built Debian 11's kernel.
	sed -i 's/gcc-10/gcc-12/' "$dir/usr/src/$headers/.kernelvariables"
	ln -s "usr/src/$headers" "$dir/build"
	ln -s "boot/vmlinuz-$release" "$dir/vmlinuz"
	depmod -b "$dir" "$release"
}

source_tree()
{
	local dir=$1

	case $2 in
	5.10) use_suite bullseye bullseye-security ;;
	6.*) use_suite bookworm bookworm-security ;;
	*) use_suite trixie-backports ;;
	esac
	unpack "$dir/package" "linux-source-$2"
	tar -xf "$dir/package/usr/src/linux-source-$2.tar.xz" -C "$dir" --strip-components=1
	rm -r "$dir/package"
}

debug()
{
	local dir=$1 source missing sanitize="\$(if \$(filter ${SANITIZED//$'\n'},\$@),,n)"
	local -a make

	source=$(provide "source-$2")
	make=(make -C "$source" "O=$dir/build" "-j$(nproc)" {KASAN,UBSAN}"_SANITIZE=$sanitize")
	say "building Linux $2 with KASAN and lockdep, once; this takes about 10 minutes on two cores"
	logged "$dir/log" "${make[@]}" tinyconfig
	cat "$VM/guest.config" "$VM/debug.config" >>"$dir/build/.config"
	logged "$dir/log" "${make[@]}" olddefconfig
	if missing=$(grep -h ^CONFIG "$VM"/{guest,debug}.config | grep -vxFf "$dir/build/.config"); then
		die "Linux $2 did not take: $missing"
	fi
	logged "$dir/log" "${make[@]}" bzImage modules
	logged "$dir/log" "${make[@]}" "INSTALL_MOD_PATH=$dir" modules_install
	ln -s build/arch/x86/boot/bzImage "$dir/vmlinuz"
}

# Jobs run side by side, and share apt's state.
lock()
{
	mkdir -p "$CACHE"
	exec {locked}>"$CACHE/lock"
	flock "$locked"
}

provide()
{
	local dir=$CACHE/$1

	# A changed configuration is another kernel.
	[[ $1 != 7.3 ]] || dir+=-$(grep -h CONFIG_ "$VM"/{guest,debug}.config |
		cat - <(echo "$SANITIZED") | sha256sum | cut -c-8)
	[[ $1 =~ ^(source-)?(5\.10|6\.1|6\.12|7\.3)$ ]] ||
		die "unknown kernel '$1': use 5.10, 6.1, 6.12 or 7.3"

	[[ -e $dir/.complete || -n ${locked:-} ]] || lock
	if [[ ! -e $dir/.complete ]]; then
		rm -rf "$dir"
		mkdir -p "$dir"
		case $1 in
		5.10) stock "$dir" bullseye amd64 ;;
		6.1) stock "$dir" bookworm amd64 ;;
		6.12) stock "$dir" bookworm 6.12-amd64 ;;
		7.3) debug "$dir" "$1" ;;
		source-*) source_tree "$dir" "${1#source-}" ;;
		esac >&2
		touch "$dir/.complete"
	fi
	echo "$dir"
}

shopt -s inherit_errexit
unset MAKEFLAGS
provide "${1:?usage: kernel.sh NAME}"
