#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Prints each figure beside its baseline. Arguments select benchmarks by substring."""
import os
import sys

sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
import counting  # noqa: E402
import history  # noqa: E402
import peers  # noqa: E402
import reads  # noqa: E402
import scale  # noqa: E402
from figures import LATENCY_US, report  # noqa: E402
from lib.ktap import run_one, select  # noqa: E402

benchmarks = {name[6:]: function for module in (reads, peers, scale, counting, history)
              for name, function in vars(module).items() if name.startswith("bench_")}
chosen = [benchmarks[name] for name in select(benchmarks)]

print(f"Linux {os.uname().release}, {os.cpu_count()} CPUs, {LATENCY_US} us a PMA call")
print("Timed figures are medians, with their quartiles in brackets.")
report("work", "pmactr", "baseline")
sys.exit(not all([run_one(function, ())[0] for function in chosen]))
