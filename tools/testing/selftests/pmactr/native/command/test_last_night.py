# SPDX-License-Identifier: GPL-2.0
"""Was it the network last night? Each question comes after the trouble, and a new recorder."""
import json

from cluster import OWN, Cluster
from fake_netdev import Netdev
from hosts import HOUR, MINUTE
from ktap import cases, eq
from machine import Machine, clock, roce
from test_history import sql

# What an EDR link can send in a minute, and the ticks of 8 octets in that time.
OCTETS, TICKS = 750 * 10 ** 9, 750 * 10 ** 9 // 8
# gpu01 takes its data slowly, and login sends to it over spine0.
SLOW = ("leaf0", 2), ("spine0", 1), ("leaf2", 7), ("login mlx5_0", 1)
NIGHT = "since 03:02 until 03:30"


def traffic(ports, held=()):
    """A minute in which each port is busy, and these are held up."""
    def act():
        for one in ports:
            use, waiting = (0.2, 0.8) if one in held else (0.3, 0.001)
            for name, gain in ("port_xmit_data", use * OCTETS / 4), \
                              ("port_xmit_wait", waiting * TICKS):
                one.totals[name] = one.totals.get(name, 0) + int(gain)
            one.rose_at["port_xmit_wait"] = clock("UPTIME_MS")

    for one in ports:
        one.totals.setdefault("port_xmit_data", 0)
        one.totals.setdefault("port_xmit_wait", 0)
    return act


def night(host, ports, held):
    """It begins at 03:00. The trouble lasts from 03:05 to 03:17."""
    host.set_clock(1798340400000 - clock("WALL_MS"))
    host.record((5, traffic(ports)), (12, traffic(ports, held)), (5, traffic(ports)))
    host.record((10, traffic(ports)))


def slow_night(adapters=True, held=SLOW):
    cluster = Cluster(adapters)
    night(cluster, list(cluster.at.values()), list(map(cluster.at.get, held)))
    return cluster


def roots(cluster, words):
    return [(root["kind"], root["name"], root["far"]["name"], root["duration_ms"] // MINUTE,
             root["hosts"], root["unwatched_hosts"])
            for root in cluster.json(f"congestion {words}")["candidates"]]


def test_a_slow_receiver_is_named_with_the_hosts_behind_it():
    cluster = slow_night()
    eq(cluster.pmactr(f"congestion {NIGHT}").splitlines(), [
        'Slow receiver: "leaf0" port 2 -> "gpu01 mlx5_0" port 1, for 12 min, '
        "from 2026-12-27 03:05:00 to 03:17:00",
        "    It waited 1.2G ticks/s and sent 20.0G bit/s, with up to 3 links waiting behind it.",
        "    Waited behind it: login",
        "    The adapter takes data too slowly. Look at its PCIe link and its host's load."])
    eq([root[3] for root in roots(cluster, "since 03:10 until 03:14")], [4])
    eq(cluster.pmactr("congestion since 03:18 until 03:30"), "No congestion in that time.\n")
    eq([len(roots(cluster, f"{words} {NIGHT}")) for words in
        ("hosts login", "hosts gpu01", "hosts gpu02", "name leaf2", "lid 19", "name leaf1")],
       [1, 1, 0, 1, 1, 0])

    eq(cluster.rows(NIGHT), [("note", "leaf0", 2, "waiting")])
    assert "led to a slow receiver for 12 min" in cluster.pmactr(f"log {NIGHT}")
    eq((cluster.rows(), cluster.rows("since 03:18 until 03:30")), ([], []))
    cluster.expect(0, words="name *")


def test_the_root_that_did_most_harm_comes_first():
    cluster = Cluster(adapters=True)
    ports = list(cluster.at.values())
    cluster.record((3, traffic(ports, [cluster.at["leaf1", 3]])),
                   (2, traffic(ports, [cluster.at[end] for end in SLOW])))
    eq([root[1:4] for root in roots(cluster, "since 5m")],
       [("leaf0", "gpu01 mlx5_0", 2), ("leaf1", "gpu02 mlx5_1", 3)])


def test_a_recorder_follows_a_new_discovery():
    def recable():
        cluster.swap(("leaf0", 2), ("leaf0", 3))
        cluster.discover()

    cluster = Cluster(adapters=True)
    slow = traffic(list(cluster.at.values()), [cluster.at["leaf0", 2]])
    cluster.record((2, slow), (1, recable), (3, slow))
    eq([root[2] for root in roots(cluster, "since 2m")], ["gpu02 mlx5_0"])


def test_hosts_whose_adapters_are_not_watched_are_not_acquitted():
    cluster = slow_night(adapters=False)
    eq(roots(cluster, f"hosts login {NIGHT}"),
       [("slow_receiver", "leaf0", "gpu01 mlx5_0", 12, [], ["login"])])
    eq(cluster.pmactr(f"congestion hosts gpu02,gpu77 {NIGHT}").splitlines(), [
        "There is no record of these hosts: no counted cable leads to gpu77.",
        "There is no record of these hosts' own waiting: no adapter is watched of gpu02.",
        "No congestion in what is on record."])


