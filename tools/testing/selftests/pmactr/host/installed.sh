#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The first boot with the packages installed: the units, and two upgrades.
set -eux
# shellcheck source=in_guest.sh
source "$(dirname "$0")/in_guest.sh"

port()
{
	cat "/sys/class/infiniband/sim0/ports/1/$1"
}

upgrade_tools()
{
	dpkg -i --force-confold "$1"/pmactr-tools_*.deb
}

# The hooks of a vendor's stack, as its openibd runs them. It cannot stop while ib_core is held.
openibd_restart()
{
	/etc/infiniband/pre-stop-hook.sh
	[[ $(ls /sys/module/ib_core/holders) == pmactr_sim ]]
	sim unbind sim0
	sim bind sim0
	/etc/infiniband/post-start-hook.sh
}

await 'systemctl is-active pmactr'
[[ $(</sys/module/pmactr/parameters/suspended) == N ]]
systemctl stop pmactr

sim add sim0
sim add leaf kind=switch ports=2 lid=100
sim event sim0/1 symbol_error=1234
sim event leaf/2 link_downed=56
printf 'sim0/1 lid 70000\r\n  sim0/1  lid 100  # the leaf\r\n' >>/etc/pmactr/watches

systemctl start pmactr
[[ $(modinfo -n pmactr) == */updates/dkms/* && $(command -v pmactr) == /usr/bin/pmactr ]]
await 'pmactr show sim0/1 | grep -E "symbol_error +1234"'
await 'pmactr show sim0/1 | grep -E "link_downed +56"'
await 'journalctl -t pmactr | grep "watches:6: LID 70000"'

# A watch that is in no file outlives a restart of the stack.
pmactr watch add sim0/1 lid 9
openibd_restart
pmactr watch list | grep "sim0/1 lid 9"

# "all" takes in an adapter that comes later, and a reload drops what the file has lost.
printf 'all peer\nsim0/1 lid 100\n' >/etc/pmactr/watches
pmactr watch add sim0/1 lid 7
sim add sim1
await 'pmactr watch list | grep "sim1/1 peer"'
await 'systemctl reload pmactr-watch && ! pmactr watch list | grep "lid 7"'

[[ $(systemctl is-enabled pmactr-log || true) == disabled ]]
systemctl enable --now pmactr-log
sim event sim0/1 symbol_error=5000
await 'journalctl -u pmactr-log | grep "sim0/1: symbol_error rose by 5,000"'

systemctl enable --now pmactr-metrics.timer
await 'grep -s "^pmactr_link_downed_total.* 56$" /var/lib/prometheus/node-exporter/pmactr.prom'

# The journal gets the events of a module that is loaded again.
modprobe -r pmactr
modprobe pmactr
await 'pmactr show sim0/1 | grep -E "symbol_error +6234"'
sim event sim0/1 link_downed=3
await 'journalctl -u pmactr-log | grep "sim0/1: link_downed rose by 3"'

# Go back to the old release, and start a reader that polls through both upgrades.
modprobe -r pmactr
systemctl stop pmactr-record
upgrade_tools /opt/old
insmod /opt/old/pmactr.ko*
await 'pmactr show sim0/1 | grep -E "symbol_error +6234"'
"$(dirname "$0")/poll_total.py" sim0 symbol_error >/run/polled &
await 'grep " 6234$" /run/polled'
old_start=$(port pma_status/start_time_ms)

# The old module cannot save, so its totals end.
upgrade_tools /opt/source/build/deb
pmactr show 2>&1 | grep 'older than this command; reload it'
modprobe -r pmactr
sim reset sim0/1
sim event sim0/1 symbol_error=40
modprobe pmactr
await 'grep " 40$" /run/polled'
await 'pmactr watch list | grep "sim0/1 lid 100"'
new_start=$(port pma_status/start_time_ms)

# The new one hands on totals that the hardware has lost, and a watch that is in no file.
sim reset sim0/1
await 'pmactr log | grep "symbol_error.*cleared\|cleared.*symbol_error"'
pmactr watch add sim0/1 lid 7
upgrade_tools /opt/source/build/deb
modprobe -r pmactr
sim event sim0/1 symbol_error=2
echo 'sim0/1 lid 8' >>/etc/pmactr/watches
echo pmactr >/etc/modules-load.d/pmactr.conf
systemctl restart systemd-modules-load
await 'grep " 42$" /run/polled'
pmactr watch list | grep "sim0/1 lid 7"
await 'pmactr watch list | grep "sim0/1 lid 8"'
await 'systemctl is-active pmactr-watch'

kill $!
printf '%s\n' "$old_start 6234" "$new_start 40" "$new_start 42" | diff - /run/polled

# rebooted.sh goes on from here. The guest ends as in a crash, so nothing is recorded after this.
pmactr ack
sim event sim0/1 link_downed=3
await 'pmactr check | grep "link_downed +3"'
sim event sim0/1 symbol_error=9000
await 'pmactr check | grep "symbol_error +9,000"'
await 'rmmod pmactr'
await 'pmactr check | grep "symbol_error +9,000"'
grep -x 'CapEff:.0*' "/proc/$(systemctl show -P MainPID pmactr-record)/status"
