#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Every name that a release has documented is still there."""
import collections
import json
import os
import shutil
import tempfile

from lib import burst, defer, eq, main, param, read, run, sim, switch, wait
from lib.command import pmactr
from lib.fabric import errors, start
from lib.genl import COUNTER, DEVICE, DUMP, PORT_GET, Socket, attributes
from lib.host import HERE

LINK = 26

NAMES = collections.defaultdict(list)
for line in read(f"{HERE}/module/released.txt").splitlines():
    kind, *words = line.split()
    NAMES[kind] += words


def has(found, *kinds):
    assert all(NAMES[kind] for kind in kinds), f"released.txt lacks one of {kinds}"
    eq({name for kind in kinds for name in NAMES[kind]} - set(map(str, found)), set(), "missing")


def fabric():
    port = start()
    port.set(peer="leaf/2")
    sim("event", "leaf/2", symbol_error=77)
    for words in "peer clear", "lid 100 ports 1":
        pmactr(f"watch add sim0/1 {words}")
    wait(errors, {"leaf/1": 0, "leaf/2": 77})
    return port


def test_kernel_names():
    def dump():
        return Socket().request(PORT_GET, {DEVICE: b"sim0\0"}, DUMP)[0]

    switch("leaf", 100, ports=2, mask=0x9200)
    port = fabric()
    has(os.listdir("/sys/module/pmactr/parameters"), "parameters")
    has(os.listdir(f"{port.path}/pma_status"), "status")
    has([name for name in NAMES["debugfs"]
         if os.path.exists(f"/sys/kernel/debug/pmactr/sim0/{name}")], "debugfs")
    has(port.stats(), "stats", "outcomes")
    has([name[7:] for name in port.stats() if name.startswith("remote_")], "outcomes")

    sim("event", "leaf/2", symbol_error=1)
    wait(errors, {"leaf/1": 0, "leaf/2": 78})
    wait(lambda: LINK in dict(dump()[1]))
    local, peer, _ = dump()
    has(dict(local), "local_attributes", "infiniband_attributes")
    has(dict(peer), "local_attributes", "remote_attributes")
    has(dict(attributes(dict(peer)[LINK])), "link_attributes")
    counters = [dict(attributes(value)) for kind, value in peer if kind == COUNTER]
    has(counters[0], "counter_attributes", "error_attributes")
    eq([counter[2][:-1].decode() for counter in counters], NAMES["counters"])


def test_totals():
    switch("leaf", 100, ports=2)
    port = fabric()
    port.event(**burst())
    port.check()
    param("groups", "details,fec")
    wait(lambda: len(port.totals()), 40)

    local, _, peer = json.loads(pmactr("-j show sim0"))
    has(local, "local_json")
    has(peer, "local_json", "remote_json")
    eq((local["counters"], local["state"]), (port.totals(), "ok"))
    eq((peer["counters"]["symbol_error"], peer["description"], peer["peer"]), (77, "leaf", True))
    has(json.loads(pmactr("-j top sim0 count 1"))[0], "top_json")
    has(json.loads(pmactr("-j watch list"))[0], "watch_json")
    has(local["counters"], "optional_counters")
    has(local["link"], "link_json")
    has(local["groups"]["fec"], "group_json")

    eq(pmactr("watch list"), "sim0/1 peer clear\nsim0/1 lid 100 ports 1\n")
    pmactr("watch del sim0/1 peer")
    eq(errors(), {"leaf/1": 0})

    # Some metrics appear only for old errors, a saturated counter or a lost link.
    pmactr("watch add sim0/1 lid 100 ports 2")
    wait(errors, {"leaf/1": 0, "leaf/2": 77})
    param("clear", 0)
    port.event(link_downed=255)
    wait(lambda: port.status("saturated"), "link_downed")
    metrics = pmactr("metrics")
    port.set(link=0)
    port.reach("link_down")
    metrics += pmactr("metrics")
    has([line.split("{")[0] for line in metrics.splitlines()], "metrics")


def test_answers():
    def status():
        return pmactr("check", check=False).returncode

    def rises(ports):
        return [port["counters"]["symbol_error"] for port in ports]

    os.environ["PMACTR_STATE_DIR"] = tempfile.mkdtemp()
    defer(shutil.rmtree, os.environ["PMACTR_STATE_DIR"])
    switch("leaf", 100, ports=2)
    port = fabric()
    wait(status, 0)
    eq(pmactr("links"), "Nothing is wrong on 3 ports.\n")
    has(json.loads(pmactr("-j mark before")), "mark_json")

    damage = "echo event leaf/2 symbol_error=5000 >/proc/pmactr_sim"
    job = run(*"pmactr -j stat sim0/1 -- sh -c".split(), damage, check=False)
    eq(job.returncode, 0, job.stderr)
    has(json.loads(job.stderr)[0], "stat_json")
    eq(rises(json.loads(job.stderr)), [0, 5000])
    eq(rises(json.loads(pmactr("-j show since before"))), [0, 0, 5000])

    eq(status(), 2)
    has(json.loads(pmactr("-j check", check=False).stdout), "check_json")
    [cable] = json.loads(pmactr("-j links"))
    has(cable, "links_json")
    has(cable["findings"][0], "finding_json")
    eq((cable["name"], cable["remote_port"], cable["far"]["port"], cable["cause"]),
       ("leaf", 2, 1, "cable"))
    [rise] = [entry for entry in json.loads(pmactr("-j log")) if entry["event"] == "rise"]
    has(rise, "log_json")
    eq((rise["remote_port"], rise["counter"], rise["count"]), (2, "symbol_error", 5000))

    pmactr("ack sim0/1")
    eq((status(), json.loads(pmactr("-j links"))), (0, []))
    port.set(width=1, link=0)
    port.reach("link_down")
    port.set(link=1)
    wait(lambda: "degraded from 4X EDR to 1X EDR" in pmactr("links"))


def test_guid_watch():
    start()
    guid = switch("leaf", 100, ports=2).get("guid")
    sim("event", "leaf/2", symbol_error=77)
    line = f"sim0/1 guid {guid:#018x} lid 100 ports 2 interval 0.25 sl 1"
    pmactr(f"watch add {line}")
    wait(errors, {"leaf/2": 77})
    eq(pmactr("watch list"), f"{line}\n")
    [shown] = json.loads(pmactr(f"-j show guid {guid:#x}"))
    eq((int(shown["guid"], 16), shown["lid"], shown["counters"]["symbol_error"]), (guid, 100, 77))
    pmactr(f"watch del sim0/1 guid {guid:#x}")
    eq((pmactr("watch list"), errors()), ("", {}))


main(globals())
