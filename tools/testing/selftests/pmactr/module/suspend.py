#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Suspending the module, and resuming in the next one."""
import base64
import errno
import hashlib
import json
import os
import random
import shutil
import signal
import struct
import subprocess
import time

from lib import (COMPANIONS, adapter, burst, cases, defer, eq, load, log, main, netns, param,
                 read, run, sim, switch, unload, wait, write)
from lib.command import pmactr, remote, show, use_state, watch
from lib.fabric import NARROW, errors, start
from lib.genl import (COUNTER, DEVICE, DUMP, EVENT_GET, ITEM, LID, PORT_GET, RESTORE, RESUME,
                      SAVE_GET, SUSPEND, WATCH_GET, Socket, attributes, encode)
from lib.host import HERE, TOOLS
from lib.readers import GONE, Reader
from lib.sim import SimPort

# Some parts of an item; save/format.c has their fields.
ENTRY, WATCH, EVENT, KEY, NODE, LINK, SAVED_COUNTER = range(1, 8)
TALLY = 32
RELOAD = "modprobe -r pmactr; modprobe pmactr"


def u64(value):
    return struct.pack("Q", value)


def reload(**params):
    unload()
    load(suspended=1, **{"interval_ms": 100, **params})


def resume():
    """Return what the command complains of."""
    result = pmactr("resume", check=False)
    eq((result.returncode, param("suspended")), (0, "N"), result.stderr)
    return result.stderr


def lose_errors(port):
    """Leave a total of 70 that the hardware no longer has."""
    port.event(symbol_error=70)
    port.check()
    sim("reset", port.target)
    wait(port.lower_bound, {"symbol_error"})


def suspend_with_errors():
    saved, port = f"{use_state()}/saved", start()
    lose_errors(port)
    pmactr("suspend")
    return saved, port


def first_total(port):
    port.reach("ok")
    return port.total("symbol_error")


def make_save(path, items, version=1, boot_id=None):
    """Write a save as release 0.2 did, whose module left no mark."""
    text = "".join([f"pmactr saved {version}\n",
                    f"{boot_id or read('/proc/sys/kernel/random/boot_id')} {Socket().family - 1}\n",
                    *(f"{base64.b64encode(item).decode()}\n" for item in items)])
    write(path, f"{text}end {hashlib.sha256(text.encode()).hexdigest()}")


def items_in(path):
    return [base64.b64decode(row) for row in read(path).splitlines()[2:-1]]


def fabric():
    """A degraded local port, its peer, and a switch that is watched with every option."""
    port = adapter(**NARROW)
    switch("leaf", 100, ports=2)
    spine = switch("spine", 101, ports=3, **NARROW)
    port.set(peer="leaf/2")
    port.event(symbol_error=9)
    load(interval_ms=100, groups="details,fec")
    watch("peer", f"guid {spine.get('guid'):#x} lid 101 ports 1-2 clear sl 1 interval 0.2",
          "lid 101 ports 2 with details")
    wait(settled)
    port.set(width=1)
    port.event(**burst(), rcv_looping_errors=3, sync_header_errors=4)
    sim("event", "leaf/2", link_error_recovery=1)
    spine.event(symbol_error=62000)
    wait(lambda: (spine.get("sets"), errors()["spine/1"]), (1, 62000))
    wait(lambda: (show()[0]["counters"]["sync_header_errors"], show()[0]["link"]["degraded"],
                  remote("lid")[100]["counters"]["link_error_recovery"]), (4, True, 1))
    return port


def settled():
    return all(one["state"] == "ok" and one["link"] and
               all(group["state"] == "ok" for group in one.get("groups", {}).values())
               for one in show())


def facts():
    """All that is known, less the ages."""
    return ([{**one, "age_ms": 0, "rise_age_ms": set(one["rise_age_ms"]),
              "groups": set(one.get("groups", ()))} for one in show()],
            pmactr("watch list"), [{**entry, "age_ms": 0} for entry in Socket().events()])


