#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The packages and "make dkms-install", in a clean Debian 13 root outside the checkout.
# shellcheck source=ktap.sh
source "$(dirname "$0")/ktap.sh"
# shellcheck source=root.sh
source "$(dirname "$0")/root.sh"

WORK=$(mktemp -d "$CACHE/packages.XXXXXX")
ROOT=$WORK/root
trap 'as_root rm -rf --one-file-system "$WORK"' EXIT

# Only today's packages are built as a user builds them. Debugging information takes long.
QUICK=(env 'MAKEFLAGS=KCFLAGS=-g0 CONFIG_DEBUG_INFO_BTF_MODULES=')

# The mounts end with the command.
in_root()
{
	# shellcheck disable=SC2016
	as_root unshare -m sh -ec 'mount --rbind /dev "$0/dev"; mount -t proc proc "$0/proc"
		exec nice chroot "$0" env -i PATH=/usr/sbin:/usr/bin "$@"' "$ROOT" "$@"
}

# The guests boot the usual kernel. The other one, for real time, only gets modules built for it.
kernel()
{
	find "$ROOT/lib/modules/" -mindepth 1 -maxdepth 1 "$@" -name '*-rt-*' -printf '%f'
}

inventory()
{
	in_root find /boot /etc /usr /var/lib ! -path '/var/lib/dpkg/*' ! -path '/var/lib/dkms/mok.*' |
		sort
}

build_and_pass_lintian()
{
	make -C "$TOP" deb
	lintian --fail-on error "$BUILD"/deb/*.changes
	[[ $(for deb in "$BUILD"/deb/*.deb; do dpkg-deb -c "$deb"; done) != *selftests* ]]
}

# The same bytes, so the tests below speak for all three.
same_from_a_tarball_and_a_clone()
{
	local tree deb

	mkdir "$WORK/tarball"
	tar -xf "$BUILD"/pmactr-*.tar.gz -C "$WORK/tarball" --strip-components=1
	cp -r "$WORK/tarball" "$WORK/origin"
	git -C "$WORK/origin" init -q
	git -C "$WORK/origin" add -A
	git -C "$WORK/origin" -c user.name=test -c user.email=test@localhost commit -qm test
	git clone -q "file://$WORK/origin" "$WORK/clone"

	for tree in tarball clone; do
		make -C "$WORK/$tree" deb
		for deb in "$BUILD"/deb/*.deb; do
			cmp "$deb" "$WORK/$tree/build/deb/${deb##*/}"
		done
	done
}

make_a_clean_root()
{
	local base

	base=$(debian_root packages dkms linux-{headers,image}{,-rt}-amd64 systemd udev python3 \
		libmnl0 libjson-c5 libibnetdisc5t64 libglib2.0-0t64 libsqlite3-0)
	as_root cp -a "$base" "$ROOT"
	as_root cp -r "$WORK/tarball" "$ROOT/opt/source"
	inventory >"$WORK/before"
}

# The next test upgrades these. The guest needs their module, so it is built for one kernel.
install_the_old_release()
{
	unpack_old_release "$WORK/old"
	make -C "$WORK/old" deb
	as_root cp -r "$WORK/old/build/deb" "$ROOT/opt/old"
	# shellcheck disable=SC2016
	in_root "${QUICK[@]}" sh -ec 'headers=$(echo /lib/modules/*-rt-*/build)
		mv "$headers" /opt/old/headers
		dpkg -i /opt/old/*.deb
		mv /opt/old/headers "$headers"
		cp /lib/modules/*/updates/dkms/pmactr.ko* /opt/old'
}

dkms_builds_for_both_kernels()
{
	local status

	as_root mkdir -p "$ROOT/etc/infiniband"
	echo 'echo ours' | as_root tee "$ROOT/etc/infiniband/post-start-hook.sh"
	contains "$(in_root sh -c 'dpkg -i /opt/source/build/deb/*.deb' 2>&1)" \
		'add this line to /etc/infiniband/post-start-hook.sh'
	grep -x 'echo ours' "$ROOT/etc/infiniband/post-start-hook.sh"
	as_root rm "$ROOT/etc/infiniband/post-start-hook.sh"
	in_root /usr/libexec/pmactr/openibd-hook install
	status=$(in_root dkms status)
	[[ $(grep -cE '^pmactr/.*: installed' <<<"$status") == 2 ]] || die "$status"
	[[ -z $(in_root find /usr -name 'pmactr_sim*') ]]
}

# Only /var/lib/pmactr is kept from one boot to the next.
boot()
{
	"$VM/boot.sh" -1 -s -d "$WORK/state" -r "$ROOT" "$WORK/guest" \
		"/opt/source/${SELFTESTS#"$TOP/"}/host/$1"
}

boots_and_serves_totals()
{
	local release

	release=$(kernel !)
	in_root "${QUICK[@]}" make -C /opt/source "-j$(nproc)" "KVER=$release" test-modules
	RELEASE=$release stage_guest "$ROOT" "$WORK/guest"
	ln -sf "$ROOT/boot/vmlinuz-$release" "$WORK/guest/vmlinuz"
	mkfs.ext4 -q "$WORK/state" 100M
	echo '/dev/vda /var/lib/pmactr ext4 x-systemd.device-timeout=0' | as_root tee "$ROOT/etc/fstab"
	boot installed.sh
}

a_reboot_acquits_no_link()
{
	boot rebooted.sh
}

removal_leaves_nothing()
{
	# systemd takes this line, which would be a command to a shell.
	echo 'METRICS=local brief' | as_root tee "$ROOT/etc/default/pmactr"
	in_root dpkg --purge pmactr-tools pmactr-dkms
	in_root rm /etc/default/pmactr
	inventory | diff "$WORK/before" -
}

dkms_install_from_source()
{
	local release

	release=$(kernel)
	in_root "${QUICK[@]}" make -C /opt/source "KVER=$release" dkms-install
	contains "$(in_root modprobe -S "$release" --show-depends pmactr)" updates/dkms/pmactr.ko
	in_root make -C /opt/source dkms-uninstall
	inventory | diff "$WORK/before" -
}

plain_make_install()
{
	local release

	release=$(kernel)
	in_root "${QUICK[@]}" make -C /opt/source "-j$(nproc)" "KVER=$release" install
	contains "$(in_root modprobe -S "$release" --show-depends pmactr)" /pmactr.ko
}

run_tests build_and_pass_lintian same_from_a_tarball_and_a_clone make_a_clean_root \
	install_the_old_release dkms_builds_for_both_kernels boots_and_serves_totals \
	a_reboot_acquits_no_link removal_leaves_nothing dkms_install_from_source plain_make_install
