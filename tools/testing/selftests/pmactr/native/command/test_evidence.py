# SPDX-License-Identifier: GPL-2.0
"""No kill, damage, lock, storm or change of the clock takes a verdict's evidence away unnoticed."""
import fcntl
import os
import random
import stat
import threading

from cluster import Cluster
from fake_netdev import Netdev
from hosts import DAY, HOUR, MINUTE, store
from ktap import cases, defer, eq
from machine import Machine, clock, roce
from test_history import fill, history, sql


def drained():
    """Only the history has the fault."""
    host = Machine()
    host.limits("hold critical")
    host.count(host.port, "symbol_error", 5000)
    host.reboot()
    host.pmactr("record once")
    return host


def test_a_lost_past_is_unknown_until_an_ack_or_until_the_limits_have_passed():
    def lose_it():
        history().write_text("not this\n" * 999)
        host.expect(3, "the history cannot be read")
        assert "Nothing is wrong" not in host.run("links").stdout
        host.run("record once")
        host.expect(3, "UNKNOWN: this host: the history was damaged")

    host = drained()
    lose_it()
    host.reboot(13 * HOUR)
    host.expect(3)
    host.limits("")
    host.expect(0)
    lose_it()
    host.wait(11 * HOUR)
    assert "Silenced this host: the history was damaged" in host.pmactr("ack")
    host.expect(0)


def test_a_warning_does_not_hide_that_the_past_is_unknown():
    host = drained()
    host.count(host.port, "symbol_error", 10)
    history().write_text("not this\n" * 999)
    host.expect(3, "UNKNOWN: this host: the history cannot be read")
    host.run("record once")
    host.expect(3, "UNKNOWN: this host: the history was damaged")
    host.count(host.port, "symbol_error", 500)
    host.expect(2)


FLIPS = {"a column's name": lambda data: data.replace(b"bus_path", b"bus_patj", 1),
         "a keyword": lambda data: data.replace(b"UNIQUE(id, time_ms)", b"UNIQUE(id, made_ms)"),
         "the version for writing": lambda data: data[:18] + b"\6" + data[19:],
         "the format of the schema": lambda data: data[:47] + b"\x44" + data[48:],
         "everything": lambda data: b""}


@cases(*FLIPS)
def test_what_the_recorder_cannot_use_it_sets_aside(name):
    host = drained()
    history().write_bytes(FLIPS[name](history().read_bytes()))
    assert host.run("check").returncode >= 2
    eq((host.run("record once").returncode, history(".damaged").exists()), (0, True))
    host.expect(3, "the history was damaged")


def test_a_reader_needs_no_index_and_takes_no_lock():
    host = drained()
    eq([stat.S_IMODE(history(ending).stat().st_mode) & 0o44 for ending in ("", "-wal", "-shm")],
       [0o44, 0o44, 0])
    host.count(host.port, "port_rcv_errors", 9000)
    host.module().pmactr("record", env={"POWER_OFF_MS": "5000"})
    history("-shm").unlink()
    host.reload()
    host.expect(2, "port_rcv_errors")
    eq(history("-shm").exists(), False)


def test_locks_on_what_others_can_read_hold_up_nobody():
    host = drained()
    for path in history().parent.iterdir():
        if path.stat().st_mode & stat.S_IROTH:
            file = path.open()
            defer(file.close)
            fcntl.lockf(file, fcntl.LOCK_SH)
            fcntl.flock(file, fcntl.LOCK_EX)
    host.count(host.port, "port_rcv_errors", 9000)
    host.module().pmactr("record", env={"POWER_OFF_MS": "5000"})
    host.reboot()
    host.expect(2, "port_rcv_errors")
    eq(history("-wal").stat().st_size, 0)


def test_a_reader_beside_a_busy_recorder():
    def record():
        while not done:
            host.count(host.port, "VL15_dropped", 1)
            host.pmactr("record once")

    host, done = drained(), []
    reader, recorder = host.module(), threading.Thread(target=record)
    recorder.start()
    results = [reader.run("pmactr", *words) for _ in range(30) for words in (["check"], ["log"])]
    done.append(True)
    recorder.join()
    eq({(result.returncode, "5,000" in result.stdout, result.stderr) for result in results},
       {(2, True, ""), (0, True, "")})


def test_a_clock_that_is_wrong_when_the_recorder_first_runs_deletes_nothing():
    host = drained()
    host.reboot()
    host.wait(2 * HOUR)
    for step in 31 * DAY, -31 * DAY:
        host.set_clock(step)
        host.pmactr("record once")
    host.expect(2)


