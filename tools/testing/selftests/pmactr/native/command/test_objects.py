# SPDX-License-Identifier: GPL-2.0
"""pmactr qp, cq and mr, on one reading."""
from fake_debugfs import MLX4, MLX5, Debugfs, entry, mlx5_cq, mlx5_qp
from fake_module import Module
from fake_netdev import write
from ktap import cases, eq

MISTAKES = {
    "qp dev0 dev1": "unexpected 'dev1'; expected: qp [DEV] [id N | pid N] [raw] [diff SECONDS]",
    "qp sum diff 1": "sum goes with neither raw nor diff",
    "cq dev0/1": "expected: cq [DEV]",
    "mr id": "id '' is not a number",
    "qp id 4294967296": "out of range",
    "qp pid 0": "pid 0 is out of range",
    "qp id 1 pid 2": "unexpected 'pid'",
    "qp diff": "not a number of seconds",
    "qp diff 0": "out of range",
}


def two_devices():
    debugfs = Debugfs()
    debugfs.put("qp", entry("qp", 5, owner="kernel ib_core", type="UD", dest_qpn=None, dlid=None),
                entry("qp", 6, bytes(range(17)), state="ERR"), device="dev2")
    debugfs.put("qp", entry("qp", 6, owner="pid 43 comm other", dlid=None, dgid="fe80::1"),
                device="dev10")
    return debugfs


@cases(*MISTAKES)
def test_mistake(words):
    Debugfs().fails(words, 2, MISTAKES[words])


def test_one_row_an_object():
    debugfs = two_devices()
    eq(debugfs.rows("qp"), [
        "DEVICE ID PID OWNER TYPE STATE SQ_PSN RQ_PSN MTU TMO RTY RNR DEST_QPN DEST",
        "dev2 5 - [ib_core] UD RTS 100 200 4096 14 7 6 - -",
        "dev2 6 42 job RC ERR 100 200 4096 14 7 6 77 lid 9 ! error",
        "dev10 6 43 other RC RTS 100 200 4096 14 7 6 77 fe80::1"])
    debugfs.put("cq", entry("cq", 1, mlx5_cq(status=9), MLX5))
    eq(debugfs.rows("cq")[1:], ["dev0 1 42 job 15 2 ! overflow"])
    debugfs.put("mr", entry("mr", 2))
    eq(debugfs.rows("mr")[1:], ["dev0 2 42 job 0x7f00 4096 0x1234ab 0x1234ab"])


def test_selection():
    debugfs = two_devices()
    before = (debugfs.root / "dev2/qp_detail").read_bytes()
    for words, want in {"dev10": [("dev10", 6)], "id 0x6": [("dev2", 6), ("dev10", 6)],
                        "dev2 id 5": [("dev2", 5)], "pid 43": [("dev10", 6)],
                        "dev2 pid 43": []}.items():
        eq([(qp["device"], qp["id"]) for qp in debugfs.json(f"qp {words}")], want, words)
    eq((debugfs.root / "dev2/qp_detail").read_bytes(), before, "a copy is not written to")
    debugfs.fails("qp id 7", 1, "no qp has id 7")
    debugfs.fails("qp rwa", 1, "there is no device 'rwa'; expected: qp [DEV]")
    debugfs.fails("qp ..", 1, "there is no device")
    debugfs.fails("qp pid 44", 0, "pid 44 has no qp")
    debugfs.change("qp", [], [])
    debugfs.fails("-j qp dev0 id 7 diff 0.01", 1, "no qp has id 7")


def leak(count):
    debugfs = two_devices()
    debugfs.put("qp", *(entry("qp", i, owner=r"pid 9 comm a\033", state="INIT" if i else "ERR")
                        for i in range(count)), entry("qp", count, state="-"), device="dev3")
    return debugfs


def test_sum_says_whose_they_are():
    debugfs = leak(20000)
    eq(debugfs.rows("qp sum"), [
        "DEVICE COUNT PID OWNER STATES", r"dev3 20000 9 a\x1b 19999 INIT, 1 ERR",
        "dev2 1 - [ib_core] 1 RTS", "dev2 1 42 job 1 ERR", "dev3 1 42 job 1 unknown",
        "dev10 1 43 other 1 RTS"])
    eq(debugfs.json("qp pid 9 sum"), [{"device": "dev3", "pid": 9, "comm": "a\x1b", "kernel": None,
                                       "count": 20000, "states": {"INIT": 19999, "ERR": 1}}])
    debugfs.put("mr", entry("mr", 1), entry("mr", 2))
    eq(debugfs.rows("mr sum"), ["DEVICE COUNT PID OWNER", "dev0 2 42 job"])


