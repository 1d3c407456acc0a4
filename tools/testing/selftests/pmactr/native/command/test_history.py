# SPDX-License-Identifier: GPL-2.0
"""pmactr record, and the history's file. test_memory.py has what the verdict makes of it."""
import os
import re
import resource
import sqlite3
from contextlib import closing
from pathlib import Path

from hosts import DAY, HOUR, MINUTE
from ktap import cases, eq
from machine import Machine
from messages import TOP

STORED = Path(__file__).parent / "stored"


def history(ending=""):
    return Path(os.environ["PMACTR_STATE_DIR"], f"history{ending}")


def sql(script):
    with closing(sqlite3.connect(history())) as database, database:
        return database.execute(script).fetchall()


def fill(ports, each, width=0):
    """Add watched ports with so many entries each. Wide rows fill the file with few of them."""
    sql(f"""WITH RECURSIVE made(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM made LIMIT {ports})
            INSERT INTO ports SELECT 1000 + n, 9000 + n, 1, n, 1, 0, 4096, 'mlx5_0', 1, 'storm'
            FROM made""")
    sql(f"""WITH RECURSIVE made(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM made LIMIT {each})
            INSERT INTO events(port, boot, made_ms, id, time_ms, counter, state)
            SELECT port, 1, n, port * 1000 + n, n, 'symbol_error', zeroblob({width})
            FROM made, ports WHERE port > 1000""")


def rises(host, words=""):
    return [entry["count"] for entry in host.json(f"log {words}") if entry["event"] == "rise"]


def test_nothing_is_counted_twice():
    host = Machine()
    for _ in range(3):
        host.count(host.port, "symbol_error", 40)
        host.pmactr("record once")
        host.pmactr("record once")
    host.count(host.port, "symbol_error", 5)
    eq(rises(host), [125])
    host.reboot()
    host.count(host.port, "symbol_error", 1)
    eq((rises(host), host.json("links")[0]["findings"][0]["count"]), ([125, 1], 126))


def test_a_round_with_nothing_new_writes_nothing():
    def written(ms):
        history().write_bytes(recorded)
        host.module().pmactr("record", env={"POWER_OFF_MS": str(ms)})
        return history().read_bytes(), history("-wal").stat().st_size

    host = Machine()
    host.watch(peer=True)
    host.flap(host.port)
    host.pmactr("record once")
    recorded = history().read_bytes()
    eq(written(10 * MINUTE), written(MINUTE))


def test_what_the_log_has_dropped_is_lost_only_if_it_was_not_recorded():
    host = Machine()
    for count in 1, 2, 3:
        host.count(host.port, "symbol_error", count)
        host.wait(MINUTE)
        if count == 1:
            host.pmactr("record once")
    del host.log[:2]
    eq([(entry["event"], entry["count"]) for entry in host.json("log")],
       [("lost", 1), ("rise", 1), ("rise", 3)])


def test_the_log_needs_no_module_and_follows_a_rename():
    host = Machine(2)
    host.count(host.port, "symbol_error", 9)
    host.reboot()
    host.rename(host.port, "ibp0")
    eq((rises(host, "ibp0"), rises(host, "mlx5_1")), ([9], []))
    host.loaded = False
    result = host.run("log")
    eq((result.returncode, "rose by 9" in result.stdout, "not loaded" in result.stderr),
       (0, True, True))


TIMES = {"since 90m": [2, 3], "until 90m": [1], "since 04:00": [2, 3],
         "since 03:30 until 04:30": [2], "since 2026-12-27T04:30": [3],
         "since 2026-12-27 until 03:59:30": [1], "since job": [2, 3], "until job": [1],
         "since 23:00": [1, 2, 3], "since 04:30 until 06:00": [3]}


@cases(*TIMES)
def test_times(words):
    """It is 03:00 at first, and a few minutes past 05:00 at the end."""
    host = Machine()
    for count in 1, 2, 3:
        host.count(host.port, "symbol_error", count)
        if count == 1:
            host.pmactr("mark job")
        host.reboot(HOUR if count < 3 else 0)
    eq(rises(host, words), TIMES[words])
    eq(host.run(f"-j links {words}").stdout.count(f'_error","count":{sum(TIMES[words])},'), 1)


@cases("log since 25:00", "log until yesterday", "links since 1h/", "log until 1h follow")
def test_a_bad_time(words):
    Machine().module().fails(words, 2, "expected")


def test_a_period_that_runs_backwards():
    Machine().module().fails("links since 1h until 2h", 1, "'2h' is before '1h'")


def test_thirty_days_are_kept():
    host = Machine()
    for count, days in (1, 2), (2, 29), (3, 0):
        host.count(host.port, "symbol_error", count)
        host.reboot(days * DAY)
    host.wait(HOUR)
    host.count(host.port, "symbol_error", 4)
    host.pmactr("record once")
    eq(rises(host), [2, 3, 4])


