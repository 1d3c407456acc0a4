# SPDX-License-Identifier: GPL-2.0
"""A host that watches a fat tree, whose cables can be pulled and whose nodes can be restarted."""
import os
import struct
from pathlib import Path

from fake_module import directory
from machine import Machine, clock

OWN = "own mlx5_0"
SWITCH_PORTS = 8


class Cluster(Machine):
    """Three leaves have their spines on ports 7 and 8. A port is a node's name and a number.

    Each host has its first rail on leaf0 and its second on leaf1, but login has only one, on leaf2.
    """

    def __init__(self, adapters=False, descriptions={}):
        super().__init__()
        # The library itself leaks 64 bytes for each port of a cache that it reads.
        leaks = Path(directory(), "leaks")
        leaks.write_text("leak:libibnetdisc.so\n")
        os.environ["LSAN_OPTIONS"] = f"suppressions={leaks}:print_suppressions=0"

        self.cables, self.descriptions = {}, descriptions
        self.switches = ["leaf0", "leaf1", "leaf2", "spine0", "spine1"]
        self.guids = {OWN: self.port.adapter.guid,
                      **{name: 0x11 + i for i, name in enumerate(self.switches)}}
        self.plug((OWN, 1), ("leaf0", 1))
        self.plug(("login mlx5_0", 1), ("leaf2", 1))
        for leaf in range(3):
            for spine in range(2):
                self.plug((f"leaf{leaf}", 7 + spine), (f"spine{spine}", 1 + leaf))
        for host in 1, 2:
            for rail in 0, 1:
                self.plug((f"gpu0{host} mlx5_{rail}", 1), (f"leaf{rail}", 1 + host))

        self.at = {(OWN, 1): self.port}
        for name, guid in self.guids.items():
            if name in self.switches or (adapters and name != OWN):
                for number in self.numbers(name):
                    one = self.at[name, number] = self.watch(
                        lid=guid, guid=guid, description=self.description(name), remote_port=number)
                    if (name, number) not in self.cables:
                        one.rate = one.fastest = None
        self.discover()

    def numbers(self, name):
        if name in self.switches:
            return range(1, SWITCH_PORTS + 1)
        return sorted(number for node, number in self.cables if node == name)

    def description(self, name):
        return self.descriptions.get(name, name).encode()

    def plug(self, a, b):
        self.cables.update({a: b, b: a})
        for name, _ in a, b:
            self.guids.setdefault(name, 0x10 + len(self.guids))

    def unplug(self, a):
        return self.cables.pop(self.cables.pop(a))

    def swap(self, a, b):
        far_a, far_b = self.cables[a], self.cables[b]
        self.plug(a, far_b)
        self.plug(b, far_a)

    def cache(self):
        """Write what "ibnetdiscover --cache" would, and return the path."""
        def port_guid(name, number):
            return self.guids[name] + (0 if name in self.switches else number << 16)

        def key(*end):
            return struct.pack("<QB", port_guid(*end), end[1])

        nodes, ports = [], []
        for name in dict.fromkeys(name for name, _ in self.cables):
            guid, numbers = self.guids[name], self.numbers(name)
            nodes.append(struct.pack("<HBB64xQBB64x64sB", guid, 0, 0, guid,
                                     1 + (name in self.switches), max(numbers),
                                     self.description(name), len(numbers)) +
                         b"".join(key(name, number) for number in numbers))
            for number in numbers:
                far = self.cables.get((name, number))
                ports.append(key(name, number) +
                             struct.pack("<BHB64xQB", 0, guid, 0, guid, bool(far)) +
                             (key(*far) if far else bytes(9)))
        path = f"{directory()}/cache"
        with open(path, "wb") as file:
            file.write(struct.pack("<IIIIQI", 0x8fe7832b, 1, len(nodes), len(ports),
                                   self.guids[OWN], 0) + b"".join(nodes + ports))
        os.utime(path, (clock("WALL_MS") / 1000,) * 2)
        return path

    def discover(self, words=""):
        for end, one in self.at.items():
            one.rate = (one.rate or (4, "EDR")) if end in self.cables else None
        self.wait(1000)
        result = self.run(f"discover mlx5_0/1 from {self.cache()} {words}")
        assert not result.returncode, result.stderr
        return result

    def lose(self, *ends):
        """These ports, as far as they are watched, lose their links in one sweep."""
        for one in filter(None, map(self.at.get, ends)):
            self.retrain(one, None)
            self.count(one, "link_downed", 1)
            self.count(one, "symbol_error", 9, link_lost=True)
            self.wait(-5000)
        self.wait(5000)

    def regain(self, *ends, rate=(4, "EDR")):
        for one in filter(None, map(self.at.get, ends)):
            self.retrain(one, rate)

    def neighbors(self, node):
        return [far for (name, _), far in self.cables.items() if name.split()[0] == node]

    def answer(self, node, state):
        for name in dict.fromkeys(name for name, _ in self.at if name.split()[0] == node):
            ports = [one for (other, _), one in self.at.items() if other == name]
            for one in ports:
                one.state = state
            self.note(ports[0], "failing" if state == "failing" else "recovered")

    def stop(self, node):
        self.lose(*self.neighbors(node))
        self.answer(node, "failing")

    def start(self, node, but=()):
        self.regain(*(far for far in self.neighbors(node) if far not in but))
        self.answer(node, "ok")

    def restart(self, node, ms=180000):
        self.stop(node)
        self.wait(ms)
        self.start(node)

    def rows(self, words=""):
        """The level, name, port and kinds of findings of each row of links."""
        return [(row["level"], row.get("name"), row.get("remote_port"),
                 *(finding["kind"] for finding in row["findings"]))
                for row in self.json(f"links {words}")]
