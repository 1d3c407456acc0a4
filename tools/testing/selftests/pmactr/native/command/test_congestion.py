# SPDX-License-Identifier: GPL-2.0
"""pmactr congestion"""
import os
from collections import Counter
from pathlib import Path
from random import Random

from cluster import Cluster
from fake_module import Module
from flows import Scene, Tree
from ktap import eq
from messages import LANE_MBPS, link, port

KINDS = "slow_receiver", "full_link", "degraded_link"
EDR_OCTETS = 12.5e9


def guid(node):
    return 0x1000 * (node[0] + 1) + node[1]


def name(node):
    return f"{('host', 'leaf', 'spine', 'core')[node[0]]}{node[1]}"


def number(tree, node, far):
    return tree.ports[node].index(far) + 1


def remember(tree, kinds=True):
    """Release 0.1 did not store which nodes are switches."""
    store_cabling("".join(
        f"{guid(node):#x}\t{number(tree, node, far)}\t{guid(far):#x}\t{number(tree, far, node)}"
        f"\t0\t0\t0\t{name(far)}" +
        "".join(f"\t{2 - bool(one[0])}" for one in (node, far) if kinds) + "\n"
        for node in sorted(tree.ports) for far in tree.ports[node]))


def store_cabling(rows):
    text = "pmactr cabling 1\n" + rows
    digest = 0xcbf29ce484222325
    for byte in text.encode():
        digest = (digest ^ byte) * 0x100000001b3 & 0xffffffffffffffff
    Path(os.environ["PMACTR_STATE_DIR"], "cabling").write_text(f"{text}end {digest:016x}\n")


def message(tree, node, far, octets, ticks, **more):
    return port(1, {"port_xmit_data": int(octets / 4), "port_xmit_wait": int(ticks)},
                **{"lid": guid(node), "guid": guid(node), "description": name(node),
                   "remote_port": number(tree, node, far), "link": link(), **more})


def modelled(seed, kind):
    """Returns the scene, and the candidates that the command finds in its counters."""
    random = Random(f"{seed} {kind}")
    scene = Scene(random, kind)
    tree, dumps = scene.tree, ([], [])
    speed = random.choice(["QDR", "EDR", "HDR", "NDR"])
    octets = 4e6 * LANE_MBPS[speed] / (10 if speed == "QDR" else 8)
    models = random.sample([8, 32, 128], random.randint(1, 2))
    for node in tree.ports if scene.sees_hosts else (node for node in tree.ports if node[0]):
        tick = random.choice(models if node[0] else [1, 8])
        # A node is swept about once a second, at its own moment, and its ports one by one.
        ages = random.random(), random.random()
        for far in tree.ports[node]:
            lanes = scene.lanes.get((node, far), 4)
            (sent, waited), (sent_then, waited_then) = (
                scene.until((node, far), at - age + random.uniform(0, 0.02))
                for at, age in zip((13, 10), ages[::-1]))
            ticks = (waited - waited_then) * octets * (lanes / 4 if tick <= 8 else 1) / tick
            # Even when it is cleared in each sweep, a counter of 32 bits can be full before then.
            gains = (0, 0), ((sent - sent_then) * octets, min(ticks, 3 * 2 ** 32))
            for dump, age, gain in zip(dumps, ages, gains):
                dump.append(message(tree, node, far, *gain, age_ms=int(1000 * age),
                                    link=link(lanes, speed, (4, speed) if lanes < 4 else None)))
    remember(tree)
    return scene, Module(*dumps).json("congestion")["candidates"]


def seeds(count):
    """SEEDS=1000-1199 runs those instead."""
    first, last = map(int, os.environ.get("SEEDS", f"1000-{999 + count}").split("-"))
    return range(first, last + 1)


