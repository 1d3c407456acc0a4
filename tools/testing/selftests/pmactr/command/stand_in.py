#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The stand-in of the command's native tests replies as the module does."""
import os
import sys

from lib import adapter, defer, eq, load, log, main, netns, run, sim, switch, wait
from lib.command import show, use_state, watch
from lib.fabric import NARROW
from lib.genl import DUMP, EVENT_GET, FILTER, PORT_GET, SCHEMA_GET, Socket, attributes
from lib.host import HERE

sys.path += f"{HERE}/native/command", f"{HERE}/lib"
import messages  # noqa: E402
from dumps import dump_ports  # noqa: E402
from machine import Machine  # noqa: E402

UAPI = messages.UAPI
NESTS = {"": ("COUNTER", "LINK", "GROUP", "EVENT"), "GROUP_": ("GROUP_COUNTER",)}


def tree(pairs, level=""):
    """Names and values, less padding, the values of times, and the rates that a link enables."""
    names = {UAPI[f"A_{name}"]: name for name in reversed([key[2:] for key in UAPI
                                                           if key.startswith(f"A_{level}")])}
    inner = {"GROUP_COUNTER": "COUNTER"}
    return [(name, tree(attributes(value), f"{inner.get(name, name)}_")
             if name in NESTS.get(level, ()) else "a time" if name.endswith("_MS") else value)
            for kind, value in pairs if not (name := names[kind]).endswith("PAD")
            and "ENABLED" not in name]


def by_name(pairs):
    """Only the order among attributes of one name means anything."""
    found = {}
    for name, value in pairs:
        found.setdefault(name, []).append(by_name(value) if isinstance(value, list) else value)
    return found


def test_the_schema():
    load()
    [real], _, _ = Socket().request(SCHEMA_GET, {})
    for got, want in zip(tree(attributes(messages.schema())), tree(real), strict=True):
        eq(got, want)


def fabric():
    """Two local ports, a peer and a switch. Some counters have risen, and one was full at first."""
    port = adapter()
    adapter("sim1")
    switch("leaf", 100, ports=4)
    switch("spine", 101, ports=3, **NARROW)
    sim("event", "spine/1", symbol_error=70000)
    port.set(peer="leaf/3")
    load(interval_ms=300, groups="details,fec")
    watch("peer", "lid 101 with details")
    wait(lambda: [(one["state"], bool(one["link"]),
                   {group["state"] for group in one.get("groups", {}).values()} - {"ok"})
                  for one in show()], [("ok", True, set())] * 6)
    port.event(link_error_recovery=2, port_rcv_data=5)
    sim("event", "spine/2", link_error_recovery=7)
    wait(lambda: [sum(len(one[key]) for one in show()) for key in ("rise_age_ms", "saturated")],
         [2, 1])
    return Socket()


def dump(netlink, request):
    attrs = {FILTER if kind == UAPI["A_FILTER"] else kind: value
             for kind, value in attributes(request)}
    replies, error, text = netlink.request(PORT_GET, attrs, DUMP)
    eq((error, text), (0, ""))
    return replies


def only(**values):
    return messages.attribute(UAPI["A_FILTER"] | 0x8000, messages.encode(**values))


def agree(made, real, what):
    eq(len(made), len(real), f"{what}: messages")
    for got, want in zip(made, real):
        eq(by_name(tree(attributes(got))), by_name(tree(want)), what)


def test_port_dumps():
    netlink, encode = fabric(), messages.encode
    # A node that never answers has a message with no port.
    log.allow("failing")
    watch("lid 102")
    wait(lambda: [one["state"] for one in show("lid 102")], ["failing"])

    ports = [b"".join(messages.attribute(*pair) for pair in reply)
             for reply in dump(netlink, b"")]
    eq(len(ports), 7)
    guid = messages.u64(sim("get", "spine/1")["guid"])
    for target in b"", encode(device="sim1"), encode(device="sim0", port=1), encode(local=True):
        for wanted in [{}] if target else [
                {}, {"peer": True}, {"lid": 101}, {"lid": 102}, {"lid": 9}, {"guid": guid},
                {"ports": {2}}, {"ports": {1, 3}, "lid": 101}, {"ports": {2}, "peer": True},
                {"lid": 100, "guid": guid}, {"nodes": True}, {"nodes": True, "peer": True},
                {"nodes": True, "ports": {9}}]:
            for flags in {}, {"only_risen": True}:
                request = target + (only(**wanted) if wanted else b"") + encode(**flags)
                agree(dump_ports(ports, request), dump(netlink, request),
                      f"{target} {wanted} {flags}")


def test_the_messages_that_tests_make():
    netlink = fabric()
    made = []
    for one in show("sim0"):
        groups, link = one.get("groups", {}), one["link"]
        subject = {"infiniband": True} if "lid" not in one else {
            "lid": one["lid"], "guid": int(one["guid"], 16), "remote_port": one["remote_port"],
            "description": one["description"].encode(), "peer": one["peer"]}
        subject["local_guid"] = messages.u64(sim("get", "sim0/1")["guid"])
        made.append(messages.port(
            one["port"], one["counters"], link=messages.link(link["lanes"], link["speed"]),
            fec={"fec_mode": groups["fec"]["fec_mode"]} if "fec" in groups else {}, **subject,
            **{key: one[key] for key in ("widths", "lower_bound", "start_time_ms", "initial",
                                         "rise_age_ms", "saturated")}))
    agree(made, dump(netlink, messages.encode(device="sim0")), "sim0")


def test_the_events_that_tests_make():
    def both(in_the_module, *in_the_stand_in):
        in_the_module()
        for step, *arguments in in_the_stand_in:
            step(host.port, *arguments)
        wait(lambda: len(netlink.request(EVENT_GET, {}, DUMP)[0]), len(host.log))

    log.allow("failing|recovered")
    netns.create()
    defer(os.environ.update, os.environ.copy())
    defer(os.environ.clear)
    os.environ["PMACTR_SYSFS"] = use_state()
    port, host = adapter(bus="0000:3b:00.0"), Machine(0)
    host.port = host.add("sim0", "0000:3b:00.0", guid=port.get("guid"))
    load(interval_ms=100)
    port.reach("ok")
    netlink = Socket()
    both(lambda: port.event(symbol_error=5), (host.count, "symbol_error", 5))
    for width, lanes in (1, 1), (2, 4):
        both(lambda: port.set(link=0), (host.retrain, None))
        both(lambda: port.set(link=1, width=width), (host.retrain, (lanes, "EDR")))
    both(lambda: port.set(fault="refuse"), (host.fall_silent,))
    both(lambda: port.set(fault="none"), (host.answer_again,))
    both(lambda: (sim("unbind", "sim0"), sim("bind", "sim0")),
         (host.remove, True), (host.put_back,))
    both(lambda: run("rdma", "dev", "set", "sim0", "netns", netns.NAME) +
         run("ip", "netns", "del", netns.NAME),
         *[(host.remove, True), (host.put_back, "moved")] * 2)
    agree(list(host.events()), netlink.request(EVENT_GET, {}, DUMP)[0], "events")


main(globals())
