# SPDX-License-Identifier: GPL-2.0
"""Every command gives the same number for a port, whichever source has it."""
import json

from fake_netdev import Netdev, write
from hosts import MINUTE
from ktap import cases, eq
from machine import Machine, roce

# The port's files with what each gains, and the counters that those are to give.
KINDS = {
    "efa": ({"hw_counters/tx_bytes": 10 ** 12, "hw_counters/rx_bytes": 5,
             "hw_counters/rx_drops": 77, "hw_counters/retrans_timeout_events": 9},
            {"xmit_bytes": 10 ** 12, "rcv_bytes": 5, "rcv_drops": 77, "transport_timeouts": 9}),
    "ionic": ({"hw_counters/tx_rdma_ucast_bytes": 10 ** 12 - 1,
               "hw_counters/tx_rdma_mcast_bytes": 1, "hw_counters/rx_rdma_mtu_discard_pkts": 77},
              {"xmit_bytes": 10 ** 12, "rcv_drops": 77}),
    "mlx4": ({"counters/port_xmit_data": 10 ** 12 // 4, "counters/symbol_error": 3,
              "hw_counters/sq_num_to": 9}, {"xmit_bytes": 10 ** 12, "transport_timeouts": 9}),
    "infiniband": ({"counters/port_xmit_data": 10 ** 12 // 4, "counters/symbol_error": 3},
                   {"xmit_bytes": 10 ** 12, "symbol_error": 3}),
}


def sampled(row):
    return {one["counter"]: one["count"] for one in row.get("sampled", []) if one["count"]}


def numbers(host, device, gain):
    """What each command says of that device, once it has gained something."""
    def row(text):
        [found] = [one for one in json.loads(text) if one["device"] == device]
        return found

    host.pmactr("mark job")
    module = host.module()
    module.act = lambda: (gain(), host.module(), MINUTE)[-1]
    top = row(module.pmactr("-j top count 1 interval 60", env={"TEST_ACTS": "1"}))
    host.wait(MINUTE)
    return top, {
        "top": sampled(top), "show": sampled(row(host.pmactr("-j show"))),
        "show since": sampled(row(host.pmactr("-j show since job"))),
        "metrics": {one["name"][14:-6]: one["value"] for one in host.json("metrics brief")
                    if one["name"].startswith("pmactr_driver_") and one["value"]}}


@cases(*((kind, loaded) for kind in KINDS for loaded in (True, False)))
def test_a_port_that_the_module_does_not_count(kind, loaded):
    files, wanted = KINDS[kind]
    host = Machine(0)
    one = host.add("dev0", "0000:4f:00.0",
                   layer="InfiniBand" if kind == "infiniband" else "Unknown")
    one.adapter.counted, host.loaded = False, loaded
    host.limits("module optional\n")

    def put(factor):
        for name, count in files.items():
            write(one.adapter.path / "ports/1" / name, count * factor)

    put(0)
    top, said = numbers(host, "dev0", lambda: put(1))
    eq(said, dict.fromkeys(said, wanted))
    eq(round(top["xmit_bits_per_second"] * 60 / 8), 10 ** 12)

    put(0)
    job = "; ".join(f"echo {count} >{one.adapter.path}/ports/1/{name}"
                    for name, count in files.items())
    report = host.module().run("pmactr", "stat", "--", "sh", "-c", job).stderr
    for text in "1.0TB", *(f"{name} +{count}" for name, count in wanted.items()
                           if "bytes" not in name):
        assert text in report, report


def test_errors_and_pauses_on_roce():
    eth0 = Netdev("eth0", symbols=0, fcs=0, lost_blocks=0, mended_blocks=0, losses=0, pauses=0,
                  pauses_sent=0)
    host, one = roce(eth0)
    one.totals = {"port_xmit_data": 0}
    host.pmactr("record once")
    top, said = numbers(host, "roce0", lambda: eth0.add(symbols=500, pauses=20))
    eq(said, dict.fromkeys(said, {"symbol_error": 500, "pauses_received": 20}))
    eq((top["errors"], top["netdevs"]), ({"symbol_error": 500}, ["eth0"]))
    host.expect(2, "symbol_error +500")
    assert "pmactr_symbol_error_total{device=\"roce0\"" not in host.pmactr("metrics")

    for words in "links", "show", "top count 1":
        assert "roce0/1 (eth0)" in host.pmactr(words), words
    assert "500  the driver's own" in host.pmactr("show")


def test_without_the_module_show_gives_what_there_is_and_says_what_is_missing():
    host, _ = roce(Netdev("eth0"))
    host.loaded = False
    result = host.run("show")
    eq((result.returncode, "7000" in result.stdout, "not loaded" in result.stderr), (1, True, True))
