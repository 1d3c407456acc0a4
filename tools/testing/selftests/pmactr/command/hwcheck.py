#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The check for owners of real hardware, on simulated hardware."""
import re

from lib import adapter, cases, eq, load, main, run, sim, wait
from lib.host import TOOLS
from lib.sim import SimPort


def check(*options):
    result = run(f"{TOOLS}/pmactr-hwcheck.py", "--seconds=0", *options, "sim0", check=False)
    eq(result.stderr, "")
    return result.returncode, result.stdout


def start(kind="like_mlx5", **params):
    port = adapter(kind=kind)
    port.event(symbol_error=9)
    sim("rate", port.target, port_rcv_data=1000000)
    load(**params)
    port.reach("ok")
    return port


@cases(("like_mlx5", 21), ("like_mlx5_roce", 8))
def test_it_passes_and_only_reads(kind, compared):
    port = start(kind)
    status, report = check()
    eq((status, len(re.findall(" ok$", report, re.M)), port.get("sets")), (0, compared, 0),
       report)
    assert "cap_mask 0x" in report and report.endswith("result: PASS\n"), report


@cases((2, 40), (1, 39))
def test_it_compares_the_optional_groups(mode, compared):
    port = adapter(kind="like_mlx5", fec_mode=mode)
    sim("rate", port.target, fec_corrected_lane2=1000)
    load(interval_ms=20, groups="details,fec")
    wait(lambda: len(port.totals()), compared)
    status, report = check()
    eq((status, len(re.findall(" ok$", report, re.M))), (0, compared), report)
    assert f"fec_mode {mode}" in report and "OptionMask=0x000000000000ffc0" in report, report


def test_it_fails_when_the_totals_stand_still():
    start(interval_ms=3600000, max_age_ms=3600000)
    status, report = check()
    eq((status, re.findall(r"^(\w+) .* DIFFERS$", report, re.M)), (1, ["port_rcv_data"]), report)
    assert report.endswith("result: FAIL (sim0/1: a total differs)\n"), report


def test_an_uncabled_port_is_no_failure_and_the_report_has_what_is_not_verified():
    port = adapter(kind="like_mlx5", ports=2, fec_mode=2)
    sim("set", "sim0/2", link=0)
    load()
    port.reach("ok")
    wait(lambda: "symbol_error" in SimPort("sim0", 2).totals())
    status, report = check()
    eq((status, "sim0/2: not compared, since its link is down" in report), (0, True), report)
    for fact in "cap_mask 0x", "cap_mask2 ", "OptionMask=0x", "Tick=", "FEC mode 2":
        assert fact in report, (fact, report)


def test_reset_when_asked():
    port = start()
    status, report = check("--reset")
    eq((status, port.get("sets"), port.total("symbol_error")), (0, 1, 9), report)
    assert "reset: no total fell" in report


main(globals())