@cases(2 * HOUR, 31 * DAY, -31 * DAY)
def test_a_step_of_the_clock_ages_no_earlier_boot(step):
    host = drained()
    host.limits("")
    host.set_clock(step)
    host.expect(2)
    host.limits("hold critical")
    host.wait(2 * HOUR)
    host.count(host.port, "VL15_dropped", 1)
    host.pmactr("record once")
    host.set_clock(-step)
    host.reboot()
    host.expect(2, "symbol_error")


def test_a_slow_clock_at_boot_revives_no_old_errors():
    host = Machine()
    host.count(host.port, "symbol_error", 5000)
    host.pmactr("record once")
    host.wait(20 * DAY)
    host.reboot()
    host.set_clock(-400 * DAY)
    host.pmactr("record once")
    host.expect(0)


def test_a_hold_lasts_thirty_days_whatever_else_is_recorded():
    host = drained()
    for days, status in (29, 2), (2, 0):
        host.wait(days * DAY)
        host.expect(status)
        host.count(host.port, "VL15_dropped", 1)
        host.pmactr("record once")
        host.expect(status)


def test_a_storm_on_the_fabric_takes_nothing_from_the_hosts_cable():
    cluster = Cluster()
    for _ in range(30):
        for one in cluster.port, cluster.at["leaf0", 1]:
            cluster.count(one, "symbol_error", 5)
        cluster.wait(MINUTE - 4000)
    cluster.pmactr("record once")
    fill(ports=1500, each=10, width=3800)
    cluster.count(cluster.port, "symbol_error", 1)
    cluster.reboot()
    eq([text[:18] for text in cluster.findings()], ["symbol_error +151,", "symbol_error +150,"])
    assert sql("SELECT count(*) FROM events")[0][0] < 15000


def test_no_statement_goes_through_all_events():
    host, _ = roce(Netdev("eth0"))
    host.reboot()
    fill(ports=200, each=100)
    host.wait(2 * HOUR)
    host.count(host.port, "symbol_error", 1)
    log = history().with_name("scans")
    for words in "record once", "check", "links since 1d", "metrics", "ack":
        host.run(words, env={"SCAN_LOG": str(log)})
    host.run("record", env={"SCAN_LOG": str(log), "POWER_OFF_MS": "70000"})
    scans = [line.split(" ", 1) for line in log.read_text().split("\0")[:-1]]
    assert any("DELETE FROM events" in text for _, text in scans)
    eq([text for rows, text in scans if int(rows) > 1000], [])


def test_an_ack_of_a_link_that_flaps_fast_can_be_read():
    host = Machine()
    for turn in range(400):
        host.note(host.port, "rise", counter="symbol_error", count=900_000,
                  facts={"link_lost": bool(turn % 2)})
        host.wait(-1875)
    host.wait(2000)
    host.pmactr("ack")
    host.expect(0)


def test_a_stored_row_may_be_of_any_length():
    host = Machine()
    host.count(host.port, "symbol_error", 500)
    store("acks", f"1\nmlx5_0\t1\t0\t0\t0\t-1\t{clock('WALL_MS')}\t1\t0\t{'x=1 ' * 9000}\n")
    host.expect(0)


FIRST, LAST = map(int, os.environ.get("SEEDS", "1-4").split("-"))


@cases(*range(FIRST, LAST + 1))
def test_kills_damage_and_steps_give_no_false_ok(seed):
    def kill():
        host.count(host.port, "VL15_dropped", 1)
        host.run("record once", env={"KILL_AT": str(dice.randrange(1, 40))})

    def damage():
        path = history(dice.choice(["", "-wal", "-shm"]))
        data = path.read_bytes() if path.exists() else b""
        at = dice.randrange(len(data) + 1) // 4096 * 4096
        if data:
            path.write_bytes(dice.choice([data[:at], data[:at] + bytes(4096) + data[at + 4096:],
                                          data[:at] + dice.randbytes(4096) + data[at + 4096:]]))

    def step():
        host.set_clock(dice.choice([-1, 1]) * dice.choice([2 * HOUR, 40 * DAY]))

    def reboot():
        host.run("record once")
        host._boot(MINUTE)
        host.run("record once")

    host, dice, steps = drained(), random.Random(seed), []
    for happen in dice.choices([kill, damage, step, reboot], [8, 2, 3, 1], k=25):
        steps.append(happen.__name__)
        happen()
        status = host.run("check").returncode
        assert status == 2 or (status == 3 and "damage" in steps), (status, steps)
    host.run("record once")
    assert "cannot be read" not in host.run("check").stdout, steps
