#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The pmactr command, as an operator uses it."""
import fcntl
import json
import os
import re
import struct
import subprocess
import termios

from lib import adapter, defer, eq, load, main, read, run, sim, switch, wait
from lib.command import pmactr, remote, show, watch
from lib.host import TOOLS
from lib.sim import SimPort

HOSTILE = b'a "b" \\ \n\x1b[2J\xff\xc2\x9b\xed\xa0\x80 \xc3\xa9'


def test_mistakes_get_one_line():
    def refused(words, status, cause):
        result = pmactr(words, check=False)
        eq((result.returncode, result.stdout, result.stderr.count("\n")), (status, "", 1), words)
        assert cause in result.stderr, (words, result.stderr)

    refused("show", 1, "module is not loaded")
    adapter()
    adapter("simnone", kind="no_pma")
    adapter("simout")
    load(exclude="simout")
    for words, status, cause in [
        ("show nonesuch", 1, "nonesuch: no such RDMA adapter"),
        ("show sim0/2", 1, "sim0/2: the device has no such port"),
        ("show simnone", 1, "no Performance Management Agent"),
        ("show simout", 1, "exclude"),
        ("show sim0/x", 2, "port 'x' is not a number"),
        ("show sim0 sim1", 2, "expected: show"),
        ("shwo", 2, "unknown command 'shwo'"),
        ("--nope", 2, "--nope"),
        ("-j metrics", 2, "no JSON"),
        ("top interval 0", 2, "interval 0 is out of range"),
        ("top count", 2, "count '' is not a number"),
        ("watch add sim0/1 lid 70000", 2, "LID 70000 is out of range (1 to 49151)"),
        ("watch add sim0/1 lid 18446744073709551621", 2, "out of range"),
        ("watch add sim0/1 lid 5 ports 9-3", 2, "ports 9-3: the range runs backwards"),
        ("watch add sim0/1 lid 5 ports 1,,2", 2, "not a number"),
        ("watch add sim0/1 lid 5 ports 255", 2, "port 255 is out of range"),
        ("watch add sim0/1 lid", 2, "LID '' is not a number"),
        ("watch add sim0/1 peer ports 1", 2, "unexpected 'ports'"),
        ("watch add sim0 peer", 2, "expected DEV/PORT"),
        ("watch add sim0/1", 2, "expected 'peer' or 'lid LID'"),
        ("watch del sim0/1 peer", 1, "sim0/1: not watched"),
        ("watch load /nonexistent", 1, "No such file"),
    ]:
        refused(words, status, cause)
    eq(pmactr("watch list"), "")
    assert "cannot write" in run("sh", "-c", "pmactr metrics >/dev/full", check=False).stderr


def test_help_and_version():
    load()
    eq(pmactr("--version"), f"pmactr {read('/sys/module/pmactr/version')}\n")
    assert "watch add DEV/PORT peer" in pmactr("--help")


def test_json_is_exact():
    port = adapter()
    port.event(port_xmit_data=(1 << 64) - 3, port_rcv_data=(1 << 53) + 1, link_downed=255)
    load()
    port.check(["link_downed"])
    [shown] = show("sim0/1")
    assert shown.pop("age_ms") < 60000
    widths = shown.pop("widths")
    eq(shown, {"device": "sim0", "port": 1, "state": "ok", "counters": port.totals(),
               "lower_bound": ["link_downed"]})
    eq([widths[name] for name in ("local_link_integrity_errors", "link_downed", "symbol_error",
                                  "port_xmit_wait", "port_xmit_data")], [4, 8, 16, 32, 64])


def test_show_marks_lower_bounds_and_stale_ports():
    adapter(ports=3, link=0)
    first, second = SimPort("sim0", 1), SimPort("sim0", 2)
    first.event(link_downed=255, symbol_error=1)
    second.event(symbol_error=2)
    load()
    for port in first, second:
        port.set(link=1)
        port.reach("ok")
    second.set(link=0)
    second.reach("link_down")

    text = re.sub(r"\d+ m?s ago", "N ago", re.sub(" +", " ", pmactr("show sim0")))
    for line in ("sim0/1: ok, read N ago", " link_downed >= 255 (lower bound)", " symbol_error 1",
                 "sim0/2: link_down, STALE, last read N ago", "sim0/3: link_down, never read"):
        assert line in text.splitlines(), text

    [total] = show("sim0 sum")
    eq((total["port"], total["ports"], total["state"], total["counters"]["symbol_error"]),
       (None, [1, 2, 3], "link_down", 3))
    assert "symbol_error" in total["lower_bound"], "port 3 is missing from the sum"


def test_a_description_stays_text():
    adapter()
    switch("leaf", 100, ports=1, description=HOSTILE.hex())
    switch("full", 101, ports=1, description=(b"x" * 63 + b"\xc3").hex())
    load()
    watch("lid 100", "lid 101")
    wait(lambda: [port["description"] for port in remote("lid").values()],
         ['a "b" \\ \n\x1b[2J\ufffd\x9b\ufffd\ufffd\ufffd é', "x" * 63 + "\ufffd"])
    assert r'"a \x22b\x22 \x5c \x0a\x1b[2J\xff\xc2\x9b\xed\xa0\x80 é"' in pmactr("show")


