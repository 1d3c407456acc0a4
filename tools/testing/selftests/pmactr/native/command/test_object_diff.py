# SPDX-License-Identifier: GPL-2.0
"""pmactr qp|cq diff: what moved, and what that says."""
import shutil

from fake_debugfs import HNS, MLX5, Debugfs, entry, hns_cq, hns_qp, mlx5_cq, mlx5_qp
from ktap import cases, eq

WAITING = {"posted": 5, "done": 2, "next_psn": 103}
ENDLESS = {"rnr_limit": 7, "rnr": 7}
# An RNR NAK has taken the next PSN back to the first that is not acknowledged.
REWOUND = {**ENDLESS, "posted": 5, "done": 2}
SENT = {**REWOUND, "next_psn": 103}
HNS_REWOUND = {**REWOUND, "awaited": 100}
HNS_SENT = {**HNS_REWOUND, "psn": 103}
RNR_HANG = ["stuck", "rnr_endless"]
# The kind, how to make its context, what that has in each reading, and the findings.
STORIES = {
    "idle": ("qp", mlx5_qp, {}, {}, None),
    "busy": ("qp", mlx5_qp, WAITING, {**WAITING, "done": 3}, []),
    "just posted": ("qp", mlx5_qp, {"posted": 2, "done": 2}, WAITING, []),
    "one long message": ("qp", mlx5_qp, WAITING, {**WAITING, "acked": 101}, []),
    "stuck": ("qp", mlx5_qp, WAITING, WAITING, ["stuck"]),
    "stuck at the wrap": ("qp", mlx5_qp, *[{"posted": 1, "done": 65534}] * 2, ["stuck"]),
    "not acknowledged": ("qp", mlx5_qp, *[{"next_psn": 1, "acked": 0xfffffe}] * 2, ["stuck"]),
    "idle at the wrap": ("qp", mlx5_qp, *[{"next_psn": 0, "acked": 0xffffff}] * 2, None),
    "resending": ("qp", mlx5_qp, WAITING, {**WAITING, "next_psn": 101, "retries": 5},
                  ["stuck", "retries"]),
    "stuck between retries": ("qp", mlx5_qp, *[{**WAITING, "rnr": 2}] * 2,
                              ["stuck", "rnr_retries"]),
    "losing packets": ("qp", mlx5_qp, {}, {"acked": 100, "retries": 6}, ["retries"]),
    "lost one long ago": ("qp", mlx5_qp, {"retries": 6}, {"retries": 6}, None),
    "hns stuck": ("qp", hns_qp, {"posted": 3}, {"posted": 4, "retries": 1}, ["stuck", "retries"]),
    "hns long message": ("qp", hns_qp, {"posted": 3}, {"posted": 3, "psn": 150}, []),
    "rnr wait": ("qp", mlx5_qp, REWOUND, REWOUND, RNR_HANG),
    "rnr resend": ("qp", mlx5_qp, REWOUND, SENT, RNR_HANG),
    "rnr rewind": ("qp", mlx5_qp, SENT, REWOUND, RNR_HANG),
    "rnr rewind, queue level": ("qp", mlx5_qp, {**ENDLESS, "next_psn": 103}, ENDLESS, RNR_HANG),
    "rnr rewind at the wrap": ("qp", mlx5_qp, *({**ENDLESS, "next_psn": psn, "acked": 0xfffffe}
                                                for psn in (1, 0xffffff)), RNR_HANG),
    "rnr 7 is no count": ("qp", mlx5_qp, *[{**REWOUND, "rnr": 0}] * 2, RNR_HANG),
    "rnr 7, idle": ("qp", mlx5_qp, ENDLESS, ENDLESS, None),
    "rnr 7, just posted": ("qp", mlx5_qp, {**ENDLESS, "posted": 2, "done": 2}, SENT, []),
    "rnr 7, just sent": ("qp", mlx5_qp, ENDLESS, {**ENDLESS, "next_psn": 103}, []),
    "rnr 7, acknowledged": ("qp", mlx5_qp, SENT, {**SENT, "acked": 102}, []),
    "rnr 7, a slow receiver": ("qp", mlx5_qp, SENT, {**SENT, "acked": 100, "next_psn": 101}, []),
    "rnr 7, nothing rewound": ("qp", mlx5_qp, SENT, SENT, ["stuck"]),
    "rnr 7, timing out": ("qp", mlx5_qp, SENT, {**REWOUND, "retries": 5}, ["stuck", "retries"]),
    "rnr 6, none used": ("qp", mlx5_qp, *[{"posted": 5, "done": 2}] * 2, ["stuck"]),
    "hns rnr wait": ("qp", hns_qp, HNS_REWOUND, HNS_REWOUND, RNR_HANG),
    "hns rnr rewind": ("qp", hns_qp, HNS_SENT, HNS_REWOUND, RNR_HANG),
    "hns rnr 7, long message": ("qp", hns_qp, HNS_REWOUND, HNS_SENT, []),
    "hns rnr 7, nothing rewound": ("qp", hns_qp, HNS_SENT, HNS_SENT, ["stuck"]),
    "hns rnr 7, a slow receiver": ("qp", hns_qp, HNS_SENT,
                                   {**HNS_SENT, "psn": 101, "awaited": 101}, []),
    "polled": ("cq", mlx5_cq, {"written": 4}, {"written": 9, "polled": 4}, []),
    "just written": ("cq", mlx5_cq, {}, {"written": 1}, []),
    "not polled": ("cq", mlx5_cq, {"written": 4}, {"written": 9}, ["not_polled"]),
    "overruns ignored": ("cq", mlx5_cq, {"written": 4, "oi": 1}, {"written": 900, "oi": 1}, []),
    "overruns ignored, idle": ("cq", mlx5_cq, *[{"written": 4, "oi": 1}] * 2, None),
    "overruns ignored, failed": ("cq", mlx5_cq, *[{"written": 4, "oi": 1, "status": 10}] * 2,
                                 ["error"]),
    "overflow": ("cq", mlx5_cq, {}, {"status": 9}, ["overflow"]),
    "write failure": ("cq", mlx5_cq, {"status": 10}, {"status": 10}, ["error"]),
    "hns full": ("cq", hns_cq, {}, {"written": 16}, []),
    "hns overflow": ("cq", hns_cq, {}, {"written": 17}, ["overflow"]),
}


