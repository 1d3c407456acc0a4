# SPDX-License-Identifier: GPL-2.0
"""Whatever is a fault while it lasts can be asked about afterwards, and OK takes evidence."""
import errno

from cluster import Cluster
from fake_netdev import Netdev
from hosts import DAY, HOUR, MINUTE, PEER, check, end, host as one_dump
from ktap import cases, eq
from machine import Machine, roce
from test_verdict import behind_a_switch, pcie

EDR, SLOW = (4, "EDR"), (1, "EDR")


def test_an_adapter_that_stops_answering_is_dead_and_one_that_never_did_is_unknown():
    host = Machine(2)
    host.ports[1].state, host.ports[1].start_time_ms = "failing", None
    host.note(host.ports[1], "failing")
    host.fall_silent(host.port)
    host.expect(3, "silent for")
    host.wait(MINUTE)
    host.expect(2, "CRITICAL: mlx5_0/1: silent for")
    host.expect(3, "silent for", "mlx5_1")
    eq([row["cause"] for row in host.json("links")], ["adapter", "unknown"])
    host.limits("silent off")
    host.expect(3)
    host.limits("")
    host.reboot()
    host.port.start_time_ms = None
    host.expect(2, "silent for", "mlx5_0")


@cases(False, True)
def test_an_adapter_that_was_dead_then_gone_and_is_back(reboots):
    host = Machine()
    host.pmactr("mark job")
    host.fall_silent(host.port)
    host.wait(10 * MINUTE)
    host.remove(host.port, logged=True)
    host.wait(20 * MINUTE)
    host.put_back(host.port)
    if reboots:
        host.reboot()
    host.expect(0)
    row = host.since("job")[0]
    eq(([finding["text"] for finding in row["findings"]], row["level"]),
       (["the adapter was missing for 20 min", "was silent for 10 min"], "critical"))


def test_an_adapter_that_only_moved_was_not_gone():
    host = Machine()
    host.pmactr("mark job")
    host.remove(host.port, logged=True)
    host.put_back(host.port, "moved")
    eq(host.findings("since job"), [])


