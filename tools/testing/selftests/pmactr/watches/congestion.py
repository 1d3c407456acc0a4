#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""pmactr congestion with the real module, on a fat tree in ibsim."""
import json
import subprocess
import time

from lib import load, main, run, wait
from lib.command import pmactr, show, use_state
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


main(globals())
