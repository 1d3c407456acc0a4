#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Changing many watches at once: a whole host's peers, flush and replace."""
from lib import adapter, eq, load, log, main, sim, switch, wait
from lib.command import pmactr, watch
from lib.fabric import NARROW, errors, start


def listed():
    return [line.split("  #")[0] for line in pmactr("watch list").splitlines()]


def test_peers_of_a_device_and_of_all():
    adapter(ports=2, link=0)
    adapter("sim1", link=0)
    adapter("simroce", kind="like_mlx5_roce")
    adapter("simnoqp0", kind="no_qp0")
    load()
    pmactr("watch add sim0 peer clear")
    eq(listed(), ["sim0/1 peer clear", "sim0/2 peer clear"])

    result = pmactr("watch add all peer sl 2", check=False)
    eq((result.returncode, result.stderr.count("\n")), (0, 1))
    assert "skipping simnoqp0/1: this port cannot send SMPs" in result.stderr, result
    eq(listed(), ["sim0/1 peer sl 2", "sim0/2 peer sl 2", "sim1/1 peer sl 2"])
    assert "simroce has no InfiniBand port" in pmactr("watch add simroce peer", check=False).stderr

    pmactr("watch flush sim0/2")
    eq(listed(), ["sim0/1 peer sl 2", "sim1/1 peer sl 2"])
    pmactr("watch flush sim1")
    eq(listed(), ["sim0/1 peer sl 2"])
    pmactr("watch del all peer")
    eq(listed(), [])


def test_options_and_guids_are_listed_as_they_were_given():
    adapter(link=0)
    load()
    lines = ["sim0/1 lid 7 ports 1 interval 0.25 sl 15", "sim0/1 guid 0x0002c90300001234",
             "sim0/1 guid 0xffffffffffffffff lid 7 ports 2-3 clear interval 3600"]
    pmactr("watch load -", input="\n".join(lines))
    eq(listed(), lines)
    watch("lid 7 ports 2", "guid 0002:c903:0000:1234 lid 9")
    pmactr("watch del sim0/1 guid 0xffffffffffffffff")
    eq(listed(), ["sim0/1 lid 7 ports 1-2 interval 0.25 sl 15",
                  "sim0/1 guid 0x0002c90300001234 lid 9"])


def test_replace_keeps_the_totals_of_what_stays():
    start(interval_ms=3600000)
    nodes = {name: switch(name, 100 + i, ports=2, **NARROW) for i, name in enumerate("abcd")}
    for node in nodes.values():
        node.event(symbol_error=62000)
    watch(*(f"lid {lid} clear" for lid in range(100, 104)))
    wait(errors, {f"{name}/{n}": 62000 * (n == 1) for name in "abcd" for n in (1, 2)})
    untouched = sim("get", "a")

    lines = ["sim0/1 lid 100 clear", "sim0/1 lid 101 ports 1 interval 600",
             f"sim0/1 guid {nodes['c'].get('guid'):#018x} lid 102 clear"]
    pmactr("watch load - replace", input="\n".join(lines))
    eq(listed(), lines)
    wait(errors, {"a/1": 62000, "a/2": 0, "b/1": 62000, "c/1": 62000, "c/2": 0})
    eq(sim("get", "a"), untouched)

    pmactr("watch load - replace", input="sim0/1 lid 101 ports 1\n")
    eq(listed(), ["sim0/1 lid 101 ports 1"])
    pmactr("watch flush")
    watch("lid 101 ports 1")
    wait(errors, {"b/1": 0})


def test_a_lid_watch_logs_a_change_of_its_node():
    log.allow("changed|failing|recovered")
    start()
    old = switch("old", 100, ports=1)
    watch("lid 100")
    wait(errors, {"old/1": 0})
    new = switch("new", 100, ports=1)
    wait(errors, {"new/1": 0})
    eq(len(log.grep(f"changed: lid 100 is now {new.get('guid'):#018x}, "
                    f"not {old.get('guid'):#018x}")), 1)


main(globals())
