#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The operator's five jobs, from end to end. native/command/ has their finer points."""
import json
import os
import shutil

from lib import adapter, defer, eq, load, log, main, run, switch, unload, wait
from lib.command import pmactr, show, use_state, watch
from lib.fabric import await_sweeps
from lib.ibsim import Fabric
from lib.sim import SimPort


def check(*words):
    return run("pmactr", "check", *words, check=False).returncode


def links(words=""):
    return json.loads(pmactr(f"-j links {words}"))


def cabled_host():
    use_state()
    port, far = adapter(ports=2), SimPort("leaf", 7)
    switch("leaf", 100, ports=8)
    port.set(peer="leaf/7")
    SimPort("sim0", 2).set(link=0)
    port.event(symbol_error=900, link_downed=9)
    load(interval_ms=100)
    watch("lid 100")
    pmactr("watch add all peer")
    wait(check, 0)
    return port, far


def test_a_cable_fails_drains_the_host_and_is_repaired():
    port, far = cabled_host()
    wait(lambda: [[found["kind"] for found in row["findings"]] for row in links()],
         [["old_errors", "old_errors"]])
    pmactr("ack sim0/1")
    wait(lambda: pmactr("links"), "Nothing is wrong on 11 ports.\n")
    far.event(symbol_error=5000)
    wait(check, 2)
    [row] = links()
    eq((row["name"], row["remote_port"], row["far"]["port"], row["cause"]), ("leaf", 7, 1, "cable"))

    port.set(link=0)
    wait(lambda: links()[0]["findings"][0]["kind"], "down")
    port.set(link=1)
    wait(lambda: {shown["state"] for shown in show("sim0/1")}, {"ok"})
    before = [shown["counters"] for shown in show()]
    pmactr("ack sim0/1")
    eq((check(), links(), [shown["counters"] for shown in show()]), (0, [], before))
    eq(port.get("sets") + far.get("sets"), 0)
    far.event(symbol_error=4)
    wait(check, 1)
    unload()
    eq(check(), 3)


def test_a_job_is_told_what_it_added():
    port, _ = cabled_host()
    pmactr("mark job")
    job = ("echo event leaf/7 symbol_error=3 >/proc/pmactr_sim;"
           "echo event sim0/1 port_xmit_data=250 port_xmit_wait=8 >/proc/pmactr_sim; exit 9")
    result = run("pmactr", "-j", "stat", "sim0/1", "--", "sh", "-c", job, check=False)
    added = [{"port_xmit_data": 250, "port_xmit_wait": 8}, {"symbol_error": 3}]
    for ports in json.loads(result.stderr), show("since job"):
        eq([some for shown in ports
            if (some := {name: n for name, n in shown["counters"].items() if n})], added)
    eq(result.returncode, 9)

    unload()
    load()
    port.reach("ok")
    eq([(shown["since"], shown["counters"]) for shown in show("sim0/1 since job")],
       [("restarted", {})])


def test_others_read_roots_state_and_keep_their_own():
    def nobody(*words):
        return run("pmactr", *words, user=65534, env={**os.environ, "HOME": home}, check=False)

    port, _ = cabled_host()
    home = use_state()
    os.chown(home, 65534, 0)
    del os.environ["PMACTR_STATE_DIR"]
    assert not os.path.exists("/var/lib/pmactr"), "this host has state of its own"
    defer(shutil.rmtree, "/var/lib/pmactr")
    os.environ["PATH"] = f"{home}:{os.environ['PATH']}"
    shutil.copy(shutil.which("pmactr"), home)

    port.event(symbol_error=500)
    wait(lambda: nobody("check").returncode, 2)
    run("pmactr", "ack", umask=0o077)
    pmactr("mark roots")
    nobody("mark", "own")
    eq((nobody("check").returncode, os.listdir(f"{home}/.local/state/pmactr/marks")), (0, ["own"]))
    eq([mark["name"] for mark in json.loads(nobody("-j", "mark").stdout)], ["own", "roots"])

    port.event(symbol_error=500)
    wait(lambda: nobody("check").returncode, 2)
    assert "this ack is yours alone" in nobody("ack").stderr
    eq((nobody("check").returncode, pmactr("check", check=False).returncode), (0, 2))


def test_a_whole_fabric():
    def guids(words):
        return [line.split()[2] for line in pmactr(f"discover {words}").splitlines()
                if not line.startswith("#")]

    def rows():
        return [({(end["name"], end["remote_port"]) for end in (row, row["far"]) if row["device"]},
                 row["findings"][0]["kind"]) for row in links()]

    log.allow("failing")
    cache = f"{use_state()}/cache"
    fabric = Fabric()
    load(interval_ms=200)
    run("sh", "-c", "pmactr discover | pmactr watch load -")
    wait(lambda: pmactr("links"), "Nothing is wrong on 25 ports.\n")
    await_sweeps(fabric.port, 12)

    fabric.set("leaf1", 3, symbol_error=9)
    fabric.set("spine0", 2, port_rcv_errors=1)
    fabric.command('Unlink "leaf3"[1]')
    fabric.set("leaf3", 1, link_downed=1)
    found = [({("leaf3", 1), ("host3-0", 1)}, "down"), ({("leaf1", 3), ("spine0", 2)}, "rise")]
    wait(rows, found)
    eq(check(), 0, "those are other hosts' cables")
    fabric.set("leaf0", 1, symbol_error=500)
    wait(check, 2)
    pmactr("ack name leaf0 ports 1")

    run("ibnetdiscover", "-C", "sim0", "--cache", cache)
    parts = [guids(f"sim0/1 from {cache} part {k}/3") for k in (1, 2, 3)]
    eq(sorted(sum(parts, [])), [f"0x{fabric.guids[name]:016x}" for name in fabric.switches])
    eq([row for row in rows() if row != (set(), "cabling")], found,
       "a cable that has gone keeps its names")
    assert (set(), "cabling") in rows()
    assert "not a file that" in run("pmactr", "discover", "from", f"{fabric.dir}/net",
                                    check=False).stderr

    # Without one spine, no other switch changes its part. Discovery needs no routes.
    fabric.stop_sm()
    fabric.command('Unlink "spine1"')
    eq([guids(f"part {k}/3") for k in (1, 2, 3)],
       [[guid for guid in part if int(guid, 16) != fabric.guids["spine1"]] for part in parts])


main(globals())
