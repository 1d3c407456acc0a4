#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""A PMA that this project did not write: Soft-RoCE's, since Linux 7."""
import os

from lib import Skip, eq, load, main, read, run, rxe, wait


def test_totals_equal_the_drivers_own():
    port = rxe.create()
    if not os.path.exists(f"{port.path}/counters"):
        raise Skip("this kernel's Soft-RoCE has no PMA")
    load()
    port.reach("ok")

    # Peers that spin starve the driver's own threads, until it does little but retransmit.
    options = "--events", "--size=4096", "--iters=100"
    for _ in range(2):
        server = rxe.pingpong(*options)
        rxe.listening()
        client = rxe.pingpong(*options, client=True)
        eq((client.wait(120), server.wait(120)), (0, 0))
        rxe.link("down")
        rxe.link("up")

    def own():
        stats = port.hw_counters()
        return {"port_xmit_data": stats["sent_bytes"] // 4, "port_xmit_packets": stats["sent_pkts"],
                "port_rcv_data": stats["rcvd_bytes"] // 4, "port_rcv_packets": stats["rcvd_pkts"],
                "link_downed": stats["link_downed"]}
    wait(lambda: port.totals() == own())
    totals = port.totals()
    assert totals["port_xmit_data"] >= 400 * 1024 and totals["link_downed"] >= 2, totals
    eq({name: int(read(f"{port.path}/counters/{name}")) for name in totals}, totals)
    eq(port.companion().rdma_statistic(), totals)
    eq((port.status("transport"), port.lower_bound()), ("direct", set()))
    eq(run("ibv_devices").count("rxetest"), 1)


main(globals())
