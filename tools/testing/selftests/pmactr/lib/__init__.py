# SPDX-License-Identifier: GPL-2.0
"""What the tests share. Each test starts with no pmactr and an empty simulator."""
from .host import COMPANIONS, IB, Port, load, param, read, run, unload, write
from .kmsg import log
from .ktap import Skip, cases, defer, eq, main, raises, wait
from .sim import ALL, ERRORS, TRAFFIC, adapter, burst, mlx5, sim, switch

__all__ = [
    "ALL", "COMPANIONS", "ERRORS", "IB", "Port", "Skip", "TRAFFIC", "adapter", "burst", "cases",
    "defer", "eq", "load", "log", "main", "mlx5", "param", "raises", "read", "run", "sim",
    "switch", "unload", "wait", "write",
]