def test_an_innocent_network_is_acquitted_and_costs_nothing():
    cluster = slow_night(held=())
    eq(cluster.pmactr(f"congestion hosts gpu[01-02] {NIGHT}"), "No congestion in that time.\n")
    assert cluster.pmactr(f"links hosts gpu[01-02] {NIGHT}").startswith("Nothing is wrong")

    written = []
    cluster.record((4, lambda: (traffic(list(cluster.at.values()))(),
                                written.append(sql("SELECT last_ms FROM boots")))))
    eq(written[1:], written[:-1])


def test_a_time_in_which_nobody_looked_is_not_called_quiet():
    cluster = slow_night(held=())
    cluster.wait(HOUR)
    eq(cluster.pmactr("congestion since 03:20 until 03:50").splitlines()[1:],
       ["No congestion in what is on record."])
    eq(cluster.json("congestion since 03:20 until 03:50")["no_record"]["duration_ms"], 18 * MINUTE)
    [line] = cluster.pmactr("congestion since 03:40 until 03:50").splitlines()
    assert line.startswith("There is no record from 2026-12-27 03:40:00 to 03:50:00"), line
    eq(cluster.findings("since 03:20 until 03:50"),
       ["no record of waiting or pauses from 2026-12-27 03:32:00 to 03:50:00"])

    cluster.at["leaf0", 2].more["saturated"] = ["port_xmit_wait"]
    cluster.record((3, lambda: None))
    assert "some ports could not be measured" in cluster.pmactr("congestion since 3m")


def test_a_recorder_that_was_killed_vouches_for_no_later_time():
    cluster = Cluster()
    cluster.module().pmactr("record", env={"POWER_OFF_MS": "1000"})
    cluster.wait(HOUR)
    cluster.record((2, lambda: None))
    eq(cluster.json("congestion since 30m until 10m")["no_record"]["level"], "unknown")


def test_a_host_keeps_the_times_in_which_its_own_port_was_held_up():
    host = Machine()
    host.pmactr("mark job")
    night(host, [host.port], [host.port])
    text = "was held up for 12 min, from 2026-12-27 03:05:00 to 03:17:00: " \
           "it waited 1.2G ticks/s and sent 20.0G bit/s"
    eq(host.findings(NIGHT), [text])
    assert text in host.findings("since job")
    eq(host.pmactr("log"), f"2026-12-27 03:05:00 mlx5_0/1: {text}\n")
    eq([(entry["episode"], entry["duration_ms"]) for entry in host.json("log since 03:15")],
       [("held_up", 12 * MINUTE)])
    host.expect(0)
    host.reboot()
    eq(host.findings(NIGHT), [text])


@cases(("pauses", 10 ** 7, "was paused for 10 min"), ("pauses", 6000, None),
       ("pauses_sent", 10 ** 7, "paused its switch for 10 min"),
       ("rx_prio3_pause", 10 ** 7, "was paused (priority 3) for 10 min"))
def test_pause_frames(name, each_minute, text):
    eth0 = Netdev("eth0", mended_blocks=None)
    eth0.statistics["rx_prio3_pause"] = 0
    host, _ = roce(eth0)

    def pause():
        (eth0.counts if name in eth0.counts else eth0.statistics)[name] += each_minute

    host.record((2, lambda: None), (10, pause), (2, lambda: None))
    eq([found.split(",")[0] for found in host.findings("since 13m")], [text] if text else [])
    host.expect(0)


def test_links_of_hosts_has_the_cables_that_they_share():
    cluster = Cluster()
    cluster.count(cluster.at["leaf2", 7], "symbol_error", 9000)
    cluster.wait(MINUTE)
    [row] = cluster.json("links hosts gpu01,login since 63s")
    eq((row["level"], row["name"], row["remote_port"], row["shared"]),
       ("critical", "leaf2", 7, True))
    assert "may have gone another way" in cluster.pmactr("links hosts gpu01,login")
    eq((cluster.rows("hosts gpu[01-02]"), cluster.rows("hosts login")), ([], []))

    cluster.expect(0, words="hosts gpu01,login")
    cluster.pmactr("ack hosts gpu01,login")
    cluster.expect(2, words="name leaf2")


def test_hosts_on_one_leaf_share_no_cable():
    cluster = Cluster()
    cluster.plug(("login2 mlx5_0", 1), ("leaf2", 2))
    cluster.discover()

    def shared(hosts):
        return sum(row.get("shared", 0) for row in cluster.json(f"links all hosts {hosts}"))

    eq([shared(hosts) for hosts in ("login,login2", "gpu01", "gpu[01-02]", "gpu01,login")],
       [0, 0, 4, 6])


def test_links_names_the_hosts_and_shared_cables_of_which_it_knows_nothing():
    cluster = Cluster()
    cluster.remote.remove(cluster.at["spine0", 3])
    rows = json.loads(cluster.run("-j links hosts gpu01,login,gpu77 since 1s").stdout)
    eq([(finding["level"], finding["text"]) for row in rows for finding in row["findings"]],
       [("unknown", "no counted cable leads to gpu77"),
        ("note", "of the ports on the cables that these hosts share, 1 is not watched")])


