#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The planes of a multi-plane port. Older kernels, such as 6.1, have no sub-devices."""
from lib import adapter, cases, eq, load, main, param, sim, wait
from lib.command import pmactr, show


def traffic():
    return {f"{port['device']}/{port['port']}": port["counters"].get("port_xmit_data")
            for port in show()}


@cases("before", "after")
def test_planes_count_only_on_request_if_added(when):
    port = adapter(kind="mlx5_planes", bus="0000:3b:00.0")
    port.event(port_xmit_data=2000)
    if when == "after":
        load()
    adapter("simsmi", kind="mlx5_smi", ports=2, bus="0000:3b:00.0")
    sim("event", "simsmi", port_xmit_data=1000)
    if when == "before":
        load()
    port.check(port_xmit_data=1000)
    eq(traffic(), {"sim0/1": 1000})
    assert "parameters/sub_devices" in pmactr("show simsmi", check=False).stderr

    param("sub_devices", 1)
    wait(traffic, {"sim0/1": 1000, "simsmi/1": 500, "simsmi/2": 500})


main(globals())
