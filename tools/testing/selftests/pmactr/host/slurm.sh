#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# slurm.sh [WORD...]: on Debian 13, build the command, and run its native tests and slurm.py. They
# get namespaces of their own, with no network, and what they write to the root is thrown away.
set -euo pipefail
# shellcheck source=../vm/common.sh
source "$(dirname "$0")/../vm/common.sh"
# shellcheck source=root.sh
source "$(dirname "$0")/root.sh"

BASE=$(debian_root slurm build-essential pkg-config libmnl-dev libjson-c-dev libglib2.0-dev \
	libsqlite3-dev libibnetdisc-dev libibmad-dev libibumad-dev python3 iproute2 mount hostname \
	slurmctld slurmd slurm-client munge prometheus promtool prometheus-alertmanager)
WORK=$(mktemp -d "$CACHE/slurm.XXXXXX")
trap 'as_root rm -rf --one-file-system "$WORK"' EXIT
as_root cp -a "$BASE" "$WORK/root"
as_root mkdir "$WORK/root/opt/source"
git -C "$TOP" ls-files -zco --exclude-standard | tar -C "$TOP" --null -T - -c |
	as_root tar -x -C "$WORK/root/opt/source"

# shellcheck disable=SC2016
as_root unshare --mount --net --uts --ipc --pid --fork --kill-child sh -ec '
	mount --rbind /dev "$0/dev"
	mount -t proc proc "$0/proc"
	exec chroot "$0" env -i "$@"' "$WORK/root" PATH=/usr/sbin:/usr/bin sh -ec '
	cd "/opt/source/$0"
	make -sj2 -C native/command CC="cc -Werror" >&2
	ip link set lo up
	make -sC native/command run ONLY="history: evidence: timeline: real_hosts: alerts: notifications:"

	touch /run/uptime
	mount --bind /run/uptime /proc/uptime
	hostname localhost
	# Slurm resolves no name unless there is an address besides 127.0.0.1.
	ip address add 127.0.0.2/8 dev lo
	echo CgroupPlugin=disabled >/etc/slurm/cgroup.conf
	(umask 077 && head -c 1024 /dev/urandom >/etc/slurm/slurm.key)
	PATH=/opt/source/build/native/command:$PATH PYTHONPATH=native/command:lib \
		python3 -B host/slurm.py "$@"' "${SELFTESTS#"$TOP/"}" "$@" | sed 's/^/  /'