def test_a_storm_takes_nothing_from_a_quiet_counter():
    host = Machine(2)
    for one, counter in [(host.ports[1], "symbol_error"), (host.port, "link_downed"),
                         (host.port, "symbol_error")]:
        host.count(one, counter, 1)
    host.pmactr("record once")
    # Wide rows fill the file with few enough of them for a test.
    sql("""WITH RECURSIVE storm(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM storm LIMIT 15000)
           INSERT INTO events(port, boot, made_ms, id, time_ms, counter, state)
           SELECT port, boot, made_ms + n, 3 + n, n, counter, zeroblob(3800)
           FROM storm, events WHERE id = 3""")
    host.wait(MINUTE)
    host.log, host.last_id = [], 20000
    host.count(host.port, "symbol_error", 1)
    host.pmactr("record once")
    eq(sql("SELECT id FROM events WHERE id BETWEEN 1 AND 999 OR id > 20000"),
       [(1,), (2,), (20001,)])
    [[used]] = sql("SELECT (page_count - freelist_count) * page_size "
                   "FROM pragma_page_count, pragma_freelist_count, pragma_page_size")
    assert used < 56 << 20 and history().stat().st_size <= 64 << 20, used


DAMAGE = {
    "no database": lambda: history().write_text("not this\n" * 999),
    "cut short": lambda: os.truncate(history(), 5000),
    "another program's": lambda: sql("PRAGMA application_id = 7"),
    "a lost table": lambda: sql("DROP TABLE boots"),
    "a lost column": lambda: sql("ALTER TABLE samples RENAME COLUMN value TO valve"),
}


@cases(*DAMAGE)
def test_a_damaged_file_is_named_and_set_aside(name):
    host = Machine()
    host.reboot()
    DAMAGE[name]()
    damaged = history().read_bytes()
    host.expect(3, "the history cannot be read")
    host.count(host.port, "symbol_error", 500)
    for words, status in ("check", 2), ("links", 0), ("log", 0), ("record once", 0):
        result = host.run(words)
        eq((result.returncode, f"{history()}: the file is damaged" in result.stderr),
           (status, True))
    eq(history(".damaged").read_bytes(), damaged)
    host.reboot()
    host.expect(2, "+500")


def test_an_error_in_a_statement_is_not_damage():
    host = Machine()
    host.count(host.port, "symbol_error", 9000)
    host.reboot()
    # This fails as a statement does that a newer SQLite no longer takes.
    sql("CREATE TRIGGER refuse BEFORE INSERT ON boots BEGIN SELECT withdrawn(); END")
    host.module().fails("record once", 1, "no such function")
    eq(history(".damaged").exists(), False)
    host.expect(2, "+9,000")


def test_what_was_set_aside_is_never_overwritten():
    host = Machine()
    endings = ".damaged", ".damaged.2", ".damaged.3"
    for ending in endings:
        history().write_text(ending * 999)
        assert f"set aside as {history(ending)}\n" in host.run("record once").stderr
    eq([history(ending).read_text() for ending in endings], [ending * 999 for ending in endings])


def test_a_newer_format_is_named_and_left_alone():
    host = Machine()
    host.pmactr("record once")
    sql("PRAGMA user_version = 2")
    host.module().fails("record once", 1, "format version 2")
    host.expect(3, "the history cannot be read")
    eq(history(".damaged").exists(), False)


def test_a_full_disk_stops_no_reader_and_loses_nothing():
    def full():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    host = Machine()
    host.count(host.port, "symbol_error", 100)
    host.reboot()
    host.count(host.port, "symbol_error", 100)
    eq([host.run(words, preexec_fn=full).returncode for words in ("record once", "check", "log")],
       [1, 2, 0])
    host.reboot()
    eq((rises(host), history(".damaged").exists()), ([100, 100], False))


def test_a_history_of_version_1_opens():
    with closing(sqlite3.connect(history())) as database:
        database.executescript((STORED / "history.sql").read_text())
    host = Machine()
    os.environ["BOOT_ID"] = "later"
    host.set_clock(20 * MINUTE)
    host.port.rate = host.port.fastest = 1, "EDR"
    eq([text.split(",")[0] for text in host.findings()],
       ["degraded from 4X EDR to 1X EDR", "link_downed +1", "symbol_error +500"])


def test_the_index_has_every_column_of_a_rise():
    Machine().pmactr("record once")
    columns = re.search(r'define RISE_COLUMNS \\\s*"(.*)"',
                        (TOP / "tools/pmactr/store/database.h").read_text())[1]
    plan = sql(f"EXPLAIN QUERY PLAN SELECT {columns} FROM events WHERE port = 1 AND counter = 'x'")
    assert "COVERING INDEX events_by_port" in plan[0][-1], plan
