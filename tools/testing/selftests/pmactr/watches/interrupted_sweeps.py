#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""No count that was read from a remote port is lost, whatever becomes of the sweep."""
from lib import cases, eq, log, main, sim, switch, unload, wait
from lib.command import pmactr, remote, watch
from lib.fabric import NARROW, await_sweeps, errors, start
from lib.sim import SimPort


def five_more_make_50005():
    sim("event", "leaf/1", symbol_error=5)
    wait(lambda: errors()["leaf/1"], 62005)
    eq(remote()[1]["lower_bound"], [])


def test_the_wide_attribute_is_refused_after_a_clear():
    log.allow("failing|recovered")
    start()
    node = switch("leaf", 100, ports=1, fault="refuse", fault_attr=0x1d, **NARROW)
    node.event(symbol_error=62000)
    watch("lid 100 clear")
    node.await_faults(5)
    eq((node.get("sets"), errors()), (1, {"leaf/1": 62000}))
    node.set(fault="none")
    five_more_make_50005()


def test_a_port_event_comes_while_a_later_port_is_awaited():
    log.allow("failing|recovered")
    port = start()
    switch("leaf", 100, ports=4, **NARROW).event(symbol_error=62000)
    later = SimPort("leaf", 3)
    later.set(fault="timeout")
    watch("lid 100 clear")
    later.await_faults()
    port.set(lid=200)
    later.set(fault="none")
    eq(sim("get", "leaf")["sets"], 1)
    five_more_make_50005()


def test_a_node_that_was_counted_by_lid_gives_its_guid():
    port = start()
    node = switch("leaf", 100, ports=1, smp=0, **NARROW)
    node.event(symbol_error=62000)
    watch("lid 100 ports 1 clear")
    wait(errors, {"None/1": 62000})
    sim("set", "leaf", smp=1)
    port.set(lid=200)
    wait(errors, {"leaf/1": 62000})
    five_more_make_50005()


def test_silent_ports_leave_the_later_ones_counted():
    log.allow("failing")
    start()
    switch("leaf", 100, ports=12)
    for number in 2, 3, 4:
        SimPort("leaf", number).set(fault="timeout")
    watch("lid 100")
    sim("event", "leaf/9", symbol_error=7)
    wait(lambda: errors().get("leaf/9"), 7)
    wait(lambda: [number for number, shown in remote().items() if shown["state"] != "ok"],
         [2, 3, 4])


def test_only_the_hot_port_is_read_faster():
    start(interval_ms=3600000)
    hot = switch("leaf", 100, ports=4, **NARROW)
    watch("lid 100 clear")
    wait(lambda: errors().get("leaf/4"), 0)
    hot.event(symbol_error=65535)
    # A change of the watch makes one more sweep, which sees the rate.
    watch("lid 100 clear")
    hot.await_calls(10, "wide_gets")
    eq((errors()["leaf/1"], SimPort("leaf", 2).get("wide_gets")), (65535, 2))


def test_a_change_just_after_a_clear_loses_nothing():
    port = start()
    switch("leaf", 100, ports=4, latency_us=100000, **NARROW).event(symbol_error=62000)
    watch("lid 100 ports 1-3 clear")
    wait(lambda: SimPort("leaf", 1).get("sets"), 1)
    watch("lid 100 ports 4")
    await_sweeps(port)
    wait(errors, {f"leaf/{n}": 62000 * (n == 1) for n in range(1, 5)})
    eq(remote()[1]["lower_bound"], [])


def test_a_lid_changes_hands_in_mid_sweep():
    log.allow("failing|recovered|changed")
    port = start()
    switch("old", 100, ports=8, latency_us=200000)
    switch("new", 101, ports=8)
    sim("event", "new", symbol_error=1000)
    watch("lid 100")
    await_sweeps(port, 1)
    SimPort("old", 1).await_calls(1, "wide_gets")
    sim("set", "new", lid=100)
    wait(errors, {f"new/{n}": 1000 for n in range(1, 9)})

    sim("set", "old", lid=100, latency_us=0)
    wait(errors, {f"old/{n}": 0 for n in range(1, 9)})
    eq([shown["lower_bound"] for shown in remote().values()], [[]] * 8)


def test_a_bad_port_does_not_stop_the_others():
    log.allow("failing")
    start()
    switch("leaf", 100, ports=3)
    sim("set", "leaf/1", fault="timeout", fault_attr=0x1d)
    watch("lid 100 ports 1-4")
    for count in 1, 2:
        sim("event", "leaf", symbol_error=1)
        wait(errors, {"leaf/1": None, "leaf/2": count, "leaf/3": count, "leaf/4": None})
    wait(lambda: [shown["state"] for shown in remote().values()],
         ["failing", "ok", "ok", "failing"])
    eq(len(log.grep("failing")), 1)


@cases("watch", "adapter", "module")
def test_leaving_with_many_nodes_dead_or_in_mid_sweep(what):
    log.allow("failing|recovered|suppressed")
    start()
    for i in range(20):
        switch(f"sw{i}", 100 + i, ports=4, latency_us=30000, **NARROW).event(symbol_error=62000)
    watch(*(f"lid {100 + i} clear" for i in range(300)))
    wait(lambda: SimPort("sw0").get("sets"), 1)

    if what == "module":
        unload()
    elif what == "watch":
        for lid in 100, 119, 399:
            pmactr(f"watch del sim0/1 lid {lid}")
        eq(len(pmactr("watch list").splitlines()), 297)
    else:
        sim("unbind", "sim0")
        sim("bind", "sim0")
        eq(len(pmactr("watch list").splitlines()), 300)
        wait(lambda: {name: total for name, total in errors().items() if name.startswith("sw")},
             {f"sw{i}/{n}": 62000 * (n == 1) for i in range(20) for n in range(1, 5)})


main(globals())
