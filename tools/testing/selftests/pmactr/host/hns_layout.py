#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""hns_layout.py COMMAND HEADER: the command finds each hns field where the driver's header has it.

The simulator cannot show that, since the header is private to the driver.
"""
import ipaddress
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

COMMAND, HEADER = sys.argv[1], Path(sys.argv[2]).read_text()
BITS = {name.lower(): (int(low), int(high) - int(low) + 1) for name, high, low in
        re.findall(r"#define (\w+) \w+_FIELD_LOC\((\d+), (\d+)\)", HEADER)}
STATES = [{"RST": "RESET", "SQER": "SQE", "SQ_DRAINING": "SQD"}.get(name, name)
          for name in re.findall(r"\tHNS_ROCE_QP_ST_(\w+),", HEADER)]
WORDS = {"qpc_qp_st": STATES, "cqc_arm_st": ["not_armed", "1", "armed", "armed_solicited"],
         "mpt_st": ["0", "valid", "free", "3"]}


def field(raw, name):
    low, width = BITS[name]
    if name == "qpc_dgid":
        return str(ipaddress.IPv6Address(raw[low // 8:(low + width) // 8]))
    number = int.from_bytes(raw, "little") >> low & ((1 << width) - 1)
    return WORDS[name][number] if name in WORDS else number


def check(kind, prefix, size, attributes):
    dice = random.Random(1)
    contexts = [dice.randbytes(size) for _ in range(64)]
    with tempfile.TemporaryDirectory() as root:
        os.mkdir(f"{root}/hns0")
        Path(f"{root}/hns0/{kind}_detail").write_text("".join(
            f"id 1 kernel - {attributes(raw)} driver_id 12\n  0: {raw.hex(' ')}\n"
            for raw in contexts))
        output = subprocess.check_output([COMMAND, "-j", kind],
                                         env={**os.environ, "PMACTR_DEBUGFS": root})

    for raw, one in zip(contexts, json.loads(output), strict=True):
        assert one["context"], one["context_problem"]
        for name, value in one["context"].items():
            got = int(value, 16) if str(value).startswith("0x") else value
            assert got == field(raw, f"{prefix}_{name}"), f"{prefix}_{name} is {value}"


check("qp", "qpc", 576, lambda raw: f"state {field(raw, 'qpc_qp_st')}")
check("cq", "cqc", 64, lambda raw: f"cqe {(1 << field(raw, 'cqc_shift')) - 1}")
check("mr", "mpt", 64, lambda raw: f"lkey {field(raw, 'mpt_lkey'):#x}")
