#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Two things change a port or its watches at the same time."""
import contextlib
import os
import random
import threading
import time

from lib import IB, adapter, cases, defer, eq, load, log, main, netns, param, run, sim, switch, wait
from lib.command import pmactr, use_state, watch
from lib.fabric import NARROW, errors
from lib.genl import DEVICE, DUMP, RESUME, SUSPEND, WATCH_FLUSH, WATCH_GET, Socket
from lib.readers import Reader, files

NOISE = "failing|recovered|changed|moved|suppressed|ib_post_send_mad|Unable to find port agent"


def together(first, second, delay):
    thread = threading.Thread(target=first)
    thread.start()
    time.sleep(delay)
    second()
    thread.join()


def flip(change, *values):
    def each_value():
        for value in values:
            # The other change may have taken the device away.
            with contextlib.suppress(OSError):
                change(value)
    return each_value


def command(words, lines=()):
    return lambda: pmactr(words, check=False, input="".join(f"sim0/1 {line}\n" for line in lines))


def flush_during(change):
    """A slow clear keeps the change waiting for a watch, and the flush comes meanwhile."""
    log.allow(NOISE)
    adapter()
    node = switch("leaf", 100, ports=1, **NARROW)
    load(interval_ms=100)
    netlink = Socket()
    watch("lid 100 clear", *(f"lid {101 + i}" for i in range(20)))
    wait(lambda: errors().get("leaf/1"), 0)
    sim("set", "leaf/0", latency_us=400000)
    node.event(symbol_error=62000)
    wait(lambda: node.get("sets"), 1)

    def flush():
        wait(lambda: netlink.request(WATCH_GET, {DEVICE: b"sim0\0"}, DUMP)[1] != 0)
        eq(netlink.request(WATCH_FLUSH, {})[1], 0)
    together(change, flush, 0)


def test_a_flush_meets_a_suspension():
    flush_during(lambda: Socket().request(SUSPEND, {}))
    Socket().request(RESUME, {})
    eq(pmactr("watch list"), "")


def test_a_flush_meets_the_exclusion_of_its_port():
    flush_during(lambda: param("exclude", "sim0"))

    # The exclusion came first, and that keeps the totals.
    param("exclude", "")
    eq(pmactr("watch list"), "")
    watch("lid 100")
    wait(errors, {"leaf/1": 62000})


def test_a_port_that_two_watches_showed_outlives_the_one_that_lost_its_guid():
    log.allow(NOISE)
    port = adapter()
    node = switch("leaf", 100, ports=1)
    load(interval_ms=20)
    watch("lid 100 ports 1")
    wait(errors, {"leaf/1": 0})
    watch(f"guid {node.get('guid'):#x} lid 100 interval 3600")
    wait(lambda: "#" not in pmactr("watch list"))

    param("smp_window", 0)
    wait(lambda: "None/1" in errors())
    pmactr("watch del sim0/1 lid 100")
    eq(errors(), {"leaf/1": 0})
    param("smp_window", 4)
    port.reach("ok")


@cases(20, 100)
def test_random_pairs(count):
    """SEED in the environment chooses other pairs."""
    log.allow(NOISE)
    use_state()
    dice = random.Random(int(os.environ.get("SEED", count)))
    port = adapter()
    node = switch("leaf", 100, ports=4, latency_us=2000)
    port.set(peer="leaf/1")
    guid = f"guid {node.get('guid'):#x} lid 100"
    lines = ["peer", "lid 100 ports 1-4 clear", guid, *(f"lid {200 + i}" for i in range(20))]
    inside = netns.create()
    run("ip", "netns", "attach", "pmactr-home", os.getpid())
    defer(run, "ip", "netns", "del", "pmactr-home")
    load(interval_ms=10)
    sim("rate", port.target, symbol_error=50000)
    Reader(files(f"{IB}/*/ports/1/hw_counters/pma_s*", f"{IB}/*/ports/1/counters/symbol_error"))

    def move_and_return():
        run("rdma", "dev", "set", "sim0", "netns", netns.NAME, check=False)
        for name in run(*inside, "ls", IB).split():
            run(*inside, "rdma", "dev", "set", name, "netns", "pmactr-home", check=False)

    changes = [
        command("watch flush"),
        command("watch flush sim0/1"),
        command("watch del sim0/1 lid 100 ports 2"),
        command("watch del sim0/1 peer"),
        command("watch add sim0/1 lid 100 with details,fec"),
        command("watch load - replace", [guid]),
        command("watch load -", lines),
        *[flip(pmactr, "suspend", "resume")] * 2,
        flip(lambda value: param("exclude", value), "sim0", ""),
        flip(lambda value: param("smp_window", value), 0, 4),
        flip(lambda value: param("groups", value), "details,fec", "none"),
        flip(lambda value: param("companion", value), 0, 1),
        *[flip(lambda value: param("totals_in_counters", value), 1, 0)] * 2,
        move_and_return,
        flip(lambda verb: sim(verb, "sim0"), "unbind", "bind"),
        flip(lambda value: port.set(link=value), 0, 1),
        flip(lambda value: sim("set", "leaf/0", lid=value), 101, 100),
        flip(lambda names: run("rdma", "dev", "set", *names, check=False),
             ("sim0", "name", "simnew"), ("simnew", "name", "sim0")),
    ]
    for _ in range(count):
        watch(*lines)
        together(dice.choice(changes), dice.choice(changes), dice.random() ** 3 / 5)

    pmactr("watch load - replace", input="sim0/1 lid 100\n")
    sim("event", "leaf", symbol_error=3)
    wait(errors, {f"leaf/{number}": 3 for number in range(1, 5)})


main(globals())
