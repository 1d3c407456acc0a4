# SPDX-License-Identifier: GPL-2.0
"""A host with one cable, as the module would describe it."""
import os
from pathlib import Path

from fake_module import Module
from messages import COUNTERS, event, link, port

MINUTE, HOUR, DAY = 60000, 3600000, 86400000
PEER = {"lid": 12, "guid": 0x77, "description": b"leaf3", "remote_port": 7, "peer": True}


def end(number=1, rises={}, *, old={}, **more):
    """rises has, by counter, a list of (count, age in ms). Returns a port and its events."""
    totals = {name: old.get(name, 0) + sum(count for count, _ in rises.get(name, []))
              for name in [*COUNTERS, *rises]}
    name = {key: more[key] for key in more if key in (*PEER, "device")}
    more = {"link": link(), "start_time_ms": 1, "infiniband": "lid" not in more, **more}
    events = [event(100 * list(totals).index(counter) + place, "rise", number, counter=counter,
                    count=count, age_ms=age, time_ms=more["start_time_ms"], **name)
              for counter in rises for place, (count, age) in enumerate(rises[counter])]
    return port(number, totals, initial=old, **more,
                rise_age_ms={name: min(age for _, age in rises[name]) for name in rises}), events


def host(*ends, watches=()):
    return Module([message for message, _ in ends], watches=watches,
                  events=[entry for _, events in ends for entry in events])


def check(module, *words):
    """The status and the one line."""
    result = module.run("pmactr", "check", *words)
    [line] = result.stdout.splitlines()
    return result.returncode, line


def store(kind, rows):
    """Write a file of format 1 to the state folder."""
    text = f"pmactr {kind} 1\n{rows}"
    digest = 0xcbf29ce484222325
    for byte in text.encode():
        digest = (digest ^ byte) * 0x100000001b3 % 2 ** 64
    Path(os.environ["PMACTR_STATE_DIR"], kind).write_text(f"{text}end {digest:016x}\n")
