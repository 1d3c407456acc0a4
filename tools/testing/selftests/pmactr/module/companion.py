#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The companion device harms no other tool."""
import json
import os
import tempfile

from lib import (COMPANIONS, IB, Port, adapter, cases, defer, eq, kernel, load, main, netns, read,
                 run, sim, unload, wait, write)
from lib.sim import SimPort


def start(name="sim0", **options):
    port = adapter(name, **options)
    load()
    port.check()
    companion = port.companion()
    wait(lambda: companion.hw_counters() == port.totals())
    return port, companion, f"{COMPANIONS}/{companion.device}"


def test_a_container_does_not_take_it_for_an_adapter():
    """There it is in ib_core's class. It sorts first, so a tool that took it would take it."""
    port, companion, path = start()
    inside = netns.create(exclusive=False)
    eq((os.listdir(IB), run(*inside, "ls", IB).split()), (["sim0"], ["pmactr0", "sim0"]))
    eq([read(f"{path}/{name}") for name in ("node_type", "board_id", "hca_type")],
       ["7: unspecified", "pmactr", "pmactr"])
    shown = run(*inside, "ibstat")
    assert "CA 'sim0'" in shown and companion.device not in shown, shown
    assert "pmactr0" not in run(*inside, "pmactr", "links", "all")
    assert "symbol_error" in run(*inside, "rdma", "statistic", "show", "link", companion)


def test_an_exclusive_namespace_does_not_see_it():
    start()
    eq(run(*netns.create(), "ls", COMPANIONS), "")


def test_libibverbs_lists_the_adapter_once():
    _, companion, path = start(kind="like_mlx5_roce")
    names = run("ibv_devices").split()
    eq((names.count("sim0"), names.count(companion.device)), (1, 0))
    eq(read(f"{path}/node_guid"), "0000:0000:0000:0000")
    assert not os.path.exists(f"{path}/device")
    for kind in "verbs", "mad":
        top = f"/sys/class/infiniband_{kind}"
        owners = [read(f"{top}/{name}/ibdev") for name in os.listdir(top) if name != "abi_version"]
        assert "sim0" in owners and companion.device not in owners, owners
    [link] = json.loads(run("rdma", "-j", "link", "show", companion))
    assert "lid" not in link, link


def test_its_port_is_never_active():
    _, companion, _ = start()
    eq([read(f"{companion.path}/{name}") for name in ("link_layer", "state", "rate")],
       ["Unknown", "0: NOP", "2.5 Gb/sec (1X SDR)"])


def test_its_name_says_nothing_of_the_adapter():
    _, companion, path = start("mlx5_sim", kind="like_mlx5_roce")
    assert companion.device.startswith("pmactr") and companion.device[6:].isdigit()
    eq(read(f"{path}/ibdev"), "mlx5_sim")


def test_rdma_statistic_gets_past_a_port_that_never_answered():
    adapter("sim0", ports=2, link=0)
    down, up = SimPort("sim0", 1), SimPort("sim0", 2)
    up.set(link=1)
    up.event(symbol_error=4)
    load(transport="agent")
    up.check()
    eq(down.status("state"), "link_down")
    assert not os.path.exists(f"{down.path}/pma_counters")
    name = up.companion().device
    wait(lambda: Port(name, 2, COMPANIONS).hw_counters().get("symbol_error"), 4)
    eq(Port(name, 1, COMPANIONS).hw_counters(), kernel.empty_hw_counters())

    links = {(link["ifname"], link["port"]): link
             for link in json.loads(run("rdma", "-j", "statistic", "show"))}
    eq(links[name, 1], {"ifname": name, "port": 1, **kernel.empty_hw_counters()})
    eq(links[name, 2]["symbol_error"], 4)

    down.event(symbol_error=6)
    down.set(link=1)
    wait(lambda: Port(name, 1, COMPANIONS).hw_counters().get("symbol_error"), 6)
    wait(lambda: Port(name, 2, COMPANIONS).hw_counters().get("symbol_error"), 4)


def test_another_namespace_can_read_all_its_files():
    _, companion, path = start()
    assert not os.path.exists(f"{path}/hw_counters")
    eq(read(f"{companion.path}/hw_counters/lifespan"), "0")
    shown = run("unshare", "-nm", "sh", "-c",
                f"mount -t sysfs sysfs /sys && cd {IB}/pmactr0 && grep -rs '' .; cat ibdev")
    eq(shown.splitlines()[-1], "sim0")
    assert "hw_counters" not in shown


def test_listing_devices_runs_no_modprobe():
    start(kind="like_mlx5_roce")
    directory = tempfile.TemporaryDirectory()
    defer(directory.cleanup)
    helper, calls = f"{directory.name}/modprobe", f"{directory.name}/calls"
    write(helper, f'#!/bin/sh\necho "$@" >>{calls}')
    os.chmod(helper, 0o755)
    defer(write, "/proc/sys/kernel/modprobe", read("/proc/sys/kernel/modprobe"))
    write("/proc/sys/kernel/modprobe", helper)

    run("ibv_devices")
    assert not os.path.exists(calls), read(calls)
    # The helper does see a request, when there is one.
    run("ip", "link", "add", "type", "nonesuch", check=False)
    assert "nonesuch" in read(calls)


def test_numbers_follow_the_bus_address_at_every_load():
    # Neither the order of arrival, nor that of the first answers, is that of the addresses.
    slots = [7, 2, 11, 0, 5, 9, 1, 10, 4, 8, 3, 6]
    ports = {slot: adapter(f"sim{i}", kind="no_qp1", bus=f"0000:{0x18 + slot:02x}:00.0",
                           latency_us=1000 * (12 - slot)) for i, slot in enumerate(slots)}
    adapter("simnone", kind="no_pma", bus="0000:01:00.0")
    for _ in range(2):
        load()
        for step in "load", "driver reload":
            eq({slot: port.companion().device for slot, port in ports.items()},
               {slot: f"pmactr{slot}" for slot in slots}, step)
            sim("unbind", ports[2].device)
            sim("bind", ports[2].device)
        unload()


def test_it_takes_another_number_if_its_name_is_taken():
    adapter("pmactr0", kind="no_pma")
    _, companion, _ = start()
    eq(companion.device, "pmactr1")


@cases("counters0", "%s%s%n")
def test_it_can_be_renamed(name):
    adapter(ports=2, link=0)
    first, second = SimPort("sim0", 1), SimPort("sim0", 2)
    first.set(link=1)
    load(transport="agent")
    first.check()
    wait(lambda: "symbol_error" in first.companion().hw_counters())
    old = first.status("companion")
    run("rdma", "dev", "set", old, "name", name)
    eq(first.status("companion"), name)

    second.set(link=1)
    wait(lambda: "symbol_error" in second.companion().hw_counters())
    eq(second.status("companion"), old if "%" in name else name)


main(globals())