@cases(3, 50)
def test_on_a_terminal_a_long_listing_ends_with_the_sum(count):
    debugfs = leak(count)
    shown = Module().run("python3", "-c", "import pty; pty.spawn(['pmactr', 'qp'])", input="",
                         env={"PMACTR_DEBUGFS": str(debugfs.root)})
    eq(shown.stdout, debugfs.text("qp") + ("\n" + debugfs.text("qp sum")) * (count == 50))


def test_a_source_gid_that_has_gone():
    debugfs = Debugfs()
    debugfs.put("qp", *(entry("qp", i, port=1, sgid_index=i) for i in range(3)),
                entry("qp", 3, driver=MLX4, port=1, sgid_index=1),
                entry("qp", 4, port=2, sgid_index=1))
    write(debugfs.root / "dev0/ports/1/gids/0", "0000:0000:0000:0000:0000:ffff:c000:0201")
    write(debugfs.root / "dev0/ports/1/gids/1", ":".join(["0000"] * 8))
    eq([(qp.get("sgid", "absent"), *qp["findings"]) for qp in debugfs.json("qp")],
       [("::ffff:192.0.2.1",), *[("gone", "sgid_gone")] * 2, ("absent",), ("absent",)])
    assert "! its source GID has gone from index 1" in debugfs.text("qp id 1")


def test_json():
    eq(two_devices().json("qp dev2 id 6"), [{
        "device": "dev2", "id": 6, "pid": 42, "comm": "job", "kernel": None, "qpn": 6,
        "type": "RC", "state": "ERR", "sq_psn": 100, "rq_psn": 200, "dest_qpn": 77, "dlid": 9,
        "mtu": 4096, "timeout": 14, "retry_cnt": 7, "rnr_retry": 6, "driver_id": 14,
        "findings": {"error": "the QP is in error, and flushes all work"}, "layout": None,
        "context": None, "context_problem": "pmactr has no table for this driver",
        "raw": bytes(range(17)).hex()}])


def test_a_context_with_no_table_is_hexadecimal():
    rows = two_devices().rows("qp dev2 id 6")
    eq(rows[0], "dev2 qp 6 of job, pid 42: RC ERR to qp 77 at lid 9")
    assert "timeout 14 (67.11 ms)" in rows, rows
    eq(rows[-3:], ["context not decoded: pmactr has no table for this driver",
                   "00000000: " + bytes(range(16)).hex(" "), "00000010: 10"])


def test_a_decoded_context_gives_its_bytes_on_request():
    debugfs, raw = Debugfs(), mlx5_qp(6, posted=3)
    debugfs.put("qp", entry("qp", 6, raw, MLX5), entry("qp", 7))
    rows, first = debugfs.rows("qp id 6"), "00000000: " + raw[:16].hex(" ")
    assert {"mlx5 context:", "sw_sq_wqebb_counter 3"} <= set(rows) and first not in rows, rows
    assert first in debugfs.rows("qp id 6 raw")
    rows = debugfs.rows("qp raw")
    eq((rows[2], rows[-1]), (first, "no context: not supported"))
    eq([debugfs.json(f"qp id 6 {word}")[0].get("raw") for word in ("", "raw")], [None, raw.hex()])


def test_a_name_stays_text():
    debugfs = Debugfs()
    debugfs.put("cq", entry("cq", 1, owner=r"pid 9 comm a\040\012\033\042\377\303\251"),
                device="d\x1b")
    for words in "cq", "cq id 1":
        text = debugfs.text(words)
        assert r"a \x0a\x1b\x22\xffé" in text and r"d\x1b" in text and "\x1b" not in text, text
    eq(debugfs.json("cq")[0]["comm"], 'a \n\x1b"\ufffdé')


def test_a_damaged_listing_is_refused():
    debugfs = Debugfs()
    for text in ("qp 1\n", "id x\n", "id 1 pid\n", "id 1 state \x1b\n", "id 1\0\n",
                 f"id 1 {'k' * 32} 1\n", f"id 1 k {'v' * 48}\n", "id 1\n  00000010: 00\n",
                 "id 1\n  00000000: 0\n", "  00000000:\n"):
        debugfs.put("qp", text)
        debugfs.fails("-j qp", 1, "dev0: its listing is not in the module's format")


def test_an_older_module_is_not_taken_for_an_empty_one():
    debugfs = Debugfs()
    (debugfs.root / "dev0/ports").mkdir(parents=True)
    eq(debugfs.json("qp"), [], "a device that is going")
    (debugfs.root / "dev0/qp").touch()
    debugfs.fails("qp", 1, "older than this command")
