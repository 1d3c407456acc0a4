#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The metrics of the real module. native/command/ takes them to promtool and node_exporter."""
from lib import adapter, eq, load, main
from lib.command import pmactr


def test_data_is_in_bytes():
    ports = adapter(mask=0x9200), adapter("simopa", kind="hfi1")
    ports[0].event(port_xmit_data=(1 << 64) - 3, port_rcv_data=1000, VL15_dropped=4)
    ports[1].event(port_rcv_data=1000)
    load()
    for port in ports:
        port.reach("ok")

    got = dict(line.rsplit(" ", 1) for line in pmactr("metrics").splitlines())
    for metric, device, value in [
        ("port_xmit_data_bytes", "sim0", 4 * ((1 << 64) - 3)),
        ("port_rcv_data_bytes", "sim0", 4000),
        ("port_rcv_data_bytes", "simopa", 8000),
        ("vl15_dropped", "sim0", 4),
    ]:
        name = f'pmactr_{metric}_total{{device="{device}",port="1"}}'
        eq(got.get(name), str(value), name)


main(globals())
