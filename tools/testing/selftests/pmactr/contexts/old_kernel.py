#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Only for Linux 5.10, which frees a QP or MR while a listing holds it."""
from lib import adapter, eq, load, main, rxe, sim
from lib.listings import listing, narrowed, objects


def test_the_driver_is_asked_about_no_qp_or_mr():
    port = adapter(kind="no_qp1")
    sim("objects", "sim0", count=3)
    load()
    for kind in "qp", "mr":
        eq(len(listing(kind)), 3)
        eq(listing(f"{kind}_raw"),
           [{**entry, "note": "not safe on this kernel"} for entry in listing(kind)])
    eq({(qp["state"], qp["query"], qp["context_problem"]) for qp in objects("qp")},
       {(None, "unsafe", "not safe on this kernel")})
    eq(port.get("raw_calls"), 0)
    eq([len(entry["raw"]) for entry in listing("cq_raw")], [48] * 3)


def test_what_is_known_of_them_is_listed():
    rxe.create()
    load()
    _, second = rxe.pingpong("-p", 9001, "-s", 64), rxe.pingpong("-p", 9002, "-s", 99)
    [qp], [mr] = (narrowed(kind, f"pid {second.pid}", "rxetest") for kind in ("qp", "mr"))
    eq([qp[key] for key in ("comm", "type", "state", "send_cq", "recv_cq")] + [mr["length"]],
       ["ibv_rc_pingpong", "RC", "-", "-", "-", "99"])


main(globals())
