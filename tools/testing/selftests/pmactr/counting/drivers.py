#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Each driver's PMA: which transport it gets, and which counters are real."""
import glob
import os

from lib import COMPANIONS, ERRORS, TRAFFIC, adapter, burst, cases, eq, load, main, read, wait
from lib.sim import CASTS, SimPort

STANDARD = [*ERRORS, *TRAFFIC]
FULL = [*STANDARD, *CASTS, "port_xmit_wait"]
NOT_IN_OPA = ["symbol_error", "VL15_dropped", "port_rcv_switch_relay_errors", *CASTS[:2]]

# kind: transport, counters, whether a Set is sent
DRIVERS = {
    "like_mlx5_vf": ("direct", FULL, True),
    "like_mlx5_roce": ("direct", TRAFFIC + CASTS, False),
    "mlx4": ("direct", [*STANDARD, "port_xmit_wait"], True),
    "mlx4_vf": ("direct", TRAFFIC, False),
    "mlx4_roce": ("direct", TRAFFIC, False),
    "mthca": ("agent", STANDARD, True),
    "qib": ("agent", STANDARD + CASTS, True),
    "hfi1": ("direct", [name for name in STANDARD + CASTS if name not in NOT_IN_OPA], False),
    "ocrdma": ("direct", TRAFFIC, False),
    "bnxt_re": ("direct", [*TRAFFIC, *CASTS[:2], "port_rcv_errors", "port_xmit_discards",
                           "port_xmit_constraint_errors", "port_rcv_constraint_errors"], False),
    "rxe": ("direct", [*TRAFFIC, "link_downed"], False),
    "no_qp0": ("direct", FULL, True),
    "no_qp1": ("direct", FULL, True),
    "grh": ("direct", FULL, True),
}


@cases(*DRIVERS)
def test_driver(kind):
    transport, counters, clears = DRIVERS[kind]
    port = adapter(kind=kind)
    port.event(**burst(2))
    port.event(link_downed=200, port_rcv_errors=62000, port_xmit_data=3 << 30)
    load()
    # Through its driver, mlx5 reports the function's traffic: here, half of the port's.
    port.check(**{name: count // 2 for name, count in port.truth(TRAFFIC + CASTS).items()
                  if kind.startswith("like_mlx5")})
    eq(sorted(port.totals()), sorted(counters))
    eq((port.status("transport"), port.get("sets") > 0), (transport, clears))
    eq(port.get("direct_calls") == port.get("calls"), transport == "direct")


def test_ocrdma_wraps():
    port = adapter(kind="ocrdma")
    port.event(port_xmit_data=(1 << 32) - 10)
    load()
    port.check()
    port.event(port_xmit_data=30)
    port.check(["port_xmit_data"], port_xmit_data=10)


def test_soft_roce_link_downed_ends_as_a_lower_bound():
    port = adapter(kind="rxe")
    port.event(link_downed=250)
    load()
    port.check()
    port.event(link_downed=50, port_rcv_packets=7)
    port.check(["link_downed"], link_downed=45)
    eq((port.total("link_downed"), port.get("sets")), (255, 0))


def test_port_2_loses_its_function_between_the_check_and_the_reading():
    """The real driver cannot be stopped at that moment, so this is its imitation."""
    first, second = adapter(kind="like_mlx5_roce", ports=2), SimPort("sim0", 2)
    first.event(port_rcv_data=2000)
    second.event(port_rcv_data=10)
    load(interval_ms=20)
    second.check(port_rcv_data=5)
    second.set(unaffiliated=2)
    second.reach("link_down")
    eq(second.totals(), {**second.truth(second.totals()), "port_rcv_data": 5})


@cases("no_pma", "qedr")
def test_a_device_with_no_pma_is_left_in_silence(kind):
    port, other = adapter("simnone", kind=kind), adapter()
    calls = port.get("calls")
    load(interval_ms=10)
    wait(lambda: [name for name in os.listdir(port.path) if name.startswith("pma_")], [])
    other.check()
    other.companion()
    eq(port.get("calls") - calls, int(kind == "qedr"))
    eq([read(path) for path in glob.glob(f"{COMPANIONS}/*/ibdev")], [other.device])


main(globals())
