#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""With an ib_core that has the project's patch. host/patched.sh builds that, and runs these."""
import os

from lib import COMPANIONS, adapter, burst, defer, eq, load, main, mlx5, netns, run, unload, wait


def prefixed(port):
    return {f"pma_{name}": total for name, total in port.totals().items()}


def test_rdma_statistic_has_the_totals_on_the_adapter_and_there_is_no_companion():
    port = mlx5()
    own = port.rdma_statistic()
    port.event(**burst(2))
    load(groups="details")
    for _ in range(2):
        port.event(symbol_error=62000)
        port.check()
    port.perfquery("-R", reset_mask="0x1")
    wait(lambda: "rcv_looping_errors" in port.totals())
    eq(port.rdma_statistic(), {**own, **prefixed(port)})
    assert "pma_symbol_error 124002" in run(*netns.create(False), "rdma", "statistic", "show")
    eq((os.path.exists(COMPANIONS), port.status("companion"), run("rdma", "link").count("link ")),
       (False, "", 1))
    unload()
    eq(port.rdma_statistic(), own)


def test_a_driver_with_no_statistics_gets_them():
    port = adapter(kind="mthca")
    load()
    port.check()
    eq(port.rdma_statistic(), prefixed(port))
    unload()
    assert run("rdma", "statistic", "show", "link", port, check=False).returncode


def test_an_open_descriptor_outlives_a_clear_and_the_module():
    port = mlx5()
    fd = os.open(f"{port.path}/counters/symbol_error", os.O_RDONLY)
    defer(os.close, fd)
    port.event(symbol_error=65000, local_link_integrity_errors=3, excessive_buffer_overrun_errors=5)
    load()
    port.check()
    eq((port.get("sets"), os.pread(fd, 32, 0)), (1, b"65000\n"))
    unload()
    eq((os.pread(fd, 32, 0), port.counter("local_link_integrity_errors"),
        port.counter("excessive_buffer_overrun_errors")), (b"0\n", 3, 5))


def test_counters_that_do_not_fit_the_reply_are_mentioned():
    port = adapter(own_stats=60)
    load()
    port.check()
    result = run("rdma", "statistic", "show", "link", port, check=False)
    eq((result.returncode, "pma_symbol_error 0" in result.stdout, result.stdout.count("out_of_b"),
        "Some counters do not fit" in result.stderr), (0, True, 60, True), result)


main(globals())
