# SPDX-License-Identifier: GPL-2.0
"""Fabrics of a thousand nodes and more."""
import itertools
import json
import os
import signal
import subprocess
import tempfile
import time

from figures import (HOUR, LATENCY_US, Sweeper, kernel_memory, ms, probe, ratio, report, rounds,
                     spread, time_command)
from lib import adapter, eq, load, log, param, read, sim, switch, unload, wait
from lib.command import pmactr, recorder, watch
from lib.fabric import NARROW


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
        sweeper = Sweeper(port, switches)
        swept[switches], dumps = zip(*((sweeper.sweep()[0], probe(1)) for _ in rounds(7)))
        dump[switches], ports = zip(*dumps)
        eq(set(ports), {1 + 36 * switches})

    for name, times in ("sweep", swept), ("dump", dump):
        report(f"{name} of 65,520 ports", ms(times[1820]), f"6,552 ports {ms(times[182])}")
    report("memory at 65,520 ports", f"{size[1820]:.0f} bytes a port",
           f"6,552 ports {size[182]:.0f} bytes")


def remember_cabling(guids):
    """As "pmactr discover" would, if these switches were cabled in pairs."""
    text = "pmactr cabling 1\n" + "".join(
        f"{guid:#x}\t{n}\t{guids[i ^ 1]:#x}\t{n}\t0\t4\t25000\tsw{i ^ 1}\t1\t1\n"
        for guid, i in sorted(zip(guids, itertools.count())) for n in range(1, 37))
    digest = 0xcbf29ce484222325
    for byte in text.encode():
        digest = (digest ^ byte) * 0x100000001b3 & 0xffffffffffffffff
    os.environ["PMACTR_STATE_DIR"] = tempfile.mkdtemp()
    with open(f"{os.environ['PMACTR_STATE_DIR']}/cabling", "w") as file:
        file.write(f"{text}end {digest:016x}\n")


def time_congestion(sweeper):
    """Its processor time, which includes its dumps. It is stopped while the fabric is swept."""
    with tempfile.TemporaryFile() as output:
        pid = subprocess.Popen("pmactr -j congestion interval 2".split(), stdout=output).pid
        wait(lambda: "nanosleep" in read(f"/proc/{pid}/wchan"), timeout=600)
        os.kill(pid, signal.SIGSTOP)
        for i in range(1000):
            sim("event", f"sw{i}", port_xmit_data=9, port_xmit_wait=10 ** 12 * (i % 10 == 0))
        sweeper.sweep()
        os.kill(pid, signal.SIGCONT)
        usage = os.wait4(pid, 0)[2]
        output.seek(0)
        found = json.load(output)
    eq((found["measured"] >= 36000, found["held_up"]), (True, 3600))
    return usage.ru_utime + usage.ru_stime


def time_a_look(sweeper):
    """The processor time of a recorder's last round, which has a look, and its peak of memory."""
    with recorder() as process:
        os.kill(process.pid, signal.SIGSTOP)
        before = sum(map(int, read(f"/proc/{process.pid}/stat").split()[13:15])) / 100
        for i in range(1000):
            sim("event", f"sw{i}", port_xmit_data=9, port_xmit_wait=10 ** 12 * (i % 10 == 0))
        sweeper.sweep()
        os.kill(process.pid, signal.SIGTERM)
        os.kill(process.pid, signal.SIGCONT)
        usage = os.wait4(process.pid, 0)[2]
    assert json.loads(pmactr("-j congestion since 20s"))["candidates"]
    return usage.ru_utime + usage.ru_stime - before, usage.ru_maxrss / 1024


