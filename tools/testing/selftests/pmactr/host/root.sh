# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Roots of the current Debian release, which are kept in the cache.

# debian_root NAME PACKAGE...: make the root unless it has these packages, and print its path.
debian_root()
{
	local root=$CACHE/root-trixie-$1 packages

	shift
	packages=$(IFS=,; echo "$*")
	if [[ $(cat "$root.complete" 2>/dev/null) != "$packages" ]]; then
		as_root rm -rf --one-file-system "$root"
		as_root env INITRD=No mmdebstrap --variant=apt "--include=$packages" \
			trixie "$root" "deb $(debian_mirror Debian) trixie main" \
			"deb $(debian_mirror Debian-Security) trixie-security main" >&2 || return
		echo "$packages" >"$root.complete"
	fi
	echo "$root"
}
