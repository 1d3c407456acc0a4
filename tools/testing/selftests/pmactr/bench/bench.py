#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Each figure beside its baseline, as medians. Arguments select benchmarks by substring."""
import glob
import itertools
import os
import subprocess
import sys
import tempfile
import time
from statistics import median

sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
from lib import (IB, adapter, eq, load, log, param, read, run, sim, switch, unload,  # noqa: E402
                 wait)
from lib.command import pmactr, watch  # noqa: E402
from lib.fabric import NARROW, errors  # noqa: E402
from lib.host import TOP  # noqa: E402
from lib.ibsim import SM_HOST, Fabric  # noqa: E402
from lib.ktap import run_one  # noqa: E402
from lib.sim import SimPort  # noqa: E402

PROBE = f"{TOP}/build/probe"
HOUR = 3600000
LATENCY_US = 400


def report(work, result, baseline=""):
    print(f"{work:44} {result:32} {baseline}".rstrip(), flush=True)


def probe(rounds, *paths):
    """The median in seconds, and the bytes or ports of one round."""
    words = [word for directory, files in itertools.groupby(paths, os.path.dirname)
             for word in (directory, *map(os.path.basename, files))]
    rows = [line.split() for line in run(PROBE, rounds, *words).splitlines()]
    return median(float(row[0]) for row in rows), int(rows[0][1])


def kernel_memory():
    info = dict(line.split()[:2] for line in read("/proc/meminfo").splitlines())
    return 1024 * (int(info["Slab:"]) + int(info["VmallocUsed:"]))


def bench_local():
    def all_calls():
        return sum(sim("get", f"sim{i}")["calls"] for i in range(8))

    for i in range(8):
        adapter(f"sim{i}", latency_us=LATENCY_US)
    load(interval_ms=HOUR)
    wait(lambda: len(glob.glob(f"{IB}/pmactr*/ports/*/hw_counters/*")), 8 * 22)

    works = {name: sorted(set(glob.glob(pattern)) - set(glob.glob(f"{pattern[:-1]}lifespan")))
             for name, pattern in {"counters/": f"{IB}/sim*/ports/*/counters/*",
                                   "pma_counters/": f"{IB}/sim*/ports/*/pma_counters/*",
                                   "hw_counters/": f"{IB}/pmactr*/ports/*/hw_counters/*"}.items()}
    works["netlink"] = []
    works["floor"] = works["pma_counters/"]
    times, calls = {name: [] for name in works}, {name: [] for name in works}
    max_age = param("max_age_ms")
    # In turns, so that a slow spell of the host falls on all alike.
    for _ in range(5):
        for name, paths in works.items():
            param("max_age_ms", HOUR if name == "floor" else max_age)
            before = all_calls()
            times[name].append(probe(9, *paths)[0])
            calls[name].append((all_calls() - before) / 9)

    def text(name):
        return f"{median(times[name]) * 1e3:.1f} ms, {median(calls[name]):.0f} calls"

    for name in "pma_counters/", "hw_counters/", "netlink":
        ratio = median(times["counters/"]) / median(times[name])
        report(f"8 ports, fresh, by {name}", f"{text(name)}, {ratio:.1f}x",
               f"counters/ {text('counters/')}")
    report("  pma_counters/ with no refresh", text("floor"))


def bench_readers():
    port = adapter(latency_us=LATENCY_US)
    load(interval_ms=HOUR)
    port.reach("ok")
    loop = f"while :; do read -r x <{port.path}/pma_counters/port_rcv_data; done"

    def calls_a_second(count):
        readers = [subprocess.Popen(["sh", "-c", loop]) for _ in range(count)]
        rates = []
        for _ in range(5):
            start, calls = time.monotonic(), port.get("calls")
            time.sleep(1)
            rates.append((port.get("calls") - calls) / (time.monotonic() - start))
        for reader in readers:
            reader.kill()
            reader.wait()
        return median(rates)

    one, many = calls_a_second(1), calls_a_second(16)
    report("16 readers", f"{many:.0f} calls/s", f"1 reader {one:.0f} calls/s")


def sweep(port, switches, rounds=5):
    """Seconds and packets. Shortening the interval starts one sweep of every node at once."""
    def rest():
        """Until all is quiet, and each node's phase of the shorter interval has passed."""
        gets = None
        while gets != (gets := port.stats()["remote_gets"]):
            time.sleep(1.6)
        return port.stats()

    rows, before = [], rest()
    for _ in range(rounds):
        start = time.monotonic()
        param("interval_ms", 1000)
        # A node whose turn comes again queues behind all those that wait for their first.
        while port.stats()["remote_sweeps"] < before["remote_sweeps"] + switches:
            time.sleep(0.005)
        seconds = time.monotonic() - start
        param("interval_ms", HOUR)
        after = rest()
        share = switches / (after["remote_sweeps"] - before["remote_sweeps"])
        rows.append((seconds, *(round(share * (after[name] - before[name]))
                                for name in ("remote_gets", "remote_smps"))))
        before = after
    return [median(column) for column in zip(*rows)]


