#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The debugfs tree, and the files on the module's own workings."""
import glob
import json
import os
import re
import time

from lib import adapter, eq, load, log, main, netns, run, sim, unload, wait

DEBUGFS = "/sys/kernel/debug/pmactr"


def test_counters():
    port = adapter()
    port.event(symbol_error=70000, link_downed=5, port_rcv_data=9)
    load()
    port.check(["symbol_error"], symbol_error=4465)
    port.perfquery("-R", reset_mask="0x0004")
    port.event(symbol_error=2)
    port.check(["symbol_error", "link_downed"], symbol_error=4465)

    rows = {line.split()[0]: " ".join(line.split()[1:])
            for line in port.debug("counters").splitlines()}
    eq(rows.pop("name"), "source width last total ceilings own_clears foreign_clears")
    eq(sorted(rows), sorted(port.totals()))
    eq(rows["symbol_error"], "PortCounters 16 2 65537 1 1 0")
    eq(rows["link_downed"], "PortCounters 8 0 5 0 0 1")
    eq(rows["port_rcv_data"], "PortCountersExtended 64 9 9 0 0 0")


def test_stats():
    port = adapter(mask=0x5300, mask2=2, latency_us=3000)
    calls = port.get("calls")
    port.set(fault="busy", fault_count=2)
    load(interval_ms=3600000, max_age_ms=3600000)
    wait(lambda: port.stats()["sweeps"], 1)
    stats = port.stats()
    eq([stats[name] for name in ("cap_mask", "cap_mask2", "gets", "replies", "busy", "sets")],
       [0x5300, 2, port.get("calls") - calls, 3, 2, 0])
    assert 3000 <= stats["latency_mean_us"] <= stats["latency_max_us"]


def test_errors_keeps_the_last_ones():
    log.allow("failing|recovered")
    port = adapter(lid=123)
    load(interval_ms=10)
    port.check()
    eq(port.debug("errors"), "")
    for count in range(2, 42, 2):
        port.set(fault="refuse", fault_attr=0x1d, fault_count=2)
        wait(lambda: port.stats()["refusals"], count)
        port.await_calls(2)

    lines = port.debug("errors").splitlines()
    eq((len(lines), lines), (32, sorted(lines)))
    assert re.fullmatch(time.strftime("%Y", time.gmtime()) + r"-\S+T\S+\.\d{6}Z lid 123 port 1 "
                        r"method Get class 0x04 attr 0x001d tid 0x[0-9a-f]{16} status 0x001c "
                        r"error -(EREMOTEIO|121)", lines[-1]), lines[-1]


def test_each_file_needs_cap_net_admin():
    adapter()
    load()
    paths = [path for path in glob.glob(f"{DEBUGFS}/sim0/**", recursive=True)
             if os.path.isfile(path)]
    eq((len(paths), {os.stat(path).st_mode & 0o777 for path in paths}), (12, {0o400}))
    result = run("setpriv", "--bounding-set=-net_admin", "cat", *paths, check=False)
    eq((result.stdout, result.stderr.count("Operation not permitted")), ("", 12))


def test_the_directory_follows_its_device():
    def names():
        return [name for name in os.listdir(DEBUGFS) if name.startswith("sim")]

    netns.create()
    adapter()
    load(exclude="sim0")
    run("rdma", "dev", "set", "sim0", "name", "simnew")
    eq(names(), ["simnew"])
    [device] = json.loads(run("rdma", "-j", "dev", "show", "simnew"))
    run("rdma", "dev", "set", "simnew", "netns", netns.NAME)
    eq(names(), [f"simnew@{device['ifindex']}"])
    sim("del", "sim0")
    eq(names(), [])
    unload()
    assert not os.path.exists(DEBUGFS)


main(globals())