def gaps(host, words):
    return [(finding["level"], finding["text"]) for row in host.json(f"links {words}")
            for finding in row["findings"] if finding["kind"] == "no_record"]


def test_a_watch_that_was_added_afterwards_acquits_nobody():
    cluster = Cluster()
    later = [one for (node, _), one in cluster.at.items() if node == "leaf2"]
    cluster.remote = [one for one in cluster.remote if one not in later]
    night(cluster, [], [])
    cluster.remote += later
    for one in later:
        one.restart()
    cluster.record((5, lambda: None))

    for _ in "this boot", "the next":
        eq(gaps(cluster, f"hosts gpu01,login {NIGHT}"),
           [("unknown", "no record of leaf2,login from 2026-12-27 03:02:00 to 03:30:00")])
        eq(gaps(cluster, "hosts login since 03:20 until 03:36"),
           [("note", "no record of login from 2026-12-27 03:20:00 to 03:32:00")])
        eq(gaps(cluster, "hosts login since 03:31:10 until 03:31:50"),
           [("unknown", "no record of login from 2026-12-27 03:31:10 to 03:31:50")])
        eq((gaps(cluster, f"hosts gpu[01-02] {NIGHT}"),
            gaps(cluster, "hosts login since 03:33 until 03:36")), ([], []))
        eq(cluster.json(f"congestion hosts login {NIGHT}")["no_record_of_some"]["text"],
           "no record of login from 2026-12-27 03:02:00 to 03:30:00")
        cluster.reboot()


def test_a_peer_watch_vouches_for_no_other_port_of_its_switch():
    host = Machine()
    host.watch(remote_port=7, peer=True)
    host.wait(HOUR)
    host.reboot()
    host.watch(remote_port=8)
    eq([[level for level, _ in gaps(host, f"lid 12 ports {number} since 50m until 40m")]
        for number in (7, 8)], [[], ["unknown"]])


def test_a_time_without_the_module_is_not_on_record():
    host = Machine()
    host.record((5, lambda: None))
    host.loaded = False
    host.record((30, lambda: None))
    host.loaded = True
    host.reload()
    host.record((5, lambda: None))
    eq(gaps(host, "since 03:10 until 03:20"),
       [("unknown", "no record of mlx5_0 from 2026-12-27 03:10:00 to 03:20:00")])
    eq(gaps(host, "since 03:01 until 03:04"), [])


def test_a_counter_that_was_full_then_acquits_nobody():
    host = Machine()
    host.wait(HOUR)
    host.count(host.port, "symbol_error", 2)
    host.port.more["saturated"] = ["symbol_error"]
    host.wait(HOUR)
    eq((host.findings("since 30m until 20m"), host.findings("since 90m until 80m")),
       (["symbol_error is saturated"], []))


def test_errors_that_were_read_late_belong_to_all_the_time_that_was_unread():
    host = Machine()
    leaf = host.watch()
    host.wait(2 * HOUR)
    host.count(leaf, "symbol_error", 9000, unread_ms=HOUR)
    eq([[text[:19] for text in host.findings(words)]
        for words in ("since 40m until 20m", "since 100m until 80m")],
       [["symbol_error +9,000"], []])


def test_top_knows_from_the_history_that_a_far_end_may_have_changed():
    cluster = Cluster()
    cluster.flap(cluster.at["leaf0", 2])
    cluster.reboot()
    eq({row["remote_port"] for row in cluster.json("top name leaf0 count 1")
        if row["far_unchecked"]}, {2})


@cases(True, False)
def test_discards_at_a_link_that_was_down_are_no_congestion(was_down):
    cluster = Cluster()
    one = cluster.at["leaf0", 2]
    if was_down:
        cluster.retrain(one, None)
    cluster.count(one, "port_xmit_discards", 90000)
    cluster.retrain(one, (4, "EDR"))
    cluster.limits("link_downed off\n")
    eq([row["cause"] == "congestion" for row in cluster.json("links")], [not was_down])


def test_a_link_that_went_down_is_no_root():
    cluster = Cluster()
    one = cluster.at["leaf0", 2]
    busy = traffic(list(cluster.at.values()), [one])
    cluster.record((1, lambda: (busy(), cluster.flap(one))),
                   (1, lambda: (busy(), cluster.retrain(one, None))))
    eq(roots(cluster, "since 2m"), [])


def test_a_cabling_that_differs_is_a_warning_until_it_is_accepted():
    cluster = Cluster()
    cluster.swap(("leaf0", 2), ("leaf0", 3))
    cluster.discover()
    eq(cluster.rows(), [("warning", None, None, "cabling")])
    assert 'kind="cabling",level="warning"' in cluster.pmactr("metrics brief")
    cluster.expect(1, "differs from the accepted cabling", "hosts gpu01")
    cluster.expect(0, words="hosts login")
    cluster.expect(0)

    cluster.swap((OWN, 1), ("login mlx5_0", 1))
    cluster.discover()
    cluster.expect(1)
    cluster.pmactr("cabling accept")
    eq(cluster.rows(), [])
