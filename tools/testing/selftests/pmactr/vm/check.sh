#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# check.sh quick|deep [PATTERN]: run the jobs whose names match, and count their results.
set -euo pipefail
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

LOGS=$BUILD/logs/${1:?usage: check.sh quick|deep [PATTERN]}
ONLY=${2:-}

# The main cases, in shares of about equal cost.
LOCAL=(totals.py lifecycle.py faults.py drivers.py failures.py polling.py params.py companion.py
	debugfs.py objects.py sub_devices.py groups.py contexts.py report.py)
REMOTE=(remote.py sweeps.py netlink.py command.py prometheus.py released.py hwcheck.py
	answers.py stand_in.py)
FABRIC=(fabric.py manners.py watches.py facts.py events.py recovery.py
	'changes.py meets outlives 20')
# Those that lean on what differs between kernels: ib_core, the MAD layer, sysfs and netlink.
PORTABILITY=(totals.py lifecycle.py 'failures.py tracepoints' params.py companion.py debugfs.py
	'objects.py raw_bytes soft_roce halfway being_read' 'remote.py peer driver_reload'
	'sweeps.py adapter module' netlink.py
	'manners.py hint' 'events.py follow namespace' 'groups.py rdma')
# Those that reach what compat/ supplies to Linux 5.10, which has other limits on listings.
OLDEST=(totals.py lifecycle.py params.py companion.py debugfs.py 'drivers.py mlx5_vf' old_kernel.py
	'objects.py cq one_word filter being_read' 'remote.py peer driver_reload' netlink.py
	'fabric.py lacks' 'facts.py old_errors' 'events.py follow' 'groups.py parameter')
# KASAN makes a guest three times slower. It gets the cases that make, share and free things.
CHECKED_LOCAL=('lifecycle.py rename another_source move_to leaving before_and_after'
	'faults.py short unanswered' 'params.py exclude_drops companion_off' 'companion.py renamed'
	'debugfs.py follows' 'objects.py oversized halfway' 'groups.py rdma a_watch' failslab.py)
CHECKED_REMOTE=('remote.py peer_follows follow_the_guid driver_reload two_watches'
	'sweeps.py gives_its_guid changes_hands' 'netlink.py bad_requests stalled filter'
	'watches.py replace' 'changes.py meets outlives' 'manners.py leaving' 'events.py follow namespace')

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

native()
{
	MAKEFLAGS='' strict "$LOGS/$1.build" make -C "$SELFTESTS/native/$1" || return
	MAKEFLAGS='' make -sC "$SELFTESTS/native/$1" run | sed 's/^/  /'
}

# Each of these lists is worked off by several workers at once, longest job first.
quick_jobs()
{
	job 6.12-local guest 6.12 1 "${LOCAL[@]}"
	job lint "$SELFTESTS/host/lint.sh"
	job 6.12-remote guest 6.12 1 "${REMOTE[@]}"
	job 6.12-fabric guest 6.12 1 "${FABRIC[@]}"
	job native-pma native pma
	job native-command native command
}

deep_jobs()
{
	job 7.3-local guest 7.3 1 "${CHECKED_LOCAL[@]}"
	job packages "$SELFTESTS/host/packages.sh"
	job 7.3-remote guest 7.3 1 "${CHECKED_REMOTE[@]}"
	job vendor "$SELFTESTS/host/vendor.sh"
	job tree "$SELFTESTS/host/tree.sh"
	job 6.1 guest 6.1 1 "${PORTABILITY[@]}" neighbours.py 'fabric.py restarted' dashboard.py
	job 5.10 guest 5.10 1 "${OLDEST[@]}"
	job rpm "$SELFTESTS/host/rpm.sh"
}

# These need two CPUs that really run at once. Soft-RoCE retransmits if it is kept waiting.
racing_jobs()
{
	PMACTR_APPEND=debug_objects job 7.3-races guest 7.3 2 rxe.py 'objects.py being_read' \
		'churn.py 12 under' 'changes.py 20'
	job 6.1-races guest 6.1 2 'churn.py 100 under' 'changes.py 150'
}

if [[ $1 == quick ]]; then
	"$VM/deps.sh" guest tests lint docs
else
	"$VM/deps.sh" guest tests deep deb
fi
rm -rf "$LOGS"
mkdir -p "$LOGS"
MAKEFLAGS='' strict "$BUILD/tools.log" make -C "$TOP/tools/pmactr"
"$VM/released.sh"
# Build it with every core, before the jobs compete for them.
[[ $1 == quick || ! 7.3-local7.3-remote7.3-races =~ $ONLY ]] || "$VM/kernel.sh" 7.3 >/dev/null
say "running; the jobs write to $LOGS as they go"

# One worker more than there are cores, since a guest often waits.
for ((worker = 0; worker <= $(nproc); worker++)); do
	"$1_jobs" &
done
wait
[[ $1 == quick ]] || racing_jobs

# A skipped test is not a pass.
results=$(cat "$LOGS"/*.log | grep -aE '^  (not )?ok ') || die "no job matches '$ONLY'"
passed=$(grep '^  ok' <<<"$results" | grep -vc '# SKIP' || true)
failed=$(($(wc -l <<<"$results") - passed))
echo
(cd "$LOGS" && grep -aHE '^  (not ok|ok .*# SKIP)' ./*.log) || true
say "took $((SECONDS / 60)) min $((SECONDS % 60)) s"
echo "$passed passed, $failed failed"
((failed == 0))
