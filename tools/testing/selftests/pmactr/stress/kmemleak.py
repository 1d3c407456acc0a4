#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Run last: nothing that the other tests did has leaked."""
import os
import time

from lib import Skip, eq, main, read, run, write

KMEMLEAK = "/sys/kernel/debug/kmemleak"


def test_no_leaks():
    if not os.path.exists(KMEMLEAK):
        raise Skip("this kernel has no kmemleak")
    run("rmmod", "pmactr_sim")
    # An object is reported once it is five seconds old, and unchanged between scans.
    old_enough = time.monotonic() + 6
    while time.monotonic() < old_enough:
        write(KMEMLEAK, "scan")
    write(KMEMLEAK, "scan")
    eq(read(KMEMLEAK), "")
    eq(read("/proc/lockdep_stats").split("debug_locks:")[1].split()[0], "1", "lockdep is still on")


main(globals())
