#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Watched ports of other nodes."""
import glob
import re

from lib import COMPANIONS, adapter, burst, cases, eq, log, main, param, run, sim, switch, wait
from lib.command import pmactr, remote, show, watch
from lib.fabric import NARROW, await_sweeps, errors, start
from lib.perfquery import NAMES, fields
from lib.sim import SimPort


def test_the_simulated_switch_answers_smpquery():
    port, node = adapter(), switch("leaf", 100)
    port.set(peer="leaf/7")
    info = fields(run("smpquery", "-C", "sim0", "-D", "nodeinfo", "0,1"))
    eq((info["NodeType"], info["NumPorts"], info["LocalPort"], int(info["Guid"], 16)),
       ("Switch", "36", "7", node.get("guid")))
    eq(fields(run("smpquery", "-C", "sim0", "-D", "portinfo", "0,1", 0))["Lid"], "100")
    eq(fields(run("smpquery", "-C", "sim0", "nodedesc", 100))["Node Description"], "leaf")


def test_peer_follows_the_cable():
    port, node = start(), switch("leaf", 100, **NARROW)
    adapter("far", ports=2, bind=0)
    SimPort("far", 2).event(symbol_error=9)
    far_end = SimPort("leaf", 7)
    far_end.event(**burst())
    far_end.event(symbol_error=62000)
    port.set(peer="leaf/7")
    watch("peer clear")
    wait(errors, {"leaf/7": 62001})
    shown = remote()[7]
    eq((shown["lid"], shown["guid"], shown["state"], shown["peer"], shown["widths"]["link_downed"]),
       (100, f"0x{node.get('guid'):016x}", "ok", True, 8))
    eq(shown["counters"], far_end.truth(shown["counters"]))
    eq(len(glob.glob(f"{COMPANIONS}/*")), 1, "companions")

    log.allow("failing|recovered")
    port.set(peer="far/2")
    wait(errors, {"far/2": 9})
    far_end.event(symbol_error=4)
    port.set(peer="leaf/7")
    wait(errors, {"leaf/7": 62005})


def test_a_missing_peer_is_logged_with_its_route():
    log.allow("failing")
    port = start()
    watch("peer")
    wait(lambda: remote()[None]["state"], "failing")
    wait(lambda: len(log.grep("failing: route 0,1 port 0 method Get class 0x81 attr 0x0011")), 1)
    assert "route 0,1" in port.debug("errors")


def test_only_ports_added_with_clear_are_cleared():
    port = start()
    switch("leaf", 100, ports=4, **NARROW)
    sim("event", "leaf", symbol_error=70000)
    watch("lid 100 ports 2 clear", "lid 100 ports 1,4")
    wait(errors, {"leaf/1": 65535, "leaf/2": 65535, "leaf/4": 65535})
    sim("event", "leaf", symbol_error=5)
    wait(errors, {"leaf/1": 65535, "leaf/2": 65540, "leaf/4": 65535})
    eq([SimPort("leaf", n).get("sets") for n in range(1, 5)], [0, 1, 0, 0])
    eq({tuple(shown["lower_bound"]) for shown in remote().values()}, {("symbol_error",)})

    param("clear", "off")
    sim("event", "leaf/2", symbol_error=63000)
    await_sweeps(port)
    eq(sim("get", "leaf")["sets"], 1)


def test_totals_follow_the_guid():
    log.allow("failing|recovered|changed")
    start()
    for name, lid, events in ("one", 100, 62000), ("two", 101, 63000):
        switch(name, lid, ports=1, **NARROW).event(symbol_error=events)
    watch("lid 100 clear", "lid 101 clear")
    wait(errors, {"one/1": 62000, "two/1": 63000})

    sim("set", "one", lid=101)
    sim("set", "two", lid=100)
    sim("event", "one/1", symbol_error=1)
    wait(lambda: {lid: shown["counters"].get("symbol_error")
                  for lid, shown in remote("lid").items()}, {101: 62001, 100: 63000})

    switch("new", 100, ports=1).event(symbol_error=3)
    wait(errors, {"one/1": 62001, "new/1": 3})


def test_explicit_ports_work_where_smps_are_refused():
    log.allow("failing")
    start()
    switch("leaf", 100, smp=0)
    switch("other", 101, smp=0)
    sim("event", "leaf/3", symbol_error=8)
    watch("lid 100 ports 3", "lid 101")
    wait(lambda: {lid: (shown["state"], shown["guid"], shown["counters"].get("symbol_error"))
                  for lid, shown in remote("lid").items()},
         {100: ("ok", None, 8), 101: ("failing", None, None)})


