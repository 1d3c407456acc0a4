# SPDX-License-Identifier: GPL-2.0
"""What it costs to read totals and listings on the host itself."""
import glob
import subprocess
import time
from statistics import median

from figures import HOUR, LATENCY_US, kernel_memory, ms, probe, ratio, report, rounds, spread
from lib import IB, adapter, load, param, sim, unload, wait
from lib.exporter import exporter
from lib.sim import SimPort


def bench_local():
    def all_calls():
        return sum(sim("get", f"sim{i}")["calls"] for i in range(8))

    for i in range(8):
        adapter(f"sim{i}", latency_us=LATENCY_US)
    load(interval_ms=HOUR)
    wait(lambda: len(glob.glob(f"{IB}/sim*/ports/*/hw_counters/pma_*")), 8 * 21)

    works = {name: sorted(glob.glob(pattern))
             for name, pattern in {"counters/": f"{IB}/sim*/ports/*/counters/*",
                                   "pma_counters/": f"{IB}/sim*/ports/*/pma_counters/*",
                                   "hw_counters/": f"{IB}/sim*/ports/*/hw_counters/pma_*"}.items()}
    works["netlink"] = []
    works["floor"] = works["pma_counters/"]
    times, calls = {name: [] for name in works}, {name: [] for name in works}
    max_age = param("max_age_ms")
    # In turns, so that a slow spell of the host falls on all alike.
    for _ in rounds():
        for name, paths in works.items():
            param("max_age_ms", HOUR if name == "floor" else max_age)
            before = all_calls()
            times[name].append(probe(3, *paths)[0])
            calls[name].append((all_calls() - before) / 3)

    for name in "pma_counters/", "hw_counters/", "netlink":
        report(f"8 ports, fresh, by {name}", ms(times[name]), f"counters/ {ms(times['counters/'])}")
        report("  as fast as counters/", ratio(times["counters/"], times[name]))
        report("  calls", spread(calls[name]), f"counters/ {spread(calls['counters/'])}")
    report("pma_counters/ with no refresh", ms(times["floor"]))


def bench_scrape():
    """The real node_exporter, with only its InfiniBand collector."""
    def timed():
        start = time.monotonic()
        assert scrape().count("node_infiniband_link_downed_total{") == 8
        return time.monotonic() - start

    ports = [adapter(f"sim{i}", latency_us=LATENCY_US) for i in range(8)]
    times = {name: [] for name in ("without", "with pmactr", "with totals_in_counters")}
    with exporter("--collector.infiniband", "--web.disable-exporter-metrics") as scrape:
        for _ in rounds():
            for name, samples in times.items():
                if name != "without":
                    load(totals_in_counters=int("totals" in name))
                    for port in ports:
                        port.companion()
                samples.append(median(timed() for _ in range(5)))
                unload()

    without = times.pop("without")
    for name, samples in times.items():
        report(f"scrape of 8 adapters, {name}", ms(samples), f"without pmactr {ms(without)}")
        report("  as fast as without", ratio(without, samples))


def bench_readers():
    port = adapter(latency_us=LATENCY_US)
    load(interval_ms=HOUR)
    port.reach("ok")
    loop = f"while :; do read -r x <{port.path}/pma_counters/port_rcv_data; done"

    def calls_a_second(count):
        readers = [subprocess.Popen(["sh", "-c", loop]) for _ in range(count)]
        port.await_calls(2 * count + 20)
        start, calls = time.monotonic(), port.get("calls")
        time.sleep(0.5)
        rate = (port.get("calls") - calls) / (time.monotonic() - start)
        for reader in readers:
            reader.kill()
            reader.wait()
        return rate

    one, many = zip(*((calls_a_second(1), calls_a_second(16)) for _ in rounds()))
    report("16 readers", spread(many, "calls/s"), f"1 reader {spread(one, 'calls/s')}")


def bench_debugfs():
    adapter(kind="no_qp1")
    load(interval_ms=HOUR)
    SimPort("sim0").reach("ok")
    paths = [f"/sys/kernel/debug/pmactr/sim0/{kind}_raw" for kind in ("qp", "cq", "mr")]
    seconds, memory = {}, {}
    for more, count in (1000, 1000), (9000, 10000):
        sim("objects", "sim0", count=more)
        seconds[count], (size, *_) = zip(*(probe(1, *paths) for _ in rounds()))

        # Many readers, each stopped halfway, lift one reader's share out of the noise.
        before = kernel_memory()
        readers = [open(paths[0], "rb", buffering=0) for _ in range(20)]
        for reader in readers:
            while reader.tell() < size / 7:
                reader.read(1 << 15)
        memory[count] = (kernel_memory() - before) / len(readers) / 1024
        for reader in readers:
            reader.close()

    report("raw listings of 10,000 QPs, CQs and MRs", ms(seconds[10000]),
           f"1,000 of each {ms(seconds[1000])}")
    report("memory of one reader at 10,000", f"{memory[10000]:.0f} KiB",
           f"at 1,000 {memory[1000]:.0f} KiB")