def bench_questions():
    """The commands on a cabled fabric whose ports are all busy, and of which 100 have errors.

    There is a history, and the neighbor of one switch has lost all its links.
    """
    port = adapter()
    for i in range(1000):
        switch(f"sw{i}", 100 + i)
    load(interval_ms=HOUR)
    watch(*(f"lid {100 + i}" for i in range(1000)))
    wait(lambda: port.stats()["remote_sweeps"], 1000, timeout=600)
    for i in range(1000):
        sim("event", f"sw{i}", port_xmit_wait=9, port_rcv_data=9)
        sim("event", f"sw{i}/1", symbol_error=500 * (i < 100))
    sim("event", "sw998", link_downed=1)
    param("interval_ms", 10)
    wait(lambda: port.stats()["remote_sweeps"] >= 3000, timeout=600)
    param("interval_ms", HOUR)
    wait(lambda: pmactr("metrics brief lid 1099").count(" 9\n"), 36)
    remember_cabling([sim("get", f"sw{i}/1")["guid"] for i in range(1000)])
    pmactr("ack name sw1*")
    pmactr("record once")
    eq(pmactr("links").count("was away"), 1)

    questions = ("links", "links hosts sw[500-599]", "check name *", "show lid 600 ports 7",
                 "show name sw500 ports 7")
    dump, *answers = zip(*((probe(1)[0], *(time_command("pmactr", *words.split())
                                           for words in questions)) for _ in rounds(7)))
    for words, took in zip(questions, answers):
        report(f"{words}, of 36,000 ports", ms(took), f"one dump {ms(dump)}")
        report("  as long as a dump", ratio(took, dump))

    sweeper = Sweeper(port, 1000)
    before, took, after = zip(*((probe(1)[0], time_congestion(sweeper), probe(1)[0])
                                for _ in rounds(7)))
    dumps = [a + b for a, b in zip(before, after)]
    report("congestion, with 3,600 of them held up", ms(took), f"two dumps {ms(dumps)}")
    report("  as long as two dumps", ratio(took, dumps))

    dump, looks = zip(*((probe(1)[0], time_a_look(sweeper)) for _ in rounds(7)))
    took, sizes = zip(*looks)
    report("the recorder's look at those", f"{ms(took)}; {max(sizes):.0f} MiB",
           f"a dump {ms(dump)}")
    report("  as long as a dump", ratio(took, dump))


def bench_outage():
    """The longest that any of ten healthy nodes goes unread, as a thousand others fall silent."""
    log.allow("failing|suppressed")
    port = adapter()
    for i in range(1010):
        switch(f"sw{i}", 100 + i, ports=1, latency_us=LATENCY_US)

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

    at_rest, in_outage = [], []
    for _ in rounds(3):
        load()
        watch(*(f"lid {100 + i}" for i in range(1010)))
        wait(lambda: port.stats()["remote_sweeps"] > 3030, timeout=600)
        at_rest.append(longest_gap(5))
        port.set(dead_below=1100)
        in_outage.append(longest_gap(40))
        unload()
        port.set(dead_below=0)
    report("unread as 1,000 nodes fall silent", spread(in_outage, "s"),
           f"at rest {spread(at_rest, 's')}")


def bench_stopping():
    """Half of a thousand nodes are dead, and the others slow, with counters to clear."""
    log.allow("failing|recovered|suppressed")
    port = adapter()
    for i in range(500):
        switch(f"sw{i}", 100 + 2 * i, latency_us=200000, **NARROW)

    stops = {"watch del": lambda: pmactr("watch del sim0/1 lid 100"), "rmmod": unload,
             "unbind": lambda: sim("unbind", "sim0")}
    times = {name: [] for name in stops}
    for _ in rounds(3):
        for name, stop in stops.items():
            load()
            for i in range(500):
                sim("event", f"sw{i}", symbol_error=62000)
            watch(*(f"lid {100 + i} clear" for i in range(1000)))
            wait(lambda: port.stats()["remote_sets"] > 0, timeout=600)
            start = time.monotonic()
            stop()
            times[name].append(time.monotonic() - start)
            unload()
        sim("bind", "sim0")

    for name in stops:
        report(f"{name} with 1,000 watches", ms(times[name]))
