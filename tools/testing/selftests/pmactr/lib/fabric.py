# SPDX-License-Identifier: GPL-2.0
"""For tests that watch remote ports through sim0/1."""
from .command import totals
from .host import load
from .ktap import wait
from .sim import adapter

# The masks of a switch whose error counters are narrow.
NARROW = {"mask": 0x1600, "mask2": 0}


def start(**params):
    port = adapter()
    load(**{"interval_ms": 100, **params})
    port.reach("ok")
    return port


def await_sweeps(port, count=2):
    goal = port.stats()["remote_sweeps"] + count
    wait(lambda: port.stats()["remote_sweeps"] >= goal)


def errors():
    return totals("symbol_error")
