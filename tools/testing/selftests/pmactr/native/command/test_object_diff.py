# SPDX-License-Identifier: GPL-2.0
"""pmactr qp|cq diff: what moved, and what that says."""
import shutil

from fake_debugfs import HNS, MLX5, Debugfs, entry, hns_cq, hns_qp, mlx5_cq, mlx5_qp
from ktap import cases, eq

WAITING = {"posted": 5, "done": 2, "next_psn": 103}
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
    "polled": ("cq", mlx5_cq, {"written": 4}, {"written": 9, "polled": 4}, []),
    "just written": ("cq", mlx5_cq, {}, {"written": 1}, []),
    "not polled": ("cq", mlx5_cq, {"written": 4}, {"written": 9}, ["not_polled"]),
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
