#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Module parameters."""
import errno
import os

from lib import IB, adapter, cases, eq, load, log, main, param, raises, run

DEFAULTS = {"interval_ms": "1000", "max_age_ms": "10", "clear": "Y", "transport": "auto",
            "companion": "Y", "exclude": "", "vfs": "N"}


def test_defaults():
    load()
    eq({name: param(name) for name in os.listdir("/sys/module/pmactr/parameters")}, DEFAULTS)


def test_bad_values_change_nothing():
    load()
    for name, values in {"interval_ms": [9, 3600001, -1, "1s", 1 << 32, ""],
                         "max_age_ms": [3600001, -1, "x"], "clear": ["never", 10, ""]}.items():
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
    roce, port = adapter("simroce", kind="mlx5_roce"), adapter()
    calls = roce.get("calls")
    load(transport="agent")
    port.check()
    assert_left_alone(roce, calls)


def test_companion_off():
    port = adapter()
    before = os.listdir(IB)
    load(companion="off")
    port.check()
    eq((os.listdir(IB), port.status("companion")), (before, ""))


main(globals())
