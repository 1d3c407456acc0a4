# SPDX-License-Identifier: GPL-2.0
"""The simulator's controls; sim/ctl.c lists the commands."""
import os

from .host import Port, run
from .ktap import defer, eq, wait
from .perfquery import fields

ERRORS = {
    "symbol_error": 16, "link_error_recovery": 8, "link_downed": 8, "port_rcv_errors": 16,
    "port_rcv_remote_physical_errors": 16, "port_rcv_switch_relay_errors": 16,
    "port_xmit_discards": 16, "port_xmit_constraint_errors": 8, "port_rcv_constraint_errors": 8,
    "local_link_integrity_errors": 4, "excessive_buffer_overrun_errors": 4, "VL15_dropped": 16,
}
TRAFFIC = ["port_xmit_data", "port_rcv_data", "port_xmit_packets", "port_rcv_packets"]
CASTS = [f"{cast}cast_{way}_packets" for cast in ("uni", "multi") for way in ("xmit", "rcv")]
ALL = [*ERRORS, "port_xmit_wait", "qp1_dropped", *TRAFFIC, *CASTS]


def sim(verb, target, **args):
    line = " ".join([verb, str(target), *(f"{key}={value}" for key, value in args.items())])
    fd = os.open("/proc/pmactr_sim", os.O_RDWR)
    try:
        os.write(fd, line.encode())
        words = os.read(fd, 4096).decode().split()
    finally:
        os.close(fd)
    return dict(zip(words[::2], map(int, words[1::2])))


def burst(scale=1):
    """A different number of events for each counter, and small enough for the narrow ones."""
    events = {name: (i + 1) * scale for i, name in enumerate(ALL)}
    events.update(local_link_integrity_errors=scale, excessive_buffer_overrun_errors=2 * scale)
    for way in "xmit", "rcv":
        events[f"port_{way}_packets"] = sum(events[f"{cast}cast_{way}_packets"]
                                            for cast in ("uni", "multi"))
    return events


class SimPort(Port):
    def __init__(self, node, number=1):
        super().__init__(node, number)
        self.target = f"{node}/{number}"

    def set(self, **knobs):
        sim("set", self.target, **knobs)

    def event(self, **events):
        sim("event", self.target, **events)

    def get(self, name):
        return sim("get", self.target)[name]

    def truth(self, names):
        state = sim("get", self.target)
        return {name: state[name] for name in names}

    def await_calls(self, count, kind="calls"):
        goal = self.get(kind) + count
        wait(lambda: self.get(kind) >= goal)

    def await_faults(self, count=1):
        wait(lambda: self.get("faults") >= count)

    def check(self, lower_bound=(), **missed):
        """The totals reach the truth, less what was missed, and stay there."""
        self.reach("ok")
        want = {name: count - missed.get(name, 0)
                for name, count in self.truth(self.totals()).items()}
        wait(self.totals, want)
        goal = self.get("calls") + 8
        wait(lambda: eq(self.totals(), want, "after settling") or self.get("calls") >= goal)
        eq(self.totals(), want)
        eq(self.lower_bound(), set(lower_bound), "lower_bound")

    def perfquery(self, *options, reset_mask=None):
        words = ["-C", self.device, "-P", self.number, *options, self.get("lid"), self.number]
        return fields(run("perfquery", *words, *([reset_mask] if reset_mask else [])))


def _remove(name):
    try:
        sim("del", name)
    except OSError:
        pass


def adapter(name="sim0", **options):
    """Add an adapter until the test ends, and return its first port."""
    sim("add", name, **options)
    defer(_remove, name)
    return SimPort(name)


def switch(name, lid, ports=36, **options):
    return adapter(name, kind="switch", lid=lid, ports=ports, **options)


def mlx5(kind="mlx5", **options):
    """Add an adapter that the real driver runs, as mlx5_0. Only the 6.12 guest has that."""
    if not os.path.exists("/sys/module/mlx5_ib"):
        run("modprobe", "mlx5_ib")
    return adapter("mlx5_0", kind=kind, bus="0000:3b:00.0", **options)
