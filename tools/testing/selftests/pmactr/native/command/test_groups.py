# SPDX-License-Identifier: GPL-2.0
"""What the command makes of details and FEC."""
from fake_module import Module
from hosts import check, end, host
from ktap import cases, eq
from messages import UAPI, encode, link, port, watch


def fec(symbols=0, blocks=0, lanes=(), mode=4, **more):
    """After 1,000 s of a 100 Gb/s link, which is 1e14 bits."""
    rises = {"fec_corrected_symbols": [(symbols, 0)], "fec_uncorrectable_blocks": [(blocks, 0)],
             **{f"fec_corrected_lane{n}": [(count, 0)] for n, count in enumerate(lanes)}}
    return host(end(1, rises, fec={"fec_mode": mode}, **more))


@cases(("inactive", "A dead port"), ("neighbor_mtu", "larger than the MTU"),
       ("lifetime", "lifetime limit"), ("hoq", "head of the queue"))
def test_the_reason_for_discards(why, words):
    rises = {"xmit_lifetime_discards": [(1, 0)], "port_xmit_discards": [(90000, 0)],
             f"xmit_{why}_discards": [(80000, 0)]}
    assert words in host(end(1, rises)).pmactr("links")


def test_corrections_are_normal_up_to_the_limit_of_the_links_speed():
    module = fec(10 ** 8, lanes=(10 ** 7, 10 ** 6, 5 * 10 ** 7, 10 ** 7), link=link(2, "HDR"))
    eq((module.json("links"), check(module)[0]), ([], 0))
    assert "estimated bit error rate 1.0e-06 before FEC, 0 after" in module.pmactr("links all")
    eq(fec(2 * 10 ** 9, link=link(2, "HDR")).json("links")[0]["cause"], "cable")
    eq([check(fec(count))[0] for count in (9 * 10 ** 4, 11 * 10 ** 4)], [0, 1])


def test_a_weak_lane():
    text = fec(lanes=(40, 50, 90000, 70)).pmactr("links")
    assert "fec_corrected_lane2 +90,000, against 50 on the other lanes" in text, text
    eq(fec(lanes=(0, 0, 90000, 0), saturated=["fec_corrected_lane0"]).json("links"), [])


@cases((2, 8), (4, 16))
def test_uncorrectable_blocks(mode, bits):
    eq([check(fec(blocks=count))[0] for count in (450, 451, 10 ** 6)], [0, 1, 1])
    estimate = fec(blocks=100, mode=mode).json("links")[0]["findings"][-1]["effective_estimate"]
    eq(round(estimate * 1e12), bits)


def test_show_says_why_there_are_none():
    state = UAPI["GROUP_STATE_UNKNOWN_LAYOUT"]
    module = Module([port(1, {"symbol_error": 0}, fec={"state": state, "fec_mode": 3})])
    assert "fec: their layout is not certain in FEC mode 3" in module.pmactr("show")
    eq(module.json("show")[0]["groups"],
       {"fec": {"state": "unknown_layout", "age_ms": None, "fec_mode": 3}})


def test_top_counts_a_discard_once():
    module = Module(*([port(1, {"port_xmit_discards": n, "xmit_hoq_discards": n})] for n in (0, 5)))
    assert " 5  port_xmit_discards +5  xmit_hoq_discards +5" in module.pmactr("top count 1")


def test_a_counter_that_was_off_at_the_mark_has_no_difference():
    Module([port(1, {"xmit_hoq_discards": 0}, start_time_ms=1)]).pmactr("mark m")
    later = Module([port(1, {"xmit_hoq_discards": 2, "fec_corrected_blocks": 7}, start_time_ms=1)])
    eq(later.json("show since m")[0]["counters"], {"xmit_hoq_discards": 2})


def test_watches_with_groups():
    module = Module(watches=[watch(peer=True, groups=3)])
    eq(module.pmactr("watch list"), "sim0/1 peer with details,fec\n")
    module.pmactr("watch load - replace",
                  input="sim0/1 peer with fec\nsim0/1 peer with details , details\n")
    eq(module.received("WATCH_SET"), [encode(device="sim0", port=1, peer=True, groups=3)])
