#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The event log, and following it."""
import json
import signal
import struct
import subprocess
import time

from lib import adapter, defer, eq, load, log, main, netns, param, run, sim, switch, unload, wait
from lib.command import pmactr, watch
from lib.fabric import NARROW, await_sweeps, errors, start
from lib.genl import DUMP, LINK, LOCAL_GUID, PEER, PORT_GET, Socket, attributes, u32
from lib.host import read
from lib.sim import ERRORS, SimPort


def events(words="", *prefix):
    return json.loads(run(*prefix, "pmactr", "-j", "log", *words.split()))


def brief(entries):
    return [" ".join(str(entry[key]) for key in ("event", "counter", "count") if key in entry)
            for entry in entries]


class Follower:
    def __init__(self, *prefix):
        self.path = f"/tmp/follower{id(self)}"
        with open(self.path, "w") as output:
            self.process = subprocess.Popen([*prefix, "pmactr", "-j", "log", "follow"], text=True,
                                            stdout=output, stderr=subprocess.PIPE)
        defer(lambda: (self.process.kill(), self.process.communicate(), run("rm", self.path)))

    def events(self):
        return [json.loads(line) for line in read(self.path).splitlines() if line.endswith("}")]

    def rises(self):
        return sum(entry["count"] for entry in self.events() if entry["event"] == "rise")


def test_what_happens_to_a_local_port():
    log.allow("failing|recovered")
    port = adapter()
    port.event(symbol_error=40)
    load(interval_ms=50)
    port.check()
    for count in 62000, 62000:
        port.event(symbol_error=count, port_xmit_wait=1, port_rcv_errors=1)
        port.check()
    eq(brief(events()), ["rise symbol_error 124000", "rise port_rcv_errors 2",
                         "own_clear symbol_error 2"])

    port.perfquery("-R", reset_mask="0x8")
    port.check(["port_rcv_errors"])
    port.event(link_downed=255)
    port.check(["port_rcv_errors", "link_downed"])
    for knobs, state in ({"fault": "refuse"}, "failing"), ({"fault": "none"}, "ok"), \
            ({"link": 0}, "link_down"), ({"link": 1, "width": 1}, "ok"):
        port.set(**knobs)
        port.reach(state)

    # The log outlives the driver.
    sim("unbind", "sim0")
    eq(brief(events()[3:]), ["cleared port_rcv_errors", "rise link_downed 255",
                             "saturated link_downed", "own_clear link_downed 1", "failing",
                             "recovered", "link", "link", "removed"])
    eq([pmactr("log sim0/1").splitlines()[i][20:] for i in (0, 2, 10)],
       ["sim0/1: symbol_error rose by 124,000",
        "sim0/1: pmactr cleared symbol_error in the hardware, 2 times",
        "sim0/1: the link is active, 1X EDR, 25 Gb/s, DEGRADED from 4X EDR"])
    eq(events("since 0s"), [])


def test_what_happens_to_a_switch():
    log.allow("failing|recovered|changed")
    port = start()
    old = switch("old", 100, ports=2)
    watch("lid 100")
    await_sweeps(port)
    SimPort("old", 2).set(width=1)
    SimPort("old", 2).event(link_error_recovery=1)
    wait(lambda: len(events()), 2)
    for target, fault, count in ("old/1", "refuse", 3), ("old/1", "none", 4), ("old", "timeout", 5):
        sim("set", target, fault=fault)
        wait(lambda: len(events()), count)
    switch("new", 100, ports=2)
    wait(errors, {"new/1": 0, "new/2": 0})
    wait(lambda: [(entry["event"], entry["description"], entry["remote_port"])
                  for entry in events("sim0 lid 100")],
         [("rise", "old", 2), ("link", "old", 2), ("failing", "old", 1), ("recovered", "old", 1),
          ("failing", "old", None), ("node", "new", None), ("recovered", "new", None)])
    eq(events()[5]["old_guid"], f"{old.get('guid'):#018x}")


def test_a_rise_tells_when_and_how_it_was_found():
    def rise(**counts):
        port.event(symbol_error=1, **counts)
        port.check()

    port, netlink = start(), Socket()
    began_ms = time.monotonic() * 1000
    rise()
    rise()
    rise(link_downed=1)
    rise()
    sim("unbind", "sim0")
    port.event(symbol_error=1)
    sim("bind", "sim0")
    port.check()
    rise()
    guid = struct.pack("Q", port.get("guid"))
    sim("unbind", "sim0")

    entries = [entry for entry in netlink.events() if "counter" in entry]
    eq([(entry["counter"], entry["count"], *(entry.keys() & {"link_lost", "unread_ms"}))
        for entry in entries],
       [("symbol_error", 2), ("symbol_error", 1, "link_lost"), ("link_downed", 1),
        ("symbol_error", 1), ("symbol_error", 1, "unread_ms"), ("symbol_error", 1)])
    eq({entry[LOCAL_GUID] for entry in entries}, {guid})
    assert (began_ms - 1 <= entries[0]["made_at_ms"] < entries[0]["grown_at_ms"] <
            entries[3]["grown_at_ms"] < entries[4]["made_at_ms"] - entries[4]["unread_ms"] <
            time.monotonic() * 1000), entries


