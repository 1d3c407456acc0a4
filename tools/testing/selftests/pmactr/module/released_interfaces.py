#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Programs that were written for a release still work."""
import collections
import functools
import json
import os
import shutil
import tempfile

from lib import burst, cases, defer, eq, log, main, param, read, run, sim, switch, wait
from lib.command import pmactr, watch
from lib.fabric import errors, start
from lib.genl import COUNTER, DEVICE, DUMP, PORT_GET, Socket, attributes
from lib.host import HERE, TOOLS, TOP

LINK = 26

# By abbreviated commit: the command, and all the names that it or an older one had.
COMMANDS, NAMES = {}, {}
names = collections.defaultdict(list)
for kind, *words in map(str.split, read(f"{HERE}/module/released.txt").splitlines()):
    if kind == "commit":
        COMMANDS[words[0][:7]] = f"{TOP}/build/released/{words[0]}/pmactr"
        names = NAMES[words[0][:7]] = names.copy()
    else:
        names[kind] = names[kind] + words
COMMANDS["present"], NAMES["present"] = f"{TOOLS}/pmactr", names
FIRST, *LATER = COMMANDS


def has(found, *kinds, release="present"):
    assert all(NAMES["present"][kind] for kind in kinds), f"released.txt lacks one of {kinds}"
    wanted = {name for kind in kinds for name in NAMES[release][kind]}
    eq(wanted - set(map(str, found)), set(), "missing")


def command_of(release):
    """Return a function that runs the command of that release."""
    assert os.path.exists(COMMANDS[release]), (
        f"the command of {release} is missing; vm/released.sh builds it from the git history")
    return lambda words, *more, **options: run(COMMANDS[release], *words.split(), *more, **options)


def fabric(command):
    port = start()
    port.set(peer="leaf/2")
    sim("event", "leaf/2", symbol_error=77)
    for words in "peer clear", "lid 100 ports 1":
        command(f"watch add sim0/1 {words}")
    wait(errors, {"leaf/1": 0, "leaf/2": 77})
    return port


def test_kernel_names():
    def dump():
        return Socket().request(PORT_GET, {DEVICE: b"sim0\0"}, DUMP)[0]

    switch("leaf", 100, ports=2, mask=0x9200)
    port = fabric(pmactr)
    has(os.listdir("/sys/module/pmactr/parameters"), "parameters")
    has(os.listdir(f"{port.path}/pma_status"), "status")
    has([name for name in NAMES["present"]["debugfs"]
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
    # The first released command gives up at a 33rd.
    eq([counter[2][:-1].decode() for counter in counters], NAMES["present"]["counters"])


@cases(*COMMANDS)
def test_totals(release):
    command, knows = command_of(release), functools.partial(has, release=release)
    switch("leaf", 100, ports=2)
    port = fabric(command)
    port.event(**burst())
    port.check()
    standard = port.totals()
    param("groups", "details,fec")
    wait(lambda: len(port.totals()), 40)

    local, _, peer = json.loads(command("-j show sim0"))
    knows(local, "local_json")
    knows(peer, "local_json", "remote_json")
    eq((local["counters"], local["state"]), (standard if release == FIRST else port.totals(), "ok"))
    eq((peer["counters"]["symbol_error"], peer["description"], peer["peer"]), (77, "leaf", True))
    knows(json.loads(command("-j top sim0 count 1"))[0], "top_json")
    knows(json.loads(command("-j watch list"))[0], "watch_json")
    if release != FIRST:
        knows(local["counters"], "optional_counters")
        knows(local["link"], "link_json")
        knows(local["groups"]["fec"], "group_json")

    listed = "sim0/1 peer clear\nsim0/1 lid 100 ports 1\n"
    eq(command("watch list"), listed)
    if release == FIRST:
        # It would take a watch that has no LID for one of a peer.
        log.allow("failing")
        watch("guid 0x5")
        eq(command("watch list"), listed)
        pmactr("watch del sim0/1 guid 0x5")
    command("watch del sim0/1 peer")
    eq(errors(), {"leaf/1": 0})

    # Some metrics appear only for old errors, a saturated counter or a lost link.
    command("watch add sim0/1 lid 100 ports 2")
    wait(errors, {"leaf/1": 0, "leaf/2": 77})
    param("clear", 0)
    port.event(link_downed=255)
    wait(lambda: port.status("saturated"), "link_downed")
    metrics = command("metrics")
    port.set(link=0)
    port.reach("link_down")
    metrics += command("metrics")
    knows([line.split("{")[0] for line in metrics.splitlines()], "metrics")


@cases(*LATER)
def test_answers(release):
    def status():
        return command("check", check=False).returncode

    def rises(ports):
        return [port["counters"]["symbol_error"] for port in ports]

    command, knows = command_of(release), functools.partial(has, release=release)
    os.environ["PMACTR_STATE_DIR"] = tempfile.mkdtemp()
    defer(shutil.rmtree, os.environ["PMACTR_STATE_DIR"])
    switch("leaf", 100, ports=2)
    port = fabric(command)
    wait(status, 0)
    eq(command("links"), "Nothing is wrong on 3 ports.\n")
    knows(json.loads(command("-j mark before")), "mark_json")

    damage = "echo event leaf/2 symbol_error=5000 >/proc/pmactr_sim"
    job = command("-j stat sim0/1 -- sh -c", damage, check=False)
    eq(job.returncode, 0, job.stderr)
    knows(json.loads(job.stderr)[0], "stat_json")
    eq(rises(json.loads(job.stderr)), [0, 5000])
    eq(rises(json.loads(command("-j show since before"))), [0, 0, 5000])

    eq(status(), 2)
    knows(json.loads(command("-j check", check=False).stdout), "check_json")
    [cable] = json.loads(command("-j links"))
    knows(cable, "links_json")
    knows(cable["findings"][0], "finding_json")
    eq((cable["name"], cable["remote_port"], cable["far"]["port"], cable["cause"]),
       ("leaf", 2, 1, "cable"))
    [rise] = [entry for entry in json.loads(command("-j log")) if entry["event"] == "rise"]
    knows(rise, "log_json")
    eq((rise["remote_port"], rise["counter"], rise["count"]), (2, "symbol_error", 5000))

    command("ack sim0/1")
    eq((status(), json.loads(command("-j links"))), (0, []))
    port.set(width=1, link=0)
    port.reach("link_down")
    port.set(link=1)
    wait(lambda: "degraded from 4X EDR to 1X EDR" in command("links"))


@cases(*LATER)
def test_guid_watch(release):
    command = command_of(release)
    start()
    guid = switch("leaf", 100, ports=2).get("guid")
    sim("event", "leaf/2", symbol_error=77)
    line = f"sim0/1 guid {guid:#018x} lid 100 ports 2 interval 0.25 sl 1"
    command(f"watch add {line}")
    wait(errors, {"leaf/2": 77})
    eq(command("watch list"), f"{line}\n")
    [shown] = json.loads(command(f"-j show guid {guid:#x}"))
    eq((int(shown["guid"], 16), shown["lid"], shown["counters"]["symbol_error"]), (guid, 100, 77))
    command(f"watch del sim0/1 guid {guid:#x}")
    eq((command("watch list"), errors()), ("", {}))


main(globals())
