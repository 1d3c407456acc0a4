# SPDX-License-Identifier: GPL-2.0
"""pmactr watch"""
import errno
import re

from fake_module import Module
from ktap import eq
from messages import encode, watch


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
                                      "ports": [4, 5], "clear": True, "state": "link_down"})

    module.pmactr("watch load -", input=text)
    eq(module.received("WATCH_ADD"),
       [request(peer=True, clear=True), request(lid=7), request(lid=16, ports={1, 3, 9}),
        request(lid=16, ports={4, 5}, clear=True)])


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
