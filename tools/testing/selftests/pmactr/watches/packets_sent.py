#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""What the fabric gets to see: SMPs, partitions, service levels and intervals."""
import errno

from lib import adapter, cases, eq, load, log, main, param, raises, sim, switch, unload, wait
from lib.command import pmactr, remote, watch
from lib.fabric import NARROW, await_sweeps, errors, start
from lib.sim import SimPort


def states():
    return {lid: shown["state"] for lid, shown in remote("lid").items()}


def test_smp_window_bounds_them():
    port = start(smp_window=2, interval_ms=10)
    for i in range(20):
        switch(f"sw{i}", 100 + i, ports=1, latency_us=20000)
    watch(*(f"lid {100 + i}" for i in range(20)))
    await_sweeps(port, 40)
    eq(port.get("most_smps_sent"), 2)
    param("smp_window", 5)
    wait(lambda: port.get("most_smps_sent"), 5)
    await_sweeps(port, 40)
    eq(port.get("most_smps_sent"), 5)

    for bad in "65", "-1", "x", "":
        raises(errno.EINVAL, param, "smp_window", bad)
    eq(param("smp_window"), "5")


def test_without_smps_only_ports_of_a_lid_can_be_watched():
    start(smp_window=0)
    node = switch("leaf", 100, ports=2)
    for words in "peer", "lid 100", "guid 0x5 lid 100 ports 1", "lid 100 ports 1 clear":
        result = pmactr(f"watch add sim0/1 {words}", check=False)
        assert result.returncode == 1 and "smp_window is 0" in result.stderr, result
    node.event(symbol_error=3)
    watch("lid 100 ports 1")
    wait(errors, {"None/1": 3})
    eq(sim("get", "leaf")["smps"], 0)


def test_smps_are_turned_off_and_on_again():
    log.allow("failing|recovered")
    port = start()
    node = switch("leaf", 100, ports=1, **NARROW)
    switch("spine", 101, ports=1)
    node.event(symbol_error=62000)
    watch("lid 100 ports 1 clear", "lid 101")
    wait(lambda: (errors(), node.get("sets")), ({"leaf/1": 62000, "spine/1": 0}, 1))
    await_sweeps(port, 4)

    param("smp_window", 0)
    wait(errors, {"None/1": 62000, "spine/1": 0})
    wait(states, {100: "ok", 101: "failing"})
    smps = port.stats()["remote_smps"]
    node.event(symbol_error=62000)
    wait(errors, {"None/1": 124000, "spine/1": 0})
    await_sweeps(port)
    eq((node.get("sets"), port.stats()["remote_smps"]), (1, smps))

    param("smp_window", 1)
    wait(lambda: (errors(), node.get("sets")), ({"leaf/1": 124000, "spine/1": 0}, 2))
    wait(states, {100: "ok", 101: "ok"})
    eq([shown["lower_bound"] for shown in remote("lid").values()], [[], []])


def test_nodes_that_ignore_smps_hold_up_no_other():
    log.allow("failing|suppressed")
    port = start(interval_ms=10)
    switch("good", 100, ports=1)
    watch("lid 100")
    await_sweeps(port)
    for i in range(100):
        switch(f"sw{i}", 200 + i, ports=1, smp=0)
    watch(*(f"lid {200 + i}" for i in range(100)))

    # In one queue, each of its sweeps would wait for 100 timeouts.
    timeouts = port.stats()["remote_timeouts"]
    await_sweeps(port, 3)
    assert port.stats()["remote_timeouts"] - timeouts < 50


def test_prompt_nodes_that_fall_silent_make_way():
    log.allow("failing|suppressed")
    port = start()
    for i in range(100):
        switch(f"sw{i}", 100 + i, ports=1)
    param("interval_ms", 3600000)
    watch(*(f"lid {100 + i}" for i in range(100)))
    wait(lambda: port.stats()["remote_sweeps"], 100)
    for i in range(100):
        sim("set", f"sw{i}", latency_us=490000)

    # If each kept its place until its timeout, the three windows would be the most.
    param("interval_ms", 10)
    wait(lambda: port.get("most_sent") > 32 + 16 + 16)