def test_a_period_says_what_is_not_on_record():
    def gaps(words):
        return [(finding["level"], finding["duration_ms"] // HOUR) for row in
                host.json(f"links {words}") for finding in row["findings"]]

    host = Machine()
    host.wait(30 * HOUR)
    host.reload()
    host.wait(10 * HOUR)
    eq((gaps("since 20d until 19d"), gaps("since 30h until 20h"), gaps("since 9h")),
       ([("unknown", 24)], [("unknown", 10)], []))
    host.reboot(5 * HOUR)
    host.wait(HOUR)
    eq((gaps("since 5h until 2h"), gaps("since 8h"), gaps("since 9h until 7h")),
       ([("unknown", 3)], [("note", 5)], []))
    assert "Nothing is wrong" not in host.pmactr("links since 5h until 2h")
    assert host.pmactr("links since 8h").startswith(
        "NOTE     this host; this host: no record from 2026-12-28 19:00:01 to 2026-12-29 00:01:0")


@cases((SLOW, 2), (EDR, 0))
def test_a_watched_link_keeps_its_best_rate_over_a_reboot(rate, status):
    host = Machine()
    far = host.watch()
    host.retrain(far, SLOW)
    host.retrain(far, rate)
    host.reboot()
    host.expect(status, "", "name leaf")
    eq(host.json("show name leaf")[0]["link"]["degraded"], bool(status))


@cases(*((place, how) for place in ("local", "remote") for how in ("expired", "unseen", "none")))
def test_an_accepted_rate_ends_with_any_repair(place, how):
    host = Machine()
    one, words = (host.port, "") if place == "local" else (host.watch(), "name leaf")
    host.retrain(one, SLOW)
    host.pmactr(f"ack {words} rate")
    if how == "expired":
        host.retrain(one, EDR)
        host.retrain(one, SLOW)
        host.reboot(32 * DAY)
        host.reboot()
        host.reboot()
    elif how == "unseen":
        one.rate = EDR
        host.reload()
        host.retrain(one, SLOW)
    else:
        host.retrain(one, None)
        host.retrain(one, SLOW)
        host.reboot(DAY)
    host.expect(0 if how == "none" else 2, "", words)


def test_a_link_that_came_up_slow_was_degraded_until_its_repair():
    host = Machine()
    host.port.rate = EDR
    host.pmactr("record once")
    host.reboot()
    host.port.rate = host.port.fastest = 2, "EDR"
    host.pmactr("record once")
    host.flap(host.port)
    host.wait(5 * HOUR)
    host.retrain(host.port, EDR)
    eq(host.findings("since 3h"), ["was degraded from 4X EDR to 2X EDR for 179 min"])


def test_cables_that_failed_hours_apart_stay_two_cables():
    cluster = Cluster()
    for leaf in "leaf0", "leaf1":
        cluster.lose((leaf, 2))
        cluster.wait(3 * HOUR)
    cluster.reboot(2 * DAY)
    eq([row[1:4] for row in cluster.rows()], [("leaf0", 2, "down"), ("leaf1", 2, "down")])
    cluster.expect(2, 'port 2: the link is down (polling); "leaf1" port 2', "hosts gpu01")


@cases(("stopped", 5000, 2), ("killed", 5000, 2), ("stopped", 3, 0))
def test_errors_that_came_while_the_recorder_restarted(how, count, status):
    netdev = Netdev("fake0")
    host, _ = roce(netdev)
    host.module().pmactr("record", env={"POWER_OFF_MS": "5000"})
    host.wait(20 * DAY)
    if how == "stopped":
        host.pmactr("record once")
    host.wait(5000)
    netdev.add(symbols=count)
    host.expect(status)
    host.pmactr("record once")
    host.expect(status)


def test_a_port_that_has_only_waited_is_within_limits():
    module = one_dump(end(1, {"port_xmit_wait": [(9, 0)]}, **PEER))
    eq(check(module, "lid", "12", "ports", "7"), (0, "OK: 1 port within limits"))


def test_a_host_is_not_blamed_for_a_cable_that_may_be_anothers():
    cluster = Cluster()
    cluster.lose(("leaf0", 2))
    cluster.swap(("gpu01 mlx5_0", 1), ("login mlx5_0", 1))
    cluster.regain(("leaf0", 2))
    cluster.count(cluster.at["leaf0", 2], "symbol_error", 500)
    cluster.expect(3, "run pmactr discover", "hosts gpu01")
    cluster.expect(2, "symbol_error", "name leaf0")
    cluster.discover()
    cluster.pmactr("cabling accept")
    cluster.expect(0, "", "hosts gpu01")
    cluster.expect(2, "symbol_error", "hosts login")


def test_a_member_of_a_bond_that_was_dead_is_named():
    first, second = Netdev("fake0"), Netdev("fake1", losses=None)
    host, _ = roce(first, second)
    host.pmactr("mark job")
    for carrier in True, False, True:
        second.carrier = carrier
        host.pmactr("record once")
        host.wait(10 * MINUTE)
    eq(host.findings("since job")[0], "the link of fake1 was down for 10 min")
    eq([line[20:] for line in host.pmactr("log").splitlines()],
       ['roce0/1 "fake1": the link is down', 'roce0/1 "fake1": the link is active'])


@cases((False, 0), (True, 2))
def test_a_netdev_that_the_host_sets_down_is_no_fault_of_its_cable(enabled, status):
    netdev = Netdev("fake0")
    host, one = roce(netdev)
    host.pmactr("mark job")
    host.pmactr("record once")
    for _ in range(3):
        for netdev.enabled, rate in (enabled, None), (True, EDR):
            netdev.plug(bool(rate))
            host.retrain(one, rate)
            host.pmactr("record once")
            host.wait(5 * MINUTE)
    host.expect(status)
    eq(bool(host.findings("since job")), enabled)
    eq("down 3 times, which is not held against it: the host had disabled it"
       in host.pmactr("links all"), not enabled)


def test_a_rate_that_is_accepted_at_one_end_is_at_both():
    host = Machine()
    far = host.watch(peer=True)
    host.count(far, "symbol_error", 1)
    for one in host.port, far:
        host.retrain(one, SLOW)
    host.pmactr("record once")
    host.loaded = False
    host.pmactr("ack rate")
    host.loaded = True
    host.expect(0)


@cases("before the watch", "before the loss", "after the loss")
def test_an_ack_of_a_dead_card_covers_its_far_end(recorded):
    host = Machine(2)
    if recorded == "before the watch":
        host.pmactr("record once")
    host.count(host.watch(peer=True), "symbol_error", 200)
    if recorded == "before the loss":
        host.pmactr("record once")
    host.remove(host.port, logged=True)
    host.pmactr("record once")
    assert 'Silenced "leaf" port 7: symbol_error +200' in host.pmactr("ack")
    host.port.adapter.guid = 0x4242
    host.adapters.append(host.port.adapter)
    host.reload()
    host.expect(0)


def test_a_new_card_does_not_inherit_the_errors_in_its_slots_totals():
    host = Machine()
    host.pmactr("mark job")
    host.count(host.port, "local_link_integrity_errors", 1)
    host.pmactr("record once")
    host.remove(host.port, logged=True)
    host.port.adapter.guid = 0x4242
    host.put_back(host.port)
    host.expect(0)
    eq([(row["device"], row["level"]) for row in host.since("job")],
       [("0x0000000000001000", "critical")])


@cases("port_rcv_errors", "local_link_integrity_errors", "excessive_buffer_overrun_errors",
       "symbol_error")
def test_errors_that_only_traffic_shows_stay_until_an_ack(counter):
    host = Machine()
    host.count(host.port, counter, 9000)
    host.reboot(DAY)
    host.expect(*(0,) if counter == "symbol_error" else (2, "until an ack"))
    host.limits("hold off")
    host.expect(0)
    host.limits("")
    host.pmactr("ack")
    host.expect(0)


def test_so_do_errors_that_began_slowly():
    host = Machine()
    for count in 20, 20, 5970:
        host.count(host.port, "port_rcv_errors", count)
        host.wait(3 * MINUTE)
    host.reboot(DAY)
    host.expect(2, "+6,010,")


def spell(host, kind):
    if kind == "pcie":
        for width in 8, 16:
            pcie(host.port.adapter.bus, width)
            host.pmactr("record once")
            host.wait(5 * MINUTE)
        return
    begin, finish = {
        "degraded": (lambda: host.retrain(host.port, SLOW), lambda: host.retrain(host.port, EDR)),
        "inactive": (lambda: host.retrain(host.port, EDR, "init"),
                     lambda: host.retrain(host.port, EDR)),
        "silent": (lambda: host.fall_silent(host.port), lambda: host.answer_again(host.port)),
        "missing": (lambda: host.remove(host.port, logged=True), lambda: host.put_back(host.port)),
    }[kind]
    for step in begin, finish:
        step()
        host.wait(5 * MINUTE)


@cases("degraded", "inactive", "silent", "missing", "pcie")
def test_every_state_can_be_asked_about_and_held_and_can_flap(kind):
    def kinds(words=""):
        return [(finding["kind"], finding["level"], finding["count"])
                for row in host.json(f"links {words}") for finding in row["findings"]]

    host = Machine(0)
    host.port = behind_a_switch(host)
    host.pmactr("mark job")
    host.pmactr("record once")
    host.wait(1000)
    spell(host, kind)
    eq((kinds(), kinds("since job")), ([], [(kind, "critical", 1)]))
    host.limits("hold critical")
    host.expect(2)
    host.limits("")
    spell(host, kind)
    host.expect(0)
    spell(host, kind)
    eq(kinds(), [(kind, "critical", 3)])
    host.pmactr("ack")
    host.expect(0)


def test_training_and_restarts_of_the_driver_are_no_flapping():
    host = Machine()
    host.limits("link_downed warning off critical 3/12h")
    for _ in range(4):
        host.remove(host.port, logged=True)
        host.put_back(host.port)
    for _ in range(3):
        for rate, state in (None, "down"), (EDR, "init"), (EDR, "active"):
            host.retrain(host.port, rate, state)
    host.expect(0)
    assert "not active" not in host.pmactr("links since 5m")


@cases("link", "adapter", "member")
def test_only_an_ack_that_names_it_retires_what_is_lost(what):
    netdevs = Netdev("fake0"), Netdev("fake1")
    host, one = roce(*netdevs)
    host.pmactr("record once")
    {"link": lambda: host.retrain(one, None), "adapter": lambda: host.remove(one, logged=True),
     "member": lambda: netdevs[1].plug(False)}[what]()
    assert "(to retire it, name it in the ack)" in host.pmactr("ack")
    host.expect(2)
    for words in "ack roce0", "ack":
        host.wait(MINUTE)
        host.pmactr(words)
        host.expect(0)


def test_a_suspension_notes_the_adapters():
    host = Machine(2)
    module = host.module()
    module.refuse("SUSPEND", errno.EIO)
    module.run("pmactr", "suspend")
    host.remove(host.port)
    host.expect(2, "is missing")
