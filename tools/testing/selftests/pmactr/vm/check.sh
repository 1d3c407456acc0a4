#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# check.sh quick|deep [PATTERN]: run the jobs whose names match, and count their results.
set -euo pipefail
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

export LOGS=$BUILD/logs/${1:?usage: check.sh quick|deep [PATTERN]}
ONLY=${2:-}

# The main cases, in shares of about equal cost.
LOCAL=(counting/{totals,bad_replies,drivers,failure_reports,polling,optional_groups}.py
	module/{lifecycle,parameters,companion,debugfs_files}.py contexts/{listings,qp_cq_mr}.py)
REMOTE=(watches/{remote_ports,interrupted_sweeps}.py module/{netlink,released_interfaces}.py
	command/{show_and_watch,metrics,hwcheck,verdicts,report,stand_in,soft_roce}.py
	module/real_port.py)
FABRIC=(watches/{on_ibsim,congestion,packets_sent,watch_list}.py
	counting/{times_and_links,recovery,perfmgr}.py
	module/event_log.py 'stress/concurrent_changes.py meets outlives' command/fabric.py)
MLX5=(mlx5/{totals,events,port_kinds,contexts,on_ibsim,roce}.py module/suspend.py command/history.py)
# Those that lean on what differs between kernels: ib_core, the MAD layer, sysfs and netlink.
PORTABILITY=(counting/totals.py module/{lifecycle,parameters,companion,debugfs_files,netlink}.py
	'counting/failure_reports.py tracepoints' 'counting/optional_groups.py rdma'
	'contexts/listings.py raw_bytes soft_roce halfway being_read'
	'watches/remote_ports.py peer driver_reload' 'watches/packets_sent.py hint'
	'watches/interrupted_sweeps.py adapter module' 'module/event_log.py follow namespace'
	'watches/on_ibsim.py restarted' module/real_port.py command/dashboard.py
	'module/suspend.py next insmod many_parts administrator')
# Those that reach what compat/ supplies to Linux 5.10, which has other limits on listings.
OLDEST=(counting/totals.py module/{lifecycle,parameters,companion,debugfs_files,netlink}.py
	'counting/drivers.py mlx5_vf' 'counting/times_and_links.py old_errors'
	'counting/optional_groups.py parameter' 'module/event_log.py follow' contexts/old_kernel.py
	'contexts/listings.py cq one_word filter being_read'
	'watches/remote_ports.py peer driver_reload' 'watches/on_ibsim.py lacks'
	'module/suspend.py next insmod many_parts administrator' 'command/history.py missed'
	'module/real_port.py hw_counters monitor tight repair reload traffic totals_in')
# KASAN makes a guest three times slower. It gets the cases that make, share and free things.
CHECKED_LOCAL=('module/lifecycle.py rename another_source move_to leaving before_and_after'
	'counting/bad_replies.py short unanswered' 'module/parameters.py exclude_stops companion_off'
	'module/companion.py renamed' 'module/debugfs_files.py follows'
	'contexts/listings.py oversized halfway' 'counting/optional_groups.py rdma a_watch'
	stress/failslab.py 'module/suspend.py meanwhile impossible mutated')
CHECKED_REMOTE=('watches/remote_ports.py peer_follows follow_the_guid driver_reload two_watches'
	'watches/interrupted_sweeps.py gives_its_guid changes_hands' 'watches/watch_list.py replace'
	'watches/packets_sent.py leaving' 'stress/concurrent_changes.py meets outlives'
	'module/netlink.py bad_requests stalled filter' 'module/event_log.py follow namespace'
	'module/real_port.py hw_counters tight reload totals_in')

# guest KERNEL CPUS TEST...
guest()
{
	local kernel=$1 options=()

	(($2 > 1)) || options=(-1)
	shift 2
	[[ $kernel != 7.3 ]] || set -- "$@" stress/kmemleak.py
	built "$kernel" || return
	"$VM/boot.sh" "${options[@]}" "$BUILD/$kernel" "$SELFTESTS/run.sh" "$@"
}

# The simulator reads freed memory. KASAN has to report that, and the run has to fail for it.
planted_bug()
{
	local place

	built 7.3 || return
	! PMACTR_APPEND=kasan_multi_shot "$VM/boot.sh" -1 "$BUILD/7.3" sh -c 'modprobe pmactr_sim &&
		echo add sw kind=switch >/proc/pmactr_sim && echo misuse sw >/proc/pmactr_sim' \
		>/dev/null 2>&1 || return
	for place in 'sim_' sysfs_streq; do
		grep -aq "BUG: KASAN: slab-use-after-free in $place" "$PMACTR_CONSOLE" || return
	done
	echo "  ok 1 a planted use-after-free fails the run"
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
	job 6.12-mlx5 guest 6.12 1 "${MLX5[@]}"
	job native-pma native pma
	job native-command native command
}

deep_jobs()
{
	job 7.3-local guest 7.3 1 "${CHECKED_LOCAL[@]}"
	job packages "$SELFTESTS/host/packages.sh"
	job 7.3-remote guest 7.3 1 "${CHECKED_REMOTE[@]}"
	job vendor "$SELFTESTS/host/vendor.sh"
	job patched "$SELFTESTS/host/patched.sh"
	job tree "$SELFTESTS/host/tree.sh"
	job 6.1 guest 6.1 1 "${PORTABILITY[@]}"
	job 5.10 guest 5.10 1 "${OLDEST[@]}"
	job 7.3-planted planted_bug
	job rpm "$SELFTESTS/host/rpm.sh"
	job slurm "$SELFTESTS/host/slurm.sh"
}

# These need two CPUs that really run at once. Soft-RoCE retransmits if it is kept waiting.
racing_jobs()
{
	PMACTR_APPEND=debug_objects job 7.3-races guest 7.3 2 counting/soft_roce.py \
		'contexts/listings.py being_read' 'stress/churn.py 12 under' \
		'stress/concurrent_changes.py 20'
	job 6.1-races guest 6.1 2 'stress/churn.py 100 under' 'stress/concurrent_changes.py 100'
}

if [[ $1 == quick ]]; then
	"$VM/deps.sh" guest tests lint docs
else
	"$VM/deps.sh" guest tests deep deb
fi
rm -rf "$LOGS"
mkdir -p "$LOGS"
MAKEFLAGS='' strict "$BUILD/tools.log" make -C "$TOP/tools/pmactr"
# Build it with every core, before the jobs compete for them.
[[ $1 == quick || ! 7.3-local7.3-remote7.3-planted7.3-races =~ $ONLY ]] || "$VM/kernel.sh" 7.3 >/dev/null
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
