# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For the scripts that run under systemd, in a guest whose root has the packages installed.

sim()
{
	echo "$*" >/proc/pmactr_sim
}

await()
{
	timeout 180 sh -c "until $1; do sleep 0.2; done"
}

modprobe ib_core
insmod "$(dirname "$0")/../sim/pmactr_sim.ko"