def test_the_model_root_is_named_first_nine_times_in_ten():
    first, listed = Counter(), Counter()
    for kind in KINDS:
        for seed in seeds(7):
            scene, found = modelled(seed, kind)
            root = kind, name(scene.root[0]), number(scene.tree, *scene.root)
            found = [(one["kind"], one["name"], one["remote_port"]) for one in found]
            first[kind] += root in found[:1]
            listed[kind] += root in found[:5]
        print(f"# {kind}: of {len(seeds(7))}, {first[kind]} first and {listed[kind]} listed")
    assert sum(first.values()) >= 0.9 * len(KINDS) * len(seeds(7)), first


def test_a_busy_model_without_a_root_is_quiet_nine_times_in_ten():
    alarms = [seed for seed in seeds(10) if modelled(seed, None)[1]]
    print(f"# of {len(seeds(10))} without a root, {len(alarms)} have a candidate")
    assert len(alarms) <= len(seeds(10)) / 10, alarms


TREE = Tree(1, 3, 1, 3)
HOST, LEAF, SPINE = TREE.hosts, [(1, n) for n in range(3)], (2, 0)
# By link: the share of its rate that it sends, and the share of the time for which it waits.
INCAST = {(LEAF[0], HOST[1]): (0.2, 0.8), (SPINE, LEAF[0]): (0.2, 0.8),
          (LEAF[1], SPINE): (0.1, 0.9)}


def fabric(busy, facts={}, later={}, unwatched=()):
    """Its switches have ticks of 8 octets. facts adds to a link's messages, later to the second."""
    def dump(seconds, more):
        return [message(TREE, *one, *(share * EDR_OCTETS * seconds / size for share, size in
                                      zip(busy.get(one, (0.3, 0.001)), (1, 8))),
                        **{**facts.get(one, {}), **more.get(one, {})})
                for one in TREE.links if one[0][0] and one[0] not in unwatched]

    remember(TREE)
    return Module(dump(1, {}), dump(4, later))


def roots(module, words=""):
    return [(one["kind"], one["name"], one["remote_port"], one["links_behind"])
            for one in module.json(f"congestion {words}")["candidates"]]


def test_a_slow_receiver_comes_with_its_evidence_and_without_its_victims():
    eq(fabric(INCAST).pmactr("congestion").splitlines(), [
        "Held up: 3 of 15 ports. Counters do not tie inputs to outputs, so these roots are "
        "candidates.",
        'Slow receiver: "leaf0" port 2 -> "host1" port 1, with 2 links waiting behind it',
        "    It sends 20.0G bit/s, 20% of 4X EDR, and waits 1.2G ticks/s.",
        "    The adapter takes data too slowly. Look at its PCIe link and its host's load."])


def test_an_old_cabling_gets_the_kinds_of_its_nodes():
    module = fabric(INCAST)
    remember(TREE, kinds=False)
    eq(roots(module), [("slow_receiver", "leaf0", 2, 2)])


def test_a_quiet_fabric_is_one_line_even_with_a_full_link():
    eq(fabric({(SPINE, LEAF[0]): (0.97, 0)}).pmactr("congestion"), "No congestion on 15 ports.\n")


def test_a_full_link_is_measured_between_its_own_readings_and_against_its_data_rate():
    root = SPINE, LEAF[0]
    busy = {root: (0.96 * 0.32 * 5 / 3, 0), (LEAF[1], SPINE): (0.1, 0.9)}
    module = fabric(busy, {root: {"link": link(4, "QDR"), "age_ms": 2000}}, {root: {"age_ms": 0}})
    eq([(one["kind"], one["use_percent"]) for one in module.json("congestion")["candidates"]],
       [("full_link", 96)])


def test_a_selection_gets_the_roots_that_its_cables_wait_behind():
    root = [("slow_receiver", "leaf0", 2, 2)]
    eq(roots(fabric(INCAST), "name leaf1"), root)
    eq(roots(fabric(INCAST), "name leaf0 ports 2"), root)
    eq(fabric(INCAST).pmactr("congestion name leaf2"), "No congestion on 5 ports.\n")
    fabric(INCAST).fails("congestion name leaf9", 1, "no counted port matches")


