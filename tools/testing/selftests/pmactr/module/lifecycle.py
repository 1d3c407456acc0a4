#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Adapters, links and the module come and go."""
import glob
import os

from lib import (COMPANIONS, IB, adapter, burst, cases, eq, load, log, main, netns, read, run, sim,
                 unload, wait)
from lib.sim import SimPort


def companions():
    return sorted(map(read, glob.glob(f"{COMPANIONS}/*/ibdev")))


def test_adapters_before_and_after_the_load():
    first = adapter("sim0")
    load()
    second = adapter("sim1")
    for scale, port in enumerate((first, second), 1):
        port.event(**burst(scale))
        port.check()
    wait(companions, ["sim0", "sim1"])
    sim("del", "sim0")
    wait(companions, ["sim1"])
    unload()
    eq((companions(), glob.glob(f"{second.path}/pma_*")), ([], []))


def test_rename():
    port = adapter()
    load()
    wait(companions, ["sim0"])
    run("rdma", "dev", "set", "sim0", "name", "simnew")
    port.device = "simnew"
    eq(companions(), ["simnew"])
    port.event(symbol_error=3)
    port.check()


def test_twelve_ports():
    adapter(ports=12)
    ports = [SimPort("sim0", number) for number in range(1, 13)]
    load()
    for port in ports:
        port.event(port_rcv_data=port.number)
    for port in ports:
        wait(lambda: port.total("port_rcv_data"), port.number)
        wait(lambda: port.companion().hw_counters().get("port_rcv_data"), port.number)


@cases("auto", "agent", "direct")
def test_link_flap(transport):
    port = adapter()
    direct_calls = port.get("direct_calls")
    load(transport=transport, interval_ms=100)
    port.check()
    port.set(link=0)
    port.reach("ok" if transport == "direct" else "link_down")
    port.event(link_downed=1)
    if transport == "agent":
        wait(lambda: int(port.status("age_ms")) > 300)
        eq((port.total("link_downed"), port.get("direct_calls")), (0, direct_calls))
    else:
        wait(lambda: port.total("link_downed"), 1)
    port.set(link=1)
    port.check()
    eq(port.status("transport"), "direct" if transport == "direct" else "agent")


@cases("plain", "like_mlx5")
def test_a_link_that_never_trains(kind):
    """On mlx5 the driver sees half of the traffic, so mixing the two would show."""
    port = adapter(kind=kind, link=0)
    port.event(link_error_recovery=9, port_rcv_data=1000)
    load()
    wait(lambda: port.total("link_error_recovery"), 9)
    for count in 209, 409:
        port.event(link_error_recovery=200)
        wait(lambda: port.total("link_error_recovery"), count)
    wait(lambda: port.companion().hw_counters().get("link_error_recovery"), 409)
    eq((port.status("state"), "port_rcv_data" in port.totals()), ("link_down", False))

    for _ in range(2):
        port.set(link=1)
        port.check()
        port.set(link=0)
        port.reach("link_down")
        port.event(**burst())
        wait(lambda: port.total("link_downed"), port.get("link_downed"))


def test_new_lid_and_pkey_table():
    port = adapter()
    load()
    port.check()
    for change in {"lid": 4321}, {"pkey_index": 1}:
        port.set(**change)
        port.event(**burst())
        port.check()


@cases("pkey=0x7fff", "pkey=0x8002", "qp1=0")
def test_an_agent_that_never_had_an_answer_gives_way(knob):
    log.allow("default PKey")
    port = adapter(**dict([knob.split("=")]))
    port.event(**burst())
    load()
    port.check()
    eq(port.status("transport"), "direct")
    port.set(pkey=0xffff, qp1=1, lid=200)
    port.check()
    eq(port.status("transport"), "direct", "fixed at the first good reading")


def test_an_agent_that_had_an_answer_stays():
    log.allow("failing|recovered")
    port = adapter(kind="like_mlx5")
    port.event(port_rcv_data=1000)
    load()
    port.check()
    port.set(pkey=0x7fff)
    port.reach("failing")
    eq((port.status("transport"), port.total("port_rcv_data")), ("agent", 1000))
    port.set(pkey=0xffff)
    port.check()


@cases(*((bus, counters) for bus in ("0000:3b:00.0", "none") for counters in ("kept", "zeroed")))
def test_driver_reload(bus, counters):
    port = adapter(bus=bus)
    port.event(symbol_error=62000, link_downed=9, port_rcv_data=1000)
    load(transport="agent")
    port.check()
    sim("unbind", "sim0")
    if counters == "zeroed":
        sim("reset", "sim0")
    port.event(symbol_error=2, link_downed=1)
    port.set(link=0)
    sim("bind", "sim0")
    eq(port.total("symbol_error"), 62000, "before the first new reading")
    port.set(link=1)
    lowered = ["link_downed", "port_rcv_data"] if counters == "zeroed" else []
    port.check(lowered)
    port.event(**burst())
    port.check(lowered)


def test_driver_reload_with_another_source():
    port = adapter(mask=0)
    port.event(port_rcv_data=3 << 30, symbol_error=5)
    load()
    port.check()
    sim("unbind", "sim0")
    port.set(mask=0x0400)
    port.event(port_rcv_data=10, symbol_error=5)
    sim("bind", "sim0")
    moved = ["port_xmit_data", "port_rcv_data", "port_xmit_packets", "port_rcv_packets"]
    port.check(moved, port_rcv_data=10)
    port.event(port_rcv_data=20)
    port.check(moved, port_rcv_data=10)


def test_move_to_another_namespace_and_back():
    inside = netns.create()
    port = adapter()
    port.event(symbol_error=62000)
    load()
    port.check()
    wait(companions, ["sim0"])

    run("rdma", "dev", "set", "sim0", "netns", netns.NAME)
    wait(companions, [])
    port.event(symbol_error=5)
    wait(lambda: run(*inside, "cat", f"{port.path}/pma_counters/symbol_error"), "62005\n")
    eq(run(*inside, "ls", IB), "sim0\n")

    run("ip", "netns", "del", netns.NAME)
    wait(companions, ["sim0"])
    port.check()
    unload()
    eq(glob.glob(f"{port.path}/pma_*"), [])


def test_an_excluded_device_stays_so_under_a_new_name():
    netns.create()
    port, other = adapter("simold", bus="0000:3b:00.0"), adapter("simother")
    calls = port.get("calls")
    load(exclude="simold")
    run("rdma", "dev", "set", "simold", "name", "simnew")
    run("rdma", "dev", "set", "simnew", "netns", netns.NAME)
    run("ip", "netns", "del", netns.NAME)
    wait(lambda: os.path.exists(f"{IB}/simnew"))
    other.check()
    eq(port.get("calls"), calls)


@cases("unload", "unplug")
def test_leaving_with_a_query_in_flight(how):
    port = adapter()
    load(interval_ms=10)
    port.check()
    port.set(fault="timeout")
    port.await_faults()
    log.allow("failing")
    unload() if how == "unload" else sim("unbind", "sim0")
    eq(glob.glob(f"{port.path}/pma_*"), [])
    wait(companions, [])


main(globals())
