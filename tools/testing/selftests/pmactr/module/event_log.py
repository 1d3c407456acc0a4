#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The event log, and following it."""
import json
import signal
import subprocess

from lib import adapter, defer, eq, load, log, main, netns, param, run, sim, switch, unload, wait
from lib.command import pmactr, watch
from lib.fabric import NARROW, await_sweeps, errors, start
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
    for count in 50000, 50000:
        port.event(symbol_error=count, port_xmit_wait=1, port_rcv_errors=1)
        port.check()
    eq(brief(events()), ["rise symbol_error 100000", "rise port_rcv_errors 2"])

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
    eq(brief(events()[2:]), ["cleared port_rcv_errors", "rise link_downed 255",
                             "saturated link_downed", "failing", "recovered", "link", "link"])
    eq([line[20:] for line in pmactr("log sim0/1").splitlines()[::8]],
       ["sim0/1: symbol_error rose by 100,000",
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
