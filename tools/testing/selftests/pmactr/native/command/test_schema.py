# SPDX-License-Identifier: GPL-2.0
"""What counters and states mean is the module's word, whatever their names suggest."""
import os
import re
from pathlib import Path

from fake_module import Module
from fake_netdev import write
from ktap import cases, eq
from machine import Machine
from messages import STATES, port, schema, watch

MISLEADING = {"lost_data": ("ERROR", "EVENTS"), "bad_packets": ("ERROR", "PACKETS"),
              "payload": ("TRAFFIC", "DATA"), "stalls": ("CONGESTION", "TICKS")}


def families(module):
    return re.findall(r"^# TYPE (\S+) counter$", module.pmactr("metrics"), re.M)


def test_the_kind_says_what_is_an_error():
    module = Module(*([port(1, dict.fromkeys(MISLEADING, total))] for total in (0, 5)),
                    schemas=[schema(MISLEADING)])
    eq(module.json("top count 1")[0]["errors"], {"lost_data": 5, "bad_packets": 5})


def test_the_unit_says_what_is_in_bytes():
    module = Module([port(1, dict.fromkeys(MISLEADING, 5))], schemas=[schema(MISLEADING)])
    eq(re.findall(r"^pmactr_(\w+)_total{.*} (\d+)$", module.pmactr("metrics"), re.M),
       [("lost_data", "5"), ("bad_packets", "5"), ("payload_bytes", "20"), ("stalls", "5")])


def test_states_have_the_names_that_the_module_gives():
    module = Module([port(1, state=4), port(2, state=5)], watches=[watch("failing", peer=True)],
                    schemas=[schema(states=[*STATES[:3], "mute", "asleep"])])
    eq(module.pmactr("watch list"), "sim0/1 peer  # mute\n")
    eq([shown["state"] for shown in module.json("show")], ["asleep", "unknown"])


def test_no_family_for_a_counter_that_no_port_has():
    eq(families(Module([port(1, {"qp1_dropped": 0}), port(2, {"link_downed": 0}), port(3)])),
       ["pmactr_link_downed_total", "pmactr_qp1_dropped_total"])
    eq(families(Module()), [])


def test_counters_out_of_order_or_outside_the_schema():
    module = Module([port(1, {"multicast_rcv_packets": 1, "novel": 2, "symbol_error": 3})])
    eq(module.json("show")[0]["counters"], {"symbol_error": 3, "multicast_rcv_packets": 1})


def test_top_outlives_a_reload_with_other_counters():
    error = "ERROR", "EVENTS"
    module = Module([port(1, {"old": 100})], [port(1, {"new": 7, "old": 101})],
                    [port(1, {"new": 9, "old": 101})],
                    schemas=[schema({"old": error}), schema({"new": error, "old": error})])
    last_row = module.pmactr("top count 2").splitlines()[-2]
    assert last_row.endswith(" 3  old +1  new +2"), last_row


def test_the_most_counters():
    def module(count):
        names = [f"c{i}" for i in range(count)]
        return Module([port(1, dict.fromkeys(reversed(names), 1))],
                      schemas=[schema(dict.fromkeys(names, ("ERROR", "EVENTS")))])
    eq(len(families(module(64))), 64)
    module(65).fails("show", 1, "more counters than this command knows")


@cases("show", "top", "watch list")
def test_an_old_module_must_be_reloaded(words):
    module = Module([port()])
    write(Path(os.environ["PMACTR_SYSFS"], "module/pmactr/version"), "0.1.0")
    module.fails(words, 1, "older than this command; reload it")


def test_with_an_older_module_it_says_to_reload_and_judges_what_needs_none():
    host = Machine()
    version = Path(os.environ["PMACTR_SYSFS"], "module/pmactr/version")
    write(version, "0.2.0")
    host.module().fails("show mlx5_0", 1, "older than this command; reload it")
    host.expect(3, "reload it")
    metrics = host.run("metrics")
    eq((metrics.returncode, metrics.stdout[-22:], "reload it" in metrics.stderr),
       (1, "pmactr_check_status 3\n", True))
    host.pmactr("record once")
    host.port.rate = None
    host.expect(2, "down")
    write(version, "0.10.0")
    host.pmactr("show")
