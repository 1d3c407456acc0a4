# SPDX-License-Identifier: GPL-2.0
"""pmactr, ibqueryerrors, OpenSM's PerfMgr and a bare loop read one fabric through one adapter."""
import collections
import itertools
import tempfile
import time

from figures import (HOUR, LATENCY_US, Sweeper, ms, ratio, report, rounds, spread, time_command,
                     time_growth)
from lib import eq, load, read, run, sim, switch, unload, wait
from lib.command import totals, watch
from lib.ibsim import Fabric
from lib.perfquery import NAMES

SWITCHES, RADIX = 30, 20
PORTS = SWITCHES * RADIX
# What a busy port gains from one round to the next.
GAINS = {"port_xmit_data": 50000000, "port_rcv_data": 40000000, "port_xmit_packets": 90000,
         "port_rcv_packets": 80000, "port_xmit_wait": 7000}
# PerfMgr reads only the switches, as the others do, and only when its console says so.
OPENSM_CONF = """perfmgr TRUE
perfmgr_ignore_cas TRUE
perfmgr_sweep_time_s 65535
perfmgr_log_errors FALSE
console local
"""


def fat_tree():
    with tempfile.NamedTemporaryFile("w") as conf:
        print(OPENSM_CONF, file=conf, flush=True)
        fabric = Fabric(leaves=20, spines=10, hosts=10, sm_options=["-F", conf.name], own_sm=True)
    run("ibnetdiscover", "-C", "sim0", "--cache", f"{fabric.dir}/cache")
    return fabric


class PerfMgr:
    def __init__(self, fabric):
        self.port = fabric.port
        self.console = f"/proc/{fabric.sm.pid}/fd/0"
        self.io = f"/proc/{fabric.sm.pid}/io"
        # Its first sweep only asks each switch for its capabilities.
        self._sweep(SWITCHES)
        self._settle()

    def _settle(self):
        reads = None
        while reads != (reads := read(self.io)):
            time.sleep(0.3)

    def _sweep(self, replies):
        # OpenSM makes one read() for the command, and one for each reply.
        return time_growth(self.console, "perfmgr sweep", self.io, "syscr:", 1 + replies)

    def sweep(self):
        """Return the seconds until it has the last reply, and the packets that it sent."""
        sent = self.port.get("sent")
        seconds = self._sweep(2 * PORTS)
        self._settle()
        eq(self.port.get("sent") - sent, 2 * PORTS, "the packets of PerfMgr")
        return seconds, 2 * PORTS


def queryerrors(fabric, nodes):
    """Return the seconds, the packets and the output of one run for that kind of node."""
    sent = fabric.port.get("sent")
    with open(f"{fabric.dir}/shown", "w") as output:
        seconds = time_command("ibqueryerrors", "-C", "sim0", "--load-cache", f"{fabric.dir}/cache",
                               "--skip-sl", "--data", nodes, output=output)
    return seconds, fabric.port.get("sent") - sent, read(f"{fabric.dir}/shown")


def switch_errors(fabric):
    """One run gives all counters: --data adds the traffic of each port that has ever waited."""
    seconds, packets, shown = queryerrors(fabric, "--switch")
    eq(sum("PortXmitWait" in line and "PortXmitData" in line and "port ALL" not in line
           for line in shown.splitlines()), PORTS, "the ports that ibqueryerrors shows")
    return seconds, packets


def bare_loop(fabric, narrow):
    """Return the seconds and the packets of the floor, which sim/bare_loop.c describes."""
    lids = " ".join(f"lid={fabric.lids[name]}" for name in fabric.switches)
    result = sim("loop", f"{fabric.port.target} {lids}", ports=RADIX, narrow=int(narrow))
    eq(result["answered"], (1 + narrow) * PORTS + SWITCHES, "the replies to the bare loop")
    return result["us"] / 1e6, result["answered"]


