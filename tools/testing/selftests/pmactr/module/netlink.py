#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The netlink family: policies, permissions, namespaces and dumps."""
import json
import struct
from errno import EINVAL, ENODEV, ENOENT, EOPNOTSUPP, ERANGE

from lib import adapter, cases, eq, load, log, main, netns, run, sim, switch, unload, wait
from lib.command import pmactr, remote, show, watch
from lib.genl import (CLEAR, CLEAR_PORTS, COUNTER, DEVICE, DUMP, FILTER, GROUP, GUID, INTERVAL_MS,
                      LID, NODES, ONLY_RISEN, PEER, PORT, PORT_GET, PORTS, REMOTE_PORT, SL, STATE,
                      WATCH_ADD, WATCH_DEL, WATCH_FLUSH, WATCH_GET, WATCH_SET, WITH_GROUPS,
                      WITH_GUIDS, Socket, attributes, encode, u32)

LOCAL = {DEVICE: b"sim0\0", PORT: u32(1)}
NODE = {**LOCAL, LID: u32(100)}


def test_bad_requests_say_why_and_change_nothing():
    log.allow("invalid length")
    adapter(link=0)
    adapter("simroce", kind="like_mlx5_roce")
    adapter("simnoqp0", kind="no_qp0")
    load()
    watch("lid 100 ports 1")
    before = pmactr("watch list").split("#")[0]
    netlink = Socket()
    for command, attrs, code in [
        (WATCH_ADD, {}, EINVAL),
        (WATCH_ADD, LOCAL, EINVAL),
        (WATCH_ADD, {PORT: u32(1), PEER: b""}, EINVAL),
        (WATCH_ADD, {DEVICE: b"sim0\0", PEER: b""}, EINVAL),
        (WATCH_ADD, {**NODE, PEER: b""}, EINVAL),
        (WATCH_ADD, {**LOCAL, PEER: b"", PORTS: b"\1" * 32}, EINVAL),
        (WATCH_ADD, {**NODE, DEVICE: b"sim0"}, EINVAL),
        (WATCH_ADD, {**NODE, DEVICE: b"x" * 64 + b"\0"}, EINVAL),
        (WATCH_ADD, {**NODE, DEVICE: b"nonesuch\0"}, ENODEV),
        (WATCH_ADD, {**NODE, DEVICE: b"simroce\0"}, EOPNOTSUPP),
        (WATCH_ADD, {**NODE, DEVICE: b"simnoqp0\0"}, EOPNOTSUPP),
        (WATCH_ADD, {**NODE, PORT: u32(0)}, ENODEV),
        (WATCH_ADD, {**NODE, PORT: u32(2)}, ENODEV),
        (WATCH_ADD, {**NODE, PORT: u32(257)}, ERANGE),
        (WATCH_ADD, {**NODE, LID: u32(0)}, ERANGE),
        (WATCH_ADD, {**NODE, LID: u32(0xc000)}, ERANGE),
        (WATCH_ADD, {**NODE, LID: u32(65536 + 100)}, ERANGE),
        (WATCH_ADD, {**NODE, LID: b"\1"}, EINVAL),
        (WATCH_ADD, {**NODE, PORTS: b"\1"}, ERANGE),
        (WATCH_ADD, {**NODE, PORTS: bytes(32)}, EINVAL),
        (WATCH_ADD, {**NODE, PORTS: b"\xff" * 32}, EINVAL),
        (WATCH_ADD, {**NODE, STATE: u32(1)}, EINVAL),
        (WATCH_ADD, {**NODE, 200: b""}, EINVAL),
        (WATCH_ADD, {**NODE, GUID: bytes(8)}, ERANGE),
        (WATCH_ADD, {**LOCAL, GUID: b"\1" * 8, PEER: b""}, EINVAL),
        (WATCH_ADD, {**NODE, INTERVAL_MS: u32(9)}, ERANGE),
        (WATCH_ADD, {**NODE, SL: u32(16)}, ERANGE),
        (WATCH_SET, {**NODE, CLEAR_PORTS: b"\2" + bytes(31)}, EINVAL),
        (WATCH_FLUSH, {PORT: u32(1)}, EINVAL),
        (WATCH_DEL, {**NODE, CLEAR: b""}, EINVAL),
        (WATCH_DEL, {**NODE, LID: u32(101)}, ENOENT),
        (WATCH_DEL, {**NODE, PORTS: b"\6" + bytes(31)}, ENOENT),
        (PORT_GET, {PORT: u32(1)}, EINVAL),
        (PORT_GET, NODE, EINVAL),
        (PORT_GET, {FILTER: encode(LOCAL)}, EINVAL),
        (PORT_GET, {FILTER: encode({PORTS: bytes(32)})}, EINVAL),
        (PORT_GET, {DEVICE: b"nonesuch\0"}, ENODEV),
    ]:
        _, error, text = netlink.request(command, attrs, *[DUMP] * (command == PORT_GET))
        eq((error, bool(text)), (code, True), f"{command} {attrs}")
    eq(pmactr("watch list").split("#")[0], before)


@cases("setpriv --reuid=65534 --clear-groups", "setpriv --bounding-set=-net_admin",
       "unshare --map-root-user --net")
