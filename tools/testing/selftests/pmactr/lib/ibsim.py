# SPDX-License-Identifier: GPL-2.0
"""A fat tree in Debian's ibsim, brought up by the real OpenSM, with this host as one of its own."""
import os
import shutil
import socket
import struct
import subprocess
import tempfile

from .host import read, run, write
from .ktap import defer, eq, wait
from .perfquery import NAMES, fields
from .sim import adapter, sim

MAGIC, CONNECT = 0xdeadbeef, 1
SM_HOST, OWN_HOST = "host0-1", "host0-0"


class Fabric:
    """Each leaf has its hosts on the first ports, and then a cable to each spine.

    OpenSM runs on another host and talks to ibsim directly. With own_sm it runs on this one
    instead, and all its packets pass through ib_umad and the simulated adapter.
    """

    def __init__(self, leaves=4, spines=2, hosts=2, sm_options=(), own_sm=False,
                 add_adapter=adapter):
        self.add_adapter = add_adapter
        self.dir = tempfile.mkdtemp()
        defer(shutil.rmtree, self.dir)
        self.cables = {f"leaf{i}": [*((f"host{i}-{n}", 1) for n in range(hosts)),
                                    *((f"spine{n}", i + 1) for n in range(spines))]
                       for i in range(leaves)}
        self.cables.update({f"spine{n}": [(f"leaf{i}", hosts + n + 1) for i in range(leaves)]
                            for n in range(spines)})
        self.switches = list(self.cables)
        self.cables.update({f"host{i}-{n}": [(f"leaf{i}", n + 1)]
                            for i in range(leaves) for n in range(hosts)})
        self.guids = {name: 0x0002c90300000000 + 0x100 * i
                      for i, name in enumerate(self.cables, 1)}
        self.lids = {name: 10 + i for i, name in enumerate(self.cables)}
        self.sm, self.own_sm = None, own_sm

        self._start_ibsim()
        if own_sm:
            self._plug(sm_lid=self.lids[OWN_HOST], ibsim_sma=1)
        defer(self.stop_sm)
        self.start_sm(*sm_options)
        if not own_sm:
            self._plug(sm_lid=self.lids[SM_HOST])

    def port_guid(self, name):
        return self.guids[name] + (name not in self.switches)

    def _start_ibsim(self):
        # ibsim and a client each wait for ever, if both their sockets are full.
        for name, value in ("unix/max_dgram_qlen", 4096), ("core/wmem_default", 8 << 20):
            defer(write, f"/proc/sys/net/{name}", read(f"/proc/sys/net/{name}"))
            write(f"/proc/sys/net/{name}", value)

        with open(f"{self.dir}/net", "w") as net:
            for name, cables in self.cables.items():
                key, kind = ("switchguid", "Switch") if name in self.switches else ("caguid", "Hca")
                print(f'{key}={self.guids[name]:#x}\n{kind} {len(cables)} "{name}"', file=net)
                for number, (far, far_port) in enumerate(cables, 1):
                    print(f'[{number}] "{far}"[{far_port}]', file=net)
                print(file=net)

        # Through a named pipe, a person in the guest can give commands too.
        os.mkfifo(f"{self.dir}/console")
        self.console = open(f"{self.dir}/console", "r+b", buffering=0)
        defer(self.console.close)
        with open(f"{self.dir}/ibsim.log", "w") as output:
            self.ibsim = subprocess.Popen(["ibsim", "-s", f"{self.dir}/net"], stdin=self.console,
                                          stdout=output, stderr=output)
        defer(lambda: (self.ibsim.kill(), self.ibsim.wait()))
        wait(lambda: "sim> " in read(f"{self.dir}/ibsim.log"))

    def _plug(self, **knobs):
        def bound(name):
            sock = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
            sock.bind(f"\0sim:{name}{os.getpid()}\0")
            return sock

        self.port = self.add_adapter(guid=self.guids[OWN_HOST], lid=self.lids[OWN_HOST], **knobs)
        with bound("ctl") as control, bound("in") as cable:
            hello = struct.pack("III32s", os.getpid(), 0, 0, OWN_HOST.encode())
            control.sendto(struct.pack("IIII64s", MAGIC, 0, CONNECT, len(hello), hello),
                           "\0sim:ctl\0")
            _, _, kind, _, client = struct.unpack_from("IIIII", control.recv(128))
            eq(kind, CONNECT)
            cable.connect(f"\0sim:out{client}\0")
            sim("plug", self.port.target, fd=cable.fileno())

    def start_sm(self, *options):
        """Start OpenSM, have it give out self.lids, and wait until the subnet is up."""
        with open(f"{self.dir}/guid2lid", "w") as file:
            for name, lid in self.lids.items():
                print(f"0x{self.port_guid(name):016x} 0x{lid:04x} 0x{lid:04x}\n", file=file)
        env = {**os.environ, "SIM_HOST": SM_HOST, "OSM_CACHE_DIR": self.dir,
               "OSM_TMP_DIR": self.dir}
        opensm = (["opensm", "-g", hex(self.port_guid(OWN_HOST))] if self.own_sm else
                  ["ibsim-run", "opensm"])
        config = [] if "-F" in options else ["-F", "/dev/null"]
        with open(f"{self.dir}/opensm.log", "w") as output:
            self.sm = subprocess.Popen(
                [*opensm, *config, "-f", "stdout", "-d2", "-s", "0", *options], cwd=self.dir,
                env=env, stdin=subprocess.PIPE, stdout=output, stderr=output)
        wait(lambda: "SUBNET UP" in read(f"{self.dir}/opensm.log"), timeout=300)

    def stop_sm(self):
        """As in a crash, which is much quicker than its orderly end."""
        if self.sm:
            self.sm.kill()
            self.sm.communicate()
            self.sm = None
            if not self.own_sm:
                self.command("X 0")

    def command(self, line):
        prompts = read(f"{self.dir}/ibsim.log").count("sim> ")
        self.console.write(f"{line}\n".encode())
        wait(lambda: read(f"{self.dir}/ibsim.log").count("sim> ") > prompts)

    def commands(self, lines):
        """Have ibsim read many commands from a file, which is much quicker than one by one."""
        with open(f"{self.dir}/commands", "w") as file:
            print(*lines, sep="\n", file=file)
        self.command(f"!{self.dir}/commands")

    def set(self, name, number, **counters):
        for counter, value in counters.items():
            self.command(f'PerformanceSet "{name}"[{number}] PortCounters.{NAMES[counter]}={value}')

    def unlink(self, name):
        """Pull all cables of a node. ibsim does not count that by itself."""
        self.commands([f'Unlink "{name}"', *(
            f'PerformanceSet "{far}"[{number}] PortCounters.{NAMES["link_downed"]}=1'
            for far, number in self.cables[name])])

    def link(self, *ends):
        self.command("Link " + " ".join(f'"{name}"[{number}]' for name, number in ends))

    def perfquery(self, name, number, *options):
        shown = fields(run("perfquery", "-C", self.port.device, *options, self.lids[name], number))
        return {counter: int(shown[field]) for counter, field in NAMES.items() if field in shown}

    def watch_lines(self, *options):
        return [" ".join([f"guid {self.guids[name]:#x}", *options]) for name in self.switches]
