#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""pmactr qp, cq and mr, on the simulator and on Soft-RoCE."""
import fcntl
import ipaddress
import json
import os
import re
import shutil
import subprocess

from lib import adapter, defer, eq, load, log, main, run, rxe, sim, wait
from lib.listings import KINDS, listing, objects


def mlx5(count, kind="mlx5_roce"):
    adapter(kind=kind)
    sim("objects", "sim0", count=count)
    load()


def test_mlx5_fields_are_where_the_kernels_header_has_them():
    """The contexts are noise, and the simulator tells in each what MLX5_GET() reads from it."""
    mlx5(24)
    words = {"qp": {"state": "RESET", "st": "RC"}, "cq": {"status": "ok", "st": "fired"}, "mr": {}}
    for kind in KINDS:
        found = [one for one in objects(f"{kind} sim0 raw") if one["kernel"] == "pmactr_sim"]
        eq(len(found), 24)
        for one in found:
            notice = re.search(rb"( \w+=\d+){9,}", bytes.fromhex(one["raw"]))[0].decode()
            want = {name: int(value) for name, value in re.findall(r"(\w+)=(\d+)", notice)}
            if kind == "qp":
                want["rgid_rip"] = str(ipaddress.IPv6Address(want.pop("rgid_high") << 64 |
                                                             want.pop("rgid_low")))
            eq(one["context_problem"], None)
            eq({name: int(value, 16) if str(value).startswith("0x") else value
                for name, value in one["context"].items()}, {**want, **words[kind]}, kind)


def test_mlx5_work_that_does_not_complete():
    mlx5(1)

    def findings(**work):
        sim("work", "sim0", **work)
        return [name for kind in ("qp", "cq") for one in objects(f"{kind} sim0 diff 0.01")
                if one["kernel"] == "pmactr_sim" for name in one["findings"]]
    eq(findings(posted=9, completed=9, polled=9), [])
    eq(findings(posted=9, completed=4, polled=2, retries=3), ["stuck", "retries", "not_polled"])
    eq(findings(posted=9, completed=8, polled=2, retries=7), ["error", "overflow", "not_polled"])

    [qp] = [qp for qp in objects("qp sim0") if qp["type"] == "RC"]
    want = {"state": "ERR", "dest_qpn": qp["qpn"] + 1, "dlid": 42, "sl": 3, "sq_psn": 1009,
            "rq_psn": 2000, "mtu": 2048, "timeout": 18, "retry_cnt": 6, "rnr_retry": 5,
            "min_rnr_timer": 12, "layout": "mlx5"}
    eq({name: qp[name] for name in want}, want)


def test_an_mlx5_raw_packet_qp_is_not_queried():
    """The simulator warns if it is, as the driver may."""
    mlx5(1, "mlx5_switchdev")
    [qp] = objects("qp sim0")
    eq((qp["type"], qp["state"], qp["query"]), ("RAW_PACKET", None, "unsafe"))
    eq([entry["state"] for name in ("qp", "qp_raw") for entry in listing(name)], ["-", "-"])


def test_the_released_files_have_no_more_than_before():
    mlx5(1)
    sim("work", "sim0")
    for kind, keys in {"qp": "qpn type state port send_cq recv_cq", "cq": "cqe users",
                       "mr": "iova length lkey rkey"}.items():
        eq({" ".join(entry) for name in (kind, f"{kind}_raw") for entry in listing(name)},
           {f"id kernel {keys} raw"})


def test_others_get_a_refusal():
    mlx5(1)
    # Through a descriptor, since the tree may be closed to other users.
    command = os.open(shutil.which("pmactr"), os.O_RDONLY)
    defer(os.close, command)
    for who in "--bounding-set=-net_admin", "--reuid=65534":
        result = run("setpriv", who, f"/proc/self/fd/{command}", "-j", "mr", "id", 1, "raw",
                     check=False, pass_fds=[command])
        eq((result.returncode, result.stdout, result.stderr.count("\n")), (1, "", 1))
        assert "only root with CAP_NET_ADMIN" in result.stderr, result.stderr


def test_ten_thousand():
    port = adapter(kind="no_qp1")
    sim("objects", "sim0", count=10000)
    load()

    # A limit that their text alone would exceed twice.
    rows = run("prlimit", f"--data={1 << 20}", "pmactr", "qp", "sim0").splitlines()
    eq(len(rows), 10001)

    calls, middle = port.get("raw_calls"), int(rows[5000].split()[1])
    eq([qp["id"] for qp in objects(f"qp sim0 id {middle}")], [middle])
    eq(objects("qp sim0 pid 1"), [])
    eq(port.get("raw_calls"), calls + 1)

    # The pipe stops it halfway.
    reader = subprocess.Popen(["pmactr", "-j", "qp", "sim0"], stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE, bufsize=0)
    defer(reader.kill)
    start = reader.stdout.read(1)
    sim("del", "sim0")
    rest, complaint = reader.communicate(timeout=300)
    eq((reader.returncode, complaint), (0, b"pmactr: sim0 went away while it was being listed\n"))
    eq({len(qp["raw"]) for qp in json.loads(start + rest)}, {2 * 48})


def qp_of(process, words=""):
    [qp] = objects(f"qp rxetest pid {process.pid} {words}")
    return qp


def test_soft_roce_with_a_killed_peer():
    rxe.create()
    load()
    options = "--events", "--size=64", "--iters=100000000", "--mtu=512"
    server = rxe.pingpong(*options)
    rxe.listening()
    client = rxe.pingpong(*options, client=True)

    wait(lambda: any({"sq_psn", "rq_psn"} <= set(qp["moved"]) and not qp["findings"]
                     for qp in objects(f"qp rxetest pid {client.pid} diff 0.05")))
    ends = qp_of(client), qp_of(server)
    for near, far in ends, reversed(ends):
        want = {"comm": "ibv_rc_pingpong", "state": "RTS", "dest_qpn": far["qpn"], "mtu": 512,
                "dgid": "::ffff:192.0.2.1", "timeout": 14, "retry_cnt": 7, "rnr_retry": 7}
        eq({name: near[name] for name in want}, want)

    # The server waits for a message or resends one: to Soft-RoCE, 7 retries mean for ever.
    client.kill()
    client.wait()
    wait(lambda: [(qp["pid"], qp["change"], list(qp["findings"]))
                  for qp in objects("qp rxetest diff 0.05")], [(server.pid, "still", ["silent"])])


def full_pipe():
    """A program that writes its complaint here stays alive, and keeps its QP."""
    ends = os.pipe()
    for end in ends:
        defer(os.close, end)
    os.write(ends[1], bytes(fcntl.fcntl(ends[1], fcntl.F_GETPIPE_SZ)))
    return ends[1]


def test_soft_roce_with_a_message_that_is_too_long():
    log.allow("rxetest: qp#.* non-flush error status")
    rxe.create()
    load()
    server = rxe.pingpong("--events", "--size=64", stderr=full_pipe())
    rxe.listening()
    client = rxe.pingpong("--events", "--size=128", client=True, stderr=full_pipe())
    wait(lambda: qp_of(client)["state"], "ERR")
    qp = qp_of(client, "diff 0.01")
    eq((list(qp["findings"]), qp["dest_qpn"], qp["sq_psn"]),
       (["error"], qp_of(server)["qpn"], (client.first_psn + 1) % (1 << 24)))


main(globals())
