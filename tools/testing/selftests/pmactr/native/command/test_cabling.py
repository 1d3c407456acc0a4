# SPDX-License-Identifier: GPL-2.0
"""pmactr cabling, and what links makes of cables that were changed."""
import json
import os
from pathlib import Path

from cluster import OWN, Cluster
from hosts import MINUTE
from ktap import cases, eq
from machine import Machine

GPU1, GPU2, LOGIN = ("gpu01 mlx5_0", 1), ("gpu02 mlx5_0", 1), ("login mlx5_0", 1)


def cabling(cluster, words=""):
    result = cluster.run(f"cabling {words}")
    return result.returncode, [" ".join(line.split()) for line in result.stdout.splitlines()]


def without(cluster, node):
    for far in cluster.neighbors(node):
        cluster.unplug(far)


def replace_spine(cluster):
    cluster.guids["spine1"] = 0x99


def remove_leaf(cluster):
    without(cluster, "leaf2")


CHANGES = {
    "uplink": (lambda c: c.unplug(("leaf1", 7)), ['MISSING "leaf1" port 7 <-> "spine0" port 2']),
    "host": (lambda c: c.unplug(LOGIN), ['MISSING "login mlx5_0" port 1 <-> "leaf2" port 1']),
    "leaf": (remove_leaf, ['MISSING "leaf2", a switch with 3 cables']),
    "spine": (replace_spine, ['MISSING "spine1", a switch with 3 cables',
                              'NEW "spine1", a switch with 3 cables']),
    "new": (lambda c: c.plug(("io mlx5_0", 1), ("leaf2", 2)),
            ['NEW "io mlx5_0" port 1 <-> "leaf2" port 2']),
    "port": (lambda c: c.plug(c.unplug(("leaf1", 7)), ("spine0", 5)),
             ['MOVED "leaf1" port 7: from "spine0" port 2 to "spine0" port 5']),
    "hosts": (lambda c: c.swap(GPU1, LOGIN),
              ['MOVED "gpu01 mlx5_0" port 1: from "leaf0" port 2 to "leaf2" port 1',
               'MOVED "login mlx5_0" port 1: from "leaf2" port 1 to "leaf0" port 2']),
    "rails": (lambda c: c.swap(GPU1, ("gpu01 mlx5_1", 1)),
              ['SWAPPED "gpu01 mlx5_0" port 1 and "gpu01 mlx5_1" port 1, two rails of one host: '
               'the first belongs at "leaf0" port 2, the second at "leaf1" port 2']),
}


@cases(*CHANGES)
def test_a_change_is_listed_until_it_is_accepted(name):
    cluster = Cluster()
    reference = cluster.cache()
    eq((cluster.discover().stderr, cabling(cluster)),
       ("", (0, ["Nothing differs in 12 cables, as discovered 0 s ago."])))

    change, lines = CHANGES[name]
    change(cluster)
    cluster.discover()
    assert f"differs from the accepted one in {len(lines)} place" in cluster.discover().stderr
    if name == "spine":
        lines = [line.replace('",', f'" 0x{guid:016x},') for line, guid in
                 zip(lines, (cluster.at["spine1", 1].node["guid"], 0x99))]
    eq(cabling(cluster), (1, lines))
    eq([row["change"] for row in json.loads(cluster.run("-j cabling").stdout)],
       [line.split()[0].lower() for line in lines])

    status, said = cabling(cluster, "accept")
    eq((status, said[:-1], cabling(cluster)[0], cluster.discover().stderr), (0, lines, 0, ""))
    eq(cabling(cluster, f"against {reference}"), (1, lines))


@cases(("cabling accept", False), ("cabling accept", True), ("ack name leaf1 ports 7", True))
def test_a_missing_cable_stays_a_fault(remedy, reloads):
    cluster = Cluster()
    cluster.lose(("leaf1", 7), ("spine0", 2))
    cluster.unplug(("leaf1", 7))
    cluster.discover()
    if reloads:
        cluster.reload()
    differs = ("warning", None, None, "cabling")
    eq([row[:4] for row in cluster.rows()], [("critical", "leaf1", 7, "down"), differs])
    cluster.wait(1000)
    cluster.pmactr(remedy)
    eq(cluster.rows(), [] if remedy == "cabling accept" else [differs])


def test_a_far_end_is_in_doubt_once_the_link_has_been_down():
    def row(number):
        [line] = cluster.pmactr(f"links name leaf0 ports {number}").splitlines()
        return line

    cluster = Cluster()
    cluster.lose(("leaf0", 2))
    assert '<-> "gpu01 mlx5_0" port 1, down' in row(2), row(2)
    cluster.swap(GPU1, LOGIN)
    cluster.regain(("leaf0", 2))
    cluster.wait(MINUTE)
    for number in 2, 3:
        cluster.count(cluster.at["leaf0", number], "symbol_error", 500)

    assert '<-> formerly "gpu01 mlx5_0"' in row(2) and "Run pmactr discover" in row(2), row(2)
    eq((row(2).count("gpu01"), row(3).count("gpu02"), "formerly" in row(3)), (1, 2, False))
    eq([one["far_unchecked"] for one in cluster.json("links")], [True, False])
    assert r'far_end="formerly \"gpu01' in cluster.pmactr("metrics brief")
    assert 'port 2 <-> formerly "gpu01' in cluster.pmactr("top count 1")
    eq(cabling(cluster), (3, ['UNCHECKED "leaf0" port 2 <-> "gpu01 mlx5_0" port 1: '
                              'the link has been down since; run pmactr discover']))
    cluster.reboot()
    assert "formerly" in row(2), row(2)
    cluster.discover()
    cluster.pmactr("cabling accept")
    assert '<-> "login mlx5_0"' in row(2), row(2)


def test_a_second_fabric_is_no_change_even_on_the_same_adapter():
    cluster = Cluster()
    first, cluster.cables = cluster.cables, {}
    cluster.switches.append("storage")
    cluster.plug((OWN, 2), ("storage", 1))
    eq(cluster.discover().stderr, "")
    cluster.cables = first
    eq((cluster.discover().stderr, cabling(cluster)[0]), ("", 0))


def test_a_cabling_with_no_other_beside_it_is_the_accepted_one():
    cluster = Cluster()
    assert not Path(os.environ["PMACTR_STATE_DIR"], "accepted-cabling").exists()
    eq(cabling(cluster)[0], 0)
    cluster.unplug(LOGIN)
    cluster.discover()
    eq(cabling(cluster)[0], 1)


def test_what_cannot_be_compared():
    module = Machine().module()
    module.fails("cabling", 3, 'run "pmactr discover"')
    module.fails("cabling accept", 1, 'run "pmactr discover"')
    module.fails("cabling against /nonexistent", 3, "/nonexistent")
    module.fails("cabling against", 2, "expected a file")
    module.fails("cabling accept against x", 2, "unexpected 'against'")


def test_adapters_are_watched_by_the_host_that_has_their_switch():
    def names(words):
        return {line.split("# ")[1] for line in cluster.discover(words).stdout.splitlines()}

    cluster = Cluster()
    eq(names("adapters") - names(""), set(cluster.guids) - {OWN, *cluster.switches})
    guid = cluster.guids[LOGIN[0]]
    assert f"guid 0x{guid + 0x10000:016x} lid {guid} " in cluster.discover("adapters").stdout
    for part in (names(f"adapters part {k}/4") for k in range(1, 5)):
        eq(["login mlx5_0" in part, "gpu01 mlx5_1" in part], ["leaf2" in part, "leaf1" in part])