def test_a_limited_member_goes_direct_and_backs_off_from_others():
    log.allow("failing|recovered")
    port = adapter(pkey=0x7fff)
    load(interval_ms=10)
    port.check()
    eq((port.status("transport"), port.get("sent")), ("direct", 0))

    switch("full", 100, ports=1)
    switch("limited", 101, ports=1, pkey=0x7fff)
    watch("lid 100", "lid 101")
    wait(states, {100: "ok", 101: "failing"})
    await_sweeps(port, 100)
    assert port.stats()["remote_timeouts"] <= 8
    port.set(pkey=0xffff)
    wait(states, {100: "ok", 101: "ok"})


def test_service_levels():
    start()
    switch("leaf", 100, ports=1, drop_sls=0xffff & ~(1 << 5))
    switch("moved", 101, ports=1, redirect_lid=102, redirect_qp=7, redirect_sl=3, drop_sls=0xfff6)
    watch("lid 100 sl 5", "lid 101")
    wait(states, {100: "ok", 101: "ok"})

    # From here on, only the redirect's own level gets through.
    sim("set", "moved", drop_sls=0xfff7)
    sim("event", "moved", symbol_error=4)
    wait(errors, {"leaf/1": 0, "moved/1": 4})


def test_a_watch_has_its_own_interval():
    start(interval_ms=3600000)
    fast, slow = switch("fast", 100, ports=1), switch("slow", 101, ports=1)
    watch("lid 101", "lid 100 interval 0.02")
    fast.await_calls(10, "wide_gets")
    eq(slow.get("wide_gets"), 1)


def test_each_node_has_a_phase_of_its_own():
    start(interval_ms=2000)
    for i in range(30):
        switch(f"sw{i}", 100 + i, ports=1)
    watch(*(f"lid {100 + i}" for i in range(30)))
    wait(lambda: min(SimPort(f"sw{i}").get("wide_gets") for i in range(30)) >= 2)
    eq({shown["age_ms"] % 2000 // 1000 for shown in remote("lid").values()}, {0, 1})
    assert len({shown["age_ms"] // 200 for shown in remote("lid").values()}) >= 6


def test_a_hint_works_without_a_subnet_administrator_and_for_no_other_node():
    log.allow("failing|recovered")
    port = start()
    node = switch("leaf", 100, ports=1, **NARROW)
    node.event(symbol_error=7)
    watch(f"guid {node.get('guid'):#x} lid 100 clear")
    wait(errors, {"leaf/1": 7})
    eq(port.stats()["remote_paths"], 0)

    other = switch("other", 101, ports=1, **NARROW)
    other.event(symbol_error=63000)
    sim("set", "other", lid=100)
    wait(states, {100: "failing"})
    wait(lambda: port.stats()["remote_paths"] > 0)
    eq((errors(), other.get("sets")), ({"leaf/1": 7}, 0))

    sim("set", "leaf", lid=100)
    node.event(symbol_error=1)
    wait(errors, {"leaf/1": 8})


@cases("watch", "adapter", "module")
def test_leaving_while_the_subnet_administrator_is_silent(what):
    log.allow("failing")
    port = start()
    port.set(sm_lid=999)
    switch("sm", 999, ports=1)
    watch(*(f"guid {guid:#x}" for guid in range(1, 20)))
    # They all fail with the few questions that were really sent.
    wait(lambda: pmactr("watch list").count("failing"), 19)
    assert "error -ETIMEDOUT" in port.debug("errors").replace("-110", "-ETIMEDOUT")
    assert port.stats()["remote_paths"] < 19
    {"watch": lambda: pmactr("watch flush"), "module": unload,
     "adapter": lambda: sim("unbind", "sim0")}[what]()
    if what != "module":
        eq(pmactr("watch list"), "")


main(globals())
