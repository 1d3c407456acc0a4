#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The recorder and the verdict on a real kernel. native/command/ has their finer points."""
import os
import signal
import sqlite3
import subprocess
from contextlib import closing

from lib import adapter, cases, defer, eq, load, log, main, netns, run, sim, switch, unload, wait
from lib.command import pmactr, use_state
from lib.host import IB
from lib.sim import SimPort

RISEN = "SELECT sum(count) FROM events WHERE counter != ''"


def check(text=""):
    """The status, if the line has that text."""
    result = run("pmactr", "check", check=False)
    return result.returncode if text in result.stdout else result.stdout


def recorded(query):
    path = f"{os.environ['PMACTR_STATE_DIR']}/history"
    try:
        with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as database:
            return database.execute(query).fetchone()[0]
    except sqlite3.OperationalError as error:
        return error


def start_recorder(ports=1):
    recorder = subprocess.Popen(["pmactr", "record"])
    defer(recorder.wait)
    defer(recorder.kill)
    wait(lambda: recorded("SELECT count(*) FROM known"), ports)
    return recorder


def cabled_host():
    use_state()
    port, far = adapter(), SimPort("leaf", 7)
    switch("leaf", 100, ports=8)
    port.set(peer="leaf/7")
    load(interval_ms=100)
    pmactr("watch add all peer")
    wait(lambda: check("2 ports within"), 0)
    return port, far


def test_the_recorder_outlives_modules_and_is_killed_without_loss():
    def flap(count):
        port.reach("ok")
        port.event(link_downed=1)
        wait(lambda: recorded(RISEN), count)

    use_state()
    port = adapter()
    recorder = start_recorder()
    for count in 1, 2:
        load(interval_ms=100)
        flap(count)
        wait(unload, None)
    recorder.kill()

    load(interval_ms=100)
    port.reach("ok")
    eq(check("link_downed +2"), 1)
    recorder = start_recorder()
    flap(3)
    eq(check("link_downed +3"), 2)

    # It catches up as it stops, even with the module gone and the events still unread.
    recorder.send_signal(signal.SIGSTOP)
    port.event(symbol_error=7)
    wait(lambda: port.total("symbol_error"), 7)
    wait(unload, None)
    recorder.terminate()
    recorder.send_signal(signal.SIGCONT)
    eq((recorder.wait(), recorded(RISEN), check("+3")), (0, 10, 2))


def test_another_user_reads_it_from_a_read_only_mount():
    port, _ = cabled_host()
    state = os.environ["PMACTR_STATE_DIR"]
    os.chmod(state, 0o755)
    run("cp", run("which", "pmactr").strip(), state)
    recorder = start_recorder()
    port.event(symbol_error=500)
    wait(lambda: recorded(RISEN), 500)
    wait(unload, None)

    script = f"mount -o bind,ro {state} {state}; setpriv --reuid=65534 {state}/pmactr check"
    for end in None, recorder.kill:
        if end:
            end()
        result = run("unshare", "-m", "sh", "-ec", script, check=False)
        eq((result.returncode, result.stderr), (2, ""))


def test_an_ack_and_a_mark_follow_a_rename():
    port, far = cabled_host()
    for end in port, far:
        end.event(symbol_error=500)
    pmactr("ack sim0/1 local note a=1 symbol_error=0")
    pmactr("mark job")
    eq(check(), 0)
    run("rdma", "dev", "set", "sim0", "name", "ibp0")
    eq((check(), pmactr("links since job")), (0, "Nothing is wrong on 2 ports.\n"))


def test_an_ack_covers_what_a_far_end_counted_while_out_of_reach():
    port, far = cabled_host()
    port.set(link=0)
    wait(lambda: check("down"), 2)
    far.event(local_link_integrity_errors=3)
    pmactr("ack sim0/1 local")
    port.set(link=1)
    wait(lambda: "local_link_integrity_errors rose by 3" in pmactr("log"))
    wait(lambda: pmactr("links"), "Nothing is wrong on 2 ports.\n")
    far.event(local_link_integrity_errors=1)
    wait(lambda: check("errors +1,"), 2)


def test_errors_while_the_link_is_down_are_part_of_its_loss():
    port, _ = cabled_host()
    port.set(link=0)
    wait(lambda: check("down"), 2)
    port.event(symbol_error=900)
    port.set(link=1)
    wait(lambda: "900 as the link went down" in pmactr("links") and check() in (0, 1))
    wait(lambda: port.status("state"), "ok")
    port.await_calls(4)
    port.event(symbol_error=200)
    wait(lambda: check("symbol_error"), 2)


def test_a_slower_cable_to_another_port_has_not_slowed_down():
    def retrain(width, *ends):
        port.set(link=0)
        wait(lambda: check("down"), 2)
        for end in port, *ends:
            end.set(width=width)
        port.set(link=1)

    port, far = cabled_host()
    retrain(1, far)
    wait(lambda: check("degraded from 4X EDR to 1X EDR"), 2)
    port.set(link=0)
    port.set(peer="leaf/8")
    retrain(1, SimPort("leaf", 8))
    wait(lambda: check("1X EDR, but both ends enable"), 2)
    pmactr("ack")
    eq(check(), 0)


@cases("no recorder", "no module")
def test_an_adapter_that_goes_is_missed_and_a_virtual_one_is_not(lacking):
    log.allow("failing")
    use_state()
    netns.create()
    ports = [adapter(), adapter("sim1", bus="0000:3b:00.0"), adapter("vf", own_vf=1),
             adapter("soft", bus="none"), adapter("pod")]
    if lacking == "no module":
        pmactr("record once")
    else:
        load(vfs=1)
        for port in ports:
            port.reach("ok")

    good = 3 if lacking == "no module" else 0
    sim("del", "vf")
    sim("del", "soft")
    run("rdma", "dev", "set", "pod", "netns", netns.NAME)
    eq(check(), good)
    sim("unbind", "sim1")
    eq(check("CRITICAL: sim1/1: the adapter at 0000:3b:00.0 is missing"), 2)
    sim("bind", "sim1")
    wait(check, good)
    sim("del", "sim1")
    pmactr("ack sim1")
    eq(check(), good)


def test_an_adapter_that_goes_while_the_module_is_out_is_missed():
    use_state()
    adapter()
    adapter("sim1", bus="0000:3b:00.0")
    load()
    wait(check, 0)
    pmactr("suspend")
    unload()
    sim("unbind", "sim1")
    load(suspended=1)
    pmactr("resume")
    wait(lambda: check("sim1/1: the adapter at 0000:3b:00.0 is missing"), 2)


def test_a_new_card_and_a_rate_that_is_accepted_without_the_module():
    port, far = cabled_host()
    port.event(local_link_integrity_errors=1)
    wait(check, 2)
    pmactr("record once")
    bus = os.path.basename(os.readlink(f"{IB}/sim0/device"))
    sim("del", "sim0")
    port = adapter(bus=bus, guid=0x4242, peer="leaf/7")
    pmactr("watch add all peer")
    wait(lambda: check("2 ports within"), 0)
    eq(port.total("local_link_integrity_errors"), 1, "the totals belong to the slot")

    for one in port, far:
        one.set(width=1)
        one.event(link_error_recovery=1)
    wait(lambda: pmactr("links").count("link_error_recovery +1"), 2)
    for words in "record once", "suspend", "ack rate", "resume":
        pmactr(words)
    wait(lambda: check("2 ports within"), 0)


main(globals())
