# SPDX-License-Identifier: GPL-2.0
"""How the benchmarks take their samples and print them."""
import itertools
import os
import subprocess
import time
from statistics import median, quantiles

from lib import param, read, run
from lib.host import TOP

PROBE = f"{TOP}/build/probe"
HOUR = 3600000
LATENCY_US = 400


def rounds(count=15):
    """Of 15 samples, the quartiles enclose the true median with a probability of 96%."""
    return range(int(os.environ.get("ROUNDS") or count))


def spread(samples, unit="", scale=1):
    """The median and, unless they agree with it, the quartiles in brackets."""
    values = [scale * sample for sample in samples]
    middle = median(values)
    low, _, high = quantiles(values) if len(values) > 2 else (min(values), 0, max(values))
    digits = 0 if middle >= 100 else 1 if middle >= 10 else 2 if middle >= 1 else 3
    text = f"{middle:.{digits}f} {unit}".rstrip()
    return text if low == high else f"{text} [{low:.{digits}f}-{high:.{digits}f}]"


def ms(seconds):
    return spread(seconds, "ms", 1e3)


def ratio(numerators, denominators):
    """Each round is compared with itself, so that a slow spell of the host cancels out."""
    return spread((a / b for a, b in zip(numerators, denominators)), "times")


def report(work, result, baseline=""):
    print(f"{work:44} {result:32} {baseline}".rstrip(), flush=True)


def probe(repeats, *paths):
    """The median in seconds, and the bytes or ports of one round."""
    words = [word for directory, files in itertools.groupby(paths, os.path.dirname)
             for word in (directory, *map(os.path.basename, files))]
    rows = [line.split() for line in run(PROBE, repeats, *words).splitlines()]
    return median(float(row[0]) for row in rows), int(rows[0][1])


def time_growth(trigger, text, path, key, count):
    """The seconds from writing text to trigger until the number after key has grown by count."""
    return float(run(PROBE, "after", trigger, text, path, key, count))


def time_command(*command, output=subprocess.DEVNULL):
    start = time.monotonic()
    subprocess.run(command, stdout=output)
    return time.monotonic() - start


def kernel_memory():
    info = dict(line.split()[:2] for line in read("/proc/meminfo").splitlines())
    return 1024 * (int(info["Slab:"]) + int(info["VmallocUsed:"]))


class Sweeper:
    """Times single sweeps of all watched nodes. The module must have an interval of an hour."""

    def __init__(self, port, nodes):
        self.port, self.nodes = port, nodes
        self.ended_at = time.monotonic()

    def _settled_stats(self):
        stats = None
        while stats != (stats := self.port.stats()):
            time.sleep(0.1)
        return stats

    def sweep(self):
        """Return the seconds, the PMA queries and the SMPs of one sweep."""
        # A shorter interval makes every node due at once, if one and a half of it have passed.
        time.sleep(max(0, self.ended_at + 1.6 - time.monotonic()))
        before = self.port.stats()
        # A node whose turn comes again queues behind all those that wait for their first.
        seconds = time_growth("/sys/module/pmactr/parameters/interval_ms", 1000,
                              f"/sys/kernel/debug/pmactr/{self.port.device}/ports/1/stats",
                              "remote_sweeps", self.nodes)
        param("interval_ms", HOUR)
        after = self._settled_stats()
        self.ended_at = time.monotonic()

        gets, sets, smps, sweeps = (after[f"remote_{name}"] - before[f"remote_{name}"]
                                    for name in ("gets", "sets", "smps", "sweeps"))
        share = self.nodes / sweeps
        return seconds, share * (gets + sets - smps), share * smps
