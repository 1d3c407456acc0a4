#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Links, LIDs and the adapter itself come and go under the real mlx5 driver."""
import os
import re

from lib import IB, burst, cases, eq, load, log, main, mlx5, sim, switch, wait
from lib.command import pmactr, show, totals, use_state

OF_A_FATAL_ERROR = "failing|recovered|ib_query_port failed|ib_post_send_mad|Couldn't |ib_mad"


def test_a_link_goes_and_returns_with_a_new_lid():
    port = mlx5(lid=200)
    load(interval_ms=50)
    port.check()

    port.set(link=0)
    port.reach("link_down")
    port.event(link_downed=1, symbol_error=9)
    wait(lambda: port.total("symbol_error"), 9)
    eq(show()[0]["link"]["phys_state"], "polling")

    for change in {"link": 1}, {"lid": 201}:
        port.set(**change)
        port.event(**burst())
        port.check()
    eq(port.status("transport"), "agent")


def test_an_event_during_the_probe_is_lost_and_does_no_harm():
    """pmactr reads the first LID before the driver listens for events. It must log no failure."""
    load(interval_ms=50)
    port = mlx5(lid=200, probe_lid=201)
    eq(port.get("lid"), 201)
    port.event(**burst())
    port.check()
    eq(port.status("transport"), "agent")


@cases("agent", "direct")
def test_a_fatal_error_and_the_reload_that_follows(transport):
    log.allow(OF_A_FATAL_ERROR)
    port = mlx5()
    port.event(symbol_error=5)
    load(transport=transport, interval_ms=50)
    port.check()

    port.set(fatal=1)
    port.reach("failing")
    eq(port.total("symbol_error"), 5)
    assert pmactr("check", check=False).returncode

    sim("unbind", "mlx5_0")
    port.event(symbol_error=2)
    sim("bind", "mlx5_0")
    port.check()


def test_removal_in_mid_sweep():
    port = mlx5()
    node = switch("leaf", 100, ports=8, latency_us=50000)
    node.event(symbol_error=4)
    load(interval_ms=10)

    for _ in range(3):
        pmactr("watch add mlx5_0/1 lid 100")
        wait(lambda: totals("symbol_error", "mlx5_0").get("leaf/1"), 4)
        node.await_calls(1, "wide_gets")
        sim("unbind", "mlx5_0")
        wait(lambda: os.listdir(IB), [])
        sim("bind", "mlx5_0")
        port.check()


def test_dead_firmware_drains_the_host_and_is_remembered():
    log.allow(OF_A_FATAL_ERROR)
    use_state()
    port = mlx5()
    load(interval_ms=200)
    port.reach("ok")
    pmactr("mark job")
    port.set(fatal=1)
    wait(lambda: pmactr("check", check=False).stdout.startswith("CRITICAL: mlx5_0/1: silent for"))
    assert "restart its driver or the host" in pmactr("links")
    sim("unbind", "mlx5_0")
    sim("bind", "mlx5_0")
    wait(lambda: pmactr("check", check=False).returncode, 0)
    told = pmactr("links since job")
    assert re.match("CRITICAL .*the adapter was missing for .*was silent for ", told), told


main(globals())
