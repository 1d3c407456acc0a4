#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# guest.sh TEST...: run test scripts inside the guest, as one nested KTAP report.
# A TEST may carry words that select among its cases: 'faults.py redirect'.
set -u
cd "$(dirname "$0")/.." || exit

# Shorter queues make an adapter quicker to add.
modprobe ib_core send_queue_size=64 recv_queue_size=64

echo "KTAP version 1"
echo "1..$#"
number=0
for test; do
	start=$SECONDS
	# shellcheck disable=SC2086
	./$test 2>&1 | sed -u 's/^/  /'
	((PIPESTATUS[0] == 0)) && result=ok || result='not ok'
	echo "$result $((++number)) $test # $((SECONDS - start)) s"
done