def queryerrors(port, cache, *options):
    rows = []
    for _ in range(5):
        start, sent = time.monotonic(), port.get("sent")
        shown = run("ibqueryerrors", "-C", "sim0", "--load-cache", cache, "--switch", "--skip-sl",
                    *options, check=False).stdout
        rows.append((time.monotonic() - start, port.get("sent") - sent))
        assert "30 nodes checked" in shown, shown
    return [median(column) for column in zip(*rows)]


def compare(where, port, cache, lines):
    errors, traffic = queryerrors(port, cache), queryerrors(port, cache, "--counters")
    load(interval_ms=HOUR)
    watch(*lines)
    wait(lambda: port.stats()["remote_sweeps"], 30)
    seconds, packets, smps = sweep(port, 30)
    unload()

    both = errors[0] + traffic[0]
    report(f"600 ports {where}", f"{seconds:.3f} s, {both / seconds:.1f}x",
           f"ibqueryerrors {errors[0]:.3f} + {traffic[0]:.3f} s")
    report("  packets", f"{packets - smps} PMA, {smps} SMP", f"{errors[1]} + {traffic[1]} PMA")


def perfmgr_seconds(fabric):
    """From the first packet of a sweep to the last, as ibsim's count of its writes shows them."""
    def writes():
        return int(read(f"/proc/{fabric.ibsim.pid}/io").split("syscw:")[1].split()[0])

    fabric.stop_sm()
    fabric.start_sm("--perfmgr", "--perfmgr_sweep_time_s", "5")
    sweeps, last = [], (0, writes())
    while len(sweeps) < 7:
        time.sleep(0.005)
        sample = time.monotonic(), writes()
        if sample[1] != last[1]:
            if sample[0] - last[0] > 2:
                sweeps.append([(sample[0], last[1])])
            sweeps[-1].append(sample)
            last = sample
    # The first two also learn the masks, and the last has only begun.
    return [median(samples[-1][i] - samples[0][i] for samples in sweeps[2:-1]) for i in (0, 1)]


def bench_peers():
    """A fat tree of 30 switches, five of them with old errors; then the same without ibsim."""
    fabric = Fabric(leaves=20, spines=10, hosts=10)
    port, cache = fabric.port, f"{fabric.dir}/cache"
    for i in range(5):
        fabric.set(f"leaf{i}", 3, symbol_error=9)
    run("ibnetdiscover", "-C", "sim0", "--cache", cache)
    compare("on ibsim", port, cache, fabric.watch_lines())
    seconds, packets = perfmgr_seconds(fabric)
    report("  OpenSM's PerfMgr, with the 200 hosts", "", f"{seconds:.3f} s, {packets:.0f} PMA")

    fabric.stop_sm()
    sim("del", "sim0")
    port = adapter(lid=fabric.lids[SM_HOST], sm_lid=fabric.lids[SM_HOST])
    for name in fabric.switches:
        switch(name, fabric.lids[name], ports=20, mask=0x1300, mask2=0, latency_us=LATENCY_US)
    for i in range(5):
        sim("event", f"leaf{i}/3", symbol_error=9)
    compare("at 0.4 ms a query", port, cache, [f"lid {fabric.lids[s]}" for s in fabric.switches])


def bench_scale():
    port = adapter()
    for i in range(1820):
        switch(f"sw{i}", 100 + i, latency_us=LATENCY_US)
    load(interval_ms=HOUR)

    empty, swept, dump, size = kernel_memory(), {}, {}, {}
    for first, switches in (0, 182), (182, 1820):
        goal = port.stats()["remote_sweeps"] + switches - first
        watch(*(f"lid {100 + i}" for i in range(first, switches)))
        wait(lambda: port.stats()["remote_sweeps"], goal, timeout=600)
        size[switches] = (kernel_memory() - empty) / (36 * switches)
        swept[switches] = sweep(port, switches, 3)[0]
        dump[switches], ports = probe(3)
        eq(ports, 1 + 36 * switches)

    for name, times in ("sweep", swept), ("dump", dump):
        report(f"{name} of 65,520 ports",
               f"{times[1820]:.2f} s, {times[1820] / times[182]:.1f} times",
               f"6,552 ports {times[182]:.3f} s")
    report("memory at 65,520 ports", f"{size[1820]:.0f} bytes a port",
           f"6,552 ports {size[182]:.0f} bytes")


def remember_cabling(guids):
    """As "pmactr discover" would, if these switches were cabled in pairs."""
    text = "pmactr cabling 1\n" + "".join(
        f"{guid:#x}\t{n}\t{guids[i ^ 1]:#x}\t{n}\t0\t4\t25000\tsw{i ^ 1}\n"
        for guid, i in sorted(zip(guids, itertools.count())) for n in range(1, 37))
    digest = 0xcbf29ce484222325
    for byte in text.encode():
        digest = (digest ^ byte) * 0x100000001b3 & 0xffffffffffffffff
    os.environ["PMACTR_STATE_DIR"] = tempfile.mkdtemp()
    with open(f"{os.environ['PMACTR_STATE_DIR']}/cabling", "w") as file:
        file.write(f"{text}end {digest:016x}\n")


