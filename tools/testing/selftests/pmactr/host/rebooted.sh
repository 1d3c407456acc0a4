#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The second boot, on the state that installed.sh has left. The hardware's counters are at zero.
set -eux
# shellcheck source=in_guest.sh
source "$(dirname "$0")/in_guest.sh"

check()
{
	setpriv --reuid=65534 pmactr check "$@" || echo "status $?"
}

sim add sim0
await 'pmactr show sim0/1 | grep -E "symbol_error +0$"'
systemctl is-active pmactr-record

[[ $(check sim0) == *'symbol_error +9,000,'*'link_downed +3,'*'status 2' ]]
[[ $(check sim1) == *'the adapter at sim1 is missing'*'status 2' ]]
pmactr log | grep 'sim0/1: symbol_error rose by 9,0'

pmactr ack
pmactr ack sim1
[[ $(check) == OK:* ]]

# A recorder that has fallen behind catches up as systemd stops it.
systemctl kill -s STOP pmactr-record
sim event sim0/1 symbol_error=700
await 'pmactr log | grep "symbol_error rose by 700"'
systemctl stop pmactr-record
await 'rmmod pmactr'
[[ $(check) == *'symbol_error +700,'*'status 2' ]]
