# SPDX-License-Identifier: GPL-2.0
"""Hosts as they are really built, each beside its nearest twin, and files as people type them."""
import json

from fake_module import directory
from fake_netdev import Netdev, write
from hosts import HOUR, MINUTE
from ktap import cases, eq
from machine import Machine, roce
from test_verdict import aer, behind_a_switch, pcie, unused

VMBUS = "VMBUS:00/f7b3c9a1-0002-4b1e-9d55-2c6e0a8d7870/pci7870:00/7870:00:02.0"


@cases(("SMDL=SW_MNG", 2), ("ConnectX-7 mezz internal for Nvidia Umbriel system", 2), ("CX7", 0))
def test_ports_that_lead_to_the_hosts_own_switches_are_no_links(vpd, status):
    host = Machine(0)
    for i in range(4):
        write(host.add(f"mlx5_{i}", f"0000:81:00.{i}").adapter.bus / "vpd", f"\0\0{vpd}\0")
    rail = unused(host)
    host.expect(status)
    host.limits("expect 1 infiniband")
    host.expect(status, "mlx5_9/1: only 0 of 1" if status else "")
    rail.rate = 4, "EDR"
    host.expect(0, "1 link active" if status else "5 links active")


@cases(("another", 0), ("this", 2))
def test_the_history_of_another_machine_is_not_this_ones(uuid, status):
    host = Machine(2)
    path = host.port.adapter.sys / "class/dmi/id/product_uuid"
    write(path, "this")
    host.reboot()
    write(path, uuid)
    host.remove(host.ports[1])
    host.port.adapter.guid = 0x5555
    for _ in range(2):
        host.expect(status)
        host.run("record once")


@cases(("", "", 3), ("expect 1 infiniband", "", 0), ("ignore mlx5_9", "", 0), ("", "mlx5_9", 0))
def test_a_diskless_host_cannot_know_that_a_port_is_unused(limits, acked, status):
    host = Machine()
    unused(host)
    host.limits(limits)
    host.expect(0)
    if acked:
        host.pmactr(f"ack {acked}")
    eq(host.run("check", env={"DISKLESS": "1"}).returncode, status)


@cases((VMBUS, "Ethernet", 0), (VMBUS, "InfiniBand", 2), ("7870:00:02.0", "Ethernet", 2))
def test_azure_takes_an_ethernet_function_away(place, layer, status):
    host = Machine()
    host.limits("hold critical")
    one = host.add("mlx5_an0", place, layer=layer)
    host.pmactr("record once")
    host.remove(one, logged=True)
    for step in lambda: host.pmactr("record once"), lambda: host.put_back(one):
        host.expect(status)
        host.wait(MINUTE)
        step()
    host.expect(status)


@cases((16, 2), (4, 1))
def test_a_pcie_link_is_critical_only_below_its_own_best(width_before, status):
    host = Machine(0)
    one = behind_a_switch(host, {"width": width_before})
    host.reboot()
    pcie(one.adapter.bus, 4)
    for _ in range(2):
        host.expect(status, "PCIe x4")
        host.reboot()


@cases(((4, "EDR"), 2), (None, 0))
def test_the_bus_of_an_unused_adapter_is_not_judged(rate, status):
    host = Machine()
    one = behind_a_switch(host, {"width": 1})
    one.rate = one.fastest = rate
    aer(one, "fatal", 1)
    host.expect(status)


@cases(*range(5))
def test_every_link_up_to_the_root_counts_errors(step):
    """The last is a bridge beside the adapter's way."""
    host = Machine(0)
    one = behind_a_switch(host)
    folders = one.adapter.bus, *one.adapter.bus.parents[:3], one.adapter.bus.parents[1] / "other"
    aer(one, "fatal", 1, folders[step])
    host.expect(2 if step < 4 else 0)


@cases((1, 1), (2, 0))
def test_a_member_outside_the_aggregator(aggregator, status):
    first, second = Netdev("fake0"), Netdev("fake1")
    host, one = roce(first, second)
    write(one.adapter.sys / "class/net/bond0/bonding/ad_aggregator", 2)
    for netdev, number in (first, aggregator), (second, 2):
        write(netdev.path / "bonding_slave/ad_aggregator_id", number)
    host.expect(status, "roce0/1: fake0 has a link, but is outside" if status else "")


def test_the_transport_of_mlx4():
    host = Machine()
    for count in 0, 700:
        write(host.port.adapter.path / "ports/1/hw_counters/sq_num_to", count)
        host.pmactr("record once")
    host.expect(1, "transport_timeouts +700")


def test_the_name_of_a_device_is_no_pattern():
    host = Machine()
    host.rename(host.port, "ib[0]{a,b}*")
    for count in 0, 700:
        write(host.port.adapter.path / "ports/1/hw_counters/sq_num_to", count)
        host.pmactr("record once")
    host.expect(1, "transport_timeouts +700")


SPELLINGS = ["mlx5_1", "mlx5_1:1", "3b:00.0", "3B:00.0/1", '"mlx5_1"', "'mlx5_1'", "mlx5_1\u00a0",
             "MLX5_1", "\u201cmlx5_1\u201d"]


@cases(*range(len(SPELLINGS)))
def test_a_device_as_people_spell_it(number):
    host = Machine()
    one = host.add("mlx5_1", "0000:3b:00.0")
    host.limits(f"expect {SPELLINGS[number]}")
    host.expect(0)
    host.count(one, "symbol_error", 500)
    host.limits(f"ignore {SPELLINGS[number]}")
    host.expect(0, "1 ignored")


def test_what_can_name_no_device_is_a_bad_line():
    host = Machine()
    for word in "mlx5_0\u200b", "mlx5_{0,1}", "mlx5_[00-11]", "infiniband", '"mlx5_0', "a;b":
        host.limits(f"expect {word}")
        host.expect(3, "limits:1: ")


def test_an_ignore_that_matches_nothing_says_so():
    host = Machine()
    host.limits("ignore mlx5_7\nignore mlx5_0")
    eq(host.run("check").stderr, "pmactr: 'ignore mlx5_7' matches no port of this host\n")


def test_a_wrong_file_is_refused_in_few_words():
    host, path = Machine(), f"{directory()}/file"
    host.watch()
    for data in b"\r" * (4 << 20), b"links" + b" " * (4 << 20) + b"1", b"x\n" * 100000:
        with open(path, "wb") as file:
            file.write(data)
        for result in (host.run(f"check limits {path}"), host.run(f"watch load {path}"),
                       host.run("links all", env={"PMACTR_NODE_NAME_MAP": path})):
            said = result.stdout + result.stderr
            eq((f"{path}:" in said, len(said) < 10000), (True, True), said[:200])


def test_no_character_of_a_device_steers_the_terminal():
    text = "a\u009bb\u202ec\u2028d\u00e9"
    host = Machine()
    host.count(host.watch(description=text.encode()), "symbol_error", 500)
    host.wait(HOUR)
    for words in "links", "-j links", "metrics", "-j metrics", "log", "show":
        eq(set(host.pmactr(words)) & set(text) - set("abcd"), {"\u00e9"}, words)
    eq(json.loads(host.pmactr("-j links"))[0]["description"], text)
