# SPDX-License-Identifier: GPL-2.0
"""The modules, and pmactr as sysfs shows it."""
import atexit
import ctypes
import functools
import json
import os
import subprocess

from .kmsg import log
from .ktap import Skip, defer, eq, fixtures, wait

IB = "/sys/class/infiniband"
COMPANIONS = "/sys/class/pmactr"
HERE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
TOP = os.path.normpath(f"{HERE}/../../../..")
TOOLS = f"{TOP}/tools/pmactr"
os.environ["PATH"] = f"{TOOLS}:{os.environ['PATH']}"
_libc = ctypes.CDLL(None, use_errno=True)


def read(path):
    fd = os.open(path, os.O_RDONLY)
    try:
        return b"".join(iter(lambda: os.read(fd, 1 << 17), b"")).decode().rstrip("\n")
    finally:
        os.close(fd)


def write(path, value):
    with open(path, "wb", buffering=0) as file:
        file.write(f"{value}\n".encode())


def run(*command, check=True, **options):
    """Return the output of a command that must succeed, or all about one that need not."""
    result = subprocess.run([str(word) for word in command], capture_output=True, text=True,
                            timeout=300, **options)
    if not check:
        return result
    eq(result.returncode, 0, f"{command}: {result.stderr}")
    return result.stdout


@functools.cache
def module_file(name):
    """The installed module or, on a host that has none, the one built in this tree."""
    installed = run("modinfo", "-n", name, check=False).stdout.strip()
    built = {"pmactr": TOP, "pmactr_sim": f"{HERE}/sim"}
    return installed or f"{built[name]}/{name}.ko"


def _system_call(name, *args):
    if getattr(_libc, name)(*args):
        raise OSError(ctypes.get_errno(), name)


@functools.cache
def _image():
    path = module_file("pmactr")
    reader = {"xz": "xzcat", "zst": "zstdcat", "gz": "zcat"}.get(path.rsplit(".")[-1], "cat")
    return subprocess.run([reader, path], stdout=subprocess.PIPE, check=True).stdout


def load(**params):
    """Without insmod, which is slow to start under KASAN and hides the errno."""
    options = " ".join(f"{key}={value}" for key, value in params.items())
    _system_call("init_module", _image(), ctypes.c_ulong(len(_image())), options.encode())


def unload():
    if os.path.exists("/sys/module/pmactr/initstate"):
        _system_call("delete_module", b"pmactr", 0)


def param(name, value=None):
    path = f"/sys/module/pmactr/parameters/{name}"
    return read(path) if value is None else write(path, value)


@functools.cache
def _prepare_host():
    run("modprobe", "-a", "ib_umad", "ib_uverbs")
    if not os.path.exists("/proc/pmactr_sim"):
        run("insmod", module_file("pmactr_sim"))
    if os.path.exists("/sys/module/pmactr/initstate"):
        found = {name: param(name) for name in os.listdir("/sys/module/pmactr/parameters")}
        atexit.register(load, **found)
        unload()


def _fixture():
    if os.geteuid():
        raise Skip("needs root")
    log.start()
    defer(log.check)
    _prepare_host()
    defer(unload)


fixtures.append(_fixture)


def directory(path):
    return {name: int(read(f"{path}/{name}")) for name in os.listdir(path) if name != "lifespan"}


class Port:
    def __init__(self, device, number=1, top=IB):
        self.device = device
        self.number = number
        self.top = top

    def __str__(self):
        return f"{self.device}/{self.number}"

    @property
    def path(self):
        return f"{self.top}/{self.device}/ports/{self.number}"

    def status(self, name):
        return read(f"{self.path}/pma_status/{name}")

    def reach(self, state):
        wait(lambda: self.status("state"), state)

    def total(self, name):
        return int(read(f"{self.path}/pma_counters/{name}"))

    def counter(self, name):
        return int(read(f"{self.path}/counters/{name}"))

    def totals(self):
        return directory(f"{self.path}/pma_counters")

    def lower_bound(self):
        return set(self.status("lower_bound").split())

    def companion(self):
        wait(lambda: self.status("companion") != "")
        return Port(self.status("companion"), self.number, COMPANIONS)

    def hw_counters(self):
        return directory(f"{self.path}/hw_counters")

    def rdma_statistic(self):
        [link] = json.loads(run("rdma", "-j", "statistic", "show", "link", self))
        return {name: value for name, value in link.items() if name not in ("ifname", "port")}

    def debug(self, name):
        return read(f"/sys/kernel/debug/pmactr/{self.device}/ports/{self.number}/{name}")

    def stats(self):
        return {name: int(value, 0) for name, value in
                (line.split() for line in self.debug("stats").splitlines())}
