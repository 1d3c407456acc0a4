# SPDX-License-Identifier: GPL-2.0
"""pmactr log"""
import collections
import json

from fake_module import Module
from ktap import cases, eq
from messages import event, link, port

LEAF = {"lid": 12, "guid": 0x77, "description": b"leaf\x1b3"}
HOUR = 3600000


def module():
    return Module(events=[
        event(3, "rise", counter="symbol_error", count=5000, lost=2, time_ms=1, age_ms=2 * HOUR),
        event(4, "link", link=link(0), time_ms=1000, age_ms=HOUR),
        event(9, "cleared", counter="link_downed", remote_port=3, lost=4, time_ms=2000, **LEAF),
        event(10, "node", old_guid=0x77, old_lid=11, time_ms=3000, **LEAF),
        event(11, "node", 2, old_guid=0x66, old_lid=12, peer=True, time_ms=4000, **LEAF)])


def test_text():
    eq(module().pmactr("log", env={"TZ": "CET-1"}).replace("1970-01-01 01:00:", "").splitlines(), [
        "00 lost: 6 of this host's events did not fit in the log",
        "00 sim0/1: symbol_error rose by 5,000",
        "01 sim0/1: the link is down (polling)",
        r'02 sim0/1 lid 12 port 3 "leaf\x1b3": someone else cleared link_downed',
        r'03 sim0/1 lid 12 "leaf\x1b3": moved here from lid 11',
        r'04 sim0/2 peer lid 12 "leaf\x1b3": node 0x0000000000000077 is here now, '
        "in place of 0x0000000000000066"])


def test_json():
    eq(module().json("log since 10m")[:2], [
        {"time_ms": 2000, "event": "lost", "count": 4},
        {"time_ms": 2000, "event": "cleared", "counter": "link_downed", "device": "sim0", "port": 1,
         "peer": False, "lid": 12, "guid": "0x0000000000000077", "description": "leaf\x1b3",
         "name": "leaf\x1b3", "remote_port": 3}])
    eq(Module().json("log"), [])


@cases(("since 1.5h", "1234"), ("local", "01"), ("sim0/2", "4"), ("peer", "4"), ("lid 13", ""),
       ("sim0/1 guid 0x77 ports 1-2", "3"), ("name l*3 ports 3", "234"))
def test_selecting(words, seconds):
    eq("".join(str(entry["time_ms"] // 1000) for entry in module().json(f"log {words}")
               if entry["event"] != "lost"), seconds)


def test_since_a_mark():
    Module([port()]).pmactr("mark job")
    eq([entry["event"] for entry in module().json("log since job")],
       ["lost", "cleared", "node", "node"])
    module().fails("log since jbo", 2, "expected a mark")


def test_the_log_is_fetched_once():
    logged = module()
    logged.pmactr("log sim0")
    eq(len(logged.received("EVENT_GET")), 1)


def test_a_follower_keeps_only_the_latest_rise_of_each_counter():
    """A storm pushes entries out of the log, so that each rise of a counter gets a new one."""
    def storm():
        for id in range(1, 6001):
            for count in 1, 3:
                yield event(id, "rise", 1 + id % 5, counter="symbol_error", count=count)

    result = Module(live=storm()).run("pmactr", "-j", "log", "follow",
                                      env={"ASAN_OPTIONS": "max_allocation_size_mb=1"})
    eq(result.stderr, "pmactr: the pmactr module has been unloaded\n")
    sums = collections.Counter()
    for line in map(json.loads, result.stdout.splitlines()):
        sums[line["port"]] += line["count"]
    eq(sums, dict.fromkeys(range(1, 6), 3600))
