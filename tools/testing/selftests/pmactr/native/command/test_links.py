# SPDX-License-Identifier: GPL-2.0
"""pmactr links. What needs a discovery is in the guest's command/verdicts.py."""
import os

from cluster import Cluster
from fake_module import directory
from hosts import DAY, PEER, end, host
from ktap import cases, eq
from messages import link


def switch_port(number, rises={}, lid=20, **more):
    return end(1, rises, lid=lid, guid=lid, description=b"spine", remote_port=number, **more)


def test_a_healthy_host_is_one_line():
    module = host(end(old={"symbol_error": 70}), end(1, {"port_xmit_wait": [(9, 0)]}, **PEER),
                  switch_port(1, link=link(0), saturated=["symbol_error"]))
    eq((module.pmactr("links"), module.json("links")), ("Nothing is wrong on 3 ports.\n", []))
    eq(module.pmactr("links all").count("\n"), 2)


def test_errors_from_before_pmactr_are_a_note_until_an_ack():
    old = {"symbol_error": 60000, "VL15_dropped": 65535, "port_xmit_wait": 2 ** 32 - 1,
           "port_xmit_discards": 65534}
    module = host(end(old=old, widths={**dict.fromkeys(old, 16), "port_xmit_wait": 32}),
                  end(old={"symbol_error": 120}, **PEER))
    eq(module.pmactr("links").split("; ")[:-1], [
        'NOTE     sim0/1 <-> "leaf3" port 7 (lid 12), 4X EDR',
        "sim0/1: symbol_error was already at 60,000 before pmactr began to count",
        "sim0/1: VL15_dropped was full at 65,535 before pmactr began to count"])
    eq((module.run("pmactr", "check").returncode, module.json("links since 1h")), (0, []))
    assert "Silenced sim0/1: symbol_error was already" in module.pmactr("ack")
    eq(module.json("links"), [])


def test_a_cable_is_one_row():
    slow = link(1, best=(4, "EDR"))
    module = host(end(link=slow), end(1, {"symbol_error": [(5000, 12000)]}, **PEER, link=slow))
    eq(module.pmactr("links").split("; "), [
        'CRITICAL sim0/1 <-> "leaf3" port 7 (lid 12), 1X EDR',
        "sim0/1: degraded from 4X EDR to 1X EDR",
        '"leaf3" port 7: symbol_error +5,000, last 12 s ago (limit 120 in 60 min)',
        'Cable or optics: the damage arrives at "leaf3" port 7. Reseat or swap the cable',
        "if it stays, suspect the sender, sim0/1.\n"])
    [row] = module.json("links")
    eq((row["level"], row["cause"], row["far"]["name"], row["far"]["findings"][1]["count"]),
       ("critical", "cable", "leaf3", 5000))


def test_the_worst_comes_first():
    module = host(switch_port(1, {"symbol_error": [(9000, DAY)]}),
                  switch_port(2, {"symbol_error": [(4, 0)]}),
                  switch_port(3, saturated=["link_downed"]),
                  switch_port(4, {"symbol_error": [(200, 0)]}),
                  switch_port(5, {"symbol_error": [(300, 0)]}),
                  switch_port(6, link=link(0, best=(4, "EDR"))))
    eq([(row["remote_port"], row["level"]) for row in module.json("links")],
       [(6, "critical"), (5, "critical"), (4, "critical"), (2, "warning"), (3, "unknown"),
        (1, "note")])


@cases(("port_xmit_discards", "congestion"), ("port_rcv_constraint_errors", "configuration"),
       ("port_rcv_remote_physical_errors", "elsewhere"), ("port_rcv_errors", "cable"),
       ("port_xmit_discards link_error_recovery", "cable"))
def test_what_a_pattern_suggests(names, cause):
    [row] = host(end(1, {name: [(1, 0)] for name in names.split()})).json("links")
    eq(row["cause"], cause)


def test_a_dead_node_is_one_row_and_so_is_all_behind_a_dead_link():
    def rows(state, *more):
        return host(*more, *(switch_port(number, lid=lid, state=state, link=b"", age_ms=30000)
                             for lid in (20, 21) for number in (1, 2, 3))).pmactr("links")

    eq([row.split("; ")[1] for row in rows("failing").splitlines()],
       [f'"spine" 0x{guid:016x}: silent for 30 s, on 3 ports' for guid in (20, 21)])
    eq([row.split("; ")[1] for row in rows("link_down").splitlines()],
       ["sim0/1: no reading for 6 ports while the local link is not active"])


def test_the_sites_names():
    path = f"{directory()}/map"
    with open(path, "wb") as file:
        file.write(b'# ours\r\n 0x77 "rack 4\x1b" # top\r\n0x77 later\nnonsense\n0x14\tcore \n')
    os.environ["PMACTR_NODE_NAME_MAP"] = path
    module = host(end(**PEER), switch_port(1))
    result = module.run("pmactr", "links", "all", "name", "r*4?")
    eq((result.stdout, result.stderr.count("/map:4: expected a node's GUID")),
       ('OK       "rack 4\\x1b" port 7 (lid 12) <-> sim0/1, 4X EDR\n', 1))
    assert '"core" port 1' in module.run("pmactr", "links", "all", "name", "spine").stdout


def test_an_unreadable_map_stops_only_a_selection_by_name():
    os.environ["PMACTR_NODE_NAME_MAP"] = "/nonexistent"
    module = host(end(**PEER))
    module.fails("links name leaf3", 1, "/nonexistent")
    result = module.run("pmactr", "links", "all")
    eq((result.returncode, "leaf3" in result.stdout, "/nonexistent" in result.stderr),
       (0, True, True))


def test_advice_gives_a_command_that_does_what_it_says():
    cluster = Cluster()
    spare = cluster.add("mlx5_1", "0000:09:00.0")
    cluster.pmactr("record once")
    cluster.remove(spare, logged=True)
    cluster.at["leaf1", 2].more["initial"] = {"symbol_error": 5000}
    cluster.at["leaf1", 2].totals["symbol_error"] = 5000
    commands = [row["advice"].split("run: sudo pmactr ")[1] for row in cluster.json("links")]
    eq(commands, ["ack mlx5_1/1 local", "ack guid 0x0000000000000012 ports 2"])
    for words in commands:
        cluster.pmactr(words)
    eq(cluster.rows(), [])

    cluster.at["leaf1", 3].more["saturated"] = ["symbol_error"]
    assert cluster.pmactr("links").endswith("sudo perfquery -R -C mlx5_0 -P 1 18 3\n")
