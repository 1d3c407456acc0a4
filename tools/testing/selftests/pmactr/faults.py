#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The promises hold over a PMA that misbehaves."""
import os

from lib import adapter, burst, cases, eq, load, log, main, read, sim, wait

TRANSPORTS = "agent", "direct"
CLASS_PORT_INFO, NARROW, WIDE = 0x01, 0x12, 0x1d


def start(transport="auto", **options):
    port = adapter(**options)
    port.event(**burst(2))
    load(transport=transport)
    port.check()
    return port


def test_found_saturated():
    full = {"port_xmit_wait": 4294967295, "link_downed": 255, "port_xmit_discards": 65535,
            "excessive_buffer_overrun_errors": 15}
    port = adapter()
    port.event(**full, symbol_error=65534, port_rcv_errors=1)
    load()
    port.check(full)
    port.event(**burst())
    port.check(full)


@cases(*((transport, mode) for transport in TRANSPORTS for mode in ("ignored", "refused", "lost")))
def test_a_set_that_does_nothing(transport, mode):
    port = start(transport, set_mode=mode)
    port.event(symbol_error=50000)
    wait(lambda: port.totals() and port.get("sets"), 3)
    for _ in range(3):
        port.event(symbol_error=1000)
        port.check()
    eq(port.get("sets"), 3)


def test_futile_sets_stop_fast_polling_too():
    port = adapter(set_mode="ignored")
    load(interval_ms=3600000)
    port.check()
    port.event(symbol_error=65000)
    wait(lambda: port.totals() and port.get("sets"), 3)
    calls = port.get("calls")
    wait(lambda: int(port.status("age_ms")) > 1000)
    # The rest of that sweep, and at most one more that the last read asked for.
    assert port.get("calls") - calls <= 4, port.get("calls") - calls


@cases("unanswered", "old_data", "zero_data", "twice")
def test_a_set_that_works_but_says_otherwise(mode):
    port = start(set_mode=mode)
    for sets in 1, 2:
        port.event(symbol_error=50000)
        port.check()
        eq(port.get("sets"), sets)


def test_a_set_that_lands_late():
    port = start(set_mode="late")
    for sets in 1, 2:
        port.event(symbol_error=50000)
        port.check(["symbol_error"])
        eq(port.get("sets"), sets)


def test_the_reading_after_a_set_is_lost():
    port = start(set_mode="then_silence")
    port.event(symbol_error=50000)
    port.check(["symbol_error"])


@cases("ignored", "works")
def test_zeros_right_after_a_set(mode):
    # With nothing else in the attribute, zeros look just like a Set that worked.
    port = adapter(set_mode=mode, fault="zeros", fault_attr=NARROW, fault_skip=1, fault_count=1)
    port.event(symbol_error=50000)
    load()
    port.check(["symbol_error"] if mode == "ignored" else [])
    eq(port.get("faults"), 1)


def test_someone_clears_some_counters():
    port = start()
    port.perfquery("-R", reset_mask="0x0005")
    port.check(["symbol_error", "link_downed"])
    port.event(**burst())
    port.check(["symbol_error", "link_downed"])


def test_coupled_traffic_counters_are_never_cleared():
    port = start(kind="qib")
    port.event(port_xmit_data=1 << 33, symbol_error=50000)
    port.check()
    eq(port.get("set_bits"), 1)
    eq(int(read(f"{port.path}/counters/port_xmit_data")), port.get("port_xmit_data"))


def test_a_wide_sum_shrinks():
    port = start()
    port.event(port_rcv_data=1000)
    port.check()
    sim("lower", port.target, port_rcv_data=300)
    port.check(["port_rcv_data"])
    port.event(port_rcv_data=50)
    port.check(["port_rcv_data"])


def test_a_narrow_counter_wraps():
    port = adapter(wrap=1, set_mode="ignored")
    port.event(link_downed=250)
    load()
    port.check()
    port.event(link_downed=10)
    port.check(["link_downed"], link_downed=6)


@cases(*((transport, fault) for transport in TRANSPORTS for fault in ("zeros", "ones", "ceilings")))
def test_one_bogus_reply(transport, fault):
    port = start(transport)
    for count, attr in enumerate((NARROW, WIDE), 1):
        port.set(fault=fault, fault_attr=attr, fault_count=1)
        port.await_faults(count)
        port.check()


@cases("zeros", "ones")
def test_one_bogus_class_port_info(fault):
    port = adapter(kind="qib")
    port.set(fault=fault, fault_attr=CLASS_PORT_INFO, fault_count=1)
    port.event(port_xmit_data=1 << 33)
    load()
    port.check()
    eq((len(port.totals()), port.get("sets"), port.get("faults")), (20, 0, 1))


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
    port.event(symbol_error=50000)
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


def test_a_counter_that_was_never_read_is_absent():
    log.allow("failing|recovered")
    port = adapter(fault="refuse", fault_attr=WIDE)
    load()
    port.reach("failing")
    eq(len(port.totals()), 13)
    port.set(fault="none")
    port.check()
    eq(len(port.totals()), 21)


main(globals())
