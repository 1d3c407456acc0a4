#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Readers on every interface, while adapters, links and the module come and go."""
import json
import os
import random
import subprocess

from lib import (COMPANIONS, IB, adapter, cases, defer, eq, load, log, main, param, run, sim,
                 switch, unload, wait)
from lib.listings import KINDS
from lib.readers import Reader, files


def tool(*command):
    def call():
        return "symbol_error" in subprocess.run(command, capture_output=True, text=True).stdout
    return call


@cases(12, 100)
def test_churn(cycles):
    log.allow("failing|recovered|suppressed|ib_post_send_mad|Unable to find port agent")
    dice = random.Random(1)
    steady = adapter("simsteady", latency_us=200)
    ports = [adapter("sima", kind="no_qp1"), adapter("simb", kind="qib", lid=200)]
    switch("sw", 100, ports=4)
    steady.set(peer="sw/1")
    sim("rate", steady.target, symbol_error=100000)
    load(interval_ms=10, max_age_ms=0)

    Reader(files(f"{IB}/sim*/ports/*/pma_*/*"))
    Reader(files(f"{COMPANIONS}/*/ports/*/hw_counters/*", f"{COMPANIONS}/*/ibdev"))
    Reader(files(f"{IB}/sim*/ports/*/hw_counters/*", f"{IB}/simsteady/ports/*/counters/*_error*"))
    Reader(files("/sys/kernel/debug/pmactr/sim*/[qcm][pqr]*", "/sys/kernel/debug/pmactr/*/*/*/*"))
    Reader(tool("sh", "-c", "rdma statistic set link pmactr0/1 optional-counters unknown_blocks; "
                "rdma statistic unset link pmactr0/1 optional-counters; rdma statistic show"))
    Reader(tool("sh", "-c", "pmactr watch add simsteady/1 peer; pmactr watch add simb/1 lid 100 "
                "with details,fec; pmactr metrics; pmactr watch del simb/1 lid 100 ports 2"))

    for cycle in range(cycles):
        port = ports[cycle % 2]
        steady.set(link=0)
        sim("unbind", port.device)
        steady.set(link=1)
        sim("bind", port.device)
        sim("objects", port.device, count=2)
        port.set(fault=dice.choice(["none", "timeout", "zeros"]), fault_count=1)
        if cycle % 4 == 1:
            for exclude in "simsteady/1,sim[ab]", "":
                param("exclude", exclude)
        if cycle % 10 == 0:
            run("rdma", "dev", "set", port.device, "name", "simrenamed")
            run("rdma", "dev", "set", "simrenamed", "name", port.device)
        if dice.random() < 0.5:
            wait(lambda: os.path.exists(f"{port.path}/pma_counters"))
        # An open debugfs file holds the module.
        wait(unload, None)
        load(interval_ms=10, max_age_ms=0, transport=dice.choice(["auto", "direct"]),
             groups=dice.choice(["none", "details,fec"]), totals_in_counters=cycle % 3 // 2)

    wait(lambda: steady.total("symbol_error") > 0)
    for port in ports:
        port.event(port_rcv_errors=3)
        wait(lambda: port.total("port_rcv_errors"), 3)


def test_objects_and_their_device_go_under_the_command():
    """The driver is slow to give a context, so they go while the command has one in hand."""
    port = adapter(kind="no_qp1", bind=0, latency_us=100000)
    load(exclude="sim0")

    def changes(kind):
        sim("bind", "sim0")
        sim("objects", "sim0", count=8)
        calls = port.get("raw_calls")
        reader = subprocess.Popen(["pmactr", "-j", kind, "diff", "0.01"], stdout=subprocess.PIPE,
                                  stderr=subprocess.DEVNULL)
        defer(reader.kill)
        wait(lambda: port.get("raw_calls") >= calls + 5)
        sim("unbind", "sim0")
        output, _ = reader.communicate(timeout=300)
        eq(reader.returncode, 0)
        return {one["change"] for one in json.loads(output)}

    for kind in KINDS:
        wait(lambda: changes(kind), {"gone"}, timeout=300)


main(globals())
