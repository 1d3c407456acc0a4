# SPDX-License-Identifier: GPL-2.0
"""The metrics, through the real promtool and node_exporter."""
import os
import re
import subprocess
from pathlib import Path

from fake_module import Module, directory
from fake_netdev import Netdev, write
from ktap import eq
from lib.exporter import scrape
from machine import roce
from messages import COUNTERS, OPTIONAL, TOP, link, port

WRITER = TOP / "tools/pmactr/prometheus/write-textfile"
LOCAL = 'device="sim0",port="1"'
GUID = 'guid="0x0002c90300000064"'
FAR = f'{LOCAL},{GUID},remote_port="1"'


def samples(text):
    return dict(line.rsplit(" ", 1) for line in text.split("\n") if line.startswith("pmactr_"))


def fabric():
    zeros = dict.fromkeys(COUNTERS, 0)
    leaf = {"lid": 100, "guid": 0x0002c90300000064, "description": b'"a"\\\n\xff\r}'}
    down = {"device": 'sim"q', "state": "link_down"}
    return Module([
        port(1, {**zeros, "port_xmit_data": (1 << 64) - 3, "port_rcv_data": 1000,
                 "link_downed": 255, "VL15_dropped": 4}, lower_bound=["link_downed"], age_ms=1005),
        port(1, {**zeros, "symbol_error": 77}, remote_port=1, initial={"symbol_error": 70},
             rise_age_ms={"symbol_error": 2500}, saturated=["link_downed"], start_time_ms=1500,
             link=link(1, best=(4, "EDR")), **leaf),
        port(1, zeros, remote_port=2, link=link(0), **leaf),
        port(1, {"port_rcv_data": 1000}, device="simopa", data_octets=8),
        port(**down), port(lid=0, peer=True, **down),
        port(lid=9, remote_port=1, **down), port(lid=9, remote_port=2, **down)])


def write_textfile(path):
    result = fabric().run(WRITER, path)
    eq((result.returncode, result.stderr), (0, ""))


def test_they_pass_promtool():
    path = directory()
    write_textfile(path)
    with open(f"{path}/pmactr.prom") as file:
        result = subprocess.run(["promtool", "check", "metrics"], stdin=file, capture_output=True)
    eq(result.returncode, 0, result.stderr)


def test_values():
    got = samples(fabric().pmactr("metrics"))
    for name, value in {
        f"pmactr_port_xmit_data_bytes_total{{{LOCAL}}}": 4 * ((1 << 64) - 3),
        'pmactr_port_rcv_data_bytes_total{device="simopa",port="1"}': 8000,
        f"pmactr_vl15_dropped_total{{{LOCAL}}}": 4,
        f'pmactr_lower_bound{{{LOCAL},counter="link_downed"}}': 1,
        f'pmactr_lower_bound{{{LOCAL},counter="symbol_error"}}': 0,
        f'pmactr_symbol_error_total{{{LOCAL},{GUID},remote_port="1"}}': 77,
        f"pmactr_port_up{{{LOCAL}}}": 1,
        'pmactr_port_up{device="sim\\"q",port="1",lid="9",remote_port="2"}': 0,
        f"pmactr_port_age_seconds{{{LOCAL}}}": "1.005",
        f'pmactr_port_start_time_seconds{{{FAR}}}': "1.500",
        f'pmactr_initial{{{FAR},counter="symbol_error"}}': 70,
        f'pmactr_rise_age_seconds{{{FAR},counter="symbol_error"}}': "2.500",
        f'pmactr_saturated{{{FAR},counter="link_downed"}}': 1,
        f'pmactr_link_degraded{{{FAR}}}': 1,
        f'pmactr_link_rate_bytes_per_second{{{FAR}}}': 3125000000,
        f'pmactr_link_info{{{FAR},state="active",phys_state="link_up",lanes="1",speed="EDR"}}': 1,
        f'pmactr_link_up{{{LOCAL},{GUID},remote_port="2"}}': 0,
    }.items():
        eq(got.get(name), str(value), name)


def test_node_exporter_serves_the_totals():
    path = directory()
    write_textfile(path)
    text = scrape("--collector.textfile", f"--collector.textfile.directory={path}")
    assert "node_textfile_scrape_error 0" in text
    # It gives each series all labels of its family, some of them empty.
    got = samples(re.sub(r',\w+=""', "", text))
    eq(got[f"pmactr_port_rcv_data_bytes_total{{{LOCAL}}}"], "4000")
    eq([value for name, value in got.items() if name.startswith("pmactr_symbol_error_total")
        and GUID in name], ["77", "0"])
    assert 'description="\\"a\\"\\\\\\n\ufffd' in text


def test_the_file_is_replaced_whole_or_removed():
    path = directory()
    write_textfile(path)
    with open(f"{path}/pmactr.prom", "rb") as old:
        before = Path(old.name).read_bytes()
        write_textfile(path)
        assert os.stat(old.name).st_ino != os.fstat(old.fileno()).st_ino
        eq(old.read(), before)
    eq((os.listdir(path), os.stat(old.name).st_mode & 0o777), (["pmactr.prom"], 0o644))

    Module(loaded=False).run(WRITER, path)
    eq([line for line in open(old.name) if line[0] != "#"],
       ["pmactr_check_incomplete 1\n", "pmactr_check_status 3\n"])
    eq((Module().run(WRITER, path, "local", "nonsense").returncode, os.listdir(path)), (1, []))


def test_json_has_the_same_samples():
    listed = fabric().json("metrics")
    eq(len(listed), len(samples(fabric().pmactr("metrics"))))
    assert {"name": "pmactr_port_xmit_data_bytes_total", "value": 4 * ((1 << 64) - 3),
            "labels": {"device": "sim0", "port": "1"}} in listed


def test_brief_is_a_third_and_has_errors_at_zero():
    totals = {**dict.fromkeys(COUNTERS, 0), "port_rcv_data": 10 ** 15, "port_xmit_data": 10 ** 15}
    module = Module([port(1, totals, device="mlx5_0", lid=lid, guid=lid, remote_port=number,
                          link=link()) for lid in range(1, 101) for number in range(1, 37)])
    text = module.pmactr("metrics brief")
    assert len(samples(text)) <= 180045 / 3 and len(text) <= 20e6 / 3
    for name, (kind, _) in COUNTERS.items():
        if kind == "ERROR":
            eq(text.count(f"\npmactr_{name.lower()}_total{{"), 3600, name)


def test_brief_feeds_every_rule_and_panel():
    troubled = Module([
        port(1, dict.fromkeys([*COUNTERS, *OPTIONAL], 0), link=link(1, best=(4, "EDR")),
             state="failing", saturated=["link_downed"]),
        port(1, lid=5, guid=5, remote_port=1, link=link(0, best=(4, "EDR")))])
    have = {name.split("{")[0] for name in samples(troubled.pmactr("metrics brief"))}

    host, one = roce(Netdev("eth0"), counted=False)
    for name in "tx_bytes", "rx_bytes", "local_ack_timeout_err", "packet_seq_err":
        write(one.adapter.path / "ports/1/hw_counters" / name, 0)
    host.record((2, lambda: None))
    have |= {name.split("{")[0] for name in samples(host.pmactr("metrics brief"))}
    for name in "pmactr.rules.yml", "dashboard.json":
        eq(set(re.findall(r"pmactr_\w+", (WRITER.parent / name).read_text())) - have, set(), name)