def test_watch_list_can_be_loaded():
    def listed():
        return [line.split("  #")[0] for line in pmactr("watch list").splitlines()]

    adapter(link=0)
    load()
    watch("lid 0x10 ports 1-4,9", "lid 16 ports 4-5 clear", "peer clear", "lid 7")
    pmactr("watch del sim0/1 lid 16 ports 2")
    want = ["sim0/1 peer clear", "sim0/1 lid 7", "sim0/1 lid 16 ports 1,3,9",
            "sim0/1 lid 16 ports 4-5 clear"]
    eq(listed(), want)
    eq(json.loads(pmactr("-j watch list"))[3], {"device": "sim0", "port": 1, "peer": False,
       "lid": 16, "ports": [4, 5], "clear": True, "state": "link_down"})

    saved = pmactr("watch list")
    for node in "peer", "lid 7", "lid 16":
        pmactr(f"watch del sim0/1 {node}")
    eq(json.loads(pmactr("-j watch list")), [])
    pmactr("watch load -", input=saved)
    eq(listed(), want)


def test_deleting_some_ports_of_a_whole_switch():
    adapter()
    switch("leaf", 100, ports=4)
    load()
    watch("lid 100 clear")
    wait(lambda: list(remote()), [1, 2, 3, 4])
    pmactr("watch del sim0/1 lid 100 ports 2")
    eq(list(remote()), [1, 3, 4])
    eq(pmactr("watch list"), "sim0/1 lid 100 ports 1,3-4 clear\n")


def test_a_bad_line_is_named_and_the_others_apply():
    adapter(link=0)
    load()
    text = ("\ufeff# leaf switches\r\n\r\n  sim0/1\tlid  5   # spine\r\n"
            "sim0/1 lid 70000\r\nsim9/1 peer\r\nsim0/1 lid 6 ports 1 - 3, 7 clear \r\n"
            "sim0/1 lid 8 ports 1 2\nsim0/1 peer")
    result = pmactr("watch load -", input=text, check=False)
    eq((result.returncode, re.findall(r"-:(\d+): ", result.stderr)), (1, ["4", "5", "7"]))
    eq(re.sub("  #.*", "", pmactr("watch list")),
       "sim0/1 peer\nsim0/1 lid 5\nsim0/1 lid 6 ports 1-3,7 clear\n")


def test_top():
    adapter(ports=3)
    sim("event", "sim0/2", symbol_error=500)
    sim("rate", "sim0/2", port_rcv_data=3125000000)
    sim("rate", "sim0/1", port_xmit_packets=2000000)
    load()
    SimPort("sim0", 3).reach("ok")
    top = subprocess.Popen(["pmactr", "-j", "top", "sim0"], stdout=subprocess.PIPE)
    defer(lambda: (top.kill(), top.communicate()))

    def frame():
        rows = json.loads(top.stdout.readline())
        rates = {row["port"]: row for row in rows}
        return ([(row["port"], row["errors"]) for row in rows],
                round(rates[2]["rcv_bits_per_second"] / 1e10),
                round(rates[1]["xmit_packets_per_second"] / 1e5))
    wait(frame, ([(2, {}), (1, {}), (3, {})], 10, 20))
    sim("event", "sim0/3", symbol_error=40, port_xmit_wait=9)
    wait(frame, ([(3, {"symbol_error": 40}), (2, {}), (1, {})], 10, 20))
    sim("event", "sim0/1", link_downed=1)
    wait(frame, ([(1, {"link_downed": 1}), (3, {"symbol_error": 40}), (2, {})], 10, 20))
    assert re.search(r"^sim0/2 +[\d.]+G +0 +0 +0 +0$", pmactr("top sim0 count 1"), re.M)


def test_top_fits_the_terminal():
    adapter(ports=6)
    load()
    ours, theirs = os.openpty()
    defer(os.close, ours)
    defer(os.close, theirs)
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 6, 80, 0, 0))
    subprocess.run(["pmactr", "top", "sim0", "count", "1"], stdout=theirs, check=True)
    screen = b""
    while not screen.endswith(b"\x1b[?7h"):
        screen += os.read(ours, 4096)
    eq((screen.count(b"\n"), screen.count(b"... and 3 more")), (5, 1))


def test_completion():
    adapter()
    load()
    SimPort("sim0").companion()
    for line, want in {"w": "watch", "-j show s": "sum sim0/1", "show p": "", "--v": "--version",
                       "watch add sim0/1 ''": "peer lid",
                       "watch add sim0/1 lid 5 ''": "ports clear"}.items():
        eq(run("bash", "-c", f". {TOOLS}/completion.bash; COMP_WORDS=(pmactr {line}); "
               "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _pmactr; echo ${COMPREPLY[*]}").strip(),
           want)


main(globals())