@cases("next", "same")
def test_everything_carries_over(module):
    saved = f"{use_state()}/saved"
    port = fabric()
    pmactr("ack sim0/1 guid " + hex(sim("get", "spine")["guid"]))
    pmactr("mark job")
    before = facts()
    port.companion()

    eq(pmactr("suspend"), "")
    eq((param("suspended"), os.stat(saved).st_mode & 0o777), ("Y", 0o600))
    if module == "next":
        reload(groups="details,fec")
    eq([Socket().request(what, {}, DUMP)[:2] for what in (PORT_GET, WATCH_GET, EVENT_GET)],
       [([], 0)] * 3)
    assert '"pmactr resume"' in Socket().request(PORT_GET, {DEVICE: b"sim0\0"}, DUMP)[2]
    assert not os.path.exists(f"{port.path}/pma_counters/symbol_error")
    wait(lambda: os.listdir(COMPANIONS), [])

    eq((resume(), os.path.exists(saved)), ("", False))
    wait(settled)
    for got, want in zip(facts(), before):
        eq(got, want)
    eq([cable["level"] for cable in json.loads(pmactr("-j links sim0/1 lid 101 all"))], ["ok"] * 2)
    port.event(symbol_error=2)
    wait(lambda: [(one["since"], one["counters"]["symbol_error"])
                  for one in show("sim0/1 local since job")], [("mark", 2)])


def test_what_was_counted_meanwhile_is_added_and_a_dead_node_keeps_its_totals():
    log.allow("failing|recovered|changed")
    use_state()
    port, dead, live = start(), switch("dead", 100, ports=1), switch("live", 101, ports=1)
    watch("lid 100", "lid 101")
    wait(errors, {"dead/1": 0, "live/1": 0})
    for one in port, dead, live:
        one.event(symbol_error=5)
    wait(errors, {"dead/1": 5, "live/1": 5})
    port.check()
    pmactr("suspend")

    # The adapter comes only after the resume, and under another index.
    sim("unbind", "sim0")
    reload()
    sim("set", "dead", fault="timeout")
    for one in port, dead, live:
        one.event(symbol_error=2)
    resume()
    sim("bind", "sim0")
    eq(errors()["dead/1"], 5)
    wait(errors, {"dead/1": 5, "live/1": 7})
    port.check()
    eq(sorted((entry["count"], "unread_ms" in entry) for entry in Socket().events()
              if "count" in entry), [(2, True)] * 2 + [(5, False)] * 3)
    eq([entry["id"] for entry in Socket().events()][:5], [1, 2, 3, 4, 5])


@cases(1, 2)
def test_so_are_the_events_of_each_kind_of_fec(mode):
    use_state()
    port = adapter(fec_mode=mode)
    load(interval_ms=100, groups="fec")
    wait(settled)
    pmactr("suspend")
    reload(groups="fec")
    port.event(fec_uncorrectable_blocks=8, unknown_blocks=3)
    resume()
    wait(lambda: [port.total(name) for name in ("fec_uncorrectable_blocks", "unknown_blocks")],
         [8, 3])
    eq(port.lower_bound(), set())


def test_the_verdict_misses_no_link_meanwhile():
    os.environ["PMACTR_LIMITS"] = f"{use_state()}/limits"
    defer(os.environ.pop, "PMACTR_LIMITS")
    write(os.environ["PMACTR_LIMITS"], "expect 1 infiniband")
    start()
    pmactr("suspend")
    eq(pmactr("check", check=False).stdout,
       'UNKNOWN: pmactr is suspended; to count again, run "pmactr resume"\n')


def test_a_reader_never_sees_a_total_fall():
    def poll():
        totals = {}
        try:
            totals[None] = port.total("symbol_error")
        except OSError as error:
            assert error.errno in GONE, error
        try:
            netlink.find_family()
        except ValueError:
            return False
        messages = netlink.request(PORT_GET, {}, DUMP)[0]
        for message in messages:
            for counter in (dict(attributes(value)) for kind, value in message if kind == COUNTER):
                totals[dict(message).get(LID), counter[2]], = struct.unpack("Q", counter[3])
        for key, total in totals.items():
            assert total >= highest.get(key, 0), (key, total, highest[key])
        highest.update(totals)
        return bool(totals)

    use_state()
    port, highest = adapter(**NARROW), {}
    far = switch("leaf", 100, ports=1, **NARROW)
    load(interval_ms=20)
    watch("lid 100 clear")
    for one in port, far:
        sim("rate", one.target, symbol_error=100000)
    netlink = Socket()
    Reader(poll)
    for _ in range(4):
        for one in port, far:
            one.await_calls(1, "sets")
        pmactr("suspend")
        wait(lambda: reload(interval_ms=20), None)
        eq(resume(), "")


def test_a_restart_of_the_drivers_is_no_sign_of_another_module():
    """Like the modules of a vendor's stack, this one has a netlink family."""
    saved, port = f"{use_state()}/saved", start()
    run("modprobe", "team")
    defer(run, "rmmod", "team")
    lose_errors(port)
    pmactr("suspend")
    unload()
    run("rmmod", "team")
    run("modprobe", "team")
    reload()
    eq((resume(), first_total(port), os.path.exists(f"{saved}.bad")), ("", 70, False))


