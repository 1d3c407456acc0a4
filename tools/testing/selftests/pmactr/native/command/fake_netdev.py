# SPDX-License-Identifier: GPL-2.0
"""A netdev of a fake host: its folder in sysfs, and its answers to ethtool's netlink."""
import errno
import os
import struct
from pathlib import Path

from messages import attribute, u32, u64

LINKSTATE_GET, PAUSE_GET, FEC_GET, STATS_GET = 6, 21, 29, 32
NO_CABLE = 4


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{text}\n")


class Netdev:
    """A count that is None is one that the driver does not keep."""

    def __init__(self, name, **counts):
        self.name, self.path = name, Path(os.environ["PMACTR_SYSFS"], "class/net", name)
        self.counts = dict.fromkeys(["symbols", "fcs", "lost_blocks", "mended_blocks", "losses",
                                     "pauses", "pauses_sent"], 7000) | counts
        self.enabled, self.carrier, self.changes, self.mbps = True, True, 1, 100000
        self.reason, self.refused, self.statistics = None, [], {}

    def add(self, **counts):
        for name, count in counts.items():
            self.counts[name] += count

    def plug(self, carrier):
        self.carrier, self.changes = carrier, self.changes + 1
        if not carrier and self.counts["losses"] is not None:
            self.add(losses=1)

    def show(self):
        files = {"flags": hex(0x1002 | self.enabled), "carrier": int(self.carrier),
                 "carrier_changes": self.changes, "carrier_up_count": (self.changes + 1) // 2,
                 "speed": self.mbps if self.carrier else -1, "device/vendor": "",
                 "ethtool": "\n".join(f"{name} {count}" for name, count in self.statistics.items())}
        for name, text in files.items():
            write(self.path / name, text)

    def answer(self, command):
        """Return the replies and an errno."""
        def value(kind, name, form=u64):
            count = self.counts.get(name)
            return b"" if count is None else attribute(kind, form(count))

        def group(number, statistic):
            return attribute(4, attribute(2, u32(number)) + statistic)

        def statistic(payload):
            return attribute(4, payload) if payload else b""

        def fec(kind, name):
            return value(kind, name, lambda total: u64(total) * 2) or attribute(kind, b"")

        if command in self.refused:
            return [], errno.EOPNOTSUPP
        reason = b"" if self.reason is None else attribute(5, struct.pack("B", self.reason))
        sent_frames = statistic(attribute(0, u64(self.changes * 10 ** 6)))
        return [{
            LINKSTATE_GET: reason + value(7, "losses", u32),
            PAUSE_GET: attribute(5, value(2, "pauses_sent") + value(3, "pauses")),
            FEC_GET: attribute(5, fec(2, "mended_blocks") + fec(3, "lost_blocks")),
            STATS_GET: group(0, statistic(value(0, "symbols"))) +
            group(1, sent_frames + statistic(value(4, "fcs"))),
        }[command]], 0
