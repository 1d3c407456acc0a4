#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""poll_total.py DEVICE COUNTER: print port 1's start time and total whenever they change."""
import contextlib
import sys
import time
from pathlib import Path

port, last = Path("/sys/class/infiniband", sys.argv[1], "ports/1"), None
while True:
    with contextlib.suppress(OSError):
        before, total, after = (int((port / name).read_text()) for name in (
            "pma_status/start_time_ms", f"pma_counters/{sys.argv[2]}", "pma_status/start_time_ms"))
        if before == after and (before, total) != last:
            last = before, total
            print(*last, flush=True)
    time.sleep(0.02)
