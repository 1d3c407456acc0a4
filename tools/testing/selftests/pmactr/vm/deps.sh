#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# deps.sh GROUP...: install the Debian packages that a job lacks. None is a kernel.
set -euo pipefail
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

IBNETDISC="libibnetdisc-dev libibmad-dev libibumad-dev"
declare -A NEEDS=(
	[guest]="build-essential gcc-12 kmod cpio xz-utils busybox-static qemu-system-x86 pahole
		 libelf-dev debian-archive-keyring iproute2 infiniband-diags ibverbs-utils
		 ibverbs-providers pkg-config libmnl-dev libjson-c-dev python3 util-linux mount
		 ibsim-utils opensm ethtool libglib2.0-dev libsqlite3-dev $IBNETDISC"
	[tests]="prometheus-node-exporter prometheus prometheus-alertmanager git"
	[deep]="bc bison flex libssl-dev mmdebstrap lintian gcc-powerpc64-linux-gnu rpm e2fsprogs"
	[lint]="sparse shellcheck flake8 mypy perl groff-base python3-yaml python3-jsonschema"
	[docs]="python3-sphinx"
	[deb]="build-essential debhelper dh-dkms fakeroot pkg-config libmnl-dev libjson-c-dev
	       libglib2.0-dev libsqlite3-dev $IBNETDISC"
)

# Neither start nor enable a service on the host for the sake of a test.
install_quietly()
{
	local policy=/usr/sbin/policy-rc.d package

	if [[ ! -e $policy ]]; then
		printf '#!/bin/sh\nexit 101\n' | as_root tee "$policy" >/dev/null
		as_root chmod +x "$policy"
		trap 'as_root rm -f /usr/sbin/policy-rc.d' EXIT
	fi
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
	for package; do
		[[ $package =~ ^(opensm|prometheus.*)$ ]] || continue
		! command -v systemctl >/dev/null || as_root systemctl disable "$package" || true
	done
}

wanted=()
for group; do
	read -r -d '' -a packages <<<"${NEEDS[$group]}" || true
	wanted+=("${packages[@]}")
done

if ! grep -qsx ID=debian /etc/os-release; then
	[[ -n ${PMACTR_DEPS_OK:-} ]] && exit
	die "this is not Debian. Install your equivalents of these packages, and apt and dpkg," \
		"then set PMACTR_DEPS_OK=1 and PMACTR_MIRROR to a Debian mirror: ${wanted[*]}"
fi

missing=()
for package in $(printf '%s\n' "${wanted[@]}" | sort -u); do
	[[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
		missing+=("$package")
done

if ((${#missing[@]})); then
	say "installing ${missing[*]}"
	((EUID == 0)) || sudo -v
	logged "$BUILD/deps.log" as_root apt-get update
	logged "$BUILD/deps.log" install_quietly "${missing[@]}"
fi
