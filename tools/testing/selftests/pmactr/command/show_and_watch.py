#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The pmactr command with the real module. native/command/ has what needs no kernel."""
import json

from lib import adapter, eq, load, main, read, run, sim, switch, wait
from lib.command import pmactr, remote, show, watch
from lib.host import TOOLS
from lib.sim import SimPort

HOSTILE = b'a "b" \\ \n\x1b[2J\xff\xc2\x9b\xed\xa0\x80 \xc3\xa9'


def test_refusals_get_one_line():
    def refused(words, cause):
        result = pmactr(words, check=False)
        eq((result.returncode, result.stdout, result.stderr.count("\n")), (1, "", 1), words)
        assert cause in result.stderr, (words, result.stderr)

    refused("show", "module is not loaded")
    adapter()
    adapter("simnone", kind="no_pma")
    adapter("simout")
    load(exclude="simout")
    refused("show nonesuch", "nonesuch: no such RDMA adapter")
    refused("show sim0/2", "sim0/2: the device has no such port")
    assert "uncounted, only its driver's counters" in pmactr("show simnone")
    refused("show simout", "exclude")
    refused("watch del sim0/1 peer", "sim0/1: not watched")


def test_the_version_is_the_modules():
    load()
    eq(pmactr("--version"), f"pmactr {read('/sys/module/pmactr/version')}\n")


def test_json_is_exact():
    port = adapter()
    port.event(port_xmit_data=(1 << 64) - 3, port_rcv_data=(1 << 53) + 1, link_downed=255)
    load()
    port.check(["link_downed"])
    [shown] = show("sim0/1")
    assert shown.pop("age_ms") < 60000
    widths = shown.pop("widths")
    # counting/times_and_links.py has these.
    for key in "start_time_ms", "initial", "rise_age_ms", "saturated", "link":
        del shown[key]
    eq(shown, {"device": "sim0", "port": 1, "state": "ok", "counters": port.totals(),
               "lower_bound": ["link_downed"],
               "sampled": [{"counter": "receiver_not_ready", "count": 0}]})
    eq([widths[name] for name in ("local_link_integrity_errors", "link_downed", "symbol_error",
                                  "port_xmit_wait", "port_xmit_data")], [4, 8, 16, 32, 64])


def test_a_port_that_is_down_keeps_what_it_had():
    adapter(ports=2, link=0)
    first = SimPort("sim0", 1)
    first.event(symbol_error=2)
    load(transport="agent")
    first.set(link=1)
    first.reach("ok")
    first.set(link=0)
    first.reach("link_down")
    eq([(port["state"], port["counters"].get("symbol_error")) for port in show("sim0")],
       [("link_down", 2), ("link_down", None)])


def test_a_description_stays_text():
    adapter()
    switch("leaf", 100, ports=1, description=HOSTILE.hex())
    switch("full", 101, ports=1, description=(b"x" * 63 + b"\xc3").hex())
    load()
    watch("lid 100", "lid 101")
    wait(lambda: [port["description"] for port in remote("lid").values()],
         ['a "b" \\ \n\x1b[2J\ufffd\x9b\ufffd\ufffd\ufffd é', "x" * 63 + "\ufffd"])


def test_watch_list_can_be_loaded():
    adapter(link=0)
    load()
    watch("lid 0x10 ports 1-4,9", "lid 16 ports 4-5 clear", "peer clear", "lid 7")
    pmactr("watch del sim0/1 lid 16 ports 2")
    want = ["sim0/1 peer clear", "sim0/1 lid 7", "sim0/1 lid 16 ports 1,3,9",
            "sim0/1 lid 16 ports 4-5 clear"]
    saved = pmactr("watch list")
    eq([line.split("  #")[0] for line in saved.splitlines()], want)
    wait(lambda: json.loads(pmactr("-j watch list"))[3]["state"], "link_down")

    for node in "peer", "lid 7", "lid 16":
        pmactr(f"watch del sim0/1 {node}")
    eq(pmactr("watch list"), "")
    pmactr("watch load -", input=saved)
    eq([line.split("  #")[0] for line in pmactr("watch list").splitlines()], want)


def test_deleting_some_ports_of_a_whole_switch():
    adapter()
    switch("leaf", 100, ports=4)
    load()
    watch("lid 100 clear")
    wait(lambda: list(remote()), [1, 2, 3, 4])
    pmactr("watch del sim0/1 lid 100 ports 2")
    eq(list(remote()), [1, 3, 4])
    eq(pmactr("watch list"), "sim0/1 lid 100 ports 1,3-4 clear\n")


def test_top():
    adapter(ports=2)
    sim("rate", "sim0/2", port_rcv_data=3125000000)
    sim("rate", "sim0/1", port_xmit_packets=2000000)
    load()
    SimPort("sim0", 2).reach("ok")

    def frame():
        rows = {row["port"]: row for row in json.loads(pmactr("-j top sim0 count 1"))}
        return (round(rows[2]["rcv_bits_per_second"] / 1e10),
                round(rows[1]["xmit_packets_per_second"] / 1e5),
                [row["errors"] for row in rows.values()])
    wait(frame, (10, 20, [{}, {}]))


def test_completion():
    adapter()
    load()
    SimPort("sim0").companion()
    for line, want in {"w": "watch", "-j show s": "sum since sim0/1", "show pm": "",
                       "--v": "--version", "watch add sim0/1 ''": "peer guid lid",
                       "watch add sim0/1 lid 5 ''": "ports clear interval sl with"}.items():
        eq(run("bash", "-c", f". {TOOLS}/completion.bash; COMP_WORDS=(pmactr {line}); "
               "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _pmactr; echo ${COMPREPLY[*]}").strip(),
           want)


main(globals())