def test_errors_that_come_with_a_local_link_belong_to_its_loss():
    def fastest():
        [message], _, _ = netlink.request(PORT_GET, {}, DUMP)
        return [value for kind, value in attributes(dict(message)[LINK]) if kind > 10]

    port, netlink = start(interval_ms=3600000, max_age_ms=3600000), Socket()
    eq(fastest(), [])
    port.set(link=0)
    port.reach("link_down")
    eq(fastest(), [u32(4), b"EDR\0", u32(100000)])
    port.event(symbol_error=5)
    port.set(link=1, width=1)
    port.reach("ok")
    eq(fastest(), [u32(4), b"EDR\0", u32(100000)])
    port.event(symbol_error=7)
    param("max_age_ms", 0)
    port.check()
    eq([(entry["count"], "link_lost" in entry) for entry in netlink.events() if "count" in entry],
       [(5, True), (7, False)])


def test_the_fabric_does_not_push_out_the_rises_of_the_hosts_cable():
    def counts():
        entries = netlink.events()
        return (sum(PEER in entry and "count" in entry for entry in entries),
                sum("count" in entry for entry in entries), entries[-1]["id"])

    port, netlink, lids = start(interval_ms=3600000), Socket(), (101, 102, 103)
    far = switch("leaf", 100, ports=1)
    port.set(peer="leaf/1")
    for lid in lids:
        switch(f"spine{lid}", lid, ports=230)
    watch("peer interval 0.1", *(f"lid {lid} interval 1" for lid in lids))
    wait(lambda: "#" not in pmactr("watch list") and far.get("wide_gets") > 0)
    far.event(**dict.fromkeys(ERRORS, 2))
    wait(lambda: len(netlink.events()), 12)

    for lid in lids:
        sim("event", f"spine{lid}", **dict.fromkeys(ERRORS, 2))
    wait(counts, (12, 8192, 12 + 690 * 12))
    sim("reset", "leaf")
    sim("reset", "spine101")
    wait(lambda: counts()[2], 12 + 690 * 12 + 231 * 12)
    own, rises, _ = counts()
    assert own == 12 and rises > 8100, (own, rises)


def flood(port):
    """More entries than the log holds, from five ports of a switch."""
    switch("storm", 200, ports=5, **NARROW)
    watch("lid 200 interval 0.01")
    await_sweeps(port)
    for _ in range(150):
        sim("event", "storm", **dict.fromkeys(ERRORS, 2))
        await_sweeps(port, 2)
        sim("reset", "storm")
        await_sweeps(port, 2)


def test_a_storm_spares_other_ports_and_a_slow_reader_is_told():
    port = start(interval_ms=3600000, max_age_ms=0)
    port.event(link_downed=1)
    port.check()
    follower = Follower()
    wait(follower.rises, 1)
    follower.process.send_signal(signal.SIGSTOP)
    flood(port)
    port.event(link_downed=1)
    port.check()

    lost, first, *rest = events()
    eq((first["counter"], "lid" in first, len(rest)), ("link_downed", False, 8191))
    assert lost["event"] == "lost" and lost["count"] >= 150 * 60 - 8192, lost

    follower.process.send_signal(signal.SIGCONT)
    wait(lambda: sum(entry["count"] for entry in follower.events()
                     if entry["event"] == "rise" and "lid" not in entry), 2)
    eq([entry["count"] for entry in follower.events() if entry["event"] == "lost"], [lost["count"]])


def test_follow_loses_nothing_and_ends_with_the_module():
    port = start(interval_ms=10)
    sim("rate", port.target, symbol_error=5000)
    wait(lambda: len(events()), 1)
    follower = Follower()
    wait(lambda: len(follower.events()) > 1)
    sim("rate", port.target, symbol_error=0)
    param("clear", 0)
    port.await_calls(10)
    [shown] = json.loads(pmactr("-j show"))
    gained = shown["counters"]["symbol_error"] - shown["initial"]["symbol_error"]
    eq(sum(entry["count"] for entry in events()), gained)

    unload()
    eq((follower.process.wait(60), follower.process.stderr.read(), follower.rises()),
       (1, "pmactr: the pmactr module has been unloaded\n", gained))


def test_a_namespace_gets_only_the_events_of_its_devices():
    inside = netns.create()
    ports = adapter("sim0"), adapter("sim1")
    load(interval_ms=50)
    run("rdma", "dev", "set", "sim1", "netns", netns.NAME)
    wait(lambda: json.loads(run(*inside, "pmactr", "-j", "show"))[0]["state"], "ok")
    followers = Follower("setpriv", "--bounding-set=-all", "--inh-caps=-all"), Follower(*inside)
    for counter, rises in ("symbol_error", [1, 10]), ("link_downed", [2, 20]):
        ports[0].event(**{counter: 1})
        ports[1].event(**{counter: 10})
        wait(lambda: [follower.rises() for follower in followers], rises)
    eq([{entry["device"] for entry in events("", *prefix)} for prefix in ((), inside)],
       [{"sim0"}, {"sim1"}])


main(globals())
