#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# run.sh TEST...: run test scripts in the running kernel, as one nested KTAP report.
# A TEST may carry words that select among its cases: 'counting/bad_replies.py redirect'.
set -u
cd "$(dirname "$0")" || exit
export PYTHONPATH=$PWD

# Shorter queues make an adapter quicker to add, if ib_core is not loaded yet.
modprobe ib_core send_queue_size=64 recv_queue_size=64

echo "KTAP version 1"
echo "1..$#"
number=0 status=0
for test; do
	start=$SECONDS result=ok
	# shellcheck disable=SC2086
	./$test 2>&1 | sed -u 's/^/  /'
	((PIPESTATUS[0] == 0)) || result='not ok' status=1
	echo "$result $((++number)) $test # $((SECONDS - start)) s"
done
exit $status
