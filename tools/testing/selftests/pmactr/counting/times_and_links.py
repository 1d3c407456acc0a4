#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""When totals began and rose, which stand still at their ceiling, and what each link is."""
import re
import time

from lib import adapter, cases, defer, eq, load, main, param, read, run, sim, switch, wait
from lib.command import pmactr, remote, show, watch
from lib.fabric import NARROW, errors, start
from lib.perfquery import fields
from lib.sim import SimPort

X1, X4, X12, X2 = 1, 2, 8, 16
SDR, FDR10, FDR, EDR, HDR, NDR, XDR = 1, 8, 16, 32, 64, 128, 256
EDR_4X = {"state": "active", "phys_state": "link_up", "lanes": 4, "speed": "EDR", "gbps": 100,
          "degraded": False}


def pairs(port, name):
    return dict(line.split() for line in port.status(name).splitlines())


def step_clock(seconds):
    time.clock_settime(time.CLOCK_REALTIME, time.time() + seconds)


def test_old_errors_are_told_from_new_ones_over_a_driver_reload_and_a_clock_step():
    port = adapter()
    port.event(symbol_error=40, link_downed=2)
    before = time.time()
    load(interval_ms=50)
    port.check()
    [first] = show()
    assert before - 0.1 <= first["start_time_ms"] / 1000 <= time.time()
    eq((first["initial"], first["rise_age_ms"]), (first["counters"], {}))

    before = time.monotonic()
    port.event(symbol_error=2, port_xmit_wait=9, port_rcv_data=5)
    port.check()
    sim("unbind", "sim0")
    sim("bind", "sim0")
    port.check()
    step_clock(86400)
    defer(step_clock, -86400)

    [shown] = show()
    eq([shown[key] for key in ("start_time_ms", "initial")],
       [first[key] for key in ("start_time_ms", "initial")])
    eq(list(shown["rise_age_ms"]), ["symbol_error", "port_xmit_wait"])
    assert 0 < shown["rise_age_ms"]["symbol_error"] <= 1000 * (time.monotonic() - before)
    eq((int(port.status("start_time_ms")), pairs(port, "initial")["symbol_error"],
        list(pairs(port, "rise_age_ms"))), (first["start_time_ms"], "40", [*shown["rise_age_ms"]]))


def test_saturated_counters():
    port = start(clear=0)
    node = switch("leaf", 100, ports=1, **NARROW)
    watch("lid 100")
    for each in port, node:
        each.event(symbol_error=70000, link_downed=254)
    wait(lambda: [shown["saturated"] for shown in show()], [["symbol_error"]] * 2)
    eq(port.status("saturated"), "symbol_error")
    param("clear", 1)
    wait(lambda: [shown["saturated"] for shown in show()], [[], ["symbol_error"]])


def test_a_local_link_agrees_with_sysfs():
    port = start()
    for width, speed in (X1, SDR), (X4, FDR10), (X12, FDR), (X2, HDR), (X4, NDR), (X4, XDR):
        port.set(link=0, width=width, speed=speed)
        wait(lambda: show()[0]["link"]["state"], "down")
        port.set(link=1)
        wait(lambda: show()[0]["link"]["state"], "active")
        link, file = show()[0]["link"], pairs(port, "link")
        eq(f"{link['gbps']} Gb/sec ({link['lanes']}X {link['speed']})", read(f"{port.path}/rate"))
        eq((file["gbps"], file["lanes"]), (str(link["gbps"]), str(link["lanes"])))


@cases(("plain", "polling"), ("like_mlx5_roce", "disabled"))
def test_a_dead_link_shows_on_the_direct_transport(kind, phys_state):
    port = adapter(kind=kind)
    load(transport="direct", interval_ms=3600000)
    layer = {"ethernet": True} if "roce" in kind else {}
    wait(lambda: show()[0]["link"], {**EDR_4X, **layer})
    port.set(link=0)
    wait(lambda: show()[0]["link"], {"state": "down", "phys_state": phys_state, "lanes": None,
                                     "speed": None, "gbps": None, "degraded": False, **layer})
    eq(re.findall(r"^(pmactr_\w+_up){.*} (\d)", pmactr("metrics"), re.M),
       [("pmactr_port_up", "1"), ("pmactr_link_up", "0")])


def test_a_local_link_that_retrains_with_no_event():
    port = start()
    port.set(width=X1)
    port.event(link_error_recovery=1)
    wait(lambda: show()[0]["link"], {**EDR_4X, "lanes": 1, "gbps": 25, "degraded": True})


def test_both_ends_judge_a_cable_that_was_never_better():
    port = adapter(width=X2)
    switch("leaf", 100, speeds=0x77, width=X2)
    port.set(peer="leaf/7")
    load(interval_ms=50)
    wait(lambda: show()[0]["link"], {**EDR_4X, "lanes": 2, "gbps": 50})
    watch("peer")
    wait(lambda: [(shown["link"] or {}).get("degraded") for shown in show()], [True, True])

    # The switch could do HDR, but the adapter is older.
    SimPort("leaf", 7).set(width=X4)
    port.set(link=0, width=X4)
    port.set(link=1)
    wait(lambda: [shown["link"] for shown in show()], [EDR_4X, EDR_4X])


def test_a_remote_link_agrees_with_smpquery_and_needs_smps():
    start()
    far = adapter("far", lid=100, width=X2, speed=HDR, speeds=0x77, bind=0)
    watch("lid 100 ports 1")
    wait(lambda: remote()[1]["link"], {**EDR_4X, "lanes": 2, "speed": "HDR"})
    info = fields(run("smpquery", "-C", "sim0", "portinfo", far.get("lid"), 1))
    eq((info["LinkWidthActive"], info["LinkSpeedExtActive"]), ("2X", "53.125 Gbps"))

    param("smp_window", 0)
    wait(errors, {"None/1": 0})
    eq(remote()[1]["link"], None)


main(globals())
