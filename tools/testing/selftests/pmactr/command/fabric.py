#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""An operator's week on ibsim. native/command/ has the finer points."""
import json

from lib import eq, load, log, main, run, wait
from lib.command import pmactr, show, use_state
from lib.ibsim import Fabric


def rows(words=""):
    return [(row["level"], row.get("name"), row.get("remote_port"),
             *(finding["kind"] for finding in row["findings"]))
            for row in json.loads(pmactr(f"-j links {words}"))]


def cabling():
    result = run("pmactr", "-j", "cabling", check=False)
    return result.returncode, [(row["change"], row["end"]["name"])
                               for row in json.loads(result.stdout)]


def watch_all(words=""):
    pmactr("watch load - replace", input=pmactr(f"discover {words}"))
    wait(lambda: all(port["state"] == "ok" and port["link"] for port in show()))


def start(words=""):
    log.allow("failing|recovered|suppressed")
    use_state()
    fabric = Fabric(leaves=3)
    load(interval_ms=300)
    watch_all(words)
    return fabric


def test_a_spine_restarts_and_one_of_its_cables_stays_dead():
    def relay_errors():
        return sum(port["counters"].get("port_rcv_switch_relay_errors", 0) for port in show())

    fabric = start()
    eq(relay_errors(), 0)
    fabric.unlink("spine1")
    wait(rows, [("critical", "spine1", None, "away")])

    # Nothing but pmactr sends to the spine.
    before = relay_errors()
    wait(lambda: relay_errors() > before)
    # ibsim keeps the spine's own counters, so only a silence tells pmactr to read its links again.
    wait(lambda: {port["state"] for port in show("name spine1")}, {"failing"})
    eq(rows(), [("critical", "spine1", None, "away")])

    fabric.link(("spine1", 1), ("leaf0", 4))
    fabric.link(("spine1", 2), ("leaf1", 4))
    dead = ("critical", "leaf2", 4, "down", "rise")
    wait(rows, [dead, ("warning", "spine1", None, "away")])
    eq(run("pmactr", "check", check=False).returncode, 0)

    watch_all()
    eq((cabling(), rows()[0]), ((1, [("missing", "leaf2")]), dead))
    assert ("warning", None, None, "cabling") in rows()
    pmactr("cabling accept")
    eq((cabling(), [row[1] for row in rows()]), ((0, []), ["spine1"]))


def test_hosts_are_swapped_and_an_adapter_counts_errors():
    fabric = start("adapters")
    fabric.set("host2-1", 1, symbol_error=500)
    wait(rows, [("critical", "host2-1", 1, "rise")])
    eq((rows("hosts host2-[0-1]"), rows("hosts host1-[0-1]")), (rows(), []))
    assert '"host2-1" port 1 <-> "leaf2" port 2' in pmactr("top count 1 interval 0.01")

    watch_all()
    fabric.unlink("host1-0")
    fabric.unlink("host2-0")
    fabric.link(("host1-0", 1), ("leaf2", 1))
    fabric.link(("host2-0", 1), ("leaf1", 1))
    for leaf, host in ("leaf1", "host1-0"), ("leaf2", "host2-0"):
        fabric.set(leaf, 1, symbol_error=500)
        wait(lambda: f'<-> formerly "{host}" port 1' in pmactr(f"links name {host}"))
    pmactr("discover")
    assert '<-> "host2-0" port 1' in pmactr("links name host2-0")
    eq(cabling(), (1, [("moved", "host1-0"), ("moved", "host2-0")]))


main(globals())
