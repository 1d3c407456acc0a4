# SPDX-License-Identifier: GPL-2.0
"""pmactr show"""
import json
import re

from fake_module import Module
from ktap import cases, eq
from messages import COUNTERS, link, port

HOSTILE = b'a "b" \\ \n\x1b[2J\xff\xc2\x9b\xed\xa0\x80 \xc3\xa9'


def three_ports():
    return Module([
        port(1, {"symbol_error": 1, "link_downed": 255}, lower_bound=["link_downed"], age_ms=7),
        port(2, {"symbol_error": 2, "link_downed": 0}, state="link_down", age_ms=12000),
        port(3, state="link_down")])


def test_json_is_exact():
    totals = {**dict.fromkeys(COUNTERS, 0), "port_xmit_data": (1 << 64) - 3,
              "port_rcv_data": (1 << 53) + 1, "link_downed": 255}
    widths = {**dict.fromkeys(COUNTERS, 64), "local_link_integrity_errors": 4, "link_downed": 8,
              "symbol_error": 16, "port_xmit_wait": 32}
    module = Module([port(1, totals, widths=widths, lower_bound=["link_downed"], age_ms=42)])
    eq(module.json("show sim0/1"),
       [{"device": "sim0", "port": 1, "state": "ok", "age_ms": 42, "counters": totals,
         "widths": widths, "lower_bound": ["link_downed"], "start_time_ms": None,
         "initial": dict.fromkeys(COUNTERS, 0), "rise_age_ms": {}, "saturated": [], "link": None}])


def test_lower_bounds_and_stale_ports_are_marked():
    eq(re.sub(" +", " ", three_ports().pmactr("show sim0")).splitlines(), [
        "sim0/1: ok, read 7 ms ago", " symbol_error 1", " link_downed >= 255 (lower bound)", "",
        "sim0/2: link_down, last read 12 s ago", " symbol_error 2", " link_downed 0", "",
        "sim0/3: link_down, never read"])


def test_a_sum_that_lacks_a_port_is_a_lower_bound():
    [total] = three_ports().json("show sim0 sum")
    eq((total["port"], total["ports"], total["state"], total["counters"]["symbol_error"]),
       (None, [1, 2, 3], "link_down", 3))
    assert "symbol_error" in total["lower_bound"]


def test_each_node_has_its_own_sum_which_does_not_wrap():
    module = Module([port(1, {"port_rcv_data": total}, lid=lid, guid=lid, remote_port=number)
                     for lid, total in ((5, 1 << 63), (6, 10)) for number in (1, 2)])
    eq([(node["lid"], node["counters"]["port_rcv_data"], node["lower_bound"])
        for node in module.json("show sum")], [(5, (1 << 64) - 1, ["port_rcv_data"]), (6, 20, [])])


def test_a_node_that_moved_during_the_dump_is_shown_once():
    module = Module([port(lid=lid, guid=7, remote_port=1, age_ms=age)
                     for lid, age in ((5, 900), (6, 10))])
    eq([shown["lid"] for shown in module.json("show")], [6])


@cases("C", "C.UTF-8")
def test_a_description_stays_text(locale):
    descriptions = HOSTILE, b"x" * 63 + b"\xc3", b"\xc0\xaf \xf4\x90\x80\x80 \xf4\x8f\xbf\xbf"
    module = Module([port(lid=lid, guid=lid, description=description)
                     for lid, description in enumerate(descriptions, 1)])
    env = {"LC_ALL": locale}
    eq([shown["description"] for shown in json.loads(module.pmactr("-j show", env=env))],
       ['a "b" \\ \n\x1b[2J\ufffd\x9b\ufffd\ufffd\ufffd é', "x" * 63 + "\ufffd",
        "\ufffd\ufffd \ufffd\ufffd\ufffd\ufffd \U0010ffff"])
    text = module.pmactr("show", env=env)
    assert r'"a \x22b\x22 \x5c \x0a\x1b[2J\xff\xc2\x9b\xed\xa0\x80 é"' in text, text


def test_new_errors_saturation_and_the_link():
    module = Module([
        port(1, {"symbol_error": 5040, "link_downed": 255}, start_time_ms=86400000,
             initial={"symbol_error": 40, "link_downed": 255}, rise_age_ms={"symbol_error": 720000},
             saturated=["link_downed"], link=link(1, "SDR", best=(4, "EDR"))),
        port(2, {"symbol_error": 3}, rise_age_ms={"symbol_error": 5}, link=link(0))])
    eq(re.sub(" +", " ", module.pmactr("show", env={"TZ": "EST5"})).splitlines()[:3], [
        "sim0/1: ok, read 0 ms ago; link active, 1X SDR, 2.5 Gb/s, DEGRADED from 4X EDR; "
        "counted since 1970-01-01 19:00:00",
        " symbol_error 5040 5,000 new, last 12 min ago", " link_downed 255 SATURATED all older"])
    [total] = module.json("show sum")
    eq([total[key] for key in ("rise_age_ms", "saturated", "link")],
       [{"symbol_error": 5}, ["link_downed"], None])
