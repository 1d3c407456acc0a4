#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""When pmactr queries, and how long a reader can be held up."""
import time
from concurrent.futures import ThreadPoolExecutor

from lib import adapter, cases, eq, load, log, main, param, wait

HOUR = 3600000


def age(port):
    return int(port.status("age_ms"))


def test_background_polling_needs_no_reader():
    port = adapter()
    load(interval_ms=50, max_age_ms=HOUR)
    port.reach("ok")
    port.event(port_rcv_data=5)
    port.await_calls(6)
    eq(port.total("port_rcv_data"), 5)


def test_an_idle_port_costs_two_queries_an_interval():
    port = adapter()
    load(interval_ms=100)
    port.reach("ok")
    start, calls, queries = time.monotonic(), port.get("calls"), port.get("port_queries")
    port.await_calls(20)
    calls = port.get("calls") - calls
    assert calls <= 2 * ((time.monotonic() - start) / 0.1 + 1), calls
    eq(port.get("port_queries"), queries, "ib_query_port() with no event")


def test_a_new_interval_applies_at_once():
    port = adapter()
    load(interval_ms=HOUR)
    port.reach("ok")
    param("interval_ms", 10)
    port.await_calls(10)


def test_a_read_refreshes_only_old_totals():
    port = adapter()
    load(interval_ms=HOUR, max_age_ms=HOUR)
    port.reach("ok")
    calls = port.get("calls")
    port.event(port_rcv_data=5)
    # The age counts from the sweep's first reply, and max_age_ms from its end.
    at_end = age(port)
    wait(lambda: age(port) > at_end + 100)
    eq((port.total("port_rcv_data"), port.get("calls")), (0, calls))

    param("max_age_ms", 100)
    port.total("port_rcv_data")
    wait(lambda: port.get("calls"), calls + 2)
    param("max_age_ms", HOUR)
    wait(lambda: port.total("port_rcv_data"), 5)


def test_a_read_waits_for_its_refresh():
    port = adapter(latency_us=2000)
    load(interval_ms=HOUR, max_age_ms=0)
    port.reach("ok")

    def first_read_is_fresh():
        port.event(port_rcv_data=1)
        wait(lambda: age(port) > 20)
        return port.total("port_rcv_data") == port.get("port_rcv_data")
    wait(first_read_is_fresh)


def test_readers_share_a_refresh():
    port = adapter(latency_us=400)
    load(interval_ms=HOUR, max_age_ms=50)
    port.reach("ok")
    start, calls = time.monotonic(), port.get("calls")
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda _: port.totals(), range(64)))
    calls = port.get("calls") - calls
    assert 0 < calls <= 2 * ((time.monotonic() - start) / 0.05 + 1), calls


def test_read_ahead_follows_the_last_round():
    second, unread, first = ports = [adapter(f"sim{i}") for i in range(3)]
    load(interval_ms=HOUR, companion="off")
    for port in ports:
        port.reach("ok")

    def settle():
        goal = age(unread) + 200
        wait(lambda: age(unread) > goal and min(map(age, ports)) > 200)

    def refreshed_after(pause):
        """The ports that a read of the first refreshes, after a round that read two."""
        param("max_age_ms", HOUR)
        first.total("symbol_error")
        if pause:
            settle()
        second.total("symbol_error")
        settle()
        param("max_age_ms", 0)
        calls = {port: port.get("calls") for port in ports}
        first.total("symbol_error")
        settle()
        return [port for port in ports if port.get("calls") > calls[port]]

    wait(lambda: refreshed_after(pause=False), [second, first])
    eq(refreshed_after(pause=True), [first])


def test_a_driver_that_hangs_holds_up_no_reader():
    port = adapter(mask=0)
    load(interval_ms=HOUR, transport="direct")
    port.check()
    companion = port.companion()
    port.set(latency_us=15000000)
    port.event(symbol_error=1)
    wait(lambda: age(port) > 100)
    calls = port.get("calls")
    # 320 reads of 50 ms each would outlast the driver's call, which counts on its return.
    for _ in range(10):
        eq(port.totals()["symbol_error"], 0)
        eq(companion.hw_counters()["symbol_error"], 0)
    eq(port.get("calls"), calls)
    port.set(latency_us=0)
    port.check()


@cases("agent", "direct")
def test_a_silent_pma_gives_the_last_totals_and_their_age(transport):
    log.allow("failing|recovered")
    port = adapter()
    port.event(symbol_error=7)
    load(transport=transport)
    port.check()
    port.set(fault="timeout")
    port.reach("failing")
    port.event(symbol_error=1)
    wait(lambda: age(port) > 1500)
    eq(port.total("symbol_error"), 7)
    eq(port.companion().rdma_statistic()["symbol_error"], 7)
    port.set(fault="none")
    port.check()


main(globals())
