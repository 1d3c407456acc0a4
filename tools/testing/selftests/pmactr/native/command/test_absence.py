# SPDX-License-Identifier: GPL-2.0
"""A node that comes and goes is one row, and cables that fail by themselves are not."""
from cluster import OWN, Cluster
from hosts import HOUR, MINUTE
from ktap import cases, eq


def kinds(cluster, words=""):
    return {kind for row in cluster.rows(words) for kind in row[3:]}


@cases(("spine0", False), ("gpu01", False), ("gpu01", True))
def test_a_restart_is_one_row(node, adapters):
    cluster = Cluster(adapters)
    cluster.stop(node)
    eq(cluster.rows(), [("critical", node, None, "away")])
    [series] = [line for line in cluster.pmactr("metrics brief").splitlines()
                if line.startswith("pmactr_finding")]
    assert 'kind="away",level="critical"' in series and node in series, series

    cluster.wait(3 * MINUTE)
    cluster.start(node)
    eq(cluster.rows(), [("warning", node, None, "away")])
    [finding] = cluster.json("links")[0]["findings"]
    eq(round((finding["until_ms"] - finding["from_ms"]) / MINUTE), 3)
    assert "was away from 2026-12-27 03:00:02 to 03:03:" in finding["text"], finding
    eq(cluster.rows("since 2026-12-27T03:00"), [("critical", node, None, "away")])
    cluster.expect(0)

    cluster.wait(2 * HOUR)
    eq((cluster.rows(), cluster.rows("since 1h")), ([("note", node, None, "away")], []))
    cluster.reboot()
    eq(cluster.json("links")[0]["findings"], [{**finding, "level": "note"}])


def test_a_leaf_explains_the_silence_of_its_hosts():
    cluster = Cluster(adapters=True)
    cluster.stop("leaf2")
    login = cluster.at["login mlx5_0", 1]
    login.state = "failing"
    eq(cluster.rows(), [("critical", "leaf2", None, "away")])
    eq(cluster.rows("hosts login"), [("critical", "leaf2", None, "away")])
    eq(cluster.rows("hosts gpu01"), [])


def test_a_cable_that_does_not_recover_has_its_own_row():
    cluster = Cluster()
    cluster.stop("spine0")
    cluster.wait(MINUTE)
    cluster.start("spine0", but=[("leaf1", 7), ("leaf2", 7)])
    cluster.regain(("leaf2", 7), rate=(1, "EDR"))
    cluster.at["spine0", 2].rate = None
    eq([row[:4] for row in cluster.rows()],
       [("critical", "leaf1", 7, "down"), ("critical", "leaf2", 7, "degraded"),
        ("warning", "spine0", None, "away")])


def test_so_has_one_that_was_dead_before_or_flaps_afterwards():
    cluster = Cluster()
    cluster.lose(("leaf2", 7))
    cluster.wait(HOUR)
    cluster.lose(("leaf0", 7), ("leaf1", 7))
    cluster.answer("spine0", "failing")
    eq([row[1:4] for row in cluster.rows()], [("leaf2", 7, "down"), ("spine0", None, "away")])

    cluster.start("spine0")
    cluster.wait(5 * MINUTE)
    cluster.flap(cluster.at["leaf0", 7])
    assert ("warning", "leaf0", 7, "rise") in cluster.rows(), cluster.rows()


def test_cables_that_fail_while_the_node_keeps_another_link():
    cluster = Cluster()
    cluster.lose(("leaf0", 7), ("leaf1", 7))
    eq(kinds(cluster), {"down", "rise"})
    cluster.regain(("leaf0", 7), ("leaf1", 7))
    eq(kinds(cluster), {"rise"})


def test_cables_of_a_host_that_fail_one_after_the_other():
    cluster = Cluster()
    cluster.flap(cluster.at["leaf0", 2])
    cluster.wait(MINUTE)
    cluster.flap(cluster.at["leaf1", 2])
    eq(kinds(cluster), {"rise"})
    cluster.wait(HOUR)
    cluster.lose(("leaf0", 2))
    cluster.wait(HOUR)
    cluster.lose(("leaf1", 2))
    eq(kinds(cluster), {"down", "rise"})


def test_adapters_that_have_only_their_models_name_are_no_host():
    names = [f"gpu01 mlx5_{rail}" for rail in (0, 1)]
    cluster = Cluster(descriptions=dict.fromkeys(names, "MT4123 ConnectX6 Mellanox Technologies"))
    cluster.stop("gpu01")
    eq(kinds(cluster), {"down", "rise"})


def test_a_node_that_still_answers_is_not_away():
    cluster = Cluster()
    cluster.lose(*cluster.neighbors("spine0"))
    cluster.wait(MINUTE)
    eq(kinds(cluster), {"down", "rise"})


