#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The optional groups: as perfquery decodes them, where they appear, and their switches."""
import json
import os
from errno import EINVAL, ENODEV

from lib import adapter, defer, eq, load, log, main, param, raises, run, switch, wait
from lib.command import pmactr, remote, show, watch
from lib.perfquery import OPTIONAL

EVENTS = {name: 3 * i + 1 for i, name in enumerate(name for table in OPTIONAL.values()
                                                   for name in table)}
FEC = {name: EVENTS[name] for name in OPTIONAL["-T"]}
PARENTS = {"port_rcv_errors": 1, "port_xmit_discards": 1}


def optional(totals):
    return {name: total for name, total in totals.items() if name in EVENTS}


def states(words=""):
    return {name: group["state"] for name, group in show(words)[0].get("groups", {}).items()}


def test_the_parameter_and_perfquery():
    port = adapter(kind="like_mlx5")
    direct_calls = port.get("direct_calls")
    load(interval_ms=20, groups="details,fec")
    wait(lambda: optional(port.totals()), dict.fromkeys(EVENTS, 0))
    pmactr("mark before")
    port.event(**EVENTS, **PARENTS)
    wait(lambda: optional(port.totals()), EVENTS)

    for option, names in OPTIONAL.items():
        printed = port.perfquery(option)
        eq({name: int(printed[field]) for name, field in names.items()},
           {name: EVENTS[name] for name in names})
    eq(int(port.perfquery("-c")["OptionMask"], 0), 0xffc0)

    eq([optional(show(words)[0]["counters"]) for words in ("", "since before")], [EVENTS] * 2)
    pmactr("mark del before")
    assert 'pmactr_xmit_hoq_discards_total{device="sim0",port="1"} 28\n' in pmactr("metrics")
    eq({entry["counter"] for entry in json.loads(pmactr("-j log"))},
       {name for name in [*EVENTS, *PARENTS] if "fec_corrected" not in name})
    eq(port.get("direct_calls"), direct_calls)

    # The other files stay as these go.
    file = open(f"{port.path}/pma_counters/symbol_error")
    defer(file.close)
    raises(EINVAL, param, "groups", "fec,detail")
    param("groups", "fec")
    wait(lambda: optional(port.totals()), FEC)
    eq(file.read(), "0\n")
    port.event(unknown_blocks=70000)
    wait(lambda: (port.status("saturated"), port.lower_bound()),
         ("unknown_blocks", {"unknown_blocks"}))


def test_a_total_does_not_fall_as_its_group_is_turned_off():
    """Each read waits for a sweep, and one of those takes its file away."""
    def read_again():
        try:
            eq(os.pread(file.fileno(), 99, 0), b"5\n")
        except OSError as error:
            return error.errno

    port = adapter()
    port.event(unknown_blocks=5)
    load(interval_ms=3600000, max_age_ms=0)
    port.set(latency_us=10000)
    path = f"{port.path}/pma_counters/unknown_blocks"
    for _ in range(5):
        param("groups", "fec")
        wait(lambda: os.path.exists(path))
        with open(path, "rb", buffering=0) as file:
            param("groups", "")
            wait(read_again, ENODEV)


def test_the_layout_is_chosen_again_as_the_link_trains():
    port = adapter()
    load(interval_ms=20, groups="fec")
    wait(states, {"fec": "ok"})
    port.set(link=0, fec_mode=5)
    port.set(link=1)
    wait(lambda: (states(), optional(port.totals())), ({"fec": "unknown_layout"}, {}))

    port.set(link=0, fec_mode=1, width=16)
    port.set(link=1)
    wait(lambda: len(optional(port.totals())), 6)
    port.event(fec_corrected_lane0=2, fec_corrected_lane1=3, fec_uncorrectable_blocks=7)
    wait(lambda: [port.total(f"fec_{what}_blocks") for what in ("corrected", "uncorrectable")],
         [5, 7])
    printed = port.perfquery("-T")
    eq([printed[f"FEC{what}orrectableBlockCtrLane{n}"] for what in ("C", "Unc") for n in (0, 1)],
       ["2", "3", "3", "4"])

    param("smp_window", 0)
    port.event(link_error_recovery=1)
    wait(states, {"fec": "no_smps"})


def test_a_driver_is_not_asked_and_a_pma_may_lack_them():
    roce, old = adapter(kind="like_mlx5_roce"), adapter("simold", options=0)
    load(interval_ms=20, groups="details,fec")
    wait(lambda: [states(port.device) for port in (roce, old)],
         [{"details": "direct", "fec": "direct"}, {"details": "unsupported", "fec": "failing"}])
    old.check()
    eq((optional(old.totals()), optional(roce.totals()), log.grep("pmactr")), ({}, {}, []))


def test_a_watch_with_groups():
    port, far = adapter(), switch("leaf", 100, ports=2)
    port.set(peer="leaf/1")
    far.event(**EVENTS)
    load(interval_ms=100)
    watch("peer", "lid 100 with details")
    watch("lid 100 with fec")
    wait(lambda: optional(remote()[1]["counters"]), EVENTS)
    eq((remote()[1]["peer"], optional(show()[0]["counters"])), (True, {}))
    assert "lid 100 with details,fec" in pmactr("watch list")

    far.event(port_xmit_discards=9, xmit_neighbor_mtu_discards=9, fec_uncorrectable_blocks=451)
    wait(lambda: run("pmactr", "check", check=False).returncode, 1)
    pmactr("watch del sim0/1 lid 100")
    eq(optional(remote()[1]["counters"]), {})


def test_rdma_statistic():
    def mode(*words):
        said = run("rdma", "statistic", "mode", *words, "link", companion)
        # Later releases of iproute2 put each name on a line of its own.
        return set(said.partition("optional-counters")[2].replace(",", " ").split())

    def shown():
        result = run("rdma", "-j", "statistic", "show", "link", companion, check=False)
        return None if result.returncode else optional(json.loads(result.stdout)[0])

    port = adapter(options=0x8000)
    port.event(**EVENTS)
    load(interval_ms=3600000)
    port.reach("ok")
    companion = port.companion()
    eq((mode(), len(mode("supported")), shown(), port.get("optional_gets")),
       (set(), 27, {}, 0))

    # The first is not promised, so the companion has to list the others before it.
    chosen = ["rcv_looping_errors", "xmit_hoq_discards", "fec_corrected_blocks"]
    run("rdma", "statistic", "set", "link", companion, "optional-counters", ",".join(chosen))
    wait(shown, {name: EVENTS[name] for name in chosen[1:]})
    param("companion", 0)
    wait(shown, None)
    param("companion", 1)
    wait(shown, {name: EVENTS[name] for name in chosen[1:]})
    eq(mode(), set(chosen))
    eq(optional(port.totals()), {**FEC, "xmit_hoq_discards": EVENTS["xmit_hoq_discards"]})

    run("rdma", "statistic", "unset", "link", companion, "optional-counters")
    eq((mode(), shown()), (set(), {}))
    wait(lambda: optional(port.totals()), {})
    param("groups", "fec")
    wait(shown, FEC)


main(globals())