def test_anyone_may_read_but_not_change(prefix):
    adapter(link=0)
    load()
    watch("peer")
    # Through a descriptor, since another user may not be able to reach the file.
    with open(run("sh", "-c", "command -v pmactr").strip(), "rb") as file:
        def attempt(words):
            return run(*prefix.split(), f"/dev/fd/{file.fileno()}", *words.split(), check=False,
                       pass_fds=[file.fileno()])
        eq(len(json.loads(attempt("-j show sim0").stdout)), 2)
        for words in "watch add sim0/1 lid 5", "watch del sim0/1 peer", "watch flush":
            result = attempt(words)
            assert result.returncode == 1 and "needs CAP_NET_ADMIN" in result.stderr, result
    eq(pmactr("watch list").split()[:3], ["sim0/1", "peer", "#"])


def test_a_namespace_sees_only_its_devices():
    inside = netns.create()
    adapter("sim0")
    adapter("sim1")
    load()
    run("rdma", "dev", "set", "sim1", "netns", netns.NAME)
    eq([port["device"] for port in json.loads(run(*inside, "pmactr", "-j", "show"))], ["sim1"])
    assert "sim1" not in [port["device"] for port in show()]
    assert "no such" in run(*inside, "pmactr", "show", "sim0", check=False).stderr
    assert "no such" in pmactr("watch add sim1/1 peer", check=False).stderr
    log.allow("failing")
    watch("peer")
    run(*inside, "pmactr", "watch", "flush")
    assert "peer" in pmactr("watch list")


@cases((PORT_GET, WITH_GROUPS, GROUP), (WATCH_GET, WITH_GUIDS, GUID))
def test_a_dump_is_complete_with_or_without_its_flag(command, flag, attribute):
    adapter(link=0)
    load(groups="fec")
    watch("guid 0x5")
    netlink = Socket()
    for request in {}, {flag: b""}:
        wait(lambda: [attribute in dict(message)
                      for message in netlink.request(command, request, DUMP)[0][:1]], [True])


def large_dump():
    adapter()
    for i in range(4):
        switch(f"leaf{i}", 100 + i)
    load(interval_ms=3600000)
    watch(*(f"lid {100 + i}" for i in range(4)))
    wait(lambda: [port["state"] for port in remote("lid", "sum").values()], ["ok"] * 4)
    return Socket()


def test_a_dump_of_many_parts_has_each_port_once():
    messages, error, _ = large_dump().request(PORT_GET, {DEVICE: b"sim0\0"}, DUMP)
    eq(error, 0)
    eq([(dict(message).get(LID), dict(message).get(REMOTE_PORT)) for message in messages],
       [(None, None)] + [(u32(100 + i), u32(n)) for i in range(4) for n in range(1, 37)])


def test_a_filter_leaves_out_the_rest():
    def dumped(wanted):
        messages, _, _ = netlink.request(PORT_GET, {FILTER: encode(wanted)}, DUMP)
        return [(dict(message).get(LID), dict(message).get(REMOTE_PORT)) for message in messages]

    netlink = large_dump()
    guid = struct.pack("Q", sim("get", "leaf2")["guid"])
    for node in {LID: u32(102)}, {GUID: guid}:
        eq(dumped({**node, PORTS: b"\x08" + bytes(31)}), [(u32(102), u32(3))])
    eq(dumped({NODES: b""}), [(u32(100 + i), None) for i in range(4)])
    eq(dumped({PEER: b""}), [(None, None)])

    sim("event", "sim0/1", link_downed=1, port_rcv_data=5)
    wait(lambda: [dict(attributes(value))[2] for kind, value in
                  netlink.request(PORT_GET, {ONLY_RISEN: b""}, DUMP)[0][0] if kind == COUNTER],
         [b"link_downed\0"])


@cases("watch", "device", "module")
def test_a_stalled_dump_blocks_nothing(what):
    netlink = large_dump()
    netlink.send(PORT_GET, {DEVICE: b"sim0\0"}, DUMP)
    if what == "watch":
        pmactr("watch del sim0/1 lid 103")
    elif what == "device":
        sim("unbind", "sim0")
    else:
        netlink.socket.close()
        wait(unload, None)
        return
    messages, error, _ = netlink.finish()
    assert not error and 0 < len(messages) <= 1 + 3 * 36, (error, len(messages))


def test_each_port_is_one_snapshot():
    # The two counters come from different attributes, with a delay between them.
    port = adapter(latency_us=20000)
    load(interval_ms=10)
    port.reach("ok")
    netlink, seen = Socket(), set()
    while len(seen) < 20:
        port.event(port_rcv_errors=1, port_rcv_packets=1)
        [message], _, _ = netlink.request(PORT_GET, LOCAL, DUMP)
        counters = (dict(attributes(value)) for kind, value in message if kind == COUNTER)
        got = {c[2][:-1].decode(): struct.unpack("Q", c[3])[0] for c in counters}
        seen.add((got["port_rcv_errors"], got["port_rcv_packets"]))
    # PortCounters is read first, so a torn snapshot would have it ahead.
    eq([pair for pair in seen if pair[0] > pair[1]], [])


main(globals())
