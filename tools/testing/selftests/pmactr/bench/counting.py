# SPDX-License-Identifier: GPL-2.0
"""How much of a storm of errors is counted, and how many queries the counting takes."""
import time
from statistics import median

from figures import HOUR, LATENCY_US, report
from lib import adapter, load, param, read, sim, switch, unload, wait
from lib.command import watch
from lib.fabric import NARROW, errors


def bench_rising():
    """The same storm on two ports: one is counted by pmactr, the other read from counters/."""
    port, bare = adapter(latency_us=LATENCY_US), adapter("simbare")
    load(exclude="simbare", max_age_ms=HOUR)
    port.reach("ok")

    def sample():
        """The true count, and how much of it pmactr lacks, just after a sweep."""
        param("max_age_ms", 0)
        total, truth = port.total("symbol_error"), port.get("symbol_error")
        param("max_age_ms", HOUR)
        return truth, truth - total

    for rate in 10000, 200000:
        sim("reset", bare.target)
        start, (_, lost_before) = bare.get("symbol_error"), sample()
        # Straight after a sweep: the worst moment for a storm to begin.
        for each in port, bare:
            sim("rate", each.target, symbol_error=rate)
        samples = []
        for seconds in 3, 10, 10, 10:
            time.sleep(seconds)
            samples.append(sample())
        for each in port, bare:
            sim("rate", each.target, symbol_error=0)

        share = median(100 - 100 * (b[1] - a[1]) / (b[0] - a[0])
                       for a, b in zip(samples, samples[1:]))
        raw = int(read(f"{bare.path}/counters/symbol_error")) / (bare.get("symbol_error") - start)
        report(f"{rate:,} errors a second", f"{share:.2f}% counted", f"counters/ {100 * raw:.1f}%")
        report("  lost at its onset", f"{samples[0][1] - lost_before} events")


def bench_bursts():
    """200,000 errors a second for 2 s, about every 7 s, at both ends of a cable."""
    port, bare = adapter(latency_us=LATENCY_US), adapter("simbare")
    far = switch("leaf", 100, latency_us=LATENCY_US, **NARROW)
    load(exclude="simbare", max_age_ms=HOUR)
    watch("lid 100 clear")

    def sample():
        return (port.get("symbol_error"), port.total("symbol_error"), errors()["leaf/1"],
                int(read(f"{bare.path}/counters/symbol_error")))

    samples = []
    for i in range(7):
        for rate, seconds in (200000, 2), (0, 4.6 + 0.13 * i):
            for each in port, far, bare:
                sim("rate", each.target, symbol_error=rate)
            time.sleep(seconds)
        samples.append(sample())

    truth, local, remote, raw = (last - first for first, last in zip(samples[0], samples[-1]))
    for name, counted in ("local", local), ("remote", remote):
        report(f"bursts after the first, {name}", f"{100 * counted / truth:.1f}% counted",
               f"counters/ {100 * raw / truth:.1f}%")
    report("  the first burst, local", f"{100 * samples[0][1] / samples[0][0]:.1f}% counted")


def bench_hot_port():
    port = adapter()
    hot = switch("leaf", 100, latency_us=LATENCY_US, **NARROW)
    load()
    watch("lid 100 clear")

    def packets_in_5_s():
        time.sleep(3)
        before = port.stats()
        time.sleep(5)
        return sum(port.stats()[name] - before[name] for name in ("remote_gets", "remote_sets"))

    at_rest = packets_in_5_s()
    sim("rate", hot.target, symbol_error=200000)
    report("one hot port of 36", f"{packets_in_5_s()} packets in 5 s", f"at rest {at_rest}")


def bench_idle():
    port = adapter()
    load()
    port.reach("ok")
    start, calls = time.monotonic(), port.get("calls")
    port.await_calls(20)
    rate = (port.get("calls") - calls) / (time.monotonic() - start)
    report("idle port", f"{rate:.2f} queries an interval")


def bench_groups():
    """A quiet adapter and a quiet switch, over 120 intervals."""
    port = adapter()
    switch("leaf", 100)

    def queries(groups):
        unload()
        load(interval_ms=100, groups=groups or "none")
        watch(f"lid 100 {groups and 'with ' + groups}")
        wait(lambda: port.stats()["remote_sweeps"] > 5)
        before = port.stats()
        wait(lambda: port.stats()["sweeps"] >= before["sweeps"] + 120)
        added = {name: count - before[name] for name, count in port.stats().items()}
        return added["gets"] / added["sweeps"], added["remote_gets"] / added["remote_sweeps"] / 36

    for name, on, off in zip(("local", "switch"), queries("details,fec"), queries("")):
        report(f"quiet {name} port with both groups",
               f"{on:.2f} queries a sweep, +{100 * (on / off - 1):.0f}%", f"without {off:.2f}")
