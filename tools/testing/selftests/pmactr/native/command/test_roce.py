# SPDX-License-Identifier: GPL-2.0
"""Ethernet ports: their losses, their cables and bonds, and the transport's counters."""
import fcntl
import json
import os
import sqlite3
import struct
from pathlib import Path

from fake_netdev import FEC_GET, LINKSTATE_GET, NO_CABLE, STATS_GET, Netdev, write
from hosts import DAY, HOUR, MINUTE
from ktap import cases, defer, eq
from machine import Machine, roce

UNCOUNTED = dict.fromkeys(["symbols", "fcs", "lost_blocks", "mended_blocks", "losses", "pauses"])


def transport(one, **values):
    for name, value in values.items():
        write(one.adapter.path / "ports/1/hw_counters" / name, value)


def record(host):
    """A round of a recorder that stays at work."""
    host.wait(10000)
    host.pmactr("record once")
    lock = open(f"{os.environ['PMACTR_STATE_DIR']}/recording", "w")
    defer(lock.close)
    if not getattr(host, "recorder", None):
        fcntl.fcntl(lock, fcntl.F_OFD_SETLK, struct.pack("hhqqi4x", fcntl.F_WRLCK, 0, 0, 0, 0))
        host.recorder = lock
    host.wait(1000)


def added(host, words="since job"):
    return {" ".join([gain["counter"], gain.get("part", "")]).strip(): gain["count"]
            for port in host.json(f"show {words}") for gain in port.get("sampled", [])}


def test_losses_are_counted_from_link_events():
    host, one = roce()
    for _ in range(5):
        host.retrain(one, None)
        host.retrain(one, (4, "EDR"))
    host.expect(2, "roce0/1: link_downed +5,")
    host.reboot()
    host.expect(2, "roce0/1: link_downed +5,")
    host.pmactr("ack roce0")
    host.expect(0)


def test_the_larger_count_of_losses_holds():
    netdev = Netdev("fake0")
    host, one = roce(netdev)
    record(host)
    host.flap(one)
    netdev.add(losses=1)
    eq([text[:15] for text in host.findings()], ["link_downed +1,"])
    netdev.add(losses=3)
    eq([text[:15] for text in host.findings()], ["link_downed +4,"])
    host.count(one, "link_downed", 6)
    eq([text[:15] for text in host.findings()], ["link_downed +7,"])


@cases("counted", "uncounted")
def test_a_link_that_goes_down_with_its_host_is_no_loss(kind):
    host, one = roce(counted=kind == "counted")
    for _ in range(3):
        host.pmactr("record once")
        host.wait(HOUR)
        one.rate = None
        if one.adapter.counted:
            host.retrain(one, None)
        host.reboot()
        host.pmactr("record once")
        one.rate = 4, "EDR"
    host.pmactr("record once")
    host.expect(0)


def test_the_recorder_logs_the_link_of_a_port_without_a_pma():
    host, one = roce(counted=False, address=None)
    for rate in [(4, "EDR"), None] * 3:
        one.rate = rate
        record(host)
    host.expect(2, "roce0/1: the link is down (no carrier); roce0/1: link_downed +3,")
    eq([line[20:] for line in host.pmactr("log roce0").splitlines()[:2]],
       ["roce0/1: the link is down", "roce0/1: the link is active, 100 Gb/s Ethernet"])
    eq([line.split('kind="')[1][:4] for line in host.pmactr("metrics").splitlines()
        if line.startswith('pmactr_finding{device="roce0"')], ["down", "rise"])
    host.remove(one)
    host.expect(0)


def test_so_it_does_across_a_restart_of_the_driver():
    host, one = roce(counted=False)
    for _ in range(3):
        for one.rate in (4, "EDR"), None:
            record(host)
        host.remove(one)
        record(host)
        host.adapters.append(one.adapter)
    one.rate = 4, "EDR"
    record(host)
    host.expect(2, "roce0/1: link_downed +3,")


def test_a_link_that_is_down_gives_its_reason():
    netdev = Netdev("fake0")
    host, one = roce(netdev, counted=False)
    one.rate = None
    netdev.plug(False)
    for netdev.reason, netdev.enabled, reason, cause in (
            (NO_CABLE, True, "no cable", "cable"), (None, True, "no carrier", "cable"),
            (200, True, "no carrier", "cable"), (None, False, "disabled", "configuration")):
        [row] = host.json("links")
        eq((row["findings"][0]["text"], row["cause"]), (f"the link is down ({reason})", cause))
    netdev.changes = 0
    host.expect(0, "1 unused")


