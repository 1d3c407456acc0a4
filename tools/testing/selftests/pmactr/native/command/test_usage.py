# SPDX-License-Identifier: GPL-2.0
"""Mistakes, refusals, help and version."""
import errno
import re

from fake_module import Module
from ktap import cases, eq
from messages import encode, port

MISTAKES = {
    "show sim0/x": "port 'x' is not a number",
    "show sim0 sim1": "expected: show",
    "shwo": "unknown command 'shwo'",
    "--nope": "--nope",
    "-j metrics": "no JSON",
    "top interval 0": "interval 0 is out of range",
    "top count": "count '' is not a number",
    "watch add sim0/1 lid 70000": "LID 70000 is out of range (1 to 49151)",
    "watch add sim0/1 lid 18446744073709551621": "out of range",
    "watch add sim0/1 lid 5 ports 9-3": "ports 9-3: the range runs backwards",
    "watch add sim0/1 lid 5 ports 1,,2": "not a number",
    "watch add sim0/1 lid 5 ports 255": "port 255 is out of range",
    "watch add sim0/1 lid": "LID '' is not a number",
    "watch add sim0/1 peer ports 1": "unexpected 'ports'",
    "watch add sim0 lid 5": "expected DEV/PORT",
    "watch add all guid 0x5": "expected DEV/PORT",
    "watch add sim0/1": "expected 'peer', 'lid LID' or 'guid GUID'",
    "watch add sim0/1 guid 1234": "'1234' is not a GUID",
    "watch add sim0/1 guid 0x0": "not a GUID",
    "watch add sim0/1 guid 0x10002c90300001234": "not a GUID",
    "watch add sim0/1 peer interval 0.001": "out of range (0.01 to 3600)",
    "watch add sim0/1 peer interval nan": "not a number of seconds",
    "watch add sim0/1 peer sl 16": "sl 16 is out of range",
    "watch load - replce": "watch load FILE [replace]",
}


@cases(*MISTAKES)
def test_mistake(words):
    module = Module()
    module.fails(words, 2, MISTAKES[words])
    eq(module.requests, [])


def test_failures_get_one_line():
    Module(loaded=False).fails("show", 1, "module is not loaded")
    module = Module()
    module.refuse("PORT_GET", errno.ENODEV, "no such port", device="sim0", port=2)
    module.refuse("WATCH_DEL", errno.ENOENT, "not watched")
    module.refuse("WATCH_ADD", errno.ENOMEM)
    module.fails("show sim0/2", 1, "sim0/2: no such port")
    module.fails("show simnone", 1, "simnone: no Performance Management Agent")
    module.fails("watch del sim0/1 peer", 1, "sim0/1: not watched")
    module.fails("watch add sim0/1 peer", 1, "sim0/1: Cannot allocate memory")
    module.fails("watch load /nonexistent", 1, "No such file")


def test_the_module_is_asked_for_the_target():
    module = Module([port()])
    for words in "", "show sim0 sum", "metrics sim0/0x10":
        module.pmactr(words)
    eq(module.received("PORT_GET"), [b"", encode(device="sim0"), encode(device="sim0", port=16)])


def test_a_full_disk_is_a_failure():
    with open("/dev/full", "w") as full:
        result = Module([port()]).run("pmactr", "metrics", stdout=full)
    eq((result.returncode, "cannot write" in result.stderr), (1, True))


def test_help_and_version_need_no_module():
    module = Module(loaded=False)
    assert re.fullmatch(r"pmactr \d\S+\n", module.pmactr("--version"))
    assert "watch add DEV/PORT lid LID" in module.pmactr("--help")
