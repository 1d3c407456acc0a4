# SPDX-License-Identifier: GPL-2.0
"""pmactr alone"""
import os

from cluster import Cluster
from ktap import defer, eq
from machine import Machine


def screen(host):
    ours, theirs = os.openpty()
    defer(os.close, ours)
    defer(os.close, theirs)
    host.module().pmactr("", stdout=theirs)
    os.write(theirs, b"END")
    text = b""
    while not text.endswith(b"END"):
        text += os.read(ours, 4096)
    return text[:-3].decode().splitlines()


def test_a_watcher_of_a_fabric_gets_one_screen():
    cluster = Cluster()
    assert "pmactr top" in screen(cluster)[-1]
    cluster.count(cluster.at["leaf1", 2], "symbol_error", 500)
    eq(screen(cluster), [
        "OK: 1 link active, 2 ports within limits", "",
        'OK       mlx5_0/1 <-> "leaf0" port 1 (lid 17), 4X EDR',
        "It also watches 39 ports of the fabric, and 1 of their cables needs a look.", "",
        'Next: "pmactr links" says what is wrong, and what to do about it.'])
    eq(cluster.pmactr(""), cluster.pmactr("show"))


def test_the_worst_of_many_links_come_first():
    host = Machine(0)
    ports = [host.add(f"mlx5_{n}", f"0000:{n:02}:00.0") for n in range(30)]
    host.count(ports[29], "symbol_error", 500)
    lines = screen(host)
    eq((len(lines), lines[2], lines[-3]), (17, "CRITICAL mlx5_29/1, 4X EDR", "... and 18 more"))
    host.loaded = False
    assert "restart pmactr" in screen(host)[-1]


def test_only_traffic_confirms_a_repair():
    host = Machine()
    host.port.totals["port_rcv_data"] = 0
    host.pmactr("ack")
    assert "over 0B of traffic; it takes 1.0TB to confirm a repair" in host.pmactr("links all")
    eq(host.json("links all")[0]["confirmed"], False)
    host.port.totals["port_rcv_data"] = 10 ** 12 // 4
    assert host.pmactr("links all").endswith("over 1.0TB of traffic\n")
    eq(host.json("links all")[0]["confirmed"], True)