def test_the_speed_is_ethernets():
    netdev = Netdev("fake0")
    host, one = roce(netdev)
    host.retrain(one, (4, "EDR"))
    one.rate, netdev.mbps = (1, "SDR"), 1000
    assert "(fake0), 1 Gb/s Ethernet; roce0/1: degraded from 100 Gb/s to" in host.pmactr("links")
    assert "link active, 1 Gb/s Ethernet, DEGRADED from 100 Gb/s" in host.pmactr("show roce0")


@cases((200000, 0, "OK"), (50000, 2, "degraded: 50 Gb/s, but 200 is expected"))
def test_the_netdevs_rate_is_held_against_the_expected_one(mbps, status, text):
    """Older kernels call every rate above 40 Gb/s 4X EDR."""
    netdev = Netdev("fake0")
    host, _ = roce(netdev)
    netdev.mbps = 200000
    lines = host.pmactr("expect")
    assert "expect 1 ethernet rate 200\n" in lines and "expect roce0/1 rate 200 " in lines
    netdev.mbps = mbps
    host.limits(lines)
    host.expect(status, text)


@cases("", "expect 1 ethernet rate 100")
def test_a_bond_runs_at_the_rate_of_its_live_members(limits):
    """A bond of mlx5 reports 4X QDR while its first member is down."""
    first, second = Netdev("fake0"), Netdev("fake1")
    host, one = roce(first, second)
    host.limits(limits)
    record(host)
    first.plug(False)
    host.retrain(one, (4, "QDR"))
    host.pmactr("ack roce0")
    host.expect(0)
    second.mbps = 40000
    host.expect(2, "roce0/1: ")


def test_a_cable_has_the_limits_of_its_infiniband_kin():
    netdev = Netdev("fake0")
    host, _ = roce(netdev)
    record(host)
    netdev.add(mended_blocks=10 ** 9, pauses=10 ** 9)
    host.expect(0, "OK: 2 links active, 2 ports within limits; 1 far end")
    eq(host.findings(), [])
    for name, count, status, text in (
            ("symbols", 121, 2, "symbol_error +121,"), ("fcs", 11, 1, "port_rcv_errors +11,"),
            ("lost_blocks", 451, 1, "fec_uncorrectable_blocks +451,")):
        netdev.add(**{name: count})
        host.expect(status, text)
        record(host)
        host.expect(status, text)
        host.pmactr("ack roce0")
        host.expect(0)

    # A recorder that is at work would have seen these before now, if they were old.
    host.wait(DAY)
    netdev.add(symbols=121)
    host.expect(2)
    host.recorder.close()
    host.expect(0, "no recorder")


def test_errors_that_come_with_a_loss_do_not_drain():
    netdev = Netdev("fake0")
    host, _ = roce(netdev)
    record(host)
    netdev.plug(False)
    netdev.add(symbols=5000)
    netdev.plug(True)
    host.expect(1, "link_downed +1,")
    record(host)
    host.expect(1, "link_downed +1,")
    netdev.add(symbols=200)
    record(host)
    host.expect(2, "symbol_error +5,200, last 1 s ago (200 in")


def test_each_member_of_a_bond_is_judged():
    first, second = Netdev("fake0"), Netdev("fake1", losses=None)
    host, _ = roce(first, second)
    failures = second.path / "bonding_slave/link_failure_count"
    write(failures, 9)
    record(host)
    first.add(symbols=100)
    second.add(symbols=100)
    record(host)
    host.expect(1, "symbol_error (fake0) +100,")
    assert 'roce0/1 "fake1": symbol_error rose by 100' in host.pmactr("log")
    second.plug(False)
    second.reason = NO_CABLE
    write(failures, 10)
    host.expect(2, "roce0/1: the link of fake1 is down (no cable)")
    eq([(finding.get("counter"), finding["part"]) for finding in host.json("links")[0]["findings"]],
       [(None, "fake1"), ("symbol_error", "fake0"), ("symbol_error", "fake1"),
        ("link_downed", "fake1")])

    # With an RDMA device of its own, a member is that one's concern.
    (second.path / "device/infiniband/roce1").mkdir(parents=True)
    host.expect(1)


