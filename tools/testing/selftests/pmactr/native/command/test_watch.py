# SPDX-License-Identifier: GPL-2.0
"""pmactr watch"""
import errno
import json
import re

from cluster import Cluster
from fake_module import Module
from ktap import cases, eq
from messages import encode, port, u64, watch


def request(**more):
    return encode(device="sim0", port=1, **more)


def test_add_and_del_say_what_was_typed():
    module = Module()
    module.pmactr("watch add sim0/1 lid 0x10 ports 1-4,9,254 clear")
    module.pmactr("watch del sim0/1 lid 016 ports 2 clear")
    eq(module.received("WATCH_ADD"), [request(lid=16, ports={1, 2, 3, 4, 9, 254}, clear=True)])
    eq(module.received("WATCH_DEL"), [request(lid=16, ports={2})])


def test_an_empty_list():
    eq((Module().pmactr("watch list"), Module().json("watch list")), ("", []))


def test_the_list_can_be_loaded():
    module = Module(watches=[
        watch(peer=True, clear=True), watch(lid=7, all_ports=True),
        watch("link_down", lid=16, ports={1, 3, 4, 5, 9}, clear_ports={4, 5})])
    text = module.pmactr("watch list")
    eq(text.splitlines(), ["sim0/1 peer clear", "sim0/1 lid 7",
                           "sim0/1 lid 16 ports 1,3,9  # link_down",
                           "sim0/1 lid 16 ports 4-5 clear  # link_down"])
    eq(module.json("watch list")[3], {"device": "sim0", "port": 1, "peer": False, "lid": 16,
                                      "ports": [4, 5], "clear": True, "state": "link_down",
                                      "guid": None, "interval_ms": None, "sl": 0, "groups": []})

    module.pmactr("watch load -", input=text)
    eq(module.received("WATCH_ADD"),
       [request(peer=True, clear=True), request(lid=7), request(lid=16, ports={1, 3, 9}),
        request(lid=16, ports={4, 5}, clear=True)])


def test_discover_gives_each_watch_the_options():
    cluster, module = Cluster(), Module()
    module.pmactr("watch load -", input=cluster.discover("clear interval .5 part 1/1 sl 3").stdout)
    eq(module.received("WATCH_ADD"),
       [encode(device="mlx5_0", port=1, guid=u64(guid), lid=guid, clear=True, interval_ms=500, sl=3)
        for guid in range(0x11, 0x16)])
    eq({node["options"] for node in json.loads(cluster.discover("-j with fec").stdout)},
       {"with fec"})


def test_a_bad_line_is_named_and_the_others_apply():
    module = Module()
    module.refuse("WATCH_ADD", errno.ENODEV, "no such RDMA adapter", device="sim9")
    text = ("\ufeff# leaf switches\r\n\r\n  sim0/1\tlid  5   # spine\r\n"
            "sim0/1 lid 70000\r\nsim9/1 peer\r\nsim0/1 lid 6 ports 1 - 3, 7 clear \r\n"
            "sim0/1 lid 8 ports 1 2\nsim0/1 peer")
    result = module.run("pmactr", "watch", "load", "-", input=text)
    eq((result.returncode, re.findall(r"-:(\d+): ", result.stderr)), (1, ["4", "5", "7"]))
    eq(module.received("WATCH_ADD"),
       [request(lid=5), encode(device="sim9", port=1, peer=True),
        request(lid=6, ports={1, 2, 3, 7}, clear=True), request(peer=True)])


@cases("0x2c90300001234", "0X0002C90300001234", "0002:c903:0000:1234", "0002c90300001234")
def test_a_guid_as_tools_print_it(text):
    module = Module()
    module.pmactr(f"watch add sim0/1 guid {text} lid 3 interval .5 sl 0")
    eq(module.received("WATCH_ADD"),
       [request(guid=u64(0x2c90300001234), lid=3, interval_ms=500, sl=0)])


def test_all_in_a_file_is_each_infiniband_port_and_may_be_none():
    eq(Module().pmactr("watch load -", input="all peer\n"), "")
    module = Module([port(1, infiniband=True), port(2), port(1, device="sim1", infiniband=True)])
    module.pmactr("watch load -", input="all peer\n")
    eq(module.received("WATCH_ADD"), [request(peer=True), encode(device="sim1", port=1, peer=True)])


def test_replace_joins_the_lines_of_a_node_and_drops_the_rest():
    module = Module(watches=[watch(peer=True), watch(lid=7, all_ports=True),
                             watch(guid=u64(9), lid=7, all_ports=True)])
    module.pmactr("watch load - replace", input="""sim0/1 guid 0x9 ports 1-3 clear sl 4
        sim0/1 peer
        sim0/1 guid 0x9 lid 8 ports 2
        sim0/1 guid 0x9 interval 2""")
    eq(module.received("WATCH_DEL"), [request(lid=7, keep=True)])
    eq(module.received("WATCH_SET"),
       [request(peer=True), request(guid=u64(9), lid=8, all_ports=True, ports={1, 2, 3},
                                    clear_ports={1, 3}, interval_ms=2000, sl=4)])


FAULTY_FILES = {
    "bare_cr": ("# leaves\rsim0/1 lid 7\r", "-:1: lines end in a bare carriage return"),
    "typo": ("sim0/1 lid 5\nsim0/1 lid7\n", "-:2: expected"),
    "device": ("sim0/1 lid 5\nsimO/1 lid 7\n", "-:2: simO/1: no such RDMA adapter"),
    "utf16": ("#\0 \0a\0", "save the file as UTF-8"),
}


@cases(*FAULTY_FILES)
def test_replace_drops_nothing_for_a_faulty_file(name):
    text, cause = FAULTY_FILES[name]
    module = Module(watches=[watch(lid=7, all_ports=True)])
    for command in "PORT_GET", "WATCH_ADD":
        module.refuse(command, errno.ENODEV, "no such RDMA adapter", device="simO")
    result = module.run("pmactr", "watch", "load", "-", "replace", input=text)
    assert cause in result.stderr and "no watch was dropped" in result.stderr, result.stderr
    eq((result.returncode, module.received("WATCH_DEL"), module.received("WATCH_SET")), (1, [], []))


def test_an_endless_file_is_refused():
    Module().fails("watch load /dev/zero", 1, "larger than 16 MiB")


def test_a_pipe_that_failed_replaces_nothing():
    module = Module(watches=[watch(peer=True)])
    result = module.run("pmactr", "watch", "load", "-", "replace", input="")
    eq((result.returncode, "is empty" in result.stderr, module.requests), (1, True, []))
