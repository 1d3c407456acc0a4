# SPDX-License-Identifier: GPL-2.0
"""A host lives through random trouble, and the commands never contradict each other.

SEEDS=FIRST-LAST in the environment tries other lives.
"""
import json
import os
import random
import re

from fake_netdev import Netdev
from hosts import HOUR, MINUTE
from ktap import cases, eq
from machine import roce

EDR = 4, "EDR"
LEVELS = ["unknown", "warning", "critical"]
STEPS = 12


class Life:
    """An InfiniBand port with its peer, a switch's port, and a RoCE port on one netdev or two."""

    def __init__(self, seed):
        self.dice, self.steps = random.Random(seed), []
        self.netdevs = [Netdev(f"fake{i}") for i in range(1 + seed % 2)]
        self.host, self.roce = roce(*self.netdevs)
        self.peer, self.switch = self.host.watch(peer=True), self.host.watch(remote_port=8)
        self.cables = [[self.host.port, self.peer], [self.switch], [self.roce]]
        self.host.pmactr("record once")
        self.host.pmactr("mark start")
        self.said = {}

    def errors(self):
        counter = self.dice.choice(["symbol_error", "port_rcv_errors"])
        count = self.dice.choice([2, 50, 9000])
        one = self.dice.choice([self.host.port, self.peer, self.switch, *self.netdevs])
        if one in self.netdevs:
            one.add(**{"symbols" if counter == "symbol_error" else "fcs": count})
        else:
            self.host.count(one, counter, count)

    def retrain(self, cable, rate):
        for one in cable:
            if one.rate != rate:
                self.host.retrain(one, rate)
                if not rate and one is not self.roce:
                    self.host.count(one, "link_downed", 1)
        for netdev in self.netdevs if cable == [self.roce] else []:
            netdev.mbps = 25000 * (rate or EDR)[0]
            if netdev.carrier != bool(rate):
                netdev.plug(bool(rate))

    def flap(self):
        cable = self.dice.choice(self.cables)
        for rate in None, cable[0].rate:
            self.retrain(cable, rate)

    def change_rate(self):
        self.retrain(self.dice.choice(self.cables), self.dice.choice([None, (1, "EDR"), EDR]))

    def member(self):
        if len(self.netdevs) > 1 and self.roce.rate:
            self.netdevs[1].plug(not self.netdevs[1].carrier)

    def ack(self):
        self.host.pmactr(f"ack {self.dice.choice(['', 'rate', 'roce0', 'name leaf rate'])}")

    def wait(self):
        self.host.wait(self.dice.choice([MINUTE, HOUR, 13 * HOUR]))

    def reload(self):
        self.keep_levels(self.host.reload)

    def reboot(self):
        self.keep_levels(lambda: self.host.reboot(0))

    def unload(self):
        before = self.of_check()
        self.host.loaded = False
        assert self.host.run("check").returncode >= 2, before
        self.host.loaded = True
        self.reload()

    def swap_card(self):
        self.host.remove(self.host.port, logged=True)
        self.look()
        self.host.port.adapter.guid += 0x100
        self.host.put_back(self.host.port)

    def keep_levels(self, restart):
        """Time lowers a level too, so the restart is compared with as long a wait."""
        self.host.wait(MINUTE + 1000)
        before = self.of_check()
        self.host.wait(-MINUTE - 1000)
        restart()
        after = self.of_check()
        assert all(after.get(kind, -1) >= level for kind, level in before.items()), (before, after)

    @staticmethod
    def worst(findings):
        levels = {}
        for kind, level, counter in findings:
            if level in LEVELS:
                levels[kind, counter] = max(levels.get((kind, counter), 0), LEVELS.index(level))
        return levels

    def of_rows(self, rows):
        return self.worst((finding["kind"], finding["level"], finding.get("counter", ""))
                          for row in rows for end in (row, row["far"] or {})
                          for finding in end.get("findings", []))

    def of_check(self):
        return self.of_rows(row for words in ("", "name leaf") for row in
                            json.loads(self.host.run(f"-j check {words}").stdout).get("links", []))

    def look(self):
        self.host.pmactr("record once")
        now = self.of_check()
        eq(self.of_rows(self.host.json("links")), now, "links")
        eq(self.worst(re.findall(r'kind="(\w+)",level="(\w+)",counter="(\w*)"',
                                 self.host.pmactr("metrics brief"))), now, "metrics")
        # "No port has a link" is told afterwards by its causes.
        for kind in now.keys() - {("expected", "")}:
            self.said[kind] = max(self.said.get(kind, 0), now[kind])
        # A state that ends within minutes of a boot is taken for a part of that boot.
        self.host.wait(3 * MINUTE)
        self.host.pmactr("record once")

    def look_back(self):
        told = self.of_rows(self.host.since("start"))
        assert all(told.get(kind, -1) >= level for kind, level in self.said.items()), \
            (self.said, told)

    def live(self):
        for step in self.dice.choices(
                [self.errors, self.flap, self.change_rate, self.member, self.ack, self.wait,
                 self.reload, self.reboot, self.unload, self.swap_card],
                [3, 2, 4, 1, 2, 1, 1, 2, 1, 1], k=STEPS):
            self.steps.append(step.__name__)
            step()
            self.look()
        self.look_back()

        for cable in self.cables:
            self.retrain(cable, EDR)
        self.look()
        self.host.pmactr("ack")
        eq(self.of_check(), {}, "after the repair and its ack")
        self.host.reboot()
        self.host.expect(0)


FIRST, LAST = map(int, os.environ.get("SEEDS", "1-8").split("-"))


@cases(*range(FIRST, LAST + 1))
def test_a_life(seed):
    life = Life(seed)
    try:
        life.live()
    except AssertionError as error:
        raise AssertionError(f"after {' '.join(life.steps)}: {error}") from error
