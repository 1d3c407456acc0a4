#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""pmactr congestion with the real module, on a fat tree in ibsim."""
import json
import subprocess
import time

from lib import eq, load, main, run, wait
from lib.command import pmactr, recorder, show, use_state
from lib.ibsim import Fabric


def test_a_slow_receiver_is_found_behind_its_victims():
    use_state()
    fabric = Fabric(leaves=3, spines=1)
    load(interval_ms=200)
    run("sh", "-c", "pmactr discover | pmactr watch load -")
    wait(lambda: sum(port["state"] == "ok" and bool(port["link"]) for port in show()), 13)
    wait(lambda: pmactr("congestion interval 0.6"), "No congestion on 13 ports.\n")

    began_at = time.monotonic()

    def roots():
        """ibsim carries no traffic, so the waiting is made up for as long as the command runs."""
        with subprocess.Popen("pmactr -j congestion interval 1".split(),
                              stdout=subprocess.PIPE) as command:
            while command.poll() is None:
                ticks = int(3e7 * (time.monotonic() - began_at))
                for name, number in ("leaf2", 3), ("spine0", 2), ("leaf1", 2):
                    fabric.set(name, number, port_xmit_wait=ticks)
            return [(root["kind"], root["far"]["name"], root["links_behind"])
                    for root in json.load(command.stdout)["candidates"]]

    wait(roots, [("slow_receiver", "host1-1", 2)])

    fabric.set("leaf1", 2, port_xmit_wait=2 ** 32 - 1)
    wait(lambda: json.loads(pmactr("-j congestion interval 0.6"))["saturated"], 1)


def test_last_night_is_told_after_the_recorder_has_restarted():
    def night(name, trouble):
        """A recorder measures as it starts, and again as it stops."""
        with recorder():
            pmactr(f"mark {name}-began")
            trouble()
            pmactr(f"mark {name}-ended")
        return f"since {name}-began until {name}-ended"

    def slow_receiver():
        for name, number in ("leaf2", 3), ("spine0", 2), ("leaf1", 2):
            fabric.set(name, number, port_xmit_wait=2 * 10 ** 9)

    def bad_uplink():
        fabric.set("leaf2", 3, symbol_error=9000)
        wait(lambda: "symbol_error" in pmactr("log"))

    def rows(words):
        return [(row["level"], row["name"], row.get("shared"))
                for row in json.loads(pmactr(f"-j links {words}"))]

    use_state()
    fabric = Fabric(leaves=3, spines=1)
    load(interval_ms=200)
    run("sh", "-c", "pmactr discover adapters | pmactr watch load -")
    wait(lambda: pmactr("congestion interval 0.6"), "No congestion on 18 ports.\n")
    slow, bad, innocent = (night(*each) for each in (
        ("slow", slow_receiver), ("bad", bad_uplink), ("innocent", lambda: None)))

    job = "hosts host1-1,host2-0"
    with recorder():
        eq([(root["kind"], root["far"]["name"]) for root in
            json.loads(pmactr(f"-j congestion {job} {slow}"))["candidates"]],
           [("slow_receiver", "host1-1")])
        eq(rows(f"{job} {slow}"), [("note", "leaf1", None)])
        eq(rows(f"{job} {bad}"), [("critical", "leaf2", True)])
        eq(rows(f"hosts host2-[0-1] {bad}"), [])
        eq(pmactr(f"congestion {job} {innocent}"), "No congestion in that time.\n")


main(globals())
