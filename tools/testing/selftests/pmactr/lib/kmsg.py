# SPDX-License-Identifier: GPL-2.0
"""The kernel's log."""
import os
import re

from .ktap import eq


class KernelLog:
    """A test fails on any warning, and on any line from pmactr, that it did not allow."""

    def __init__(self):
        self.fd = None
        self.lines = []
        self.allowed = []

    def start(self):
        if self.fd is None:
            self.fd = os.open("/dev/kmsg", os.O_RDONLY | os.O_NONBLOCK)
        os.lseek(self.fd, 0, os.SEEK_END)
        self.lines = []
        # The last is about the command, whose json-c wants a seed early in a guest's life.
        self.allowed = ["taint", "hrtimer: interrupt took", "clocksource", "sched: ",
                        "^random: pmactr: uninitialized urandom read"]

    def allow(self, pattern):
        self.allowed.append(pattern)

    def grep(self, pattern):
        while True:
            try:
                head, text = os.read(self.fd, 8192).decode(errors="replace").split(";", 1)
            except BlockingIOError:
                return [text for _, text in self.lines if re.search(pattern, text)]
            self.lines.append((int(head.split(",")[0]) & 7, text.split("\n")[0]))

    def check(self):
        self.grep("")
        eq([text for level, text in self.lines if (level <= 4 or "pmactr: " in text)
            and not re.search("|".join(self.allowed), text)], [], "unexpected kernel log")


log = KernelLog()