def test_a_netdev_of_another_namespace_is_not_taken_for_its_namesake():
    netdev = Netdev("fake0")
    host, one = roce(netdev)
    (one.adapter.bus / "net").mkdir(parents=True)
    host.expect(0, "no error counters on 1 port")
    (one.adapter.bus / "net/fake0").mkdir()
    (one.adapter.path / "ports/1/gid_attrs/ndevs/0").unlink()
    host.expect(0, "no recorder")


def test_the_line_says_what_was_not_checked():
    netdev = Netdev("fake0")
    host, _ = roce(netdev)
    host.expect(0, "2 ports within limits; 1 far end not watched (pmactr watch add all peer); "
                   "no recorder to give error rates on 1 port (pmactr record)")
    record(host)
    assert "recorder" not in host.pmactr("check")
    host.recorder.close()
    host.expect(0, "no recorder")

    netdev.counts = UNCOUNTED
    host.expect(0, "1 port within limits; 1 far end not watched (pmactr watch add all peer); "
                   "no error counters on 1 port")
    assert "none seen [no error counters on its link]" in host.run("stat -- true").stderr
    host.pmactr("ack")
    eq(["clean_ms" in row for row in host.json("links all")], [True, False])


def test_a_kernel_without_ethtools_netlink_is_asked_once():
    host, _ = roce(Netdev("fake0"), Netdev("fake1"))
    module = host.module()
    module.has_ethtool = False
    assert module.pmactr("check").endswith("; no error counters on 1 port\n")
    eq(module.ethtool_lookups, 1)


def test_what_cannot_be_read_costs_only_itself():
    netdev = Netdev("fake0")
    host, one = roce(netdev)
    transport(one, packet_seq_err=500, out_of_sequence=500, implied_nak_seq_err=500)
    host.pmactr("mark job")
    netdev.refused = [LINKSTATE_GET, FEC_GET]
    netdev.add(symbols=1, lost_blocks=2, pauses=3)
    transport(one, packet_seq_err="", out_of_sequence=504, implied_nak_seq_err=2 ** 64 - 1)
    eq(added(host), {"symbol_error": 1, "pauses_received": 3, "sequence_errors": 4})
    netdev.refused = [STATS_GET]
    eq(added(host), {"fec_uncorrectable_blocks": 2, "pauses_received": 3, "sequence_errors": 4})


def test_a_wrap_or_a_restart_invents_no_rise():
    host = Machine()
    transport(host.port, local_ack_timeout_err=2 ** 32 - 2, out_of_buffer=5000,
              rp_cnp_handled=2 ** 32 - 2)
    record(host)
    host.pmactr("mark job")
    transport(host.port, local_ack_timeout_err=3, out_of_buffer=1, rp_cnp_handled=3)
    record(host)
    eq(added(host), {"transport_timeouts": 5})

    folder = host.port.adapter.path / "ports/1/hw_counters"
    folder.rename(folder.with_name("of_the_old_driver"))
    transport(host.port, local_ack_timeout_err=900000)
    eq(added(host), {"transport_timeouts": 5})
    record(host)
    eq([entry["count"] for entry in host.json("log")], [5])


def test_a_counter_that_is_zeroed_after_an_ack_still_counts():
    netdev = Netdev("fake0")
    host, _ = roce(netdev)
    host.pmactr("ack")
    host.wait(HOUR)
    netdev.counts["symbols"] = 0
    record(host)
    netdev.add(symbols=500)
    host.expect(2, "symbol_error +500,")


def test_the_transport_warns_and_never_drains():
    host = Machine()
    names = "local_ack_timeout_err", "req_transport_retries_exceeded", "packet_seq_err", \
        "rnr_nak_retry_err", "rx_icrc_encapsulated"
    transport(host.port, **dict.fromkeys(names, 0))
    record(host)
    transport(host.port, **dict.fromkeys(names, 10 ** 9))
    host.expect(1, "transport_timeouts +1,000,000,000,")
    eq(host.json("links")[0]["cause"], "elsewhere")
    host.limits("retries_exhausted critical 0/1h")
    host.expect(2, "retries_exhausted")


