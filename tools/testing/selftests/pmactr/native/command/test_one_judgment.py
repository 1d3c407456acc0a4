# SPDX-License-Identifier: GPL-2.0
"""Every command agrees on which link is degraded, and on which ports are a host's far ends."""
import errno
import os
import re
from pathlib import Path

from cluster import Cluster
from hosts import PEER, check, end, host, store
from ktap import cases, eq
from messages import link, watch

ERRORS = {"symbol_error": [(500, 0)]}


def discovered(*cables):
    """Write what "discover" would, for cables of (GUID, port, GUID, port) that enable 4X EDR."""
    rows = sorted(row for a, b, c, d in cables for row in [(a, b, c, d), (c, d, a, b)])
    store("cabling", "".join("%#x\t%d\t%#x\t%d\t0\t4\t25000\tfar\n" % row for row in rows))


def switch_port(guid, lanes, enabled, best=None):
    return end(lid=guid, guid=guid, remote_port=1, description=b"sw",
               link=link(lanes, best=best, enabled_lanes=enabled, enabled_mbps=25000))


LINKS = {
    "slow from the start": (True, switch_port(20, 1, 4), switch_port(21, 1, 4)),
    "slow, and the far end is not watched": (True, switch_port(20, 1, 4)),
    "at its best": (False, switch_port(20, 4, 4), switch_port(21, 4, 4)),
    "the far end enables one lane": (False, switch_port(20, 1, 4), switch_port(21, 1, 1)),
    "slowed on purpose at the far end":
        (False, switch_port(20, 1, 4, best=(4, "EDR")), switch_port(21, 1, 1)),
}


@cases(*LINKS)
def test_degraded(name):
    expected, *ends = LINKS[name]
    discovered((20, 1, 21, 1))
    module = host(*ends)
    eq({"check": check(module, "name", "sw")[0] == 2,
        "links": module.json("links all")[0]["link"]["degraded"],
        "metrics": bool(re.search(r"^pmactr_link_degraded.* 1$", module.pmactr("metrics"), re.M)),
        "brief": "pmactr_link_degraded{" in module.pmactr("metrics brief"),
        "show": "DEGRADED" in module.pmactr("show"),
        "json": module.json("show")[0]["link"]["degraded"],
        "stat": "[degraded" in module.run("pmactr", "stat", "name", "sw", "--", "true").stderr,
        "ack": ": degraded" in module.pmactr("ack")},
       dict.fromkeys(["check", "links", "metrics", "brief", "show", "json", "stat", "ack"],
                     expected))


def test_damaged_cabling_costs_no_metrics():
    Path(os.environ["PMACTR_STATE_DIR"], "cabling").write_text("nonsense")
    result = host(end()).run("pmactr", "metrics")
    eq((result.returncode, "cabling is damaged" in result.stderr), (0, True))
    assert "pmactr_port_up" in result.stdout


def by_lid(*numbers, no_smps=True):
    """The first of these ports of a switch has errors."""
    return host(end(no_smps=no_smps),
                *(end(1, ERRORS if number == numbers[0] else {}, lid=100, remote_port=number)
                  for number in numbers), watches=[watch(lid=100, ports=set(numbers))])


def by_cabling(number):
    """No device of the stand-in is in sysfs, so the local port has the GUID 0."""
    discovered((0, 1, 0x77, number))
    return host(end(), end(1, ERRORS, **{**PEER, "peer": False}))


FAR_ENDS = {
    "a peer": (True, lambda: host(end(), end(1, ERRORS, **PEER))),
    "the discovered port": (True, lambda: by_cabling(7)),
    "another port of that switch": (False, lambda: by_cabling(8)),
    "the one watch of a port without SMPs": (True, lambda: by_lid(3)),
    "a whole switch through such a port": (False, lambda: by_lid(3, 4, 5)),
    "one watch of a port that could have a peer": (False, lambda: by_lid(3, no_smps=False)),
}


@cases(*FAR_ENDS)
def test_far_end(name):
    expected, make = FAR_ENDS[name]
    module = make()
    worst = module.json("links")[0]
    eq({"check": check(module)[0] == 2,
        "stat": " port " in module.run("pmactr", "stat", "--", "true").stderr,
        "links": "findings" in (worst["far"] or {})},
       dict.fromkeys(["check", "stat", "links"], expected))


def test_a_far_end_may_be_watched_through_another_adapter():
    cluster = Cluster()
    second = cluster.add("mlx5_1", "0000:09:00.0")
    cluster.guids["own mlx5_1"] = second.adapter.guid
    cluster.plug(("own mlx5_1", 1), ("leaf2", 2))
    cluster.discover()
    cluster.pmactr("cabling accept")
    cluster.expect(0, "2 links active, 4 ports within limits")
    cluster.count(cluster.at["leaf2", 2], "symbol_error", 500)
    for words in "", "mlx5_1":
        cluster.expect(2, "CRITICAL: mlx5_1/1: symbol_error at the far end", words)
    cluster.expect(0, "", "mlx5_0")
    assert '"leaf2" port 2' in cluster.run("stat mlx5_1 -- true").stderr
    assert "Silenced" in cluster.pmactr("ack mlx5_1/1")
    cluster.expect(0)


def test_a_peer_is_not_fetched_again_for_its_cable():
    discovered((0, 1, 0x77, 7))
    module = host(end(), end(**PEER))
    eq((check(module)[0], len(module.received("PORT_GET"))), (0, 1))


def test_a_function_without_smps_may_go_at_any_time():
    module = host(end(no_smps=True), end(device="sim1", no_smps=True))
    module.refuse("WATCH_GET", errno.ENODEV, device="sim1")
    eq((check(module)[0], len(module.received("WATCH_GET"))), (0, 1))
