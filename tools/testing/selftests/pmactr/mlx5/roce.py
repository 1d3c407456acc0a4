#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The cable and the transport of a port, from the real mlx5 driver and the kernel's ethtool."""
import json
import os
import subprocess

from lib import IB, adapter, defer, eq, load, main, mlx5, read, run, sim, wait
from lib.command import pmactr, sampled, show, use_state


def netdev_of(port):
    [name] = os.listdir(f"{IB}/{port.device}/device/net")
    return name


def ask_ethtool(netdev):
    def ask(*words):
        return json.loads(run("ethtool", "--json", *words))[0]

    groups = ask("-S", netdev, "--groups", "eth-phy", "eth-mac")
    fec, pauses = (ask("-I", word, netdev)["statistics"] for word in ("--show-fec", "-a"))
    own = dict(line.split() for line in run("ethtool", "-S", netdev).splitlines()[1:])
    return {"symbol_error": groups["eth-phy"]["SymbolErrorDuringCarrier"],
            "port_rcv_errors": groups["eth-mac"]["FrameCheckSequenceErrors"],
            "fec_uncorrectable_blocks": fec["uncorrectable_blocks"]["total"],
            "fec_corrected_blocks": fec["corrected_blocks"]["total"],
            "fec_corrected_bits": fec["corrected_bits"]["total"],
            "pauses_received": pauses["rx_pause_frames"], "pauses_sent": pauses["tx_pause_frames"],
            "pauses_received priority 3": int(own["rx_prio3_pause:"]),
            "pauses_sent priority 3": int(own["tx_prio3_pause:"])}


def test_the_cable_is_read_as_ethtool_reads_it():
    """Debian 12's ethtool is too old to print the losses."""
    use_state()
    port = mlx5("mlx5_roce")
    load()
    port.reach("ok")
    pmactr("mark job")
    port.set(eth_symbols=500, eth_fcs=3, eth_lost_blocks=5, eth_mended_blocks=7, eth_pauses=11,
             eth_pfc=13, eth_losses=2)
    wanted = {**ask_ethtool(netdev_of(port)), "link_downed": 2}
    exported = {f"{one['name'][14:-6]} {one['labels'].get('part', '')}".strip(): one["value"]
                for one in json.loads(pmactr("-j metrics")) if "_driver_" in one["name"]}
    for said in sampled(pmactr("-j show since job")), sampled(pmactr("-j show")), exported:
        eq({name: count for name, count in said.items() if count and "lane" not in name}, wanted)
    assert "symbol_error" not in show()[0]["counters"]
    assert pmactr("links since job").startswith(
        f"CRITICAL mlx5_0/1 ({netdev_of(port)}), 100 Gb/s Ethernet; mlx5_0/1: symbol_error +500,")

    port.set(link=0)
    wait(lambda: "the link is down (no cable)" in pmactr("check", check=False).stdout)
    assert "(No cable)" in run("ethtool", netdev_of(port))


def test_the_transport_is_counted_over_a_wrap_and_not_over_a_restart():
    use_state()
    port = mlx5(q_start=2 ** 32 - 5)
    load()
    port.reach("ok")
    pmactr("mark job")
    port.set(q_events=10)
    wait(lambda: read(f"{port.path}/hw_counters/local_ack_timeout_err"), "5")
    eq(sampled(pmactr("-j show since job")), {"transport_timeouts": 10, "retries_exhausted": 20,
                                              "sequence_errors": 280, "receiver_not_ready": 960})
    sim("unbind", "mlx5_0")
    sim("bind", "mlx5_0")
    eq(sampled(pmactr("-j show since job")), {})


def test_the_uplink_of_a_card_in_switchdev_mode_is_judged():
    def check():
        return pmactr("check", check=False).stdout

    use_state()
    port = mlx5("mlx5_switchdev")
    load()
    wait(lambda: check().startswith("OK: 1 link active, 1 port within limits"))
    pmactr("ack")
    port.set(eth_symbols=5000)
    wait(lambda: check().startswith("CRITICAL: mlx5_0/1: symbol_error"))
    port.set(link=0)
    wait(lambda: "the link is down (no cable)" in check())


def test_a_netdev_that_the_host_sets_down_has_no_bad_cable():
    def is_logged(text, count):
        wait(lambda: pmactr("log").count(f'"{name}": the link is {text}'), count)

    use_state()
    port = mlx5("mlx5_roce")
    name = netdev_of(port)
    load()
    recorder = subprocess.Popen(["pmactr", "record"])
    defer(recorder.wait)
    defer(recorder.terminate)
    wait(lambda: "recorder" not in pmactr("check", check=False).stdout)
    for count in 1, 2, 3:
        run("ip", "link", "set", name, "down")
        is_logged("down", count)
        run("ip", "link", "set", name, "up")
        is_logged("active", count)
    wait(lambda: pmactr("check", check=False).returncode, 0)
    assert "down 3 times, which is not held against it" in pmactr("links all")


def test_a_dead_member_of_a_bond_is_found():
    """The model has no link aggregation, so the bond's RDMA device is Soft-RoCE's."""
    use_state()
    ports = mlx5("mlx5_roce"), adapter("mlx5_1", kind="mlx5_roce")
    names = [netdev_of(port) for port in ports]
    run("modprobe", "-a", "rdma_rxe", "bonding")
    run("ip", "link", "add", "pmactr-bond", "up", "type", "bond", "miimon", "100")
    defer(run, "ip", "link", "del", "pmactr-bond")
    run("ip", "-batch", "-", input="".join(
        f"link set {name} down\nlink set {name} master pmactr-bond\n" for name in names))
    run("rdma", "link", "add", "rxebond", "type", "rxe", "netdev", "pmactr-bond")
    defer(run, "rdma", "link", "del", "rxebond")
    load()
    wait(lambda: pmactr("check rxebond", check=False).returncode, 0)
    ports[1].set(link=0)
    wait(lambda: pmactr("check rxebond", check=False).stdout,
         f"CRITICAL: rxebond/1: the link of {names[1]} is down (no cable)\n")
    assert "ACTIVE" in read(f"{IB}/rxebond/ports/1/state")


main(globals())
