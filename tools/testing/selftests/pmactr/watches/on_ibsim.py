#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Watches on a fabric that shares no code with pmactr: ibsim, with the real OpenSM."""
import re
import select
import socket

from lib import ERRORS, defer, eq, load, log, main, run, unload, wait
from lib.command import pmactr, remote, show, use_state, watch
from lib.fabric import await_sweeps, errors
from lib.ibsim import OWN_HOST, Fabric


def nonzero():
    return {port: total for port, total in errors().items() if total}


def lids():
    return {port["description"]: port["lid"] for port in remote("guid").values()
            if port["state"] == "ok"}


def test_totals_equal_what_was_injected_and_perfquery():
    fabric = Fabric()
    load(interval_ms=200, clear=0)
    watch("peer", f"guid {fabric.port_guid('host2-1'):#x}", *fabric.watch_lines())
    wait(lids, {name: fabric.lids[name] for name in [*fabric.switches, "host2-1"]})
    await_sweeps(fabric.port, 24)

    injected = {name: i + 1 for i, name in enumerate(ERRORS)}
    for name, number in ("leaf3", 4), ("spine1", 2), ("host2-1", 1), (OWN_HOST, 1):
        def shown():
            [port] = (port for port in show("sim0")
                      if (port.get("description", OWN_HOST), port.get("remote_port", 1)) ==
                      (name, number))
            return port["counters"]

        fabric.set(name, number, **injected)
        wait(lambda: {counter: shown()[counter] for counter in ERRORS}, injected)
        printed = fabric.perfquery(name, number)
        eq({counter: printed[counter] for counter in ERRORS}, injected)

        # The queries themselves are traffic.
        before = fabric.perfquery(name, number, "-x")["port_rcv_packets"]
        wait(lambda: shown()["port_rcv_packets"] >= before)
        total = shown()["port_rcv_packets"]
        assert total <= fabric.perfquery(name, number, "-x")["port_rcv_packets"]
    eq(len(nonzero()), 3)

    fabric.command('Unlink "leaf3"[1]')
    fabric.set("leaf3", 1, link_downed=1)
    listed = run("iblinkinfo", "-C", "sim0", "-S", f"{fabric.guids['leaf3']:#x}")
    wait(lambda: [f"{link['lanes']}X {link['gbps'] / link['lanes']:g} Gbps Active" if link["lanes"]
                  else link["state"].title() for link in
                  (port["link"] for port in show() if port.get("description") == "leaf3")],
         [" ".join(found.split()) for found in re.findall(r"==\((.*?)/", listed)])

    pmactr("watch flush")
    watch("peer")
    wait(errors, {"leaf0/1": 0})


def test_a_restarted_subnet_manager_moves_lids():
    log.allow("failing|recovered|moved|changed|suppressed")
    fabric = Fabric()
    old = dict(fabric.lids)
    load(interval_ms=200)
    fabric.set("leaf1", 2, symbol_error=62000)
    fabric.set("leaf2", 2, symbol_error=63000)
    watch(f"guid {fabric.guids['leaf1']:#x} clear", f"guid {fabric.guids['spine0']:#x}",
          f"lid {old['leaf3']}")
    wait(nonzero, {"leaf1/2": 62000})
    wait(lambda: fabric.perfquery("leaf1", 2)["symbol_error"], 0)

    # Without a subnet manager, what has been found goes on, and a right hint is enough.
    fabric.stop_sm()
    watch(f"guid {fabric.guids['leaf0']:#x} lid {old['leaf0']}")
    fabric.set("leaf1", 2, symbol_error=1)
    fabric.set("leaf0", 3, symbol_error=8)
    wait(nonzero, {"leaf1/2": 62001, "leaf0/3": 8})

    # Another switch takes the LID of leaf1, nobody that of spine0, and spine1 that of leaf3.
    fabric.lids.update(leaf1=300, leaf2=old["leaf1"], spine0=301, spine1=old["leaf3"], leaf3=302)
    fabric.start_sm()
    wait(lids, {name: fabric.lids[name] for name in ("leaf0", "leaf1", "spine0", "spine1")})
    fabric.set("leaf1", 2, symbol_error=5)
    wait(nonzero, {"leaf1/2": 62005, "leaf0/3": 8})
    eq(fabric.perfquery("leaf2", 2)["symbol_error"], 63000, "the other switch is not cleared")
    eq([port["lower_bound"] for port in show() if port["lower_bound"]], [])

    eq(len(log.grep(f"moved: 0x{fabric.guids['leaf1']:016x} is now at lid 300, not")), 1)
    eq(len(log.grep(f"changed: lid {old['leaf3']} is now 0x{fabric.guids['spine1']:016x}, "
                    f"not 0x{fabric.guids['leaf3']:016x}")), 1)


def test_a_resumed_watch_follows_an_adapter_that_has_moved_meanwhile():
    """The subnet administrator knows only the GUID of its port, which the watch had learned."""
    log.allow("failing|recovered|moved|changed|suppressed")
    use_state()
    fabric = Fabric()
    load(interval_ms=200)
    watch(f"guid {fabric.guids['host2-1']:#x} lid {fabric.lids['host2-1']}")
    wait(lids, {"host2-1": fabric.lids["host2-1"]})
    pmactr("suspend")
    unload()
    fabric.stop_sm()
    fabric.lids["host2-1"] = 300
    fabric.start_sm()
    load(interval_ms=200, suspended=1)
    pmactr("resume")
    wait(lids, {"host2-1": 300})


def test_a_guid_that_the_fabric_lacks():
    log.allow("failing")
    fabric = Fabric()
    load()
    watch("guid 0x1234")
    wait(lambda: pmactr("watch list"), "sim0/1 guid 0x0000000000001234  # failing\n")
    eq(len(log.grep("failing: path 0x0000000000001234 .* class 0x03 attr 0x0035")), 1)
    eq((fabric.port.stats()["remote_gets"], remote("guid")["0x0000000000001234"]["lid"]), (0, None))


def test_the_subnet_administrator_is_asked_and_not_the_cache_of_ibacm():
    """The kernel's own path queries go to whoever listens where ibacm does."""
    netlink_rdma, local_service_group = 20, 3
    ibacm = socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, netlink_rdma)
    defer(ibacm.close)
    ibacm.bind((0, 1 << local_service_group - 1))

    fabric = Fabric(leaves=2, spines=1)
    load()
    watch(f"guid {fabric.guids['leaf1']:#x}")
    wait(lids, {"leaf1": fabric.lids["leaf1"]})
    eq(select.select([ibacm], [], [], 0)[0], [])


def test_perfmgr_clears_beside_clear_0():
    fabric = Fabric(sm_options=["--perfmgr", "--perfmgr_sweep_time_s", "1"])
    load(interval_ms=100, clear=0)
    watch(*fabric.watch_lines("clear"))
    fabric.set("leaf1", 2, symbol_error=40000)
    wait(nonzero, {"leaf1/2": 40000})

    # PerfMgr clears all errors of a port once one of them is three quarters full.
    fabric.set("leaf1", 2, link_error_recovery=250)
    wait(lambda: fabric.perfquery("leaf1", 2)["symbol_error"], 0)
    wait(lambda: ["symbol_error" in port["lower_bound"] for port in show()].count(True), 1)
    fabric.set("leaf1", 2, symbol_error=7)
    wait(nonzero, {"leaf1/2": 40007})
    eq(fabric.port.stats()["remote_sets"], 0)


main(globals())
