#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Allocations of the load and add paths fail in turn. Needs CONFIG_FAILSLAB and x86-64."""
import contextlib
import itertools
import os

from lib import (COMPANIONS, Skip, adapter, defer, eq, load, log, main, param, read, run, sim,
                 switch, unload, wait, write)
from lib.command import pmactr, totals, watch

FAILSLAB = "/sys/kernel/debug/failslab"
MODULE_AREA = 0xffffffffa0000000, 0xffffffffff000000
# Each costs seconds, and most are for one more file of a directory. 1 fails them all.
STEP = int(os.environ.get("FAILSLAB_STEP", 5))


def configure(code, **settings):
    """Let allocations fail only when they are made on behalf of this range of code."""
    if not os.path.exists(f"{FAILSLAB}/require-start"):
        raise Skip("this kernel cannot fail allocations by caller")
    log.allow("")
    defer(lambda: eq(log.grep("WARNING|BUG"), []))
    for name, value in {"require-start": code[0], "require-end": code[1], "stacktrace-depth": 32,
                        "ignore-gfp-wait": "N", "verbose": 0, **settings}.items():
        defer(write, f"{FAILSLAB}/{name}", read(f"{FAILSLAB}/{name}"))
        write(f"{FAILSLAB}/{name}", value)


def pmactr_text():
    symbols = run("grep", r" [tT] .*\[pmactr\]", "/proc/kallsyms").splitlines()
    text = [int(line.split()[0], 16) for line in symbols]
    return min(text), max(text) + 4096


def leftovers(port):
    return ([name for name in os.listdir(port.path) if name.startswith("pma_")] +
            [name for name in os.listdir(f"{port.path}/hw_counters") if name.startswith("pma_")] +
            [top for top in ("/sys/class", "/sys/kernel/debug") if "pmactr" in os.listdir(top)])


def test_load():
    port = adapter()
    # This function dumps the stack whenever it fails, whoever calls it.
    start, end = (int(line.split()[0], 16) for line in
                  run("grep", "-A1", " __kmem_cache_create_args$", "/proc/kallsyms").splitlines())
    configure(MODULE_AREA, **{"reject-start": start, "reject-end": end})
    load()
    unload()

    refused = 0
    for nth in itertools.count(1, STEP):
        write("/proc/thread-self/fail-nth", nth)
        try:
            load()
        except OSError:
            refused += 1
        injected = read("/proc/thread-self/fail-nth") == "0"
        write("/proc/thread-self/fail-nth", 0)
        if not injected:
            break
        unload()
        eq(leftovers(port), [], f"after failing allocation {nth}")

    print(f"# under {nth} allocations; {refused} failures stopped the load")
    assert refused and nth > 20
    port.check()


def test_add():
    """This reaches the work items too: first readings, sysfs groups and the companion."""
    port = adapter(kind="no_qp1", mask=0, bind=0)
    port.event(symbol_error=5)
    load(interval_ms=100, max_age_ms=3600000, clear="off")
    configure(pmactr_text(), times=0, probability=100, interval=2)

    def attached():
        if log.grep("cannot attach"):
            return True
        companion = port.status("companion")
        return read(f"{COMPANIONS}/{companion}/ports/1/hw_counters/symbol_error") == "5" and \
            read(f"{port.path}/hw_counters/pma_symbol_error") == "5" and \
            port.total("symbol_error") == 5 and port.status("state") == "ok"

    # The kernel counts these allocations since boot, and fails one at a multiple of "interval".
    counted = 0
    for nth in itertools.count(2, STEP):
        counted += nth
        log.lines.clear()
        write(f"{FAILSLAB}/interval", counted)
        write(f"{FAILSLAB}/times", 1)
        sim("bind", "sim0")
        wait(attached)
        injected = read(f"{FAILSLAB}/times") == "0"
        write(f"{FAILSLAB}/times", 0)
        sim("unbind", "sim0")
        wait(lambda: os.listdir(COMPANIONS), [])
        if not injected:
            break

    print(f"# under {nth} allocations")
    assert nth > 50


def test_no_file_of_counters_is_lost():
    port = adapter(kind="no_qp1")
    names = sorted(os.listdir(f"{port.path}/counters"))
    load(interval_ms=3600000)
    port.reach("ok")
    configure(pmactr_text(), times=40, probability=20, interval=1)
    while read(f"{FAILSLAB}/times") != "0":
        for value in 1, 0:
            with contextlib.suppress(OSError):
                param("totals_in_counters", value)
            eq(sorted(os.listdir(f"{port.path}/counters")), names)


def test_queries_and_watches():
    port = adapter()
    switch("leaf", 100, ports=2)
    sim("event", "leaf", symbol_error=7)
    load(interval_ms=10)
    port.reach("ok")
    configure(pmactr_text(), times=60, probability=20, interval=1)
    while read(f"{FAILSLAB}/times") != "0":
        for words in "watch add sim0/1 lid 100", "show", "watch del sim0/1 lid 100 ports 2":
            pmactr(words, check=False)

    port.event(symbol_error=3)
    port.set(lid=200)
    port.check()
    watch("lid 100")
    wait(lambda: totals("symbol_error"), {"leaf/1": 7, "leaf/2": 7})


main(globals())
