#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The metrics, through the real promtool and node_exporter."""
import os
import re
import tempfile

from lib import adapter, defer, eq, load, main, read, run, switch, unload, wait
from lib.command import pmactr, remote, watch
from lib.exporter import scrape
from lib.host import TOOLS

WRITER = f"{TOOLS}/prometheus/write-textfile"
LOCAL = 'device="sim0",port="1"'


def samples(text):
    return dict(line.rsplit(" ", 1) for line in text.split("\n") if line.startswith("pmactr_"))


def start():
    port = adapter(mask=0x9200)
    port.event(port_xmit_data=(1 << 64) - 3, port_rcv_data=1000, link_downed=255, VL15_dropped=4)
    node = switch("leaf", 100, ports=2, description=b'"a"\\\n\xff\r}'.hex())
    node.event(symbol_error=77)
    load()
    watch("lid 100")
    wait(lambda: [port["state"] for port in remote().values()], ["ok", "ok"])
    port.reach("ok")
    return f'guid="0x{node.get("guid"):016x}"'


def directory():
    made = tempfile.TemporaryDirectory()
    defer(made.cleanup)
    return made.name


def test_metrics_pass_promtool():
    guid = start()
    adapter("simopa", kind="hfi1").event(port_rcv_data=1000)
    adapter('sim"q', link=0)
    pmactr('watch load -', input='sim"q/1 peer\nsim"q/1 lid 9 ports 1-2')
    wait(lambda: samples(pmactr("metrics")).get(
        'pmactr_port_rcv_data_bytes_total{device="simopa",port="1"}'), "8000")

    run("bash", "-o", "pipefail", "-c", "pmactr metrics | promtool check metrics")
    got = samples(pmactr("metrics"))
    for name, value in {
        f"pmactr_port_xmit_data_bytes_total{{{LOCAL}}}": 4 * ((1 << 64) - 3),
        f"pmactr_vl15_dropped_total{{{LOCAL}}}": 4,
        f'pmactr_lower_bound{{{LOCAL},counter="link_downed"}}': 1,
        f'pmactr_lower_bound{{{LOCAL},counter="symbol_error"}}': 0,
        f'pmactr_symbol_error_total{{{LOCAL},{guid},remote_port="1"}}': 77,
        f"pmactr_port_up{{{LOCAL}}}": 1,
        'pmactr_port_up{device="sim\\"q",port="1",lid="9",remote_port="2"}': 0,
    }.items():
        eq(got.get(name), str(value), name)
    assert 0 <= float(got[f"pmactr_port_age_seconds{{{LOCAL}}}"]) < 60


def test_node_exporter_serves_the_totals():
    guid, path = start(), directory()
    run(WRITER, path)
    text = scrape("--collector.textfile", f"--collector.textfile.directory={path}")
    assert "node_textfile_scrape_error 0" in text
    # It gives each series all labels of its family, some of them empty.
    got = samples(re.sub(r',\w+=""', "", text))
    eq(got[f"pmactr_port_rcv_data_bytes_total{{{LOCAL}}}"], "4000")
    eq([value for name, value in got.items() if name.startswith("pmactr_symbol_error_total")
        and guid in name], ["77", "0"])
    assert 'description="\\"a\\"\\\\\\n\ufffd' in text


def test_the_file_is_replaced_whole_or_removed():
    start()
    path = directory()
    run(WRITER, path)
    with open(f"{path}/pmactr.prom", newline="") as old:
        before = read(old.name)
        run(WRITER, path)
        assert os.stat(old.name).st_ino != os.fstat(old.fileno()).st_ino
        eq(old.read().rstrip("\n"), before)
    eq((os.listdir(path), os.stat(old.name).st_mode & 0o777), (["pmactr.prom"], 0o644))

    unload()
    eq((run(WRITER, path, check=False).returncode, os.listdir(path)), (1, []))


main(globals())
