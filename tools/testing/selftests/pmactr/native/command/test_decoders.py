# SPDX-License-Identifier: GPL-2.0
"""The decoders on contexts that are wrong, cut short or random. SEED= chooses other ones."""
import os
import random

from fake_debugfs import (HNS, MLX5, Debugfs, entry, hns_cq, hns_mr, hns_qp, mlx5_cq, mlx5_dump,
                          mlx5_mr, mlx5_qp, segment)
from ktap import cases, eq

SEED = int(os.environ.get("SEED", 1))
GOOD = {
    "mlx5 qp": (MLX5, mlx5_qp(6)), "mlx5 cq": (MLX5, mlx5_cq()), "mlx5 mr": (MLX5, mlx5_mr()),
    "hns qp": (HNS, hns_qp()), "hns cq": (HNS, hns_cq()), "hns mr": (HNS, hns_mr()),
}
FAILURE = segment(0xfffc, b"\0\0\x12\x34" + bytes(8) + b"no\x1b such".ljust(32, b"!"))
# The object, and the reason why it is not decoded.
WRONG = {
    "state": (entry("qp", 6, mlx5_qp(6, state=1), MLX5),
              "its state would be INIT, but ib_core has state RTS"),
    "type": (entry("qp", 6, mlx5_qp(6), MLX5, type="UC"), "its st would be RC"),
    "far end": (entry("qp", 6, mlx5_qp(6), MLX5, dest_qpn=78), "its remote_qpn would be 77"),
    "another QP": (entry("qp", 6, mlx5_qp(7), MLX5), "about another object, number 7"),
    "another MR": (entry("mr", 6, mlx5_mr(), MLX5, lkey="0x1235ab"), "about another object"),
    "key": (entry("mr", 6, mlx5_mr(), MLX5, lkey="0x1234ac"), "its mkey_7_0 would be 0xab"),
    "length": (entry("mr", 6, mlx5_mr(), MLX5, length=1), "its len would be 4096"),
    "shifted": (entry("cq", 6, mlx5_dump(5, 20, {12: 4 << 24}), MLX5), "log_cq_size would be 0"),
    "short": (entry("qp", 6, mlx5_qp(6, size=252), MLX5), "has 268 bytes, and needs 272"),
    "no resource": (entry("qp", 6, segment(0xfffb) + mlx5_qp(6), MLX5), "no resource segment"),
    "empty segment": (entry("qp", 6, bytes(8), MLX5), "at byte 0 claims 0 bytes"),
    "firmware": (entry("qp", 6, FAILURE, MLX5), 'error 0x1234, "no? such' + "!" * 24 + '"'),
    "unchecked": (entry("qp", 6, hns_qp(), HNS, state="-", dest_qpn=None), "knows none of its"),
    "hns of 6.1": (entry("qp", 6, bytes(136), HNS), "it has 136 bytes, not 512"),
    "hns size": (entry("cq", 6, hns_cq(), HNS, cqe=31), "its shift would be 4"),
    "hns key": (entry("mr", 6, hns_mr(), HNS, lkey="0x1"), "its lkey would be 0x1234ab"),
}


@cases(*WRONG)
def test_hexadecimal_and_the_reason(name):
    text, reason = WRONG[name]
    kind = "qp" if " qpn " in text else "cq" if " cqe " in text else "mr"
    debugfs = Debugfs()
    debugfs.put(kind, text)
    [one] = debugfs.json(kind)
    assert reason in one["context_problem"], one["context_problem"]
    eq((one["layout"], one["context"], one["findings"]), (None, None, {}))
    assert debugfs.text(f"{kind} id 6").endswith(text.split("\n", 1)[1])


def test_types_that_ib_core_names_otherwise():
    debugfs = Debugfs()
    debugfs.put("qp", *(entry("qp", 6, mlx5_dump(6, 24, {0: 3 << 28 | st << 16, 20: 77}), MLX5,
                              type=kind) for st, kind in ((3, "XRC_INI"), (5, 255))))
    eq([qp["context"]["st"] for qp in debugfs.json("qp")], ["XRC", "DCI"])


def decode(name, contexts):
    """Each is decoded or has a reason, and its bytes come back as they were."""
    debugfs, kind = Debugfs(), name.split()[1]
    debugfs.put(kind, *(entry(kind, 6, raw, GOOD[name][0]) for raw in contexts))
    objects = debugfs.json(f"{kind} raw")
    eq([one["raw"] or "" for one in objects], [raw.hex() for raw in contexts], f"seed {SEED}")
    assert all(bool(one["context"]) != bool(one["context_problem"]) for one in objects), SEED
    assert debugfs.text(f"{kind} id 6").replace("\n", "").isprintable(), SEED
    return [bool(one["context"]) for one in objects]


@cases(*GOOD)
def test_every_truncation(name):
    raw = GOOD[name][1]
    decoded = decode(name, [raw[:size] for size in range(len(raw) + 1)])
    # mlx5's last segment says nothing, and hns's congestion state is optional.
    want = range(len(raw) - 4, len(raw) + 1) if "mlx5" in name else {min(len(raw), 512), len(raw)}
    eq([size for size, good in enumerate(decoded) if good], sorted(want))


@cases(*GOOD)
def test_random_damage(name):
    dice, good = random.Random(SEED), GOOD[name][1]

    def damaged():
        raw = bytearray(good)
        for _ in range(dice.choice((1, 4, 40))):
            # mlx5's segments have their headers near the start.
            raw[dice.randrange(dice.choice((60, len(raw))))] = dice.choice(
                (0, 1, 0xfc, 0xff, dice.randrange(256)))
        return bytes(raw[:dice.choice((len(raw), len(raw), dice.randrange(len(raw))))])

    def chain():
        return b"".join(segment(dice.choice((0x1000, 0xfff9, 0xfffc, 0xfffe)),
                                dice.randbytes(4 * dice.choice((0, 1, 3, 11, 22, 23, 66, 67))))
                        for _ in range(dice.randrange(1, 4)))

    decoded = decode(name, [make() for make in (damaged, damaged, chain) for _ in range(200)] +
                     [dice.randbytes(len(good)) for _ in range(100)])
    assert 0 < sum(decoded) < len(decoded), SEED


def test_random_damage_to_a_listing():
    dice, debugfs = random.Random(SEED), Debugfs()
    good = entry("qp", 6, mlx5_qp(6), MLX5, owner=r"pid 1 comm a\040b", query_error=-95)
    statuses = set()
    for _ in range(40):
        at = dice.randrange(dice.choice((good.index("\n"), len(good))))
        text = (good[:at] + dice.choice(("", " ", "\n", "\\", "-", "9" * 30)) +
                good[at + dice.choice((0, 1, 5, len(good))):])
        debugfs.change("qp", [text], [text])
        statuses.add(debugfs.run(dice.choice(("qp id 6", "-j qp", "qp diff 0.01"))).returncode)
    eq(statuses, {0, 1}, f"seed {SEED}")