def compare(title, fabric, perfmgr, advance, narrow=True):
    """advance() is given the ports that are busy, each with the rounds it has been busy for."""
    ports = list(itertools.product(fabric.switches, range(1, RADIX + 1)))
    busy_rounds = collections.Counter(ports)
    advance(busy_rounds)

    load(interval_ms=HOUR)
    watch(*(f"guid {fabric.guids[name]:#x} lid {fabric.lids[name]}" for name in fabric.switches))
    wait(lambda: fabric.port.stats()["remote_sweeps"] >= SWITCHES)
    readers = {"ibqueryerrors": lambda: switch_errors(fabric),
               "start": lambda: queryerrors(fabric, "--router")[:2],
               "PerfMgr": perfmgr.sweep,
               "floor": lambda: bare_loop(fabric, narrow),
               "pmactr": Sweeper(fabric.port, SWITCHES).sweep}

    samples = collections.defaultdict(list)
    # The first round warms the caches, and is not counted.
    for number in -1, *rounds():
        busy = [port for i, port in enumerate(ports) if (i + number) % 10]
        busy_rounds.update(busy)
        advance({port: busy_rounds[port] for port in busy})
        for name, reader in readers.items():
            samples[name].append(reader())

    eq(totals("port_xmit_wait"), {f"{name}/{number}": count * GAINS["port_xmit_wait"]
                                  for (name, number), count in busy_rounds.items()})
    unload()
    report_comparison(title, {name: list(zip(*rows[1:])) for name, rows in samples.items()})


def report_comparison(title, columns):
    def per_port(seconds):
        return spread(seconds, "us", 1e6 / PORTS)

    own, queries, smps = columns["pmactr"]
    (errors, error_queries), (start, _) = columns["ibqueryerrors"], columns["start"]
    perfmgr, perfmgr_queries = columns["PerfMgr"]
    floor, floor_packets = columns["floor"]

    report(title, ms(own), f"ibqueryerrors {ms(errors)}")
    report("  as fast as ibqueryerrors", ratio(errors, own))
    report("  the same, less its start", ratio((a - b for a, b in zip(errors, start)), own),
           f"its start {ms(start)}")
    report("  time a port", per_port(own), f"PerfMgr {per_port(perfmgr)}")
    report("  as fast as PerfMgr", ratio(perfmgr, own))
    report("  as long as the floor", ratio(own, floor),
           f"bare loop {ms(floor)}, {spread(floor_packets, 'packets')}")
    report("  the floor, as fast as PerfMgr", ratio(perfmgr, floor))
    report("  packets", f"{spread(queries, 'PMA')}, {spread(smps, 'SMP')}",
           f"ibqueryerrors {spread(error_queries)}, PerfMgr {spread(perfmgr_queries)}")


def bench_peers_400us():
    """ibsim supplies the topology, and simulated switches answer for the LIDs of its own."""
    def advance(busy):
        for name, number in busy:
            sim("event", f"{name}/{number}", **GAINS)

    fabric = fat_tree()
    perfmgr = None
    for kind, mask2 in ("narrow", 0), ("64-bit", 2):
        for name in fabric.switches:
            if perfmgr:
                sim("del", name)
            switch(name, fabric.lids[name], ports=RADIX, guid=fabric.guids[name], mask=0x1300,
                   mask2=mask2, latency_us=LATENCY_US)
        for i in range(5):
            sim("event", f"leaf{i}/3", symbol_error=9)
        perfmgr = perfmgr or PerfMgr(fabric)
        compare(f"600 busy ports, 0.4 ms, {kind} errors", fabric, perfmgr, advance, not mask2)


def bench_peers_ibsim():
    """ibsim's own agents answer. They have narrow error counters, and no set latency."""
    def advance(busy):
        fabric.commands(f'PerformanceSet "{name}"[{number}] {attribute}.{NAMES[counter]}='
                        f"{count * GAINS[counter]}"
                        for (name, number), count in busy.items()
                        for attribute, counter in (("PortCounters", "port_xmit_wait"),
                                                   ("PortCountersExtended", "port_xmit_data")))

    fabric = fat_tree()
    for i in range(5):
        fabric.set(f"leaf{i}", 3, symbol_error=9)
    compare("600 busy ports on ibsim", fabric, PerfMgr(fabric), advance)
