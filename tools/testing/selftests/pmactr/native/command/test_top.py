# SPDX-License-Identifier: GPL-2.0
"""pmactr top"""
import fcntl
import json
import os
import re
import struct
import termios
from pathlib import Path

from fake_module import Module
from fake_netdev import write
from ktap import defer, eq
from messages import link, port


def frames(module, words):
    return [json.loads(line) for line in module.pmactr(f"-j top {words}").splitlines()]


def busy_ports():
    def dump(second):
        return [port(1, {"link_downed": int(second >= 3), "port_xmit_packets": 2000000 * second}),
                port(2, {"symbol_error": 500, "port_rcv_data": 3125000000 * second},
                     link=link(4, "HDR")),
                port(3, {"symbol_error": 40 * (second >= 2), "port_xmit_wait": 9 * second})]
    return Module(*map(dump, range(4)))


def test_the_latest_errors_come_first_then_the_busiest():
    eq([[(row["port"], row["errors"]) for row in rows] for rows in frames(busy_ports(), "count 3")],
       [[(2, {}), (1, {}), (3, {})],
        [(3, {"symbol_error": 40}), (2, {}), (1, {})],
        [(1, {"link_downed": 1}), (3, {"symbol_error": 40}), (2, {})]])


def test_rates():
    eq([{row["port"]: (row["rcv_bits_per_second"], row["xmit_packets_per_second"]) for row in rows}
        for rows in frames(busy_ports(), "count 3")], 3 * [{1: (0, 2e6), 2: (1e11, 0), 3: (0, 0)}])
    eq([line.split() for line in busy_ports().pmactr("top sim0 count 1").splitlines()[1:3]],
       [["sim0/2", "100.0G", "-", "-", "-", "-", "50%", "0"],
        ["sim0/1", "-", "-", "-", "2.0M", "-", "-", "0"]])


def test_a_rate_spans_the_time_between_readings():
    module = Module([port(1, {"port_rcv_data": 0}, data_octets=8, age_ms=3000)],
                    [port(1, {"port_rcv_data": 1000}, data_octets=8, age_ms=1000)])
    [[row]] = frames(module, "interval 2 count 1")
    eq(row["rcv_bits_per_second"], 1000 * 64 / 4)


def test_use_is_a_share_of_what_the_link_can_carry():
    """4X QDR carries 32 Gb/s, unless it only stands for an Ethernet link of 40."""
    ports = Path(os.environ["PMACTR_SYSFS"], "class/infiniband/sim0/ports")
    for number, layer in (1, "InfiniBand"), (2, "Ethernet"):
        write(ports / f"{number}/gids/0", "")
        write(ports / f"{number}/link_layer", layer)

    def dump(second):
        totals, qdr = {"port_rcv_data": 1000000000 * second}, link(4, "QDR")
        return [port(1, totals, link=qdr, infiniband=True), port(2, totals, link=qdr),
                port(1, totals, link=qdr, lid=9, remote_port=3)]
    [rows] = frames(Module(dump(0), dump(1)), "count 1")
    eq({(row["port"], row.get("lid")): row["use_percent"] for row in rows},
       {(1, None): 100, (2, None): 80, (1, 9): 100})


def test_it_fits_the_terminal():
    ours, theirs = os.openpty()
    defer(os.close, ours)
    defer(os.close, theirs)
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 6, 80, 0, 0))
    Module([port(number) for number in range(1, 7)]).pmactr("top sim0 count 1", stdout=theirs)
    os.write(theirs, b"END")
    screen = b""
    while not screen.endswith(b"END"):
        screen += os.read(ours, 4096)
    eq((screen.count(b"\n"), screen.count(b"... and 3 more")), (5, 1))
    assert screen.endswith(b"\x1b[?7hEND"), screen
    assert max(map(len, re.sub(rb"\x1b.*?[HJhl]", b"", screen).splitlines())) <= 80, screen


def test_sorting_and_fractions_of_a_second():
    for column, first in ("wait", 3), ("txpkt", 1), ("use", 2), ("port", 1):
        eq(frames(busy_ports(), f"count 1 sort {column}")[0][0]["port"], first, column)
    [rows] = frames(busy_ports(), "interval 0.2 count 1 sort wait")
    eq(round(rows[0]["xmit_wait_per_second"]), 45)


def test_a_port_that_falls_quiet_drops_to_zero_at_any_interval():
    module = Module([port(1, {"port_rcv_data": 0})], [port(1, {"port_rcv_data": 1})])
    eq([round(row["rcv_bits_per_second"]) for [row] in frames(module, "interval 0.1 count 4")],
       [320, 320, 320, 0])
