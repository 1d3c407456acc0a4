#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Module parameters."""
import errno
import os

from lib import (COMPANIONS, adapter, burst, cases, eq, load, log, main, netns, param, raises, run,
                 sim, switch, wait)
from lib.command import pmactr, show, totals, watch
from lib.sim import SimPort

DEFAULTS = {"interval_ms": "1000", "max_age_ms": "10", "clear": "Y", "transport": "auto",
            "companion": "Y", "exclude": "", "vfs": "N", "sub_devices": "N", "smp_window": "4",
            "groups": "", "suspended": "N", "totals_in_counters": "N"}


def test_defaults():
    load()
    eq({name: param(name) for name in os.listdir("/sys/module/pmactr/parameters")}, DEFAULTS)


def test_bad_values_change_nothing():
    load()
    for name, values in {"interval_ms": [9, 3600001, -1, "1s", 1 << 32, ""],
                         "max_age_ms": [3600001, -1, "x"], "clear": ["seldom", 20, ""],
                         "vfs": ["maybe"], "companion": [2],
                         "exclude": ["a/", "/1", "a/x", "a/01", "a/1/2", "a/1 ", ",", "a,,b/1"]
                         }.items():
        for value in values:
            raises(errno.EINVAL, param, name, value)
        eq(param(name), DEFAULTS[name])
    for name, value in ("interval_ms", "10"), ("interval_ms", "3600000"), ("max_age_ms", "0"):
        param(name, value)
        eq(param(name), value)


@cases("exclude=LONG", "interval_ms=0", "transport=smp", "transport=", "companion=2",
       "vfs=maybe", "exclude=a,,b", "exclude=a,", 'exclude="a b"')
def test_a_bad_value_stops_the_load(option):
    log.allow("invalid for parameter|xxxx")
    name, value = option.replace("LONG", "x" * 1024).split("=")
    raises(errno.EINVAL, load, **{name: value})
    assert not os.path.exists("/sys/module/pmactr")


def assert_left_alone(port, calls):
    eq([name for name in os.listdir(port.path) if name.startswith("pma_")], [])
    eq(port.get("calls"), calls)


def test_exclude_prevents_even_the_first_query():
    skipped = [adapter("sima1"), adapter("simb", bus="0000:3b:00.1")]
    port = adapter("simc", bus="0000:3c:00.1")
    calls = [other.get("calls") for other in skipped]
    load(exclude="sima[0-9],0000:3b:*", interval_ms=10)
    port.check()
    run("rdma", "dev", "set", "sima1", "name", "simx")
    skipped[0].device = "simx"
    port.check()
    for other, before in zip(skipped, calls):
        assert_left_alone(other, before)


def test_exclude_silences_one_port_and_the_rest_keep_their_totals():
    log.allow("failing")
    adapter(ports=3, bus="0000:3b:00.0")
    first, silent, last = ports = [SimPort("sim0", number) for number in (1, 2, 3)]
    sim("event", "sim0", symbol_error=62000)
    load(interval_ms=10)
    for port in ports:
        port.check()
    name = first.companion().device
    silent.set(fault="refuse")
    silent.reach("failing")

    param("exclude", "sim0/2")
    calls = silent.get("calls")
    for port in first, last:
        port.event(**burst())
        port.check()
        wait(lambda: port.companion().hw_counters() == port.totals())
    assert_left_alone(silent, calls)
    eq([port["port"] for port in show()], [1, 3])
    assert "exclude" in pmactr("watch add sim0/2 peer", check=False).stderr
    raises(errno.EINVAL, param, "exclude", "sim0/1,sim0/")
    eq((param("exclude"), first.status("state")), ("sim0/2", "ok"))

    # The hardware counter was cleared long ago, so only the kept total can be right.
    silent.set(fault="none")
    silent.event(symbol_error=1)
    param("exclude", "0000:3b:*/3")
    silent.check()
    assert_left_alone(last, last.get("calls"))
    wait(lambda: sorted(os.listdir(f"{COMPANIONS}/{name}/ports")), ["1", "2"])

    param("exclude", "sim*")
    wait(lambda: os.path.exists(f"{COMPANIONS}/{name}"), False)
    param("exclude", "")
    for port in ports:
        port.check()
    eq(first.companion().device, name)


def test_exclude_stops_the_ports_watches_until_it_is_back():
    adapter()
    switch("sw", 100, ports=1, mask2=0)
    sim("event", "sw/1", symbol_error=62000)
    load(interval_ms=10)
    watch("lid 100 clear")
    wait(lambda: totals("symbol_error"), {"sw/1": 62000})
    wait(lambda: sim("get", "sw")["sets"] > 0)
    param("exclude", "sim0/1")
    eq((show(), pmactr("watch list")), ([], ""))
    param("exclude", "")
    wait(lambda: totals("symbol_error"), {"sw/1": 62000})


def test_exclude_follows_a_rename():
    old, new = adapter("simold", bus="0000:3b:00.0"), adapter("simraw", bus="0000:5e:00.0")
    load(exclude="simold/1,simnew")
    new.check()
    for port, name in (old, "simx"), (new, "simnew"):
        run("rdma", "dev", "set", port.device, "name", name)
        port.device = name
    param("exclude", "simold/1,simnew,other")
    eq(show(), [])
    param("exclude", "simnew")
    old.check()


def test_a_container_is_told_why_its_vf_has_no_counters():
    inside = netns.create()
    adapter("simvf", own_vf=1).event(symbol_error=4)
    load()
    run("rdma", "dev", "set", "simvf", "netns", netns.NAME)
    result = run(*inside, "pmactr", "show", check=False)
    eq((result.stdout, result.stderr.splitlines()),
       ("", ["pmactr: no port has counters", "pmactr: simvf: a virtual function; to count those, "
             "write 1 to the host's /sys/module/pmactr/parameters/vfs"]))
    param("vfs", 1)
    wait(lambda: 'pmactr_symbol_error_total{device="simvf",port="1"} 4' in
         run(*inside, "pmactr", "metrics"))


@cases("off", "on")
def test_vfs(vfs):
    vf, pf = adapter("simvf", own_vf=1), adapter("simpf")
    calls = vf.get("calls")
    load(vfs=vfs)
    pf.check()
    if vfs == "on":
        vf.check()
        eq(vf.status("transport"), "direct")
    else:
        assert_left_alone(vf, calls)


def test_transport_agent_leaves_out_a_port_that_has_none():
    roce, port = adapter("simroce", kind="like_mlx5_roce"), adapter()
    calls = roce.get("calls")
    load(transport="agent")
    port.check()
    assert_left_alone(roce, calls)
    assert "without transport=agent" in pmactr("show simroce", check=False).stderr


def test_companion_off():
    port = adapter()
    load(companion="off")
    port.check()
    eq((os.listdir(COMPANIONS), port.status("companion")), ([], ""))
    param("companion", "on")
    wait(lambda: port.companion().hw_counters() == port.totals())
    param("companion", "off")
    wait(lambda: (os.listdir(COMPANIONS), port.status("companion")), ([], ""))


main(globals())
