# SPDX-License-Identifier: GPL-2.0
"""A network namespace that an RDMA device can move to."""
from .host import run
from .ktap import defer, wait

NAME = "pmactr-test"


def _mode(mode):
    # The kernel refuses until the last namespace of an earlier test has been freed.
    wait(lambda: run("rdma", "system", "set", "netns", mode, check=False).stderr, "")


def create(exclusive=True):
    """Return the words that run a command inside it."""
    if exclusive:
        defer(_mode, run("rdma", "system").split()[1])
        _mode("exclusive")
    run("ip", "netns", "add", NAME)
    defer(lambda: run("ip", "netns", "del", NAME, check=False))
    return "ip", "netns", "exec", NAME
