# SPDX-License-Identifier: GPL-2.0
"""The stand-in withholds what the module would. In a guest, stand_in.py compares the two."""
import re

from fake_module import FAMILY, Module
from ktap import eq
from messages import COUNTERS, OPTIONAL, TOP, UAPI, attribute, encode, port


def dumped(ports, request):
    return Module(ports)._answer(FAMILY, UAPI["CMD_PORT_GET"], request)[0]


def test_it_has_the_counters_of_the_module():
    source = (TOP / "drivers/infiniband/pmactr/pma/counters.c").read_text()
    eq([*COUNTERS, *OPTIONAL], re.findall(r'^\t{ "(\w+)"', source, re.M))
    eq(COUNTERS["port_rcv_errors"], ("ERROR", "PACKETS"))


def test_a_filter_leaves_out_ports():
    ports = [port(), *(port(lid=lid, remote_port=n) for lid in (5, 6) for n in (1, 2))]
    eq(dumped(ports, attribute(UAPI["A_FILTER"], encode(lid=6, ports={1}))), [ports[3]])


def test_only_risen_leaves_out_counters():
    totals = dict.fromkeys(["symbol_error", "link_downed", "VL15_dropped"], 1)
    [reply] = dumped([port(1, totals, rise_age_ms={"link_downed": 0}, saturated=["VL15_dropped"])],
                     encode(only_risen=True))
    eq([name.encode() in reply for name in totals], [False, True, True])
