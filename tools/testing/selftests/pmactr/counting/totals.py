#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Totals equal the true counts, on a PMA that behaves. native/pma/ has every mask."""
import os

from lib import ALL, ERRORS, TRAFFIC, adapter, burst, cases, eq, load, main, param, read, wait
from lib.perfquery import NAMES
from lib.sim import CASTS

BASE = [*ERRORS, *TRAFFIC]
WAIT = ["port_xmit_wait"]

# mask, mask2: the counters, and those of them that are 64 bits wide
MASKS = {
    ("0x9000", 0): (BASE + WAIT + ["qp1_dropped"], []),
    ("0x5a00", 0): (BASE + WAIT + CASTS, TRAFFIC + CASTS),
    ("0x9200", 2): (ALL, ALL),
}


def test_perfquery_decodes_the_simulator():
    port = adapter(mask=0x9200, mask2=2)
    port.event(**burst(3))
    # In PortCounters, perfquery prints VL15Dropped's bytes for QP1Dropped.
    for options, names in (([], BASE + WAIT), (["-x"], ALL)):
        shown = port.perfquery(*options)
        eq({name: int(shown[NAMES[name]]) for name in names}, port.truth(names))
    assert port.get("calls") > port.get("direct_calls")

    port.set(mask=0, mask2=0)
    assert int(port.perfquery()["PortXmitWait"]) != port.get("port_xmit_wait"), "no junk"


@cases(*((transport, *masks) for transport in ("agent", "direct") for masks in MASKS))
def test_masks(transport, mask, mask2):
    present, wide = MASKS[mask, mask2]
    port = adapter(mask=mask, mask2=mask2)
    direct_calls = port.get("direct_calls")
    port.event(**burst())
    load(transport=transport)
    port.check()
    eq(sorted(port.totals()), sorted(present))
    eq(port.status("transport"), transport)

    # Each narrow counter passes its ceiling, seven eighths at a time.
    widths = {**ERRORS, "qp1_dropped": 16}
    for before in burst(), {}:
        port.event(**{name: (7 << (50 if name in wide else widths.get(name, 32) - 3)) -
                      before.get(name, 0) for name in present})
        port.check()

    companion = port.companion()
    wait(companion.hw_counters, port.truth(present))
    eq(companion.rdma_statistic(), port.truth(present))
    # ib_core calls the driver once for each file of counters/ that pmactr takes over.
    eq(port.get("direct_calls") - direct_calls > len(present) - len(wide), transport == "direct")
    eq(port.get("wide_gets") > 0, bool(wide), "PortCountersExtended is queried")
    eq(port.get("narrow_gets") > 0, len(wide) < len(present), "PortCounters is queried")


def test_a_stuck_counter_goes_on():
    port = adapter()
    port.event(symbol_error=70000)
    eq(read(f"{port.path}/counters/symbol_error"), "65535")
    load()
    port.check(["symbol_error"], symbol_error=70000 - 65535)
    port.event(symbol_error=1000)
    wait(lambda: port.total("symbol_error"), 66535)


@cases("agent", "direct")
def test_perfquery_reset_lowers_nothing(transport):
    port = adapter()
    port.event(symbol_error=500, port_xmit_data=1 << 40)
    load(transport=transport)
    port.check()

    port.perfquery("-R")
    eq(read(f"{port.path}/counters/symbol_error"), "0")
    port.check(["symbol_error"])
    port.perfquery("-x", "-R")
    port.check(["symbol_error", "port_xmit_data"])
    port.event(symbol_error=5, port_xmit_data=7)
    port.check(["symbol_error", "port_xmit_data"])


def test_clear_off_sends_no_set():
    port = adapter()
    port.event(link_downed=300)
    load(clear="off")
    port.check(["link_downed"], link_downed=45)
    eq(port.get("sets"), 0)
    param("clear", "on")
    wait(lambda: port.perfquery()["LinkDownedCounter"], "0")


def test_a_fast_counter_is_polled_and_cleared_early():
    port = adapter()
    load(interval_ms=3600000)
    port.check()
    port.event(symbol_error=20000)
    wait(lambda: port.total("symbol_error"), 20000)
    wait(lambda: port.get("sets"), 1)
    # With no reader and an hour's interval, only the rate can cause these.
    port.await_calls(4)


def test_only_hardware_counters_are_published():
    port = adapter(mask=0x9200, mask2=2)
    load()
    port.check()
    eq(sorted(os.listdir(f"{port.path}/pma_status")),
       ["age_ms", "companion", "initial", "link", "lower_bound", "rise_age_ms", "saturated",
        "start_time_ms", "state", "transport"])
    wait(lambda: sorted(port.companion().hw_counters()), sorted(ALL))


main(globals())
