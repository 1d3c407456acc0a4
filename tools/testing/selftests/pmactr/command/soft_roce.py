#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Soft-RoCE's transport counters under real losses, and the flaps of ports that count none."""
import json
import subprocess

from lib import adapter, defer, eq, load, main, run, rxe, wait
from lib.command import pmactr, sampled, use_state

EVENTS = {"transport_timeouts": ["completer_retry_err"],
          "retries_exhausted": ["retry_exceeded_err"],
          "sequence_errors": ["rcvd_seq_err", "out_of_seq_request"],
          "receiver_not_ready": ["rcvd_rnr_err", "send_rnr_err"],
          "port_rcv_packets": ["rcvd_pkts"], "port_xmit_packets": ["sent_pkts"]}


def check():
    return pmactr("check", check=False).stdout


def test_stat_agrees_with_rdma_statistic_on_a_lossy_link():
    use_state()
    port, peer = rxe.create_pair()
    load()
    run("tc", "qdisc", "add", "dev", rxe.PEER, "root", "netem", "loss", "10%")
    before = port.rdma_statistic()
    stat = subprocess.Popen(["pmactr", "-j", "stat", port.device, "--", "sh", "-c", "echo; cat"],
                            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    defer(stat.kill)
    stat.stdout.readline()

    options = "--events", "--size=16384", "--iters=1000000", "--gid-idx=0"
    ends = [rxe.pingpong(*options)]
    rxe.listening()
    ends.append(rxe.pingpong(*options, "-d", peer.device, client=True))
    wait(lambda: port.hw_counters()["out_of_seq_request"] > before["out_of_seq_request"] + 2)
    for end in ends:
        end.kill()
        end.wait()

    report = stat.communicate(timeout=60)[1]
    after = port.rdma_statistic()
    gains = {event: sum(after[name] - before[name] for name in names)
             for event, names in EVENTS.items()}
    eq(sampled(report), {event: count for event, count in gains.items() if count})


def test_flaps_drain_a_port_whose_pma_counts_none():
    use_state()
    port = adapter(kind="bnxt_re")
    load()
    port.reach("ok")
    for count in range(1, 7):
        port.set(link=1 - count % 2)
        wait(lambda: len(json.loads(pmactr("-j log"))), count)
    assert check().startswith("CRITICAL: sim0/1: link_downed +3,"), check()


def test_the_recorder_follows_soft_roce():
    use_state()
    rxe.create()
    load()
    assert "no error counters on 1 port; no recorder" in check(), check()
    recorder = subprocess.Popen(["pmactr", "record"])
    defer(lambda: (recorder.terminate(), recorder.wait()))
    wait(check, "OK: 1 link active; no error counters on 1 port\n")
    run("ip", "link", "set", rxe.PEER, "down")
    wait(lambda: "rxetest/1: the link is down\n" in pmactr("log"))
    assert "the link is down (no carrier)" in check(), check()


main(globals())
