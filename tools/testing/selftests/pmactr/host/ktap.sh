# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For the tests that run on the host. They load no module there.

# shellcheck source=../vm/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../vm/common.sh"
unset MAKEFLAGS MAKELEVEL
# The script's arguments select among its tests by substring, and each must match one.
WORDS=("$@")

# run_tests FUNCTION...: each runs with errexit, and its output is shown if it fails.
run_tests()
{
	local test word output chosen=() number=0 status=0

	for word in "${WORDS[@]}"; do
		printf '%s\n' "$@" | grep -qF -e "$word" || die "no test matches '$word'; they are: $*"
	done
	for test; do
		for word in "${WORDS[@]:-}"; do
			[[ $test == *"$word"* ]] && chosen+=("$test") && break
		done
	done
	set -- "${chosen[@]}"

	printf '  KTAP version 1\n  1..%d\n' $#
	for test; do
		output=$(exec 2>&1; set -euo pipefail; "$test")
		# In a condition, errexit would be off.
		# shellcheck disable=SC2181
		if (($? == 0)); then
			echo "  ok $((++number)) $test"
		else
			tail -n 60 <<<"$output" | sed 's/^/  # /'
			echo "  not ok $((++number)) $test"
			status=1
		fi
	done
	return $status
}

# unpack_old_release DIR: the last release that had no recorder and could not be suspended.
unpack_old_release()
{
	mkdir "$1"
	git -C "$TOP" archive 367a65e447367b3bde3dbc931298891269d02730 | tar -x -C "$1"
}

# contains TEXT PART
contains()
{
	[[ $1 == *"$2"* ]] || die "expected '$2' in: $1"
}

# silent COMMAND...
silent()
{
	local output

	output=$("$@" 2>&1) || die "$output"
	[[ -z $output ]] || die "$output"
}