@cases(*STORIES)
def test_findings(name):
    kind, make, before, after, want = STORIES[name]
    driver = HNS if make in (hns_qp, hns_cq) else MLX5
    debugfs = Debugfs()
    debugfs.change(kind, *([entry(kind, 6, make(*[6] * (make is mlx5_qp), **fields), driver)]
                           for fields in (before, after)))
    eq([list(one["findings"]) for one in debugfs.json(f"{kind} diff 0.01")],
       [] if want is None else [want])


def findings(kind, context, **attributes):
    debugfs = Debugfs()
    debugfs.change(kind, *[[entry(kind, 6, context, MLX5, **attributes)]] * 2)
    [one] = debugfs.json(f"{kind} diff 0.01")
    return one["findings"]


def test_a_copy_is_one_reading_and_proves_nothing_stuck():
    debugfs = Debugfs()
    debugfs.put("qp", entry("qp", 5), entry("qp", 6, mlx5_qp(6, **WAITING), MLX5))
    for words in "qp diff 0.02", "-j qp id 6 diff 0.01":
        debugfs.fails(words, 1, "a copy has only one reading")


def test_a_guess_is_worded_as_one():
    eq(findings("cq", mlx5_cq(written=4)),
       {"not_polled": "the CQ may not be polled: its consumer index stands still, 4 behind"})
    eq(findings("qp", mlx5_qp(6, **REWOUND))["rnr_endless"],
       "the far end may have no receive posted: with rnr_retry 7, the QP retries for ever")


def test_an_unreliable_qp_gets_no_rnr_naks():
    eq(list(findings("qp", mlx5_qp(6, service=1, **REWOUND), type="UC")), ["stuck"])


def test_only_what_moved_came_or_went():
    debugfs = Debugfs()
    idle = entry("qp", 3, state="INIT")
    debugfs.change(
        "qp", [entry("qp", 1), entry("qp", 2, sq_psn=0xffffff), idle, entry("qp", 4),
               entry("qp", 5), entry("qp", 6)],
        [entry("qp", 2, sq_psn=4), idle, entry("qp", 4, owner="pid 50 comm next"), entry("qp", 5),
         entry("qp", 6, state="ERR"), entry("qp", 9)])
    title = "{} dev0 qp {} of job, pid 42: RC RTS to qp 77 at lid 9".format
    eq(debugfs.rows("qp diff 0.01"), [
        title("gone", 1), title("moved", 2), "sq_psn 16777215 -> 4 (+5)", title("gone", 4),
        title("new", 4).replace("job, pid 42", "next, pid 50"),
        title("still", 5), "! neither PSN moved: the QP is stuck, or has nothing to do",
        title("moved", 6).replace("RTS", "ERR"), "! the QP is in error, and flushes all work",
        "state RTS -> ERR", title("new", 9), "in 0.01 s: 2 moved, 2 still, 2 new, 2 gone"])


def test_a_device_that_goes_takes_its_objects():
    debugfs = Debugfs()
    debugfs.change("cq", [entry("cq", 1)], [], lambda: shutil.rmtree(debugfs.root / "dev0"))
    eq([(cq["id"], cq["change"]) for cq in debugfs.json("cq dev0 diff 0.01")], [(1, "gone")])


def moved(before, after, driver, words=""):
    debugfs = Debugfs()
    debugfs.change("cq", [entry("cq", 1, before, driver)], [entry("cq", 1, after, driver)])
    [cq] = debugfs.json(f"cq diff 0.01 {words}")
    return {name: (move["from"], move["to"]) for name, move in cq["moved"].items()}


def test_bytes_are_compared_where_fields_cannot_be():
    field = {"context.producer_counter": (0, 258)}
    eq(moved(mlx5_cq(), mlx5_cq(written=258), MLX5), field)
    eq(moved(mlx5_cq(), mlx5_cq(written=258), MLX5, "raw"),
       {**field, "raw.0x0070": ("00000000", "00000102")})
    eq(moved(b"abcdef", b"abcdeg12X", 99),
       {"raw.0x0004": ("6566", "65673132"), "raw.0x0008": (None, "58")})
    eq(moved(mlx5_cq(), b"", MLX5), {"context": ("decoded", "absent")})