@cases("rmmod", "insmod", "twice", "counted", "unseen")
def test_totals_start_afresh_rather_than_from_an_old_save(how):
    saved, port = suspend_with_errors()
    text = read(saved)
    if how == "rmmod":
        resume()
    elif how == "unseen":
        resume()
        write(saved, text)
    elif how == "twice":
        reload()
        resume()
        eq(first_total(port), 70)
        write(saved, text)
    else:
        unload()
        load()

    began_ms = time.time() * 1000
    if how != "counted":
        reload()
    eq("counted" in resume(), how != "rmmod")
    eq((first_total(port), os.path.exists(saved), os.path.exists(f"{saved}.bad")),
       (0, False, how != "rmmod"))
    assert how == "counted" or int(port.status("start_time_ms")) >= int(began_ms)


def test_a_bad_save_is_named_and_set_aside():
    saved, port = suspend_with_errors()
    text, items = read(saved), items_in(saved)
    for spoil, why in [
        (lambda: write(saved, text[:200] + text[200:300].swapcase() + text[300:]), "it is damaged"),
        (lambda: write(saved, text[:-70]), "it is damaged"),
        (lambda: write(saved, ""), "it is not a save"),
        (lambda: make_save(saved, [bytes(20000)]), "it is damaged"),
        (lambda: make_save(saved, items, version=2), "it has format version 2"),
        (lambda: make_save(saved, items, boot_id="0" * 36), "it is from another boot"),
        (lambda: make_save(saved, [items[0][:-4]]), "the module refused item 1"),
    ]:
        reload()
        spoil()
        said = resume()
        assert f"{saved}: {why}" in said and f"set aside as {saved}.bad" in said, (why, said)
        eq((first_total(port), os.path.exists(saved)), (0, False), why)


def test_a_save_outlives_a_module_that_never_resumed_and_a_failed_write():
    def fail_to_suspend():
        result = run("prlimit", "--fsize=100", "pmactr", "suspend", check=False)
        assert result.returncode == 1 and f"cannot write {saved}" in result.stderr, result

    saved, port = suspend_with_errors()
    reload()
    pmactr("suspend")
    reload()
    fail_to_suspend()
    eq((resume(), first_total(port)), ("", 70))
    fail_to_suspend()
    eq((resume(), first_total(port)), ("", 70))


def test_two_adapters_on_one_bus_address_keep_their_own_totals():
    use_state()
    ports = [adapter(f"sim{i}", bus="0000:3b:00.0") for i in range(2)]
    load(interval_ms=100)
    ports[1].reach("ok")
    lose_errors(ports[0])

    def rebind(*order):
        for i in order:
            sim("unbind", f"sim{i}")
        for i in 0, 1:
            sim("bind", f"sim{i}")

    for again in reload, lambda: None, lambda: rebind(0, 1), lambda: (reload(), rebind(1, 0)):
        pmactr("suspend")
        again()
        resume()
        eq([first_total(port) for port in ports], [70, 0])


def test_a_save_of_many_parts_is_whole():
    use_state()
    start(interval_ms=3600000)
    switch("leaf", 100, ports=60)
    sim("event", "leaf", symbol_error=3)
    watch("lid 100", *(f"lid {200 + i} ports 1" for i in range(150)))
    log.allow("failing|suppressed")
    wait(lambda: sum(filter(None, errors().values())), 180)
    pmactr("suspend")
    sim("reset", "leaf")
    reload(interval_ms=3600000)
    resume()
    eq((sum(filter(None, errors().values())), len(pmactr("watch list").splitlines())), (180, 151))


def test_a_stored_save_of_format_1_opens():
    """The sample is what fabric() left. Its monotonic times are all in the first half minute."""
    log.allow("failing")
    saved = f"{use_state()}/saved"
    port = adapter(**NARROW)
    load(suspended=1, groups="details,fec")
    wait(lambda: time.monotonic() > 30)
    make_save(saved, items_in(f"{HERE}/module/stored/saved"))
    eq(resume(), "")
    port.reach("ok")
    eq((port.total("symbol_error"), port.total("sync_header_errors")), (10, 4))
    eq(errors(), {"leaf/2": 0, "spine/1": 50000, "spine/2": 0})
    assert "ports 1-2 clear interval 0.2 sl 1" in pmactr("watch list")
    assert "symbol_error rose by 50,000" in pmactr("log")


