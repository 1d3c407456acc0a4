#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Watches on ibsim, through the real mlx5 driver's own QP0 and QP1."""
from lib import eq, load, main, mlx5, wait
from lib.command import pmactr, totals
from lib.ibsim import Fabric


def test_a_peer_a_guid_and_discover():
    def errors():
        return totals("symbol_error", "mlx5_0")

    fabric = Fabric(leaves=2, spines=1, add_adapter=mlx5)
    fabric.set("leaf0", 1, symbol_error=3)
    fabric.set("leaf1", 3, symbol_error=8)
    load(interval_ms=200)
    pmactr("watch add mlx5_0/1 peer")
    wait(errors, {"leaf0/1": 3})

    pmactr(f"watch add mlx5_0/1 guid {fabric.guids['leaf1']:#x}")
    wait(errors, {"leaf0/1": 3, "leaf1/1": 0, "leaf1/2": 0, "leaf1/3": 8})

    pmactr("watch load - replace", input=pmactr("discover"))
    wait(lambda: list(errors().values()).count(0), 6)
    eq({port: total for port, total in errors().items() if total}, {"leaf0/1": 3, "leaf1/3": 8})


main(globals())
