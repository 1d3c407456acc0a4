# SPDX-License-Identifier: GPL-2.0
"""A directory in the format of the module's debugfs, and contexts to put in it."""
import json
import os
import struct
import tempfile
import threading
from pathlib import Path

from fake_module import Module
from ktap import defer, eq

MLX5, MLX4, HNS, RXE = 1, 2, 12, 14
QP = {"type": "RC", "state": "RTS", "sq_psn": 100, "rq_psn": 200, "dest_qpn": 77, "dlid": 9,
      "mtu": 4096, "timeout": 14, "retry_cnt": 7, "rnr_retry": 6}
DEFAULTS = {"qp": QP, "cq": {"cqe": 15, "users": 2},
            "mr": {"iova": "0x7f00", "length": 4096, "lkey": "0x1234ab", "rkey": "0x1234ab"}}


def entry(kind, number, raw=b"", driver=RXE, owner="pid 42 comm job", **attributes):
    pairs = {**({"qpn": number} if kind == "qp" else {}), **DEFAULTS[kind], **attributes,
             "driver_id": driver}
    words = " ".join(f"{key} {value}" for key, value in pairs.items() if value is not None)
    rows = "".join(f"  {at:08x}: {raw[at:at + 16].hex(' ')}\n" for at in range(0, len(raw), 16))
    return f"id {number} {owner} {words}\n" + (rows or "  no context: not supported\n")


def segment(kind, body=b""):
    return struct.pack(">HH", 1 + len(body) // 4, kind) + body


def mlx5_dump(index, start, words, size=272):
    """The context's words are given by their offset."""
    payload = bytearray(272)
    for offset, word in words.items():
        struct.pack_into(">I", payload, start + offset, word)
    return (segment(0xfffe, bytes(12)) + segment(0xfffa, bytes(16)) +
            segment(0x1000, struct.pack(">III", 0, index, 0) + payload[:size]) + segment(0xfffb))


def mlx5_qp(number, state=3, posted=0, done=0, next_psn=100, acked=99, retries=7, rnr=6,
            rnr_limit=6, service=0, **options):
    return mlx5_dump(number, 24, {
        0: state << 28 | service << 16, 20: 77,
        112: 7 << 16 | rnr_limit << 13 | rnr << 8 | retries << 5, 120: next_psn, 136: acked,
        180: done << 16 | posted}, **options)


def mlx5_cq(status=0, written=0, polled=0, oi=0):
    return mlx5_dump(5, 16, {0: status << 28 | oi << 17, 12: 4 << 24, 40: polled, 44: written})


def mlx5_mr():
    return mlx5_dump(0x1234, 16, {4: 0xab, 28: 4096})


def hns_context(size, fields):
    """The values are given by their lowest bit."""
    return sum(value << bit for bit, value in fields.items()).to_bytes(size, "little")


def hns_qp(posted=0, done=0, psn=100, retries=7, size=576, awaited=0, rnr=0, rnr_limit=0):
    return hns_context(size, {477: 3, 416: 77, 1248: posted, 1264: done, 1352: psn, 1688: 7,
                              1693: retries, 1920: awaited, 1944: rnr_limit, 1947: rnr})


def hns_cq(written=0, polled=0):
    return hns_context(64, {0: 1, 8: 4, 192: written, 224: polled})


def hns_mr():
    return hns_context(64, {0: 1, 192: 0x1234ab})


class Debugfs:
    def __init__(self):
        directory = tempfile.TemporaryDirectory()
        defer(directory.cleanup)
        self.root = Path(directory.name)

    def put(self, kind, *entries, device="dev0"):
        path = self.root / device / f"{kind}_detail"
        path.parent.mkdir(exist_ok=True)
        path.write_text("".join(entries), "latin-1")
        return path

    def change(self, kind, before, after, meanwhile=lambda: None):
        """The first reader finds a pipe, which is replaced before that reader gets anything."""
        path = self.put(kind, *after)
        later = path.rename(path.with_name("later"))
        os.mkfifo(path)

        def serve():
            with open(path, "w") as pipe:
                later.rename(path)
                meanwhile()
                pipe.write("".join(before))
        threading.Thread(target=serve, daemon=True).start()

    def run(self, words):
        return Module().run("pmactr", *words.split(), env={"PMACTR_DEBUGFS": str(self.root)})

    def text(self, words):
        result = self.run(words)
        eq((result.returncode, result.stderr), (0, ""), words)
        return result.stdout

    def rows(self, words):
        return [" ".join(line.split()) for line in self.text(words).splitlines()]

    def json(self, words):
        return json.loads(self.text(f"-j {words}"))

    def fails(self, words, status, cause):
        result = self.run(words)
        eq((result.returncode, result.stdout, result.stderr.count("\n")), (status, "", 1), words)
        assert cause in result.stderr, (words, result.stderr)