def test_only_the_hosts_administrator_may_ask():
    inside = netns.create()
    use_state()
    load()
    script = (f"import sys; sys.path.append('{HERE}'); from lib.genl import Socket; "
              f"print([Socket().request(*request)[1] for request in "
              f"{[(SUSPEND, {}), (SAVE_GET, {}, DUMP), (RESTORE, {}), (RESUME, {})]}])")
    for prefix in ("setpriv", "--bounding-set=-net_admin"), inside:
        eq(run(*prefix, "python3", "-c", script), f"{[errno.EPERM] * 4}\n")
    netlink = Socket()
    eq([netlink.request(*request)[1] for request in
        ((SAVE_GET, {}, DUMP), (RESTORE, {}), (SUSPEND, {}), (RESTORE, {}))],
       [errno.EBUSY, errno.EBUSY, 0, errno.EBUSY])


def saved_items():
    use_state()
    fabric()
    netlink = Socket()
    netlink.request(SUSPEND, {})
    items = [dict(message)[ITEM] for message in netlink.request(SAVE_GET, {}, DUMP)[0]]
    reload(groups="details,fec")
    return items


def changed(item, which, fields):
    """The item with other fields in the first part of that type."""
    parts = list(attributes(item))
    at = [kind for kind, _ in parts].index(which)
    parts[at] = which, encode({**dict(attributes(parts[at][1])), **fields})
    return b"".join(encode({kind: value}) for kind, value in parts)


def test_impossible_items_are_refused_and_unknown_ones_skipped():
    def restore(item):
        return netlink.request(RESTORE, {ITEM: item})[1]

    items, netlink, future = saved_items(), Socket(), u64(time.monotonic_ns() + 10**12)
    # The record of the local port, the watch by GUID, and a rise.
    entry, parked, event = (
        next(item for item in items if next(attributes(item))[0] == kind and sign in item)
        for kind, sign in ((ENTRY, b"sync_header"), (WATCH, encode({1: u64(3)})), (EVENT, b"")))
    for item, part, fields in [
        (entry, SAVED_COUNTER, {4: u64(11)}), (entry, SAVED_COUNTER, {5: u64(65536)}),
        (entry, SAVED_COUNTER, {6: future}), (entry, SAVED_COUNTER, {1: b"link_downed"}),
        (entry, SAVED_COUNTER, {1: b"x" * 64}), (entry, SAVED_COUNTER, {3: b"\1"}),
        (entry, TALLY, {4: future}), (entry, KEY, {3: u64(2)}), (entry, LINK, {1: u64(5)}),
        (entry, LINK, {2: u64(256)}),
        (parked, WATCH, {1: u64(0)}), (parked, WATCH, {2: u64(0)}), (parked, WATCH, {4: u64(9)}),
        (parked, WATCH, {9: b"\xff" * 32}), (parked, WATCH, {10: b"\xff" * 31}),
        (parked, NODE, {3: u64(200), 4: u64(200)}),
        (event, EVENT, {1: u64(0)}), (event, EVENT, {5: future}), (event, EVENT, {5: u64(1)}),
    ]:
        eq(restore(changed(item, part, fields)), errno.EINVAL, f"{part} {fields}")
    eq([restore(item) for item in (b"", entry[:-4], entry + b"\1")], [errno.EINVAL] * 3)
    eq([restore(item) for item in (encode({20: b"new"}), changed(event, EVENT, {2: u64(99)}))],
       [0, 0])
    eq(netlink.request(SAVE_GET, {}, DUMP)[0], [])

    newer = changed(entry, SAVED_COUNTER, {1: b"new_counter", 99: b"new"}) + encode({20: b"new"})
    eq([restore(item) for item in (newer, entry, event, event)], [0, errno.EEXIST] * 2)
    resume()
    eq(SimPort("sim0").total("link_downed"), burst()["link_downed"])


def test_mutated_items_do_no_harm():
    """SEED in the environment chooses other mutations."""
    log.allow("failing|recovered|changed|moved|suppressed")
    items, dice = saved_items(), random.Random(int(os.environ.get("SEED", 1)))
    for _ in range(4):
        netlink, answers = Socket(), set()
        for item in items * 4:
            item = bytearray(item)
            for _ in range(dice.randint(1, 4)):
                item[dice.randrange(len(item))] = dice.choice([0, 1, 255, dice.randrange(256)])
            answers.add(netlink.request(RESTORE, {ITEM: bytes(item)})[1])
        eq(answers, {0, errno.EINVAL, errno.EEXIST})
        resume()
        SimPort("sim0").reach("ok")
        eq([netlink.request(what, {}, DUMP)[1] for what in (PORT_GET, WATCH_GET, EVENT_GET)],
           [0] * 3)
        reload(groups="details,fec")


