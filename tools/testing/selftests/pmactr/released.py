#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Programs that were written for a release still work."""
import collections
import json
import os

from lib import burst, cases, eq, log, main, param, read, run, sim, switch, wait
from lib.command import pmactr, watch
from lib.fabric import errors, start
from lib.genl import COUNTER, DEVICE, DUMP, PORT_GET, Socket, attributes
from lib.host import HERE, TOOLS, TOP

NAMES = collections.defaultdict(list)
for line in read(f"{HERE}/released.txt").splitlines():
    NAMES[line.split()[0]] += line.split()[1:]

# vm/released.sh builds the old command, where the history has it.
COMMANDS = {"present": f"{TOOLS}/pmactr"}
if os.path.exists(f"{TOP}/build/released/pmactr"):
    COMMANDS["released"] = f"{TOP}/build/released/pmactr"


def has(found, *kinds):
    eq({name for kind in kinds for name in NAMES[kind]} - set(map(str, found)), set(), "missing")


def fabric(command):
    port = start()
    port.set(peer="leaf/2")
    sim("event", "leaf/2", symbol_error=77)
    for words in "peer clear", "lid 100 ports 1":
        run(command, "watch", "add", "sim0/1", *words.split())
    wait(errors, {"leaf/1": 0, "leaf/2": 77})
    return port


def test_kernel_names():
    switch("leaf", 100, ports=2, mask=0x9200)
    port = fabric("pmactr")
    has(os.listdir("/sys/module/pmactr/parameters"), "parameters")
    has(os.listdir(f"{port.path}/pma_status"), "status")
    has([name for name in NAMES["debugfs"]
         if os.path.exists(f"/sys/kernel/debug/pmactr/sim0/{name}")], "debugfs")
    has(port.stats(), "stats", "outcomes")
    has([name[7:] for name in port.stats() if name.startswith("remote_")], "outcomes")

    (local, peer, _), _, _ = Socket().request(PORT_GET, {DEVICE: b"sim0\0"}, DUMP)
    has(dict(local), "local_attributes")
    has(dict(peer), "local_attributes", "remote_attributes")
    counters = [dict(attributes(value)) for kind, value in peer if kind == COUNTER]
    has(counters[0], "counter_attributes")
    # The released command gives up at a 33rd.
    eq([counter[2][:-1].decode() for counter in counters], NAMES["counters"])


@cases(*COMMANDS)
def test_command(which):
    def command(words):
        return run(COMMANDS[which], *words.split())

    switch("leaf", 100, ports=2)
    port = fabric(COMMANDS[which])
    port.event(**burst())
    port.check()
    standard = port.totals()
    param("groups", "details,fec")
    wait(lambda: len(port.totals()), 40)

    local, _, peer = json.loads(command("-j show sim0"))
    has(local, "local_json")
    has(peer, "local_json", "remote_json")
    eq((local["counters"], local["state"]),
       (standard if which == "released" else port.totals(), "ok"))
    eq((peer["counters"]["symbol_error"], peer["description"], peer["peer"]), (77, "leaf", True))
    has(json.loads(command("-j top sim0 count 1"))[0], "top_json")
    has([line.split("{")[0] for line in command("metrics").splitlines()], "metrics")
    has(json.loads(command("-j watch list"))[0], "watch_json")
    eq(command("watch list"), "sim0/1 peer clear\nsim0/1 lid 100 ports 1\n")
    if which == "released":
        # It would take a watch that has no LID for one of a peer.
        log.allow("failing")
        watch("guid 0x5")
        eq(command("watch list"), "sim0/1 peer clear\nsim0/1 lid 100 ports 1\n")
        pmactr("watch del sim0/1 guid 0x5")
    command("watch del sim0/1 peer")
    eq(errors(), {"leaf/1": 0})


main(globals())
