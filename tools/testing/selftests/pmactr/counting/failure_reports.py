#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Failures are findable, and not noisy."""
import re

from lib import adapter, defer, eq, load, log, main, read, wait, write
from lib.sim import SimPort

TRACING = "/sys/kernel/tracing"


def test_one_line_when_it_fails_and_one_when_it_recovers():
    log.allow("failing|recovered")
    port = adapter(lid=123)
    load(interval_ms=10)
    port.check()
    port.set(fault="refuse")
    port.await_faults(6)
    port.set(fault="none")
    port.check()
    failing, recovered = log.grep("pmactr: port")
    assert re.search(r"sim0: pmactr: port 1: failing: lid 123 port 1 method Get class 0x04 "
                     r"attr 0x00(12|1d) tid 0x[0-9a-f]{16} status 0x001c", failing), failing
    assert recovered.endswith("sim0: pmactr: port 1: recovered: lid 123"), recovered


def test_the_log_is_limited_over_all_ports():
    log.allow("failing|suppressed")
    for name in "sim0", "sim1":
        adapter(name, kind="no_qp1", ports=20, fault="refuse")
    load()
    for number in range(1, 21):
        SimPort("sim0", number).reach("failing")
        SimPort("sim1", number).reach("failing")
    wait(lambda: len(log.grep("failing")), 20)


def test_tracepoints():
    port = adapter(lid=123)
    load()
    port.check()
    write(f"{TRACING}/trace", "")
    write(f"{TRACING}/events/pmactr/enable", 1)
    defer(write, f"{TRACING}/events/pmactr/enable", 0)
    port.event(link_downed=200)
    port.check()
    write(f"{TRACING}/events/pmactr/enable", 0)
    trace = read(f"{TRACING}/trace")
    [tid] = re.findall(r"pmactr_request: sim0/1 tid=(\w+) agent lid=123 qpn=1 Set class=0x04 "
                       r"attr=0x0012 port=1 clear=0x4", trace)
    assert f"pmactr_reply: sim0/1 tid={tid} status=0x0000 error=0" in trace
    assert abs(trace.count("pmactr_request") - trace.count("pmactr_reply")) <= 1


def test_readers_do_not_shorten_a_backoff_but_an_event_ends_it():
    """native/pma/ follows the backoff up to its full minute."""
    log.allow("failing|recovered")
    port = adapter(kind="like_mlx5_vf")
    port.event(symbol_error=3)
    load(interval_ms=10)
    port.check()
    companion = port.companion()
    port.set(fault="fail", fault_attr=0x12)

    def backoff():
        eq((port.total("symbol_error"), companion.hw_counters()["symbol_error"]), (3, 3))
        return port.stats()["backoff_ms"]
    wait(backoff, 4000)
    # Three attempts, then one after each of five doubling pauses.
    eq((port.get("faults"), len(log.grep("firmware command failed"))), (8, 8))

    port.set(lid=200)
    wait(lambda: 0 < backoff() < 4000)
    port.set(fault="none")
    port.check()


main(globals())