def install_hook():
    """Return its prefix, and the environment in which modprobe uses it."""
    prefix = use_state()
    os.makedirs(f"{prefix}/libexec/pmactr")
    os.symlink(TOOLS, f"{prefix}/bin")
    shutil.copy(f"{TOOLS}/modprobe/modprobe-hook", f"{prefix}/libexec/pmactr")
    os.mkdir(f"{prefix}/conf")
    write(f"{prefix}/conf/pmactr.conf", "options pmactr interval_ms=50\n" +
          read(f"{TOOLS}/modprobe/pmactr-resume.conf").replace("@prefix@", prefix))
    return prefix, {**os.environ, "MODPROBE_OPTIONS": f"-C {prefix}/conf"}


def replace_command(prefix, script):
    os.remove(f"{prefix}/bin")
    os.mkdir(f"{prefix}/bin")
    write(f"{prefix}/bin/pmactr", f"#!/bin/sh\n{script}")
    os.chmod(f"{prefix}/bin/pmactr", 0o755)


def test_reloads_that_overlap_or_are_killed_lose_no_total():
    """SEED in the environment chooses other moments."""
    def begin():
        return subprocess.Popen(RELOAD, shell=True, env=env, start_new_session=True,
                                stderr=subprocess.DEVNULL)

    (_, env), port = install_hook(), adapter()
    dice = random.Random(int(os.environ.get("SEED", 1)))
    run("modprobe", "pmactr", env=env)
    lose_errors(port)
    began = time.monotonic()
    begin().wait()
    seconds = time.monotonic() - began
    for number in None, None, None, signal.SIGTERM, signal.SIGKILL, signal.SIGKILL:
        first = begin()
        time.sleep(dice.uniform(0, seconds))
        if number:
            os.killpg(first.pid, number)
        begin().wait()
        first.wait()
        eq(first_total(port), 70, number)


def test_a_reload_that_comes_between_the_steps_of_another_loses_no_total():
    (prefix, env), port = install_hook(), adapter()
    run("modprobe", "pmactr", env=env)
    lose_errors(port)
    replace_command(prefix, f'{TOOLS}/pmactr "$@" || exit\n'
                    '[ "$1$PAUSE" != suspend1 ] || { echo saved; read -r _; }')
    first = subprocess.Popen(RELOAD, shell=True, env={**env, "PAUSE": "1"},
                             stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    eq(first.stdout.readline(), b"saved\n")
    second = subprocess.Popen(RELOAD, shell=True, env=env)
    wait(lambda: second.poll() is not None or "-> FLOCK" in read("/proc/locks"), True)
    first.communicate(b"\n")
    second.wait()
    eq(first_total(port), 70)


def test_a_resume_that_fails_leaves_a_module_that_counts():
    (prefix, env), port = install_hook(), adapter()
    run("modprobe", "pmactr", env=env)
    run("modprobe", "-r", "pmactr", env=env)
    replace_command(prefix, '[ "$1" = --version ]')
    run("modprobe", "pmactr", env=env)
    eq((param("suspended"), first_total(port)), ("N", 0))


def test_modprobe_saves_and_resumes():
    def modprobe(*words, **options):
        return run("modprobe", *words, env=env, **options)

    (prefix, env), port = install_hook(), adapter()
    modprobe("pmactr", "exclude=a*")
    eq((param("interval_ms"), param("exclude")), ("50", "a*"))
    lose_errors(port)
    with open("/sys/kernel/debug/pmactr/sim0/ports/1/stats"):
        eq(modprobe("-r", "pmactr", check=False).returncode, 1)
    eq(first_total(port), 70)

    modprobe("-r", "pmactr")
    modprobe("pmactr", "suspended=1")
    eq(param("suspended"), "Y")
    modprobe("-r", "pmactr")
    modprobe("pmactr")
    eq(first_total(port), 70)

    for missing in f"{prefix}/bin", f"{prefix}/libexec/pmactr/modprobe-hook":
        os.remove(missing)
        modprobe("-r", "pmactr")
        modprobe("pmactr")
        eq(first_total(port), 0)


main(globals())
