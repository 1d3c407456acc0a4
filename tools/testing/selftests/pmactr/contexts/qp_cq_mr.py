#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""pmactr qp, cq and mr, on the simulator and on Soft-RoCE."""
import fcntl
import json
import os
import shutil
import subprocess
import tempfile

from lib import adapter, defer, eq, load, log, main, run, rxe, sim, wait
from lib.listings import listing, objects


def start(kind):
    adapter(kind=kind)
    sim("objects", "sim0", count=1)
    load()


def test_an_mlx5_raw_packet_qp_is_not_queried():
    """The simulator warns if it is, as the driver may. Only a user can make a real one."""
    start("like_mlx5_switchdev")
    [qp] = objects("qp sim0")
    eq((qp["type"], qp["state"], qp["query"]), ("RAW_PACKET", None, "unsafe"))
    eq([entry["state"] for name in ("qp", "qp_raw") for entry in listing(name)], ["-", "-"])


def test_others_get_a_refusal():
    start("no_qp1")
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


def test_soft_roce_after_a_change_of_address():
    rxe.create()
    load()
    server = rxe.pingpong("--events", "--size=64", "--iters=100000000", stderr=full_pipe())
    rxe.listening()
    client = rxe.pingpong("--events", "--size=64", "--iters=100000000", client=True,
                          stderr=full_pipe())
    wait(lambda: [(qp.get("sgid"), qp["findings"]) for qp in map(qp_of, (server, client))],
         [("::ffff:192.0.2.1", {})] * 2)
    eq([(row["count"], row["states"]) for row in objects(f"qp rxetest pid {client.pid} sum")],
       [(1, {"RTS": 1})])

    # The QP holds its place in the table, so even the same address returns at another index.
    run("ip", "addr", "del", "192.0.2.1/32", "dev", rxe.NETDEV)
    wait(lambda: "sgid_gone" in qp_of(client)["findings"])
    run("ip", "addr", "add", "192.0.2.1/32", "dev", rxe.NETDEV)
    wait(lambda: bool(rxe.gid_index()))
    assert "sgid_gone" in qp_of(client)["findings"]

    with tempfile.TemporaryDirectory() as folder:
        archive = json.loads(run("pmactr", "-j", "report", "contexts", cwd=folder))["file"]
        run("tar", "-xf", archive, "--strip-components=1", cwd=folder)
        copy = {**os.environ, "PMACTR_DEBUGFS": f"{folder}/debugfs"}
        eq(run("pmactr", "qp", "rxetest", env=copy).count("! sgid_gone"), 2)
        result = run("pmactr", "qp", "diff", 1, env=copy, check=False)
        eq((result.returncode, "only one reading" in result.stderr), (1, True))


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
