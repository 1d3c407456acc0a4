# SPDX-License-Identifier: GPL-2.0
"""What the running ib_core can do, where the manual says that it makes a difference."""
import functools

from .host import run


@functools.cache
def _symbols():
    return set(run("grep", "-o", r"\brdma_\w*", "/proc/kallsyms").split())


def waits_for_readers():
    """Whether a QP keeps its CQs for as long as a listing holds it."""
    return "rdma_restrack_begin_del" in _symbols()


def empty_hw_counters():
    """What a companion's port shows while it has no counters."""
    return {} if "rdma_free_hw_stats_struct" in _symbols() else {"none": 0}
