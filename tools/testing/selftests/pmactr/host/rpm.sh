#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The RPM packages, built outside the checkout. rpm installs them in a scratch root, where
# their scriptlets find a shell, and a dkms and a systemctl that only note their arguments.
# shellcheck source=ktap.sh
source "$(dirname "$0")/ktap.sh"

WORK=$(mktemp -d)
ROOT=$WORK/root
RPMS=$WORK/tarball/build/rpm
VERSION=$(sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' "$TOP/dkms.conf")
MODULE=pmactr/$VERSION
trap 'as_root rm -rf --one-file-system "$WORK"' EXIT

query()
{
	rpm --dbpath "$WORK/db" -qp "$@"
}

# transaction ARGUMENT...: run rpm, and print the calls that the scriptlets made.
transaction()
{
	: >"$ROOT/calls"
	as_root rpm --root "$ROOT" --dbpath /db --nodeps "$@" >&2
	cat "$ROOT/calls"
}

# lines LINE...: these, and no others, are on standard input.
lines()
{
	diff <(printf '%s\n' "$@") -
}

build_from_a_tarball()
{
	make -C "$TOP" dist
	mkdir "$WORK/tarball"
	tar -xf "$BUILD/pmactr-$VERSION.tar.gz" -C "$WORK/tarball" --strip-components=1
	cp -r "$WORK/tarball" "$WORK/origin"
	make -C "$WORK/tarball" rpm
	query --qf '%{NAME} %{VERSION} %{ARCH}\n' "$RPMS"/*.rpm |
		lines "pmactr-dkms $VERSION noarch" "pmactr-tools $VERSION $(uname -m)"
}

# The command's digest is left out, since its build ID covers the directory it was built in.
manifest()
{
	query --scripts --requires "$@"
	query --qf '[%{FILENAMES} %{FILEMODES:perms} %{FILESIZES} %{FILEDIGESTS}\n]' "$@" |
		sed '\|^/usr/bin/pmactr |s/ [^ ]*$//'
}

same_from_a_clone()
{
	git -C "$WORK/origin" init -q
	git -C "$WORK/origin" add -A
	git -C "$WORK/origin" -c user.name=test -c user.email=test@localhost commit -qm test
	git clone -q "file://$WORK/origin" "$WORK/clone"
	make -C "$WORK/clone" rpm
	manifest "$RPMS"/*.rpm >"$WORK/manifest"
	manifest "$WORK"/clone/build/rpm/*.rpm | diff "$WORK/manifest" -
}

contents_and_dependencies()
{
	local files needs

	files=$(query -l "$RPMS"/*.rpm)
	contains "$files" /usr/lib/systemd/system/pmactr-watch.service
	contains "$files" /usr/lib/systemd/system/pmactr-record.service
	contains "$files" /usr/lib/modprobe.d/pmactr-resume.conf
	contains "$files" /usr/libexec/pmactr/modprobe-hook
	contains "$files" /usr/share/man/man8/pmactr.8
	[[ $files != *selftests* && $files != */tests/* && $files != *.ko* ]]
	query --configfiles "$RPMS"/pmactr-tools-*.rpm | lines /etc/pmactr/watches
	query --qf '[%{FILEUSERNAME}:%{FILEGROUPNAME}\n]' "$RPMS"/*.rpm | sort -u | lines root:root
	query --requires "$RPMS"/pmactr-dkms-*.rpm | grep -x dkms
	needs=$(query --requires "$RPMS"/pmactr-tools-*.rpm)
	contains "$needs" libmnl.so
	contains "$needs" libjson-c.so
}

make_a_root()
{
	local name

	mkdir -p "$ROOT"/{bin,etc/default,textfiles} "$ROOT"/lib/modules/{old,new}/build \
		"$ROOT/lib/modules/no-headers"
	touch "$ROOT"/lib/modules/{old,new}/build/Makefile
	ln -s /nowhere "$ROOT/lib/modules/no-headers/build"
	cp "$(command -v busybox)" "$ROOT/bin"
	for name in sh basename grep ln mkdir readlink rm rmdir; do
		ln -s busybox "$ROOT/bin/$name"
	done
	cat >"$ROOT/bin/dkms" <<-'SCRIPT'
		#!/bin/sh
		[ "$1" = status ] || echo "${0##*/} $*" >>/calls
		[ ! -e /broken ]
	SCRIPT
	chmod +x "$ROOT/bin/dkms"
	ln -s dkms "$ROOT/bin/systemctl"
}

