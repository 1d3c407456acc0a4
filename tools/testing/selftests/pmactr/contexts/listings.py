#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The debugfs listings of QPs, CQs and MRs."""
import errno
import json
import os
import shutil
import tempfile

from lib import adapter, cases, defer, eq, kernel, load, main, raises, run, rxe, sim
from lib.listings import DEBUGFS, KINDS, listing, narrowed, parse
from lib.readers import Reader, files


def pattern(object_id, size):
    return bytes((int(object_id) + 7 * i + i // 256) & 255 for i in range(size))


def start(*sizes, **options):
    """With no_qp1, the test's objects are the only ones."""
    port = adapter(**{"kind": "no_qp1", **options})
    for size in sizes:
        sim("objects", "sim0", count=1, raw=size)
    load()
    return port


@cases(*KINDS)
def test_raw_bytes_equal_those_of_rdma(kind):
    start(1, 15, 16, 17, 256, 1024, kind="plain")
    theirs = json.loads(run("rdma", "-j", "-r", "resource", "show", kind))
    ours = listing(f"{kind}_raw")
    assert len(ours) >= 6
    # rdma lists a QP once for its device and again for its port.
    eq([entry["raw"] for entry in ours],
       list({bytes(entry["data"]): 0 for entry in theirs if entry.get("ifname") == "sim0"}))


@cases(*KINDS)
def test_empty_oversized_and_failing_contexts(kind):
    start(0, 5000, 65000, -errno.EIO, -1, 48)
    objects = listing(f"{kind}_raw")
    eq(sorted(len(entry["raw"]) for entry in objects), [0, 0, 0, 48, 5000, 65000])
    for entry in objects:
        eq(entry["raw"], pattern(entry["id"], len(entry["raw"])))
    eq(sorted(entry["note"] for entry in objects if not entry["raw"]),
       ["error -5", "error 1", "the driver gave 0 bytes"])


def test_a_device_with_no_pma_and_no_raw_contexts():
    start(48, 48, kind="no_pma", raw=0)
    for kind in KINDS:
        plain, raw = listing(kind), listing(f"{kind}_raw")
        assert len(plain) >= 2
        eq(raw, [{**entry, "note": "not supported by the driver"} for entry in plain])
    gsi = listing("qp")[-1]
    eq([gsi[key] for key in ("id", "kernel", "qpn", "type", "state", "port")],
       [str(1 << 24 | 1), "ib_core", "1", "GSI", "RTS", "1"])


def test_listings_agree_with_rdma_on_soft_roce():
    rxe.create()
    load()
    first, second = rxe.pingpong("-p", 9001, "-s", 64), rxe.pingpong("-p", 9002, "-s", 99)

    def owner(entry):
        return str(entry.get("pid", entry.get("kernel") or entry["comm"].strip("[]")))

    theirs = {kind: json.loads(run("rdma", "-j", "resource", "show", kind)) for kind in KINDS}
    for kind, keys in {"qp": {"qpn": "lqpn", "type": "type", "state": "state"},
                       "cq": {"id": "cqn", "cqe": "cqe", "users": "users"},
                       "mr": {"id": "mrn", "length": "mrlen", "lkey": "lkey", "rkey": "rkey"}
                       }.items():
        eq([[owner(entry), *(entry[key].removeprefix("0x") for key in keys)]
            for entry in listing(kind, "rxetest")],
           [[owner(entry), *(str(entry[key]).removeprefix("0x") for key in keys.values())]
            for entry in theirs[kind] if entry.get("ifname") == "rxetest"], kind)

    [qp], [cq], [mr] = (narrowed(kind, f"pid {second.pid}", "rxetest") for kind in KINDS)
    cq_id = cq["id"] if kernel.waits_for_readers() else "-"
    eq((qp["comm"], qp["state"], qp["port"], qp["send_cq"], qp["recv_cq"], mr["length"]),
       ("ibv_rc_pingpong", "INIT", "1", cq_id, cq_id, "99"))
    assert int(mr["iova"], 16)
    assert narrowed("qp", f"pid {first.pid}", "rxetest") != [qp]


def test_a_process_name_stays_one_word():
    rxe.create()
    load()
    directory = tempfile.TemporaryDirectory()
    defer(directory.cleanup)
    program = f"{directory.name}/a b\nid 7\x1b"
    os.symlink(shutil.which("ibv_rc_pingpong"), program)
    [qp] = narrowed("qp", f"pid {rxe.pingpong(program=program).pid}", "rxetest")
    eq(qp["comm"], r"a\040b\012id\0407\033")


@cases(*KINDS)
def test_narrowing_asks_the_driver_for_no_other(kind):
    port = start(*[48] * 5)
    everything = listing(f"{kind}_raw")
    calls = port.get("raw_calls")
    eq(narrowed(f"{kind}_raw", f"id {everything[2]['id']}"), [everything[2]])
    eq(narrowed(f"{kind}_raw", f"id {int(everything[2]['id']) + 1}"), [])
    eq(narrowed(f"{kind}_raw", "pid 1"), [])
    eq(port.get("raw_calls"), calls + 1)
    eq(listing(f"{kind}_raw"), everything, "another reader sees all")


def test_a_bad_filter_changes_nothing():
    start(48, 48)
    raises(errno.EINVAL, os.open, f"{DEBUGFS}/sim0/cq", os.O_WRONLY)
    with open(f"{DEBUGFS}/sim0/cq", "r+b", buffering=0) as file:
        for text in b"id", b"id x", b"id 4294967296", b"pid 0", b"pid -1", b"qp 1", b"id " * 20:
            raises(errno.EINVAL, file.write, text)
        eq(len(parse(file.read().decode())), 2)


def test_a_thousand_scattered_ids_in_small_reads():
    start()
    sim("objects", "sim0", count=1000)
    for kind in KINDS:
        with open(f"{DEBUGFS}/sim0/{kind}_raw", "rb", buffering=0) as file:
            objects = parse(b"".join(iter(lambda: file.read(1000), b"")).decode())
        ids = [int(entry["id"]) for entry in objects]
        eq((len(ids), ids), (1000, sorted(set(ids))))
        assert ids[-1] > (1 << (23 if kind == "qp" else 31))
        eq([entry["raw"] for entry in objects], [pattern(i, 48) for i in ids])


def test_a_reader_that_stops_halfway_blocks_nothing():
    start()
    sim("objects", "sim0", count=50, raw=1024)
    stopped = [open(f"{DEBUGFS}/sim0/{kind}_raw", "rb", buffering=0) for kind in KINDS]
    for file in stopped:
        defer(file.close)
        assert file.read(10).startswith(b"id ")
    sim("objects", "sim0", count=0)
    eq(len(parse("id 0000000" + stopped[0].read().decode())), 1)
    sim("del", "sim0")
    raises(errno.EIO, stopped[1].read, 100)


def test_objects_and_devices_go_while_being_read():
    start()
    for kind in KINDS:
        Reader(files(f"{DEBUGFS}/sim0/{kind}*"))
    calls = sim("get", "sim0")["raw_calls"]
    rounds = 0
    while rounds < 30 or sim("get", "sim0")["raw_calls"] < calls + 1000:
        rounds += 1
        sim("objects", "sim0", count=30)
        if rounds % 5:
            sim("objects", "sim0", count=0)
        else:
            sim("unbind", "sim0")
            sim("bind", "sim0")
    sim("objects", "sim0", count=0)
    eq(listing("qp_raw"), [])


main(globals())
