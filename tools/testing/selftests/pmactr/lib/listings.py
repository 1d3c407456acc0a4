# SPDX-License-Identifier: GPL-2.0
"""The debugfs listings of QPs, CQs and MRs."""
import json

from .command import pmactr
from .host import read, run
from .ktap import eq

DEBUGFS = "/sys/kernel/debug/pmactr"
KINDS = "qp", "cq", "mr"


def parse(text):
    """One dictionary an object, with its context in "raw" and any excuse in "note"."""
    objects = []
    for line in text.splitlines():
        words = line.split()
        if not line.startswith(" "):
            objects.append({**dict(zip(words[::2], words[1::2])), "raw": b""})
        elif line.startswith("  no context: "):
            objects[-1]["note"] = line.split(": ", 1)[1]
        else:
            eq(int(words[0].rstrip(":"), 16), len(objects[-1]["raw"]), "offset")
            assert 1 < len(words) <= 17, line
            objects[-1]["raw"] += bytes.fromhex("".join(words[1:]))
    return objects


def listing(name, device="sim0"):
    return parse(read(f"{DEBUGFS}/{device}/{name}"))


def objects(words):
    """What the command makes of them."""
    return json.loads(pmactr(f"-j {words}"))


def narrowed(name, condition, device="sim0"):
    """As the manual does it."""
    return parse(run("sh", "-c", f"{{ echo {condition} >&0; cat; }} <>{DEBUGFS}/{device}/{name}"))
