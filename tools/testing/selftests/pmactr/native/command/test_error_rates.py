# SPDX-License-Identifier: GPL-2.0
"""The bit error rate before FEC, from each of its sources."""
from fake_netdev import Netdev, write
from hosts import MINUTE
from ktap import cases, eq
from machine import Machine, roce
from test_history import sql

# In a public capture, a good link of 400 Gb/s corrected 66 million words in 81 hours.
GOOD = 66e6 / (81 * 3600 * 400e9)
SOURCES = "ipoib", "pma", "peer", "ethernet"


class Link:
    """A link of 400 Gb/s, with the limit that is published for it."""

    def __init__(self, source):
        self.netdev, self.limit = Netdev("net0", mended_blocks=None), 1e-5
        self.netdev.mbps = 400000
        self.total, self.lane = "rx_corrected_bits_phy", "rx_err_lane_{}_phy"
        self.counts = self.netdev.statistics
        if source == "ethernet":
            self.host, self.port = roce(self.netdev)
            self.limit = 2.4e-4
        else:
            self.host = Machine()
            self.port = self.host.watch(peer=True) if source == "peer" else self.host.port
        for one in self.host.port, self.port:
            one.rate = one.fastest = 4, "NDR"

        if source == "ipoib":
            self.host.netdevs.append(self.netdev)
            write(self.port.adapter.bus / "net/net0/dev_port", 0)
        elif source != "ethernet":
            self.total, self.lane = "fec_corrected_symbols", "fec_corrected_lane{}"
        self.source = source
        self.at(0)

    def at(self, rate, shares=(1, 1, 1, 1)):
        """What a minute at that rate brings."""
        counts = self.port.totals if self.source in ("pma", "peer") else self.counts
        gains = {self.total: 1, **{self.lane.format(n): share / sum(shares)
                                   for n, share in enumerate(shares)}}
        for name in gains:
            counts.setdefault(name, 0)

        def act():
            for name, share in gains.items():
                counts[name] += round(rate * 400e9 * 60 * share)
        return act

    def retrain(self):
        self.host.flap(self.port)
        self.netdev.plug(False)
        self.netdev.plug(True)

    def metric(self, stage="raw"):
        return [sample["value"] for sample in self.host.json("metrics brief")
                if sample["name"] == "pmactr_link_bit_error_ratio" and
                sample["labels"]["stage"] == stage]


@cases(*SOURCES)
def test_a_good_link_is_ok_and_a_bad_one_a_warning(source):
    link = Link(source)
    link.host.record((3, link.at(GOOD)))
    link.host.expect(0)
    eq((link.host.findings(), link.metric()), ([], [5.66e-10]))

    link.host.record((2, link.at(2 * link.limit)))
    link.host.expect(1, f"bit error rate {2 * link.limit:.1e} before FEC")
    eq(link.metric(), [2 * link.limit])
    assert 'kind="bit_errors",level="warning"' in link.host.pmactr("metrics brief")
    link.host.pmactr("ack")
    link.host.expect(1)
    link.host.reboot()
    link.host.expect(1)


@cases(*SOURCES)
def test_a_rate_that_has_stayed_far_above_the_usual_one(source):
    link = Link(source)
    link.host.record((3, link.at(GOOD)), (5, link.at(link.limit / 2)))
    link.host.expect(0)
    link.host.record((6, link.at(link.limit / 2)))
    link.host.expect(1)
    [text] = link.host.findings()
    assert f"{link.limit / 2:.1e} before FEC, 0 after it, up from 5.7e-10 since " \
        "2026-12-27 03:03:00" in text, text
    link.host.pmactr("ack")
    link.host.expect(0)


@cases((5e-6, 5e-6), (1e-7, 5e-6), (1e-12, 5e-7))
def test_a_rate_that_is_usual_or_far_from_the_limit_is_no_warning(usual, later):
    link = Link("ipoib")
    link.host.record((3, link.at(usual)), (12, link.at(later)))
    link.host.expect(0)


@cases(*SOURCES)
def test_a_retraining_starts_afresh(source):
    link = Link(source)
    link.host.limits("link_downed off\n")
    link.host.record((3, link.at(GOOD)), (2, link.at(2 * link.limit)),
                     (1, lambda: (link.retrain(), link.at(0.01)())))
    eq(link.metric(), [])
    link.host.record((12, link.at(link.limit / 2)))
    link.host.expect(0)

    [text] = [text for text in link.host.findings("since 18m") if "error rate" in text]
    assert text.startswith(f"estimated bit error rate {2 * link.limit:.1e}"), text
    assert "for 1" in text, text


@cases(*SOURCES)
def test_the_weak_lane_is_named(source):
    link = Link(source)
    link.host.record((2, link.at(1e-7, (3, 4, 2, 5))))
    eq(link.host.findings(), [])
    link.host.record((2, link.at(1e-7, (1, 1, 630, 1))))
    assert link.host.findings()[0].startswith("fec_corrected_lane2 +2,388,626, against 3,791")
    link.host.expect(0)


def test_lanes_that_a_link_does_not_have_make_none_weak():
    link = Link("ethernet")
    link.host.record((2, link.at(1e-7, (1, 0, 0, 0))))
    eq(link.host.findings(), [])


def test_a_steady_rate_is_written_once():
    link = Link("ipoib")
    link.host.record(*((1, link.at(GOOD * factor)) for factor in (1, 1.1, 0.9, 1.2, 0.8, 1)))
    eq(sql("SELECT count(*) FROM fec_rates"), [(1,)])


def test_the_rate_after_fec_comes_from_the_lost_blocks():
    link = Link("ethernet")
    link.host.record((10, lambda: (link.at(GOOD)(), link.netdev.add(lost_blocks=3))))
    eq(link.metric("effective"), [2e-12])


def test_a_job_gets_its_rate_without_a_recorder_unless_it_is_too_short():
    link = Link("ipoib")
    link.host.pmactr("mark job")
    link.at(1e-4)()
    link.host.wait(2000)
    eq(link.host.findings("since job"), [])
    link.host.wait(MINUTE - 2000)
    assert "rate 1.0e-04 before FEC" in link.host.findings("since job")[0]
