#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Each kind of port that the real mlx5 driver has."""
import glob
import os
import socket
import struct

from lib import (COMPANIONS, ERRORS, IB, TRAFFIC, burst, cases, eq, load, log, main, mlx5, param,
                 read, run, sim, switch, wait)
from lib.command import pmactr, show, use_state
from lib.genl import DUMP, LOCAL_GUID, PORT_GET, Socket, encode, u32
from lib.sim import CASTS, SimPort

X1, EDR = 1, 32


def totals(counter):
    return {f"{port['device']}/{port['port']}": port["counters"].get(counter) for port in show()}


@cases("mlx5_roce", "mlx5_vf", "mlx5_planes")
def test_it_is_read_through_the_driver(kind):
    port = mlx5(kind)
    port.event(**burst(2))
    port.event(port_rcv_errors=62000)
    load()
    port.check(**{name: count // 2 for name, count in port.truth(TRAFFIC + CASTS).items()})
    infiniband = kind != "mlx5_roce"
    eq((port.status("transport"), port.get("sets"), port.get("sent")), ("direct", infiniband, 0))
    eq(set(port.totals()) - {*TRAFFIC, *CASTS},
       {*ERRORS, "port_xmit_wait"} if infiniband else set())
    wait(lambda: show()[0]["link"]["state"], "active")


def test_a_roce_link_that_is_down_is_disabled():
    """If the link was up before the driver's probe, no event tells of its first loss."""
    port = mlx5("mlx5_roce")
    load(interval_ms=3600000)
    wait(lambda: show()[0]["link"]["gbps"], 100)
    port.set(link=0)
    wait(lambda: [show()[0]["link"][key] for key in ("state", "phys_state")], ["down", "disabled"],
         timeout=30)


def test_a_bond_is_not_degraded_by_the_rate_of_a_member_without_a_link():
    """With carrier but no protocol, as in such a bond, the driver reports 4X QDR."""
    port = mlx5("mlx5_roce", width=X1, speed=EDR)
    load(interval_ms=50)
    for speed, gbps in (EDR, 25), (0, 40), (EDR, 25):
        port.set(speed=speed)
        wait(lambda: show()[0]["link"]["gbps"], gbps)
    eq(show()[0]["link"]["degraded"], False)


def test_on_infiniband_4x_qdr_is_a_rate_like_any_other():
    port = mlx5(speed=4)
    load(interval_ms=50)
    wait(lambda: show()[0]["link"]["gbps"], 40)
    port.set(width=X1, speed=EDR)
    port.event(link_error_recovery=1)
    wait(lambda: show()[0]["link"]["degraded"])


def test_dual_port_roce_never_counts_port_1_as_port_2():
    first, second = mlx5("mlx5_dual", ports=2, unaffiliated=1), SimPort("mlx5_0", 2)
    first.event(port_rcv_data=2000)
    second.event(port_rcv_data=10)
    load(interval_ms=20)
    first.check(port_rcv_data=1000)
    second.reach("link_down")
    eq(read(f"{second.path}/counters/port_rcv_data"), "1000", "what the driver says")
    assert not os.path.exists(f"{second.path}/pma_counters")

    second.set(unaffiliated=0)
    second.check(port_rcv_data=5)
    second.set(unaffiliated=1)
    second.reach("link_down")
    eq(second.totals(), {**second.truth(second.totals()), "port_rcv_data": 5})


def test_representors_do_not_multiply_the_traffic():
    port = mlx5("mlx5_switchdev")
    port.event(port_xmit_data=2000)
    load()
    port.check(port_xmit_data=1000)
    eq(read(f"{IB}/mlx5_0/ports/4/counters/port_xmit_data"), "1000", "what the driver says")
    eq(totals("port_xmit_data"), {"mlx5_0/1": 1000})
    eq(glob.glob(f"{IB}/mlx5_0/ports/*/pma_status"), [f"{port.path}/pma_status"])
    eq(os.listdir(f"{COMPANIONS}/{port.companion().device}/ports"), ["1"])
    assert "mlx5_0/4: a representor" in pmactr("show mlx5_0/4", check=False).stderr


def test_a_restricted_function_is_asked_ever_more_rarely():
    log.allow("failing|recovered")
    port = mlx5("mlx5_vf", fault="fail", fault_attr=0x12)
    port.event(port_rcv_data=2000, symbol_error=3)
    before = port.get("faults")
    load(interval_ms=100)
    # The pause is 4 s after eight tries, and doubles with each further one.
    wait(lambda: port.stats()["backoff_ms"] ==
         4000 * 2 ** (port.get("faults") - before - 8) >= 4000)
    eq((port.status("state"), port.total("port_rcv_data")), ("failing", 1000))
    assert "symbol_error" not in port.totals()

    port.set(fault="none")
    port.check(port_rcv_data=1000)


def test_a_multi_plane_port_watches_only_named_ports():
    mlx5("mlx5_planes")
    switch("sw", 100, ports=4)
    sim("event", "sw/2", symbol_error=6)
    load()
    for words in "peer", "lid 100":
        assert "cannot send SMPs" in pmactr(f"watch add mlx5_0/1 {words}", check=False).stderr
    pmactr("watch add mlx5_0/1 lid 100 ports 2")
    wait(lambda: show()[1]["counters"].get("symbol_error"), 6)

    # That one watch is the port's far end, and a whole switch is not.
    use_state()
    sim("event", "sw/2", symbol_error=500)
    wait(lambda: pmactr("check", check=False).returncode, 2)
    pmactr("watch add mlx5_0/1 lid 100 ports 3")
    eq(pmactr("check", check=False).returncode, 0)


def add_sub_device(name):
    """Do "rdma dev add NAME type SMI parent mlx5_0", which Debian 12's iproute2 cannot."""
    netlink_rdma, new_device, request_and_ack = 20, 5 << 10 | 26, 5
    dev_index, dev_name, dev_type, smi = 1, 2, 99, 1
    index = int(run("rdma", "dev", "show", "mlx5_0").split(":")[0])
    body = encode({dev_index: u32(index), dev_name: f"{name}\0".encode(), dev_type: bytes([smi])})
    with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, netlink_rdma) as netlink:
        netlink.send(struct.pack("IHHII", 16 + len(body), new_device, request_and_ack, 1, 0) + body)
        eq(struct.unpack_from("i", netlink.recv(4096), 16), (0,))


@cases("before", "after")
def test_planes_count_only_on_request_if_added(when):
    port = mlx5("mlx5_planes")
    port.event(port_xmit_data=2000, symbol_error=3)
    if when == "after":
        load()
    add_sub_device("smi0")
    if when == "before":
        load()
    port.check(port_xmit_data=1000)
    eq(totals("port_xmit_data"), {"mlx5_0/1": 1000})
    assert "parameters/sub_devices" in pmactr("show smi0", check=False).stderr

    # The driver gives each plane the errors of the whole port.
    param("sub_devices", 1)
    wait(lambda: totals("port_xmit_data"), {"mlx5_0/1": 1000, "smi0/1": 1000, "smi0/2": 1000})
    eq(totals("symbol_error"), {"mlx5_0/1": 3, "smi0/1": 3, "smi0/2": 3})
    eq([LOCAL_GUID in dict(message) for message in Socket().request(PORT_GET, {}, DUMP)[0]],
       [True, False, False])


main(globals())
