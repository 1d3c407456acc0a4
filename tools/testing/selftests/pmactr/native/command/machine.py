# SPDX-License-Identifier: GPL-2.0
"""A host that lives through time and reboots: its sysfs, its clocks, and what its module says."""
import itertools
import json
import os
import shutil
from pathlib import Path

from fake_module import Module, directory
from fake_netdev import write
from hosts import MINUTE, check
from ktap import eq
from messages import LANE_MBPS, event, link, port, u64

ERRORS = "symbol_error", "link_downed", "port_rcv_errors"


def clock(name):
    return int(os.environ[name])


class Port:
    """A local port or, with the facts of a remote node, one that is watched through it."""

    def __init__(self, adapter, number, **node):
        self.adapter, self.number, self.node = adapter, number, node
        self.rate, self.enabled, self.best, self.state, self.more = (4, "EDR"), None, None, "ok", {}
        self.link_state = "active"
        self.restart()

    def restart(self):
        self.totals, self.rose_at = dict.fromkeys(ERRORS, 0), {}
        self.fastest, self.start_time_ms, self.read_at = self.rate, clock("WALL_MS"), None

    def name(self):
        return {"device": self.adapter.name, "local_guid": u64(self.adapter.guid), **self.node}

    def link(self):
        def mbps(rate):
            return rate[0] * LANE_MBPS[rate[1]] if rate else 0

        self.fastest = max(self.fastest, self.rate, key=mbps)
        if not self.rate:
            return link(0, best=self.fastest, fastest=self.fastest)
        best = self.best or self.fastest
        enabled = self.enabled and {"enabled_lanes": self.enabled[0],
                                    "enabled_mbps": LANE_MBPS[self.enabled[1]]}
        return link(*self.rate, best=best if mbps(best) > mbps(self.rate) else None,
                    state=self.link_state,
                    fastest=self.fastest if self.fastest != self.rate else None, **enabled or {})

    def message(self):
        ages = {name: clock("UPTIME_MS") - at for name, at in self.rose_at.items()}
        return port(self.number, self.totals, start_time_ms=self.start_time_ms, link=self.link(),
                    rise_age_ms=ages,
                    age_ms=clock("UPTIME_MS") - (self.read_at or clock("UPTIME_MS")),
                    infiniband=not self.node and self.adapter.layer == "InfiniBand",
                    state=self.state, **self.name(), **self.more)


class Adapter:
    def __init__(self, name, address, guid, layer):
        self.name, self.guid, self.layer, self.counted = name, guid, layer, True
        self.sys = Path(os.environ["PMACTR_SYSFS"])
        self.bus = self.sys / "devices/pci0000:00" / address if address else None
        self.ports = []

    @property
    def path(self):
        return self.sys / "class/infiniband" / self.name

    def show(self):
        write(self.path / "node_guid", self.guid.to_bytes(8, "big").hex(":", 2))
        if self.bus and not (self.path / "device").exists():
            self.bus.mkdir(parents=True, exist_ok=True)
            (self.path / "device").symlink_to(self.bus)
        for one in self.ports:
            lanes, speed = one.rate or (4, "SDR")
            files = {"gids/0": "", "link_layer": self.layer,
                     "state": "4: ACTIVE" if one.rate else "1: DOWN",
                     "phys_state": "5: LinkUp" if one.rate else "3: Disabled",
                     "rate": f"{lanes * LANE_MBPS[speed] / 1000:g} Gb/sec ({lanes}X {speed})"}
            for name, text in files.items():
                write(self.path / f"ports/{one.number}" / name, text)


