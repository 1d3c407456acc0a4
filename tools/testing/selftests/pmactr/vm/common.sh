# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# Paths and helpers for the scripts that run on the host.

VM=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
SELFTESTS=$(dirname "$VM")
TOP=$(realpath "$SELFTESTS/../../../..")
BUILD=$TOP/build
CACHE=${PMACTR_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/pmactr}
PATH=$PATH:/usr/sbin:/sbin

say()
{
	echo "${0##*/}: $*" >&2
}

die()
{
	say "$@"
	exit 1
}

as_root()
{
	if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# logged LOG COMMAND...: keep a long command quiet unless it fails.
logged()
{
	local log=$1
	shift
	mkdir -p "$(dirname "$log")"
	"$@" >"$log" 2>&1 && return
	tail -n 40 "$log" >&2
	die "'$*' failed; its output is in $log"
}

# debian_mirror LABEL: where this host fetches "Debian" or "Debian-Security".
debian_mirror()
{
	local uri=$PMACTR_MIRROR

	if [[ -n $uri ]]; then
		[[ $1 == Debian ]] || uri=${uri%/}-security
	else
		# shellcheck disable=SC2016
		uri=$(apt-get indextargets --format '$(REPO_URI)' \
			'Created-By: Packages' "Label: $1" | sed -n 1p)
	fi
	[[ -n $uri ]] ||
		die "apt knows no $1 archive: run 'apt-get update' or set PMACTR_MIRROR"
	echo "$uri"
}
: "${PMACTR_MIRROR:=}"

# link_sources DIR: kbuild writes beside the source, so each kernel gets a tree of links.
link_sources()
{
	mkdir -p "$1"
	find "$1" -xtype l -delete
	(cd "$TOP" && find Kbuild Makefile drivers include tools/testing/selftests/pmactr/{sim,mlx5_core} \
		-type f \( -name '*.[ch]' -o -name '*.sh' -o -name Kbuild -o -name Makefile \) \
		! -name '*.mod.c' ! -name compat-config.h -printf '%p\0') |
		while IFS= read -r -d '' file; do
			[[ -e $1/$file ]] && continue
			mkdir -p "$1/$(dirname "$file")"
			ln -s "$TOP/$file" "$1/$file"
		done
}

# strict LOG COMMAND...: like logged, and a warning is an error.
strict()
{
	logged "$@"
	if grep -iE -A3 '(warning|error):' "$1" >&2; then
		die "the build warned; its output is in $1"
	fi
}

# build_modules KDIR DIR [VARIABLE...]: pmactr and the test modules, with W=1.
# Debugging information would take a quarter of the time, and guests have timeouts to meet.
build_modules()
{
	local kdir=$1 dir=$2
	shift 2

	link_sources "$dir"
	MAKEFLAGS='' strict "$dir/log" nice make -C "$dir" "-j$(nproc)" "KDIR=$kdir" W=1 \
		KCFLAGS=-g0 CONFIG_DEBUG_INFO_BTF_MODULES= "$@" modules test-modules
}

# stage_guest KERNEL OUT [DIR...]: write OUT/initrd and OUT/lib/modules, with the
# kernel's modules that the tests use and all those found in the DIRs.
stage_guest()
{
	local kernel=$1 out=$2 release modules file
	shift 2

	release=${RELEASE:-$(ls "$kernel/lib/modules")}
	modules=$out/lib/modules/$release
	rm -rf "${out:?}/lib" "$out/initrd.d"
	mkdir -p "$modules" "$out/initrd.d/bin"
	cp "$kernel/lib/modules/$release"/modules.builtin{,.modinfo} "$modules"
	touch "$modules/modules.order"

	# closure MODULE...: their files in load order; a kernel may lack some, or have them built in.
	closure()
	{
		modprobe -C /dev/null -d "$kernel" -S "$release" -aq --show-depends "$@" |
			awk '$1 == "insmod" && !seen[$2]++ { print $2 }' || true
	}
	# copy FILE DIR: uncompressed, which the guest would be slow to do.
	copy()
	{
		xz -dcf "$1" >"$2/$(basename "$1" .xz)"
	}

	for file in $(closure team ib_core ib_umad ib_uverbs rdma_rxe crc32_generic dummy veth \
		sch_netem bonding); do
		copy "$file" "$modules"
	done
	(($# == 0)) || find "$@" -name '*.ko' -exec cp -t "$modules" {} \;
	depmod -b "$out" "$release"

	: >"$out/initrd.d/modules"
	for file in $(closure virtio_pci 9pnet_virtio 9p overlay); do
		copy "$file" "$out/initrd.d"
		basename "$file" .xz >>"$out/initrd.d/modules"
	done
	cp "$(command -v busybox)" "$out/initrd.d/bin"
	cp "$VM/init" "$out/initrd.d"
	(cd "$out/initrd.d" && find . | cpio --quiet -o -H newc) >"$out/initrd"
	ln -sfn "$kernel/vmlinuz" "$out/vmlinuz"
}

# built KERNEL: whichever job needs it first builds it.
built()
{
	# shellcheck disable=SC2016
	flock "$BUILD/$1.lock" sh -c '[ -e "$0" ] || { "$@" && touch "$0"; }' \
		"${LOGS:-$(mktemp -d)}/.built-$1" "$VM/build.sh" "$1"
}

# job NAME COMMAND...: run it if its name matches $ONLY, unless another worker has taken it.
# A command that dies ends only its own subshell, and counts as a failure.
job()
{
	local name=$1 start=$SECONDS
	shift

	[[ $name =~ $ONLY ]] && mkdir "$LOGS/.$name" 2>/dev/null || return 0
	(PMACTR_CONSOLE=$LOGS/$name.console "$@") >"$LOGS/$name.log" 2>&1 </dev/null ||
		grep -q '^  not ok' "$LOGS/$name.log" ||
		echo "  not ok 0 $name did not finish cleanly" >>"$LOGS/$name.log"
	flock "$LOGS" sed "1i# $name, $((SECONDS - start)) s" "$LOGS/$name.log"
}
