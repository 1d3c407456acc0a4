#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# demo.sh [shell]: runs inside the guest.
set -eu

# Where the real mlx5 driver is at hand, it runs the simulated adapters.
if modprobe -q mlx5_ib; then
	KIND=mlx5 DEV=mlx5_0 BARE=mlx5_1
else
	KIND=plain DEV=sim0 BARE=sim1
fi
PORT=/sys/class/infiniband/$DEV/ports/1

sim()
{
	echo "$*" >/proc/pmactr_sim
}

# await FILE VALUE
await()
{
	local deadline=$((SECONDS + 60))

	until [[ $(cat "$1" 2>/dev/null) == "$2" ]]; do
		((SECONDS < deadline))
	done
}

columns()
{
	printf '%-26s %9s %15s %11s %13s\n' "$@"
}

# row EVENTS TEXT: that many symbol errors happen on both ports.
row()
{
	truth=$((truth + $1))
	sim event $DEV/1 "symbol_error=$1"
	sim event $BARE/1 "symbol_error=$1"
	await "$PORT/hw_counters/pma_symbol_error" $truth
	columns "$2" $truth \
		"$(</sys/class/infiniband/$BARE/ports/1/counters/symbol_error)" \
		"$(<"$PORT/counters/symbol_error")" "$(<"$PORT/hw_counters/pma_symbol_error")"
}

# show WORD...: a command and its output.
show()
{
	local status=0

	echo "\$ $*"
	"$@" || status=$?
	((status == 0)) || echo "(exit status $status)"
}

# until_shown PATTERN COUNT: wait until "pmactr show" has that many such lines.
until_shown()
{
	local deadline=$((SECONDS + 60))

	until (($(pmactr show | grep -cE "$1") == $2)); do
		((SECONDS < deadline))
	done
}

# cable WIDTH: both ends train again, at that width in PortInfo's code.
cable()
{
	sim set $DEV/1 link=0 "width=$1"
	sim set leaf/3 "width=$1"
	sim event $DEV/1 link_downed=1
	sim event leaf/3 link_downed=1
	sim set $DEV/1 link=1
}

modprobe -a ib_umad pmactr_sim
sim add $DEV kind=$KIND bus=0000:3b:00.0 lid=1
sim add $BARE kind=$KIND bus=0000:5e:00.0 lid=2
sim add leaf kind=switch ports=4 lid=100
sim set $DEV/1 peer=leaf/3
modprobe pmactr exclude=$BARE
PMACTR_STATE_DIR=$(mktemp -d)
export PMACTR_STATE_DIR
await "$PORT/pma_status/state" ok
await /sys/class/pmactr/pmactr0/ibdev $DEV

if [[ ${1:-} == shell ]]; then
	sim rate $DEV/1 port_rcv_data=2500000000
	cat <<-TEXT
	$DEV is a simulated adapter, cabled to a switch at LID 100. Try:

	  pmactr watch add $DEV/1 peer
	  echo event $DEV/1 symbol_error=40000 >/proc/pmactr_sim
	  pmactr links; pmactr check; pmactr ack; pmactr show; pmactr top
	  rdma statistic show; perfquery -C $DEV

	Nothing here changes the host. Leave with "exit".
	TEXT
	PS1='guest# ' bash --norc -i || true
	exit
fi

echo "Two simulated ports get the same symbol errors; pmactr counts on $DEV alone."
echo
columns '' '' 'without pmactr' with with
columns '' happened counters/ counters/ hw_counters/
truth=0
row 2000 '2000 errors'
row 60000 '60000 more'
row 62000 '62000 more'
row 500 '500 more'
perfquery -C $DEV -R 1 1
perfquery -C $BARE -R 2 1
await "$PORT/counters/symbol_error" 0
row 0 'someone runs perfquery -R'
row 7 '7 more'

echo
show ls /sys/class/infiniband
show grep -H . "$PORT"/hw_counters/{out_of_buffer,pma_symbol_error} "$PORT/counters/symbol_error"
echo
echo '$ rdma statistic show link pmactr0/1'
rdma statistic show link pmactr0/1 | fold -s -w 78

echo
echo "Now the cable is cleaned, and its far end is watched too."
show pmactr watch add all peer
until_shown ': ok.*link active' 2
show pmactr ack
show pmactr check

echo
echo "It gets bent, and comes back with one lane of its four."
sim event leaf/3 symbol_error=5000
until_shown 'symbol_error +5000 ' 1
cable 1
until_shown 'DEGRADED|link_downed +1 ' 4
show pmactr links
show pmactr check

echo
echo "That status drains the host. The cable is replaced."
cable 2
until_shown ': ok.*4X EDR, 100 Gb/s;|link_downed +2 ' 4
show pmactr ack $DEV/1
show pmactr links
show pmactr check