def test_a_node_that_keeps_restarting_is_critical_until_an_ack():
    cluster = Cluster()
    for _ in range(3):
        cluster.restart("spine0")
        cluster.wait(5 * MINUTE)
    eq(cluster.rows(), [("critical", "spine0", None, "away")])
    cluster.expect(2, '"spine0": was away 3 times, last from', "name *")
    assert 'Silenced "spine0": was away' in cluster.pmactr("ack name spine0")
    eq(cluster.rows(), [])
    cluster.restart("spine0")
    eq(cluster.rows(), [("warning", "spine0", None, "away")])


def test_the_ack_of_an_absence_can_be_undone():
    cluster = Cluster()
    cluster.restart("spine0")
    cluster.pmactr("ack name spine0")
    cluster.pmactr("ack undo name spine0")
    eq(cluster.rows(), [("warning", "spine0", None, "away")])


def test_an_ack_retires_a_host_that_is_away():
    cluster = Cluster()
    cluster.stop("gpu01")
    cluster.pmactr("ack hosts gpu01")
    eq(cluster.rows(), [])


def test_but_not_a_cable_that_stays_dead_when_the_host_returns():
    cluster = Cluster()
    cluster.stop("gpu01")
    cluster.pmactr("ack hosts gpu01")
    cluster.wait(HOUR)
    cluster.start("gpu01", but=[("leaf1", 2)])
    eq(cluster.rows(), [("critical", "leaf1", 2, "down")])
    cluster.expect(2, "the link is down", "hosts gpu01")
    cluster.pmactr("ack hosts gpu01")
    eq(cluster.rows(), [])


def test_the_ports_of_one_switch_do_not_tell_that_another_is_away():
    cluster = Cluster()
    cluster.plug(("leaf0", 6), ("spine0", 6))
    cluster.discover()
    cluster.pmactr("cabling accept")
    cluster.wait(HOUR)
    cluster.lose(("leaf0", 6), ("leaf0", 7))
    for words in "", f"guid {cluster.guids['leaf0']:#x}", "ports 6-7":
        eq(kinds(cluster, words), {"down", "rise"}, words)


def test_the_hosts_own_cable_keeps_its_verdict():
    cluster = Cluster()
    cluster.restart("leaf0")
    cluster.expect(1, "WARNING: mlx5_0/1: link_downed")
    eq([row[:3] for row in cluster.rows()], [("warning", "leaf0", None), ("warning", None, None)])
    cluster.lose((OWN, 1))
    cluster.expect(2, "CRITICAL: mlx5_0/1: the link is down")


def test_queries_are_discarded_only_at_the_links_that_were_lost():
    cluster = Cluster()
    cluster.restart("spine0")
    for end in ("leaf0", 7), ("leaf0", 8):
        cluster.count(cluster.at[end], "port_xmit_discards", 3)
    eq(cluster.rows(), [("warning", "spine0", None, "away"), ("note", "leaf0", 8, "rise")])


def test_relay_errors_are_noted_unless_queries_to_a_silent_node_explain_them():
    def relay(count):
        cluster.wait(5 * MINUTE)
        cluster.count(cluster.at["leaf0", 1], "port_rcv_switch_relay_errors", count)
        return [text.split(",")[0] for text in cluster.findings() if "relay" in text]

    cluster = Cluster(adapters=True)
    cluster.answer("login", "failing")
    eq(relay(12), [])
    eq(relay(5000), ["port_rcv_switch_relay_errors +5"])
    cluster.answer("login", "ok")
    cluster.pmactr("ack")
    eq(relay(12), ["port_rcv_switch_relay_errors +12"])


def test_a_host_that_is_not_watched_explains_no_strays():
    cluster = Cluster()
    cluster.stop("gpu01")
    cluster.count(cluster.at["leaf0", 7], "port_rcv_switch_relay_errors", 55)
    assert "relay_errors +55" in " ".join(cluster.findings())


def test_a_silent_node_explains_no_discards_long_after_a_loss():
    cluster = Cluster(adapters=True)
    cluster.stop("gpu01")
    cluster.flap(cluster.at["leaf0", 7])
    cluster.wait(5 * MINUTE)
    cluster.count(cluster.at["leaf0", 7], "port_xmit_discards", 55)
    assert "port_xmit_discards +55" in " ".join(cluster.findings())


def test_a_silent_node_explains_its_queries_only_once():
    cluster = Cluster()
    cluster.stop("spine0")
    cluster.count(cluster.at["leaf0", 1], "port_rcv_switch_relay_errors", 61)
    assert "relay_errors +61" in " ".join(cluster.findings())


def test_a_host_is_not_vouched_for_if_its_cables_may_have_moved():
    def doubts():
        row = cluster.json("links")[0]
        finding = row["findings"][0]
        return row["name"], finding["unchecked"], "may be another host" in finding["text"]

    cluster = Cluster()
    cluster.stop("gpu01")
    eq(doubts(), ("gpu01", False, False))
    cluster.start("gpu01")
    eq(doubts(), ("gpu01", False, False))
    cluster.wait(HOUR)
    cluster.stop("gpu01")
    eq(doubts(), ("gpu01", True, True))
    cluster.start("gpu01")
    cluster.discover()
    cluster.stop("gpu01")
    eq(doubts(), ("gpu01", False, False))
