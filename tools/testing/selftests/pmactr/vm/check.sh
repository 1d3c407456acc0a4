#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# check.sh [PATTERN]: run the jobs whose names match, and count their KTAP results.
set -euo pipefail
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

LOGS=$BUILD/logs
ONLY=${1:-}

# The tests that need no more than a stock kernel, in shares of about equal cost.
LOCAL=(totals.py lifecycle.py faults.py drivers.py)
TOOLS=(polling.py params.py companion.py debugfs.py remote.py netlink.py command.py prometheus.py
	hwcheck.py)

# job NAME COMMAND...: whichever worker gets here first runs it.
job()
{
	local name=$1 start=$SECONDS
	shift

	[[ $name =~ $ONLY ]] && mkdir "$LOGS/.$name" 2>/dev/null || return 0
	PMACTR_CONSOLE=$LOGS/$name.console "$@" >"$LOGS/$name.log" 2>&1 </dev/null ||
		grep -q '^  not ok' "$LOGS/$name.log" ||
		echo "  not ok 0 $name did not finish cleanly" >>"$LOGS/$name.log"
	flock "$LOGS" sed "1i# $name, $((SECONDS - start)) s" "$LOGS/$name.log"
}

# guest KERNEL CPUS TEST...
guest()
{
	local kernel=$1 options=()

	(($2 > 1)) || options=(-1)
	shift 2
	[[ $kernel != 7.3 ]] || set -- "$@" kmemleak.py
	# shellcheck disable=SC2016
	flock "$BUILD/$kernel.lock" sh -c '[ -e "$0" ] || { "$@" && touch "$0"; }' \
		"$LOGS/.built-$kernel" "$VM/build.sh" "$kernel" || return
	"$VM/boot.sh" "${options[@]}" "$BUILD/$kernel" "$SELFTESTS/run.sh" "$@"
}

busy_jobs()
{
	job 7.3-tools guest 7.3 1 "${TOOLS[@]}"
	job 7.3-local guest 7.3 1 "${LOCAL[@]}" failures.py
	job 7.3-debug guest 7.3 1 kunit.py failslab.py
	job packages "$SELFTESTS/host/packages.sh"
	job vendor "$SELFTESTS/host/vendor.sh"
	job tree "$SELFTESTS/host/tree.sh"
	job lint "$SELFTESTS/host/lint.sh"
}

# These spend most of their time waiting.
stock_jobs()
{
	local kernel

	for kernel in 6.12 6.1; do
		job "$kernel-all" guest $kernel 1 "${LOCAL[@]}" failures.py "${TOOLS[@]}" objects.py
	done
}

# These need two CPUs that really run at once. Soft-RoCE retransmits if it is kept waiting.
racing_jobs()
{
	job 7.3-races guest 7.3 2 rxe.py objects.py churn.py
	job 6.12-races guest 6.12 2 churn.py
	job 6.1-races guest 6.1 2 churn.py
}

"$VM/deps.sh" guest tests lint docs deb
rm -rf "$LOGS"
mkdir -p "$LOGS"
MAKEFLAGS='' strict "$BUILD/tools.log" make -C "$TOP/tools/pmactr"
# Build it with every core, before the jobs compete for them.
[[ ! 7.3-tools7.3-local7.3-debug7.3-races =~ $ONLY ]] || "$VM/kernel.sh" 7.3 >/dev/null
say "running; the jobs write to $LOGS as they go"

busy_jobs &
busy_jobs &
stock_jobs
busy_jobs
wait
racing_jobs

# A skipped test is not a pass.
results=$(cat "$LOGS"/*.log | grep -aE '^  (not )?ok ') || die "no job matches '$ONLY'"
passed=$(grep '^  ok' <<<"$results" | grep -vc '# SKIP' || true)
failed=$(($(wc -l <<<"$results") - passed))
echo
(cd "$LOGS" && grep -aHE '^  (not ok|ok .*# SKIP)' ./*.log) || true
echo "$passed passed, $failed failed"
((failed == 0))