def bench_questions():
    """The commands on a cabled fabric whose ports are all busy, and of which 100 have errors."""
    def seconds(*command):
        rounds = []
        for _ in range(3):
            start = time.monotonic()
            subprocess.run(command, stdout=subprocess.DEVNULL)
            rounds.append(time.monotonic() - start)
        return median(rounds)

    port = adapter()
    for i in range(1000):
        switch(f"sw{i}", 100 + i)
    load(interval_ms=HOUR)
    watch(*(f"lid {100 + i}" for i in range(1000)))
    wait(lambda: port.stats()["remote_sweeps"], 1000, timeout=600)
    for i in range(1000):
        sim("event", f"sw{i}", port_xmit_wait=9, port_rcv_data=9)
        sim("event", f"sw{i}/1", symbol_error=500 * (i < 100))
    param("interval_ms", 10)
    wait(lambda: port.stats()["remote_sweeps"] >= 3000, timeout=600)
    param("interval_ms", HOUR)
    wait(lambda: pmactr("metrics brief lid 1099").count(" 9\n"), 36)
    remember_cabling([sim("get", f"sw{i}/1")["guid"] for i in range(1000)])
    pmactr("ack name sw1*")

    for words in "links", "check name *", "show lid 600 ports 7", "show name sw500 ports 7":
        dump, took = probe(3)[0], seconds("pmactr", *words.split())
        report(f"{words}, of 36,000 ports", f"{took:.2f} s, {took / dump:.2f} times",
               f"one dump {dump:.2f} s")


def bench_outage():
    """The longest that any of ten healthy nodes goes unread, as a thousand others fall silent."""
    log.allow("failing|suppressed")
    port = adapter()
    for i in range(1010):
        switch(f"sw{i}", 100 + i, ports=1, latency_us=LATENCY_US)
    load()
    watch(*(f"lid {100 + i}" for i in range(1010)))
    wait(lambda: port.stats()["remote_sweeps"] > 3030, timeout=600)

    def longest_gap(seconds):
        last, longest, end = {}, 0, time.monotonic() + seconds
        while (now := time.monotonic()) < end:
            for i in range(1000, 1010):
                gets = sim("get", f"sw{i}/1")["wide_gets"]
                if last.get(i, (None,))[0] != gets:
                    last[i] = gets, now
                longest = max(longest, now - last[i][1])
            time.sleep(0.05)
        return longest

    at_rest = longest_gap(5)
    port.set(dead_below=1100)
    report("unread as 1,000 nodes fall silent", f"{longest_gap(40):.1f} s",
           f"at rest {at_rest:.1f} s")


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


def bench_stopping():
    """Half of a thousand nodes are dead, and the others slow, with counters to clear."""
    log.allow("failing|recovered|suppressed")
    port = adapter()
    for i in range(500):
        switch(f"sw{i}", 100 + 2 * i, latency_us=200000, **NARROW)

    for name, stop in {"watch del": lambda: pmactr("watch del sim0/1 lid 100"), "rmmod": unload,
                       "unbind": lambda: sim("unbind", "sim0")}.items():
        unload()
        load()
        for i in range(500):
            sim("event", f"sw{i}", symbol_error=50000)
        watch(*(f"lid {100 + i} clear" for i in range(1000)))
        wait(lambda: port.stats()["remote_sets"] > 0, timeout=600)
        start = time.monotonic()
        stop()
        report(f"{name} with 1,000 watches", f"{time.monotonic() - start:.2f} s")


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


def bench_debugfs():
    adapter(kind="no_qp1")
    load(interval_ms=HOUR)
    SimPort("sim0").reach("ok")
    paths = [f"/sys/kernel/debug/pmactr/sim0/{kind}_raw" for kind in ("qp", "cq", "mr")]
    seconds, memory = {}, {}
    for more, count in (1000, 1000), (9000, 10000):
        sim("objects", "sim0", count=more)
        seconds[count], size = probe(5, *paths)

        # Many readers, each stopped halfway, lift one reader's share out of the noise.
        before = kernel_memory()
        readers = [open(paths[0], "rb", buffering=0) for _ in range(20)]
        for reader in readers:
            while reader.tell() < size / 7:
                reader.read(1 << 15)
        memory[count] = (kernel_memory() - before) / len(readers) / 1024
        for reader in readers:
            reader.close()

    report("raw listings of 10,000 QPs, CQs and MRs",
           f"{seconds[10000]:.2f} s, {seconds[10000] / seconds[1000]:.1f} times",
           f"1,000 of each {seconds[1000]:.3f} s")
    report("memory of one reader at 10,000", f"{memory[10000]:.0f} KiB",
           f"at 1,000 {memory[1000]:.0f} KiB")


print(f"Linux {os.uname().release}, {os.cpu_count()} CPUs, {LATENCY_US} us a PMA call")
report("work", "pmactr", "baseline")
sys.exit(not all([run_one(function, ())[0] for name, function in list(globals().items())
                  if name.startswith("bench_")
                  and (not sys.argv[1:] or any(word in name for word in sys.argv[1:]))]))
