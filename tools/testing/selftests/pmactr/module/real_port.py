#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The totals on the adapter's own port, and what its counters/ shows meanwhile."""
import errno
import os

from lib import (ERRORS, IB, adapter, burst, cases, defer, eq, load, main, param, read, run, sim,
                 unload, wait)
from lib.command import pmactr, use_state
from lib.exporter import exporter
from lib.readers import Reader


def nodes(port):
    """A file that has been made again has another inode."""
    return {f"{folder}/{entry.name}": entry.inode() for folder in ("counters", "hw_counters")
            if os.path.exists(f"{port.path}/{folder}")
            for entry in os.scandir(f"{port.path}/{folder}")}


def remade(port, before):
    return sorted(name for name, inode in before.items() if nodes(port).get(name) != inode)


def cleared(port):
    """Have pmactr clear symbol_error, on a link that has had traffic and is idle now."""
    port.event(symbol_error=62000, port_rcv_packets=500)
    wait(lambda: port.get("sets"), 1)
    port.check()
    eq((port.counter("symbol_error"), port.perfquery()["SymbolErrorCounter"]), (62000, "0"))
    return port


@cases("plain", "mthca")
def test_hw_counters_has_each_total_and_is_left_as_it_was(kind):
    port = adapter(kind=kind)
    before, folders = nodes(port), os.listdir(port.path)
    eq("hw_counters" in folders, kind == "plain")
    port.event(**burst())
    load()
    port.check()
    own = {"out_of_buffer": 0} if kind == "plain" else {}
    eq(port.hw_counters(), {**own, **{f"pma_{name}": n for name, n in port.totals().items()}})
    eq(os.listdir(IB), ["sim0"])
    unload()
    eq((nodes(port), sorted(os.listdir(port.path))), (before, sorted(folders)))


def test_loading_disturbs_no_monitor_that_keeps_its_files_open():
    def values():
        return {name: os.pread(fd, 32, 0) for name, fd in files.items()}

    port = adapter()
    port.event(symbol_error=60000, link_downed=200)
    files = {name: os.open(f"{port.path}/{name}", os.O_RDONLY) for name in nodes(port)}
    for fd in files.values():
        defer(os.close, fd)
    before = values()
    load(interval_ms=20)
    port.check()
    eq(values(), before)
    unload()
    eq(values(), before)


@cases("agent", "direct")
def test_a_tight_reader_never_sees_a_clear(transport):
    def read_on():
        try:
            value = port.counter("symbol_error")
        except OSError as error:
            # The file is exchanged once, at the first clear.
            assert error.errno in (errno.ENOENT, errno.ENODEV) and seen[-1] < 2 * 65536, error
            return False
        assert seen[-1] <= value <= port.get("symbol_error"), (seen[-1], value)
        seen.append(value)
        return value > 2 * 65536

    port, seen = adapter(latency_us=5000), [0]
    before = nodes(port)
    load(transport=transport, interval_ms=100)
    port.check()
    Reader(read_on, nice=0)
    sim("rate", port.target, symbol_error=100000)
    wait(lambda: port.get("sets") >= 5 and port.total("symbol_error") > 3 * 65536)
    assert set(remade(port, before)) <= {"counters/symbol_error"}


def test_perfquery_still_zeroes_it_after_a_repair_on_an_idle_link():
    port = adapter(kind="like_mlx5")
    load(interval_ms=50)
    cleared(port).set(link=0)
    port.reach("link_down")
    port.set(link=1)
    port.check()
    eq(port.counter("symbol_error"), 62000)

    port.perfquery("-R")
    wait(lambda: port.counter("symbol_error"), 0)
    port.event(symbol_error=7)
    wait(lambda: (port.counter("symbol_error"), port.total("symbol_error")), (7, 62007))
    unload()
    port.event(symbol_error=1)
    eq(port.counter("symbol_error"), 8)


def test_a_reload_of_the_module_or_the_driver_carries_it_over():
    use_state()
    port = adapter(bus="0000:3b:00.0")
    load(interval_ms=50)
    cleared(port)
    sim("unbind", "sim0")
    sim("bind", "sim0")
    eq(port.counter("symbol_error"), 62000)
    port.check()

    pmactr("suspend")
    unload()
    load(suspended=1)
    pmactr("resume")
    eq(port.counter("symbol_error"), 62000)

    # A reset while no module counts is noticed too.
    pmactr("suspend")
    unload()
    port.perfquery("-R")
    load(suspended=1)
    pmactr("resume")
    port.reach("ok")
    eq((port.counter("symbol_error"), port.total("symbol_error")), (0, 62000))


def test_narrow_traffic_is_carried_too():
    port = adapter(kind="mthca")
    load(interval_ms=50)
    for sets in 1, 2:
        port.event(port_xmit_data=31 << 27)
        wait(lambda: port.get("sets"), sets)
        port.check()
    eq(port.counter("port_xmit_data"), 62 << 27)


@cases(0, 2)
def test_totals_in_counters(mask2):
    def shown():
        return {name: port.counter(name) for name in names}

    names = [*ERRORS, "port_xmit_wait"]
    port = adapter(kind="like_mlx5", mask2=mask2)
    port.event(**burst(2))
    load(totals_in_counters=1, interval_ms=50)
    for _ in range(2):
        port.event(link_downed=240)
        port.check()
    port.perfquery("-R")
    wait(lambda: bool(port.lower_bound()), not mask2)
    eq(shown(), port.truth(names))
    # The driver's traffic is that of one function, which here is half of the port's.
    eq(port.counter("port_rcv_data"), port.total("port_rcv_data") // 2)

    param("totals_in_counters", 0)
    eq(shown(), dict.fromkeys(names, 0))
    run("rdma", "dev", "set", "sim0", "name", "simnew")
    port.device = "simnew"
    param("totals_in_counters", 1)
    eq(shown(), port.truth(names))


def test_node_exporter_sees_no_fall_and_no_other_device():
    def lines(name):
        return [line for line in scrape().splitlines() if line.startswith(name)]

    port = adapter()
    port.event(link_downed=250)
    with exporter("--collector.infiniband") as scrape:
        before = lines("node_infiniband_")
        load(interval_ms=50)
        wait(lambda: port.get("sets"), 1)
        port.check()
        eq(lines("node_infiniband_"), before)
        assert 'node_infiniband_link_downed_total{device="sim0",port="1"} 250' in before

        param("totals_in_counters", 1)
        port.perfquery("-R")
        port.event(link_downed=150)
        wait(lambda: read(f"{port.path}/hw_counters/pma_link_downed"), "400")
        eq(lines("node_infiniband_link_downed"),
           ['node_infiniband_link_downed_total{device="sim0",port="1"} 400'])


main(globals())
