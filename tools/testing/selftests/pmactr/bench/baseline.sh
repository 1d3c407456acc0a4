#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# baseline.sh: build the command of release 0.2, with which history.py compares today's.
#
# A tarball or a shallow clone lacks that commit. That is no error here, so that the other
# benchmarks can run.
set -euo pipefail
# shellcheck source=../vm/common.sh
source "$(dirname "$0")/../vm/common.sh"

commit=6af9ca4e833c806155d553bfb5b7967b9c437be1
out=$BUILD/released/$commit

build()
{
	git -C "$TOP" archive $commit drivers include tools/pmactr | tar -x -C "$out" &&
		MAKEFLAGS='' make -C "$out/tools/pmactr" "-j$(nproc)" &&
		cp "$out/tools/pmactr/pmactr" "$out"
}

mkdir -p "$out"
[[ -e $out/pmactr ]] || build >"$out/log" 2>&1 </dev/null ||
	say "cannot build release 0.2, so the benchmark of the history will fail; see $out/log"
