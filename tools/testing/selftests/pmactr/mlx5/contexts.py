#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""pmactr qp, cq and mr, with raw dumps through the real mlx5 driver."""
import ipaddress
import re

from lib import eq, load, main, mlx5, sim
from lib.listings import KINDS, listing, objects


def start(count):
    port = mlx5()
    sim("objects", "mlx5_0", count=count)
    load()
    return port


def test_fields_are_where_the_kernels_header_has_them():
    """The contexts are noise, and the model tells in each what MLX5_GET() reads from it."""
    start(24)
    words = {"qp": {"state": "RESET", "st": "RC"}, "cq": {"status": "ok", "st": "fired"}, "mr": {}}
    for kind in KINDS:
        found = [one for one in objects(f"{kind} mlx5_0 raw") if one["kernel"] == "pmactr_sim"]
        eq(len(found), 24)
        for one in found:
            notice = re.search(rb"( \w+=\d+){9,}", bytes.fromhex(one["raw"]))[0].decode()
            want = {name: int(value) for name, value in re.findall(r"(\w+)=(\d+)", notice)}
            if kind == "qp":
                want["rgid_rip"] = str(ipaddress.IPv6Address(want.pop("rgid_high") << 64 |
                                                             want.pop("rgid_low")))
            eq(one["context_problem"], None)
            eq({name: int(value, 16) if str(value).startswith("0x") else value
                for name, value in one["context"].items()}, {**want, **words[kind]}, kind)


def test_work_that_does_not_complete():
    start(1)

    def findings(**work):
        sim("work", "mlx5_0", **work)
        return [name for kind in ("qp", "cq") for one in objects(f"{kind} mlx5_0 diff 0.01")
                if one["kernel"] == "pmactr_sim" for name in one["findings"]]
    eq(findings(posted=9, completed=9, polled=9), [])
    eq(findings(posted=9, completed=4, polled=2, retries=3), ["stuck", "retries", "not_polled"])
    eq(findings(posted=9, completed=8, polled=2, retries=7), ["error", "overflow", "not_polled"])

    [qp] = [qp for qp in objects("qp mlx5_0") if qp["type"] == "RC"]
    want = {"state": "ERR", "dest_qpn": qp["qpn"] + 1, "dlid": 42, "sl": 3, "sq_psn": 1009,
            "rq_psn": 2000, "mtu": 2048, "timeout": 18, "retry_cnt": 6, "rnr_retry": 5,
            "min_rnr_timer": 12, "layout": "mlx5"}
    eq({name: qp[name] for name in want}, want)


def test_the_released_files_have_no_more_than_before():
    start(1)
    sim("work", "mlx5_0")
    for kind, keys in {"qp": "qpn type state port send_cq recv_cq", "cq": "cqe users",
                       "mr": "iova length lkey rkey"}.items():
        eq({" ".join(entry) for name in (kind, f"{kind}_raw") for entry in listing(name, "mlx5_0")
            if entry["kernel"] == "pmactr_sim"},
           {f"id kernel {keys} raw"})


def test_qp0_and_qp1_are_not_dumped():
    """The driver would ask for QPs 0 and 1, and the model logs an error for those."""
    start(1)
    shown = {(qp["qpn"] < 2, qp["state"], qp["context"] is None) for qp in objects("qp mlx5_0")
             if qp["kernel"] != "pmactr_sim"}
    eq(shown, {(True, "RTS", True), (False, "RTS", False)})


main(globals())
