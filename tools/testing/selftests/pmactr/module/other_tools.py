#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""What the README says of tools that take every entry of /sys/class/infiniband for an adapter."""
import os
import re
import tempfile

from lib import IB, adapter, defer, eq, load, main, param, run, sim, wait, write


def start(*ports):
    load()
    for port in ports:
        port.reach("ok")
        wait(lambda: bool(port.companion().hw_counters()))


def switch_off():
    param("companion", 0)
    wait(lambda: [name for name in os.listdir(IB) if name.startswith("pmactr")], [])


def atop():
    """The ports that it shows."""
    return sorted("/".join(line.split()[6:8]) for line in run("atop", "-PIFB", 1, 1).splitlines()
                  if line.startswith("IFB"))


def ports_of(device, count):
    return [f"{device}/{number}" for number in range(1, count + 1)]


def test_atop_has_room_for_sixteen_ports_and_their_companions():
    port = adapter(kind="no_qp1", ports=16)
    start(port)
    wait(atop, sorted(ports_of("sim0", 16) + ports_of("pmactr0", 16)))

    adapter("sim1", kind="no_qp1").companion()
    eq(len(atop()), 32)
    switch_off()
    eq(atop(), sorted(ports_of("sim0", 16) + ["sim1/1"]))


def test_atop_loses_no_place_to_companions_of_representors():
    start(adapter(kind="like_mlx5_switchdev", ports=31))
    eq(atop(), sorted(ports_of("sim0", 31) + ["pmactr0/1"]))


def test_collectl_warns_but_counts_the_adapter():
    # It looks for adapters only if lspci shows one, and knows them by name.
    directory = tempfile.TemporaryDirectory()
    defer(directory.cleanup)
    lspci, config = f"{directory.name}/lspci", f"{directory.name}/collectl.conf"
    write(lspci, '#!/bin/sh\n[ "$1" = -n ] && echo "3b:00.0 0207: 15b3:101b" || echo "lspci 3.9"')
    os.chmod(lspci, 0o755)
    write(config, f"Lspci = {lspci}\nPQuery = /usr/sbin/perfquery")
    port = adapter("mlx5_0")
    start(port)
    sim("rate", port.target, port_rcv_packets=1000)

    def collectl():
        result = run("collectl", "-C", config, "-sX", "-c1", "-i0.5", check=False)
        eq(result.returncode, 0, result.stderr)
        [packets] = re.findall(r"^ *mlx5\S* +\d+ +(\d+)", result.stdout, re.M)
        assert int(packets) > 0, result.stdout
        return result.stderr

    assert "uninitialized value" in collectl()
    switch_off()
    eq(collectl(), "")


def test_the_filter_for_scripts():
    start(adapter("sim0"), adapter("sim1"))
    eq(len(os.listdir(IB)), 4)
    eq(run("sh", "-c", f"ls {IB} | grep -v ^pmactr").split(), ["sim0", "sim1"])


main(globals())