class Machine:
    def __init__(self, adapters=1):
        os.environ.update(WALL_MS=str(1798340400000), UPTIME_MS=str(10 * MINUTE), TZ="UTC")
        self.adapters, self.remote, self.log, self.loaded, self.last_id = [], [], [], True, 0
        self.netdevs = []
        self.ports = [self.add(f"mlx5_{i}", f"0000:0{i}:00.0") for i in range(adapters)]
        self.port = self.ports[0] if adapters else None

    def add(self, name, address, ports=1, layer="InfiniBand", guid=None):
        adapter = Adapter(name, address, guid or 0x1000 + len(self.adapters), layer)
        adapter.ports = [Port(adapter, number) for number in range(1, ports + 1)]
        self.adapters.append(adapter)
        return adapter.ports[0]

    def remove(self, one, logged=False):
        if logged:
            self.note(one, "removed", facts={"bus": one.adapter.bus.name})
        self.adapters.remove(one.adapter)
        shutil.rmtree(one.adapter.path, ignore_errors=True)

    def put_back(self, one, kind="added"):
        self.adapters.append(one.adapter)
        self.note(one, kind)
        if one.state == "failing":
            self.answer_again(one)

    def fall_silent(self, one):
        one.state, one.read_at = "failing", clock("UPTIME_MS")
        self.note(one, "failing", facts={"unread_ms": 1000})

    def answer_again(self, one):
        one.state, one.read_at = "ok", None
        self.note(one, "recovered")

    def rename(self, one, name):
        shutil.rmtree(one.adapter.path, ignore_errors=True)
        one.adapter.name = name

    def watch(self, through=None, **node):
        through = through or self.port
        self.remote.append(Port(through.adapter, through.number, **{
            "lid": 12, "guid": 0x77, "description": b"leaf", "remote_port": 7, **node}))
        return self.remote[-1]

    def wait(self, ms):
        for name in "WALL_MS", "UPTIME_MS":
            os.environ[name] = str(clock(name) + ms)

    def set_clock(self, by_ms):
        os.environ["WALL_MS"] = str(clock("WALL_MS") + by_ms)

    def reload(self):
        """The module starts afresh."""
        self.wait(1000)
        self.log, self.last_id = [], 0
        for one in [*self.remote, *(one for adapter in self.adapters for one in adapter.ports)]:
            one.restart()

    def reboot(self, off_ms=MINUTE):
        self.pmactr("record once")
        self._boot(off_ms)

    def record(self, *steps):
        """Run the recorder. A step is a number of minutes, and what each of them brings."""
        def lives():
            for minutes, act in steps:
                for _ in range(minutes):
                    until = clock("UPTIME_MS") + MINUTE
                    act()
                    self.wait(until - clock("UPTIME_MS"))
                    module.replies = self.module().replies
                    yield clock("UPTIME_MS") - began_at
            yield from itertools.repeat(0)

        module, began_at = self.module(), clock("UPTIME_MS")
        module.act = lives().__next__
        module.pmactr("record", env={"TEST_ACTS": "1"})

    def lose_power(self, after_ms):
        """The recorder is at work until then, and gets no chance to stop."""
        self.module().pmactr("record", env={"POWER_OFF_MS": str(after_ms)})
        self._boot(after_ms)

    def _boot(self, off_ms):
        self.wait(off_ms + MINUTE)
        os.environ.update(BOOT_ID=os.environ["BOOT_ID"] + "+", UPTIME_MS=str(MINUTE))
        for path in Path(os.environ["PMACTR_SYSFS"], "devices").rglob("aer_dev_*"):
            path.unlink()
        self.reload()

    def note(self, one, kind, **more):
        self.wait(1000)
        self.last_id += 1
        self.log.append({"id": self.last_id, "kind": kind, "port": one, "node": dict(one.node),
                         "guid": one.adapter.guid,
                         "time_ms": clock("WALL_MS"), "made_at": clock("UPTIME_MS"),
                         "grown_at": clock("UPTIME_MS"), "facts": {}, **more})
        self.wait(1000)

    def count(self, one, counter, count, **facts):
        """As in the module, the rises of a minute share an entry."""
        last = [entry for entry in self.log if
                (entry["port"], entry.get("counter"), entry["node"], entry["guid"]) ==
                (one, counter, one.node, one.adapter.guid)][-1:]
        if last and not facts and not last[0]["facts"] and \
                clock("UPTIME_MS") - last[0]["made_at"] < MINUTE - 1000:
            self.wait(1000)
            last[0].update(count=last[0]["count"] + count, grown_at=clock("UPTIME_MS"))
            self.wait(1000)
        else:
            self.note(one, "rise", counter=counter, count=count, facts=facts)
        one.totals[counter] = one.totals.get(counter, 0) + count
        one.rose_at[counter] = clock("UPTIME_MS") - 1000

    def retrain(self, one, rate, state="active"):
        one.rate, one.link_state = rate, state
        self.note(one, "link", link=one.link())

    def flap(self, one):
        rate = one.rate
        self.retrain(one, None)
        self.count(one, "link_downed", 1)
        self.retrain(one, rate)

    def events(self):
        previous = 0
        for entry in self.log:
            one = entry["port"]
            yield event(entry["id"], entry["kind"], one.number, device=one.adapter.name,
                        local_guid=u64(entry["guid"]), **entry["node"], time_ms=entry["time_ms"],
                        lost=entry["id"] - previous - 1 or None, counter=entry.get("counter"),
                        count=entry.get("count"), link=entry.get("link", b""),
                        age_ms=clock("UPTIME_MS") - entry["grown_at"],
                        growing_ms=entry["grown_at"] - entry["made_at"], facts=entry["facts"])
            previous = entry["id"]

    def module(self):
        for device in *self.adapters, *self.netdevs:
            device.show()
        ports = [one for adapter in self.adapters if adapter.counted for one in adapter.ports]
        ports += [one for one in self.remote if one.adapter in self.adapters]
        return Module([one.message() for one in ports], events=list(self.events()),
                      loaded=self.loaded, netdevs=self.netdevs)

    def run(self, words, **options):
        return self.module().run("pmactr", *words.split(), **options)

    def pmactr(self, words):
        return self.module().pmactr(words)

    def json(self, words):
        return json.loads(self.pmactr(f"-j {words}"))

    def since(self, mark):
        """The rows of links, which warns if the totals have restarted."""
        return json.loads(self.run(f"-j links since {mark}").stdout)

    def limits(self, text):
        os.environ["PMACTR_LIMITS"] = f"{directory()}/limits"
        Path(os.environ["PMACTR_LIMITS"]).write_text(text)

    def expect(self, status, text="", words=""):
        """The status of check, and some of its line."""
        got, line = check(self.module(), *words.split())
        eq((got, text in line), (status, True), line)

    def findings(self, words=""):
        return [finding["text"] for row in self.json(f"links {words}")
                for end in (row, row["far"] or {}) for finding in end.get("findings", [])]


def roce(*netdevs, counted=True, address="0000:0e:00.0"):
    """A host with a good InfiniBand link, and an Ethernet port on these netdevs."""
    host = Machine()
    one = host.add("roce0", address, layer="Ethernet")
    one.adapter.counted = counted
    host.netdevs += netdevs
    if netdevs:
        name = netdevs[0].name if len(netdevs) == 1 else "bond0"
        write(one.adapter.path / "ports/1/gid_attrs/ndevs/0", name)
    if len(netdevs) > 1:
        write(one.adapter.sys / "class/net/bond0/bonding/slaves",
              " ".join(netdev.name for netdev in netdevs))
    return host, one