def test_dead_and_slow_nodes_delay_no_other():
    log.allow("failing|recovered|suppressed")
    port = start(interval_ms=10)
    good = switch("good", 100, ports=1, latency_us=100)
    for i in range(160):
        switch(f"slow{i}", 220 + i, ports=1, latency_us=400000)
    watch(*(f"lid {lid} ports 1" for lid in range(200, 380)))

    def requests_to_others():
        own = sim("get", "good")
        return port.stats()["remote_gets"] - own["calls"] - own["smps"]

    def overtakes():
        """A node that is new, and then late once. One turn behind the others takes over 140."""
        good.set(fault="timeout", fault_attr=0x1d, fault_count=1)
        watch("lid 100 ports 1")
        before = requests_to_others()
        good.await_calls(4, "wide_gets")
        waited = requests_to_others() - before
        pmactr("watch del sim0/1 lid 100")
        return waited < 100

    wait(overtakes, timeout=120)
    port.check()
    eq([sim("get", f"{name}/0")["most_received"] for name in ("good", "slow0")], [1, 1])
    assert 8 < port.get("most_sent") <= 3 * 16, port.get("most_sent")


def test_a_reader_causes_no_remote_traffic():
    port = start(interval_ms=3600000, max_age_ms=0)
    switch("leaf", 100, ports=2)
    watch("lid 100")
    wait(errors, {"leaf/1": 0, "leaf/2": 0})
    before, local = sim("get", "leaf"), port.get("calls")
    for _ in range(3):
        show()
    eq(sim("get", "leaf"), before)
    assert port.get("calls") > local


def test_link_down_and_driver_reload():
    port = start()
    node = switch("leaf", 100, ports=1, **NARROW)
    node.event(symbol_error=62000)
    watch("lid 100 clear")
    wait(errors, {"leaf/1": 62000})
    port.set(link=0)
    wait(lambda: remote()[1]["state"], "link_down")
    node.event(symbol_error=1)
    port.set(link=1)
    wait(errors, {"leaf/1": 62001})

    sim("unbind", "sim0")
    node.event(symbol_error=1)
    sim("bind", "sim0")
    wait(errors, {"leaf/1": 62002})


def test_a_port_that_two_watches_reach_is_shown_once():
    port = start()
    switch("leaf", 100, ports=2, **NARROW)
    port.set(peer="leaf/2")
    watch("peer clear", "lid 100 clear")
    for count in 62000, 124000:
        sim("event", "leaf", symbol_error=62000)
        wait(errors, {"leaf/1": count, "leaf/2": count})
    eq([shown["lower_bound"] for shown in show()], [[]] * 3)
    pmactr("watch del sim0/1 peer")
    eq(errors(), {"leaf/1": 124000, "leaf/2": 124000})


@cases("0x5300", "0x5200")
def test_sum_equals_perfquery(mask):
    start()
    switch("leaf", 100, mask=mask)
    for number in range(1, 37):
        SimPort("leaf", number).event(**burst(number << 20))
    watch("lid 100")
    wait(lambda: remote("lid", "sum")[100]["state"], "ok")
    shown = remote("lid", "sum")[100]
    eq((shown["ports"], len(shown["counters"])), (list(range(1, 37)), 21))

    printed = run("perfquery", "-C", "sim0", "-a", "-x", 100)
    assert re.search(r"port 255", printed), printed
    eq(shown["counters"], {name: int(fields(printed)[NAMES[name]]) for name in shown["counters"]})


def test_the_limit():
    start()
    switch("leaf", 100, ports=3)
    adapter("simdown", link=0)
    lines = [f"simdown/1 lid {1000 + i} ports 0-254" for i in range(257)]
    pmactr("watch load -", input="\n".join(lines))

    def refused(words):
        result = pmactr(f"watch add {words}", check=False)
        eq((result.returncode, result.stderr.split(": ")[-1]),
           (1, "over the limit of 65536 watched ports\n"))

    watch("lid 100 ports 1")
    wait(errors, {"leaf/1": 0})
    for words in "sim0/1 lid 100 ports 1-2", "sim0/1 lid 100", "sim0/1 peer", "simdown/1 lid 5":
        refused(words)
    eq(pmactr("watch list sim0").split("#")[0].strip(), "sim0/1 lid 100 ports 1")
    pmactr("watch del simdown/1 lid 1000 ports 0-1")

    # Only NodeInfo tells that this one is too large, and an add does not wait long for that.
    def unknown_size_is_refused():
        result = pmactr("watch add sim0/1 lid 101", check=False)
        eq(pmactr("watch del sim0/1 lid 101", check=False).returncode, result.returncode)
        return "over the limit" in result.stderr
    log.allow("failing.*(ENOSPC|-28)")
    switch("spine", 101)
    wait(unknown_size_is_refused)

    watch("lid 100")
    wait(lambda: len(errors()), 3)
    refused("sim0/1 peer")


main(globals())