installing_builds_for_each_kernel_with_headers()
{
	make_a_root
	transaction -i "$RPMS"/*.rpm | lines "systemctl enable pmactr-watch.service" \
		"systemctl enable --now pmactr-record.service" \
		"systemctl enable pmactr.service" \
		"dkms add $MODULE" "dkms install $MODULE -k new" "dkms install $MODULE -k old" \
		"systemctl -q is-enabled pmactr.service" "systemctl start pmactr.service"
	[[ -L $ROOT/etc/infiniband/pre-stop-hook.sh ]]
	grep -x 'ExecStart=/usr/bin/pmactr .* /etc/pmactr/watches' \
		"$ROOT/usr/lib/systemd/system/pmactr-watch.service"
}

# Built as DKMS would: in a copy of the installed source, by the command in dkms.conf.
the_installed_files_count()
{
	local kernel

	kernel=$("$VM/kernel.sh" 6.1)
	cp -r "$ROOT/usr/src/pmactr-$VERSION" "$WORK/dkms"
	# shellcheck disable=SC2016
	(cd "$WORK/dkms" && kernel_source_dir=$kernel/build KCFLAGS=-g0 \
		bash -c 'source dkms.conf && ${MAKE[0]}')
	make -C "$kernel/build" "M=$WORK/tarball/${SELFTESTS#"$TOP/"}/sim" KCFLAGS=-g0 modules
	stage_guest "$kernel" "$WORK/guest" "$WORK/dkms" "$WORK/tarball/tools"
	"$VM/boot.sh" -1 "$WORK/guest" bash -exc "
		modprobe pmactr_sim
		echo add sim0 >/proc/pmactr_sim
		echo event sim0/1 symbol_error=77 >/proc/pmactr_sim
		modprobe pmactr
		timeout 60 sh -c 'until $ROOT/usr/bin/pmactr show | grep -E \"symbol_error +77\"
			do :; done'"
}

replacing_the_same_version_keeps_the_module_and_the_watches()
{
	echo 'sim0/1 peer' | as_root tee -a "$ROOT/etc/pmactr/watches"
	echo TEXTFILE_DIR=/textfiles | as_root tee "$ROOT/etc/default/pmactr"
	touch "$ROOT"/textfiles/{pmactr,other}.prom
	transaction --reinstall "$RPMS"/*.rpm >"$WORK/calls"
	grep ^dkms "$WORK/calls" | lines "dkms remove $MODULE --all" "dkms add $MODULE" \
		"dkms install $MODULE -k new" "dkms install $MODULE -k old"
	grep ^systemctl "$WORK/calls" | grep -v ' pmactr.service' |
		lines "systemctl daemon-reload" "systemctl try-restart pmactr-record.service"
	grep -x 'sim0/1 peer' "$ROOT/etc/pmactr/watches"
	[[ -e $ROOT/textfiles/pmactr.prom ]]
}

removal_leaves_only_the_edited_watches_even_if_dkms_fails()
{
	local units='pmactr-watch.service pmactr-record.service pmactr-log.service'

	units+=' pmactr-metrics.timer pmactr.service'
	touch "$ROOT/broken"
	transaction -e pmactr-dkms pmactr-tools | sort | lines "dkms remove $MODULE --all" \
		"systemctl daemon-reload" "systemctl disable $units" "systemctl stop $units"
	cd "$ROOT"
	find etc textfiles usr ! -type d | sort |
		lines etc/default/pmactr etc/pmactr/watches.rpmsave textfiles/other.prom
	[[ -z $(find usr -name '*pmactr*') ]]
}

an_upgrade_from_the_old_release_starts_the_recorder()
{
	rm "$ROOT/broken"
	unpack_old_release "$WORK/old"
	make -C "$WORK/old" rpm
	transaction -i "$WORK"/old/build/rpm/*.rpm
	transaction -U "$RPMS"/*.rpm >"$WORK/calls"
	grep ^dkms "$WORK/calls" | lines "dkms remove pmactr/0.1.0 --all" "dkms add $MODULE" \
		"dkms install $MODULE -k new" "dkms install $MODULE -k old"
	grep -x "systemctl enable --now pmactr-record.service" "$WORK/calls"
}

run_tests build_from_a_tarball same_from_a_clone contents_and_dependencies \
	installing_builds_for_each_kernel_with_headers the_installed_files_count \
	replacing_the_same_version_keeps_the_module_and_the_watches \
	removal_leaves_only_the_edited_watches_even_if_dkms_fails \
	an_upgrade_from_the_old_release_starts_the_recorder