def test_a_busy_healthy_port_adds_nothing_to_the_history():
    def history():
        with sqlite3.connect(f"{os.environ['PMACTR_STATE_DIR']}/history") as database:
            # Each run of the recorder notes when it stopped.
            return [row for row in database.iterdump()
                    if '"boots"' not in row and "'stopped'" not in row]

    netdev = Netdev("fake0")
    host, one = roce(netdev)
    transport(one, rp_cnp_handled=0, out_of_buffer=0, packet_seq_err=0)
    record(host)
    before = history()
    host.wait(MINUTE)
    netdev.add(mended_blocks=1000, pauses=1000)
    transport(one, rp_cnp_handled=1000, out_of_buffer=1000)
    record(host)
    eq(history(), before)


def test_a_job_is_told_what_it_added_on_a_port_without_a_pma():
    host, one = roce(counted=False)
    transport(one, cnpHandled=10, cnpIgnored=10, RTO=10)
    folder = one.adapter.path / "ports/1/hw_counters"
    job = Path(os.environ["PMACTR_STATE_DIR"], "job")
    job.write_text(f"cd {folder}; for name in *; do echo $(($(cat $name) + 3)) >$name; done")
    eq([" ".join(line.split()) for line in host.run(f"stat -- sh {job}").stderr.splitlines()[3:]],
       ["roce0/1 - - - transport_timeouts +3 [no error counters on its link]",
        "congestion_notices +6"])
    [port] = json.loads(host.run(f"-j stat roce0 -- sh {job}").stderr)
    eq((port["state"], port["counters"], len(port["sampled"])), ("uncounted", {}, 2))

    host.pmactr("mark job")
    transport(one, RTO=20)
    eq(host.pmactr("show roce0 since job").split()[-5:-3], ["transport_timeouts", "4"])
    job.write_text(f"mv {folder} {folder}.old; cp -r {folder}.old {folder}")
    assert "[its driver restarted]" in host.run(f"stat -- sh {job}").stderr


def test_a_sum_has_what_each_port_sampled():
    host = Machine(0)
    one = host.add("mlx4_0", "0000:01:00.0", ports=2)
    paths = [one.adapter.path / f"ports/{number}/hw_counters/out_of_buffer" for number in (1, 2)]
    for value in 0, 4:
        host.pmactr("mark job")
        for path in paths:
            write(path, value)
    eq(added(host, "sum since job"), {"receiver_not_ready": 8})


def test_members_whose_losses_have_different_sources_are_kept_apart():
    first, second = Netdev("fake0", losses=None), Netdev("fake1")
    host, _ = roce(first, second)
    failures = first.path / "bonding_slave/link_failure_count"
    for count in 0, 3:
        write(failures, count)
        record(host)
    host.expect(2, "link_downed (fake0) +3,")


def test_a_wide_counter_that_is_zeroed_has_not_wrapped():
    host = Machine()
    for value in 2 ** 32 + 5, 5000:
        transport(host.port, to_retransmits=value)
        record(host)
    host.expect(0)


def test_a_failed_reading_of_zero_invents_no_losses():
    netdev = Netdev("fake0")
    host, _ = roce(netdev)
    for netdev.counts["losses"] in 7, 0, 7:
        record(host)
    host.expect(0)
    netdev.add(losses=1)
    host.expect(1, "link_downed +1,")


def test_a_virtual_function_does_not_ask_for_a_recorder_that_is_at_work():
    host, one = roce()
    write(one.adapter.bus / "physfn", "")
    transport(one, local_ack_timeout_err=0)
    record(host)
    assert "recorder" not in host.pmactr("check")


def test_a_dead_member_is_acknowledged_until_it_has_had_a_link():
    first, second, third = Netdev("fake0"), Netdev("fake1"), Netdev("fake2")
    host, _ = roce(first, second, third)
    second.plug(False)
    assert "Silenced roce0/1: the link of fake1 is down" in host.pmactr("ack roce0")
    host.expect(0)
    third.plug(False)
    host.expect(2, "the link of fake2 is down")
    third.plug(True)
    host.expect(1)
    second.plug(True)
    second.plug(False)
    host.expect(2, "the link of fake1 is down")

    # It may have had a link in between, and lost that with the reboot.
    host.pmactr("ack roce0")
    host.expect(0)
    host.reboot()
    host.expect(2, "the link of fake1 is down")
