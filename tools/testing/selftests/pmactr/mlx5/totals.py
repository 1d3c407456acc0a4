#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The main job, through the real mlx5 driver."""
import json

from lib import ERRORS, TRAFFIC, burst, cases, eq, load, main, mlx5, run, wait
from lib.command import pmactr, show
from lib.sim import CASTS


@cases("agent", "direct")
def test_past_the_ceiling_and_a_foreign_clear(transport):
    port = mlx5()
    port.event(**burst(2))
    load(transport=transport, interval_ms=50)
    # The driver gives the function's traffic, which in the model is half of the port's.
    missed = {name: count // 2 for name, count in port.truth(TRAFFIC + CASTS).items()
              if transport == "direct"}
    port.check(**missed)
    eq((port.status("transport"), sorted(port.totals())),
       (transport, sorted([*ERRORS, *TRAFFIC, *CASTS, "port_xmit_wait"])))

    for _ in range(3):
        port.event(symbol_error=62000)
        port.check(**missed)
    eq((port.total("symbol_error"), port.hw_counters()["pma_symbol_error"],
        port.counter("symbol_error"), port.get("sets")), (186002, 186002, 186002, 3))

    port.perfquery("-R", reset_mask="0x8")
    port.check(["port_rcv_errors"], **missed)
    port.event(port_rcv_errors=7)
    port.check(["port_rcv_errors"], **missed)


def test_rdma_statistic_shows_the_adapter_and_its_companion():
    port = mlx5()
    port.event(**burst())
    load()
    port.check()
    companion = port.companion()
    wait(companion.hw_counters, port.totals())

    shown = {link["ifname"]: link for link in json.loads(run("rdma", "-j", "statistic", "show"))}
    eq(set(shown), {"mlx5_0", companion.device})
    eq(shown["mlx5_0"]["out_of_buffer"], 0)
    eq({name: shown[companion.device][name] for name in port.totals()}, port.totals())


def test_the_optional_groups():
    port = mlx5()
    port.event(rcv_looping_errors=3, fec_uncorrectable_blocks=5)
    load(groups="details,fec")
    wait(lambda: (port.total("rcv_looping_errors"), port.total("fec_uncorrectable_blocks")), (3, 5))


def test_errors_from_before_the_link_came_up_are_not_new():
    port = mlx5(link=0, mask2=2)
    port.event(local_link_integrity_errors=40)
    load(interval_ms=50)
    wait(lambda: port.total("local_link_integrity_errors"), 15)
    port.set(link=1)
    wait(lambda: port.total("local_link_integrity_errors"), 40)

    [shown] = show()
    eq((shown["initial"]["local_link_integrity_errors"], shown["rise_age_ms"]), (40, {}))
    eq(pmactr("check", check=False).returncode, 0)
    port.event(local_link_integrity_errors=1)
    wait(lambda: pmactr("check", check=False).returncode, 2)


main(globals())
