# SPDX-License-Identifier: GPL-2.0
"""Soft-RoCE on a veth pair, in the guest or on the host: no packet leaves it."""
import re
import subprocess

from .host import IB, Port, read, run
from .ktap import defer, wait

NETDEV, PEER = "pmactr-veth", "pmactr-peer"


def link(state):
    run("ip", "link", "set", NETDEV, state)
    wait(lambda: "ACTIVE" in read(f"{IB}/rxetest/ports/1/state"), state == "up")


def create():
    run("modprobe", "rdma_rxe")
    run("ip", "link", "add", NETDEV, "address", "02:00:00:00:00:01", "type", "veth",
        "peer", "name", PEER, "address", "02:00:00:00:00:02")
    defer(run, "ip", "link", "del", NETDEV)
    run("ip", "link", "set", PEER, "up")
    run("ip", "addr", "add", "192.0.2.1/32", "dev", NETDEV)
    run("ip", "link", "set", NETDEV, "up")
    run("rdma", "link", "add", "rxetest", "type", "rxe", "netdev", NETDEV)
    defer(lambda: run("rdma", "link", "del", "rxetest", check=False))
    link("up")
    return Port("rxetest")


def create_pair():
    """A device at each end. Between their first GIDs, which are link-local, packets cross over."""
    first = create()
    run("rdma", "link", "add", "rxepeer", "type", "rxe", "netdev", PEER)
    defer(lambda: run("rdma", "link", "del", "rxepeer", check=False))
    for netdev, other in (NETDEV, 2), (PEER, 1):
        wait(lambda: "fe80" in run("ip", "-6", "addr", "show", "dev", netdev, "-tentative"))
        # A QP cannot connect if a lossy link drops its neighbor discovery.
        run("ip", "neighbor", "replace", f"fe80::ff:fe00:{other}", "dev", netdev,
            "lladdr", f"02:00:00:00:00:0{other}")
    return first, Port("rxepeer")


def gid_index():
    return [i for i in range(4) if read(f"{IB}/rxetest/ports/1/gids/{i}").endswith("c000:0201")]


def pingpong(*options, client=False, program="ibv_rc_pingpong", stderr=None):
    """Start one end of ibv_rc_pingpong, and return once it has its QP and its first_psn.

    The options may name another device and GID.
    """
    wait(lambda: bool(gid_index()))
    process = subprocess.Popen(
        ["stdbuf", "-oL", program, "-d", "rxetest", "-g", str(gid_index()[0]),
         *map(str, options), *(["127.0.0.1"] if client else [])],
        stdout=subprocess.PIPE, stderr=stderr, text=True)
    defer(lambda: (process.kill(), process.communicate()))
    line = process.stdout.readline()
    assert "local address" in line
    process.first_psn = int(re.search(r"PSN (0x\w+)", line)[1], 16)
    return process


def listening():
    """Wait until the server that was started on the default port takes a client."""
    wait(lambda: ":4853 00000000:0000 0A" in read("/proc/net/tcp"))