def test_what_cannot_be_measured_is_not_called_quiet():
    one = LEAF[0], HOST[1]
    for more, why in (({"saturated": ["port_xmit_wait"]}, 'ceiling. Add "clear"'),
                      ({"age_ms": 3000}, "longer interval"), ({"start_time_ms": 5}, "longer")):
        first, second = fabric({one: (0, 0)}, later={one: more}).pmactr("congestion").splitlines()
        assert first.startswith("Cannot tell for 1 port: ") and why in first, first
        eq(second, "Nothing is held up on the other 14 ports.")
    eq(fabric({}, {one: {"state": "failing"}}).json("congestion")["uncounted"], 1)


def test_waiting_that_cannot_be_followed_blames_nobody():
    root, last_seen = (LEAF[0], HOST[1]), [("unknown", "spine0", 1, 1)]
    eq(roots(fabric(INCAST, unwatched=[LEAF[0]])), last_seen)
    eq(roots(fabric({**INCAST, root: (0.2, 0), (LEAF[0], HOST[0]): (0.7, 0)},
                    {root: {"saturated": ["port_xmit_wait"]}})), last_seen)


def test_waiting_in_a_circle_is_not_called_quiet():
    circle = [one for leaf in LEAF[:2] for one in ((leaf, SPINE), (SPINE, leaf))]
    module = fabric(dict.fromkeys(circle, (0, 1)))
    assert module.pmactr("congestion").startswith("Held up: 4 of 15 ports.")


def test_without_cabling_or_watches_it_says_what_to_run():
    advice = '; as root, run "pmactr discover | pmactr watch load -"'
    Module([message(TREE, SPINE, LEAF[0], 0, 0)]).fails("congestion", 1, "not known" + advice)
    remember(TREE)
    Module([port()]).fails("congestion", 1, "no switch is watched" + advice)
    Module().fails("congestion interval 0", 2, "interval 0 is out of range")


def stalled(cluster, end):
    """A module in whose second dump this port of the cluster has done nothing but wait."""
    def dump(ticks):
        for one in cluster.at.values():
            one.totals.update(port_xmit_data=0, port_xmit_wait=ticks * (one is cluster.at[end]))
        return [one.message() for one in cluster.at.values()]

    return Module(dump(0), dump(4 * 10 ** 9))


def test_a_receiver_whose_cable_may_have_moved_is_not_vouched_for():
    cluster = Cluster()
    cluster.flap(cluster.at["leaf0", 2])
    assert '-> formerly "gpu01 mlx5_0"' in stalled(cluster, ("leaf0", 2)).pmactr("congestion")
    eq([stalled(cluster, ("leaf0", number)).json("congestion")["candidates"][0]["far_unchecked"]
        for number in (2, 3)], [True, False])


def test_the_cabling_tells_a_switch_from_an_adapter():
    cluster = Cluster()
    cluster.unplug(("spine0", 3))
    cluster.plug(("store mlx5_0", 4), ("leaf2", 2))
    cluster.discover()
    cluster.pmactr("cabling accept")
    eq(roots(stalled(cluster, ("leaf0", 7))), [("unknown", "leaf0", 7, 0)])
    eq(roots(stalled(cluster, ("leaf2", 2))), [("slow_receiver", "leaf2", 2, 0)])


def test_show_of_one_node_reads_the_cabling_only_for_a_slow_link():
    def module(speed):
        return Module([port(lid=5, guid=5, remote_port=1,
                            link=link(4, speed, enabled_lanes=4, enabled_mbps=50000))])

    store_cabling("0x5\t1\t0xAb\t1\t0\t4\t50000\tfar\n")
    assert module("EDR").json("show lid 5")[0]["link"]["degraded"]
    Path(os.environ["PMACTR_STATE_DIR"], "cabling").write_text("nonsense")
    assert not module("HDR").json("show lid 5")[0]["link"]["degraded"]
