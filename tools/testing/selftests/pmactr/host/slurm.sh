#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# slurm.sh [WORD...]: run slurm.py in namespaces of its own. There Slurm finds
# no network, and none of the host's configuration or control groups, and it ends with the test.
set -euo pipefail
# shellcheck source=../vm/common.sh
source "$(dirname "$0")/../vm/common.sh"

MAKEFLAGS='' strict "$BUILD/slurm.log" make -C "$SELFTESTS/native/command" "-j$(nproc)"
# shellcheck disable=SC2016
as_root unshare --net --uts --ipc --pid --fork --kill-child --mount-proc \
	env "PATH=$BUILD/native/command:/usr/sbin:/usr/bin:/sbin:/bin" \
	"PYTHONPATH=$SELFTESTS/native/command:$SELFTESTS/lib" sh -ec '
	for folder in /etc/default /etc/slurm /run /sys/fs/cgroup /usr/local/bin /var/log; do
		mount -t tmpfs tmpfs $folder
	done
	touch /run/uptime
	mount --bind /run/uptime /proc/uptime
	hostname localhost
	ip link set lo up
	# Slurm resolves no name unless there is an address besides 127.0.0.1.
	ip address add 127.0.0.2/8 dev lo
	# slurmd will not start without a cgroup plugin, though nothing here uses it.
	echo CgroupPlugin=cgroup/v1 >/etc/slurm/cgroup.conf
	/usr/bin/python3 -B "$@"' sh "$SELFTESTS/host/slurm.py" "$@" | sed 's/^/  /'
