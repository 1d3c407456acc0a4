#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# released.sh: build the command of each released commit, for module/released_interfaces.py.
#
# A tarball or a shallow clone lacks those commits. That is no error here, so that
# the other tests can run: module/released_interfaces.py fails for each command that it does not find.
set -euo pipefail
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

# build COMMIT DIR
build()
{
	git -C "$TOP" archive "$1" drivers include tools/pmactr | tar -x -C "$2" &&
		MAKEFLAGS='' make -C "$2/tools/pmactr" "-j$(nproc)" &&
		cp "$2/tools/pmactr/pmactr" "$2"
}

sed -n 's/^commit //p' "$SELFTESTS/module/released.txt" | while read -r commit; do
	out=$BUILD/released/$commit
	[[ ! -e $out/pmactr ]] || continue
	mkdir -p "$out"
	build "$commit" "$out" >"$out/log" 2>&1 </dev/null ||
		say "cannot build the command of $commit, so module/released_interfaces.py will fail; see $out/log"
done
