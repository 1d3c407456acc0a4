#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Each transport, against a PMA that misbehaves. native/pma/ has the arithmetic."""
import os

from lib import adapter, burst, cases, eq, load, log, main, read, wait

TRANSPORTS = "agent", "direct"
CLASS_PORT_INFO, NARROW, WIDE = 0x01, 0x12, 0x1d


def start(transport="auto", **options):
    port = adapter(**options)
    port.event(**burst(2))
    load(transport=transport, interval_ms=100)
    port.check()
    return port


@cases(("agent", "refused"), ("direct", "lost"))
def test_a_set_that_does_nothing(transport, mode):
    port = start(transport, set_mode=mode)
    port.event(symbol_error=62000)
    wait(lambda: bool(port.totals()) and port.stats()["sets_paused_ms"] > 1000)
    for _ in range(3):
        port.event(symbol_error=1000)
        port.check()

    # After three tries, each Set doubles the pause, which begins at 125 ms.
    sets = port.get("sets")
    wait(lambda: port.get("sets"), sets + 1)
    wait(lambda: port.stats()["sets_paused_ms"] > 125 * 2 ** (sets - 3))


def test_an_unanswered_set_is_not_repeated():
    port = start(set_mode="unanswered")
    for sets in 1, 2:
        port.event(symbol_error=62000)
        port.check()
        eq(port.get("sets"), sets)


def test_someone_clears_some_counters():
    port = start()
    port.perfquery("-R", reset_mask="0x0005")
    port.check(["symbol_error", "link_downed"])
    port.event(**burst())
    port.check(["symbol_error", "link_downed"])


def test_coupled_traffic_counters_are_never_cleared():
    port = start(kind="qib")
    port.event(port_xmit_data=1 << 33, symbol_error=62000)
    port.check()
    eq(port.get("set_bits"), 1)
    eq(int(read(f"{port.path}/counters/port_xmit_data")), port.get("port_xmit_data"))


@cases(*(("agent", fault) for fault in ("timeout", "busy", "refuse", "redirect_loop", "short",
                                        "wrong_attr", "wrong_port", "wrong_source", "ones")),
       *(("direct", fault) for fault in ("busy", "refuse", "redirect_loop", "errno", "ones")))
def test_bad_replies_are_never_counted(transport, fault):
    port = start(transport)
    port.set(fault=fault, fault_count=2)
    port.await_faults(2)
    port.check()
    log.check()

    log.allow("failing|recovered")
    before = port.totals()
    port.set(fault=fault, fault_count=0)
    port.reach("failing")
    eq(port.totals(), before)
    port.event(**burst())
    port.set(fault="none")
    port.check()


@cases((0, 7), (300, 1), (300, 7))
def test_a_redirect_is_followed_and_remembered(lid, qp):
    port = start("agent", redirect_lid=lid, redirect_qp=qp)
    port.event(symbol_error=62000)
    port.check()
    eq((port.get("sets"), port.stats()["redirects"]), (1, 1))


def test_a_redirect_to_another_qkey_is_not():
    log.allow("failing")
    port = adapter(redirect_qp=7, redirect_qkey=0x1234)
    load()
    port.reach("failing")
    eq(port.get("narrow_gets"), 0)


@cases(*TRANSPORTS)
def test_class_port_info_fails_at_first(transport):
    log.allow("failing|recovered")
    port = adapter()
    port.set(fault="refuse", fault_attr=CLASS_PORT_INFO)
    port.event(**burst())
    load(transport=transport, interval_ms=3600000)
    port.reach("failing")
    assert not os.path.exists(f"{port.path}/pma_counters")
    port.set(fault="none")
    port.check()
    eq(len(port.totals()), 21)
    wait(lambda: len(port.companion().hw_counters()), 21)


@cases((WIDE, 13, "port_rcv_errors"), (NARROW, 8, "port_rcv_data"))
def test_an_attribute_fails_alone_and_its_counters_are_absent(attr, others, other):
    log.allow("failing|recovered")
    port = adapter(fault="refuse", fault_attr=attr)
    load(interval_ms=3600000)
    port.reach("failing")
    eq(len(port.totals()), others)
    port.event(**{other: 4})
    wait(lambda: port.total(other), 4)
    port.set(fault="none")
    port.check()
    eq(len(port.totals()), 21)


main(globals())
