#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# released.sh: build the command of the released commit, for released.py.
set -euo pipefail
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

commit=$(sed -n 's/^commit //p' "$SELFTESTS/released.txt")
out=$BUILD/released

if ! git -C "$TOP" cat-file -e "$commit" 2>/dev/null; then
	say "the history lacks $commit, so only its recorded names are checked"
elif [[ ! -e $out/pmactr ]]; then
	mkdir -p "$out"
	git -C "$TOP" archive "$commit" drivers include tools/pmactr | tar -x -C "$out"
	MAKEFLAGS='' logged "$out/log" make -C "$out/tools/pmactr"
	cp "$out/tools/pmactr/pmactr" "$out"
fi
