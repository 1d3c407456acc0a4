# SPDX-License-Identifier: GPL-2.0
"""What the history costs "check", and what the recorder costs the host."""
import glob
import os
import sqlite3
import subprocess
import time
from contextlib import closing

from figures import HOUR, ms, ratio, report, rounds, time_command
from lib import adapter, defer, eq, load, param, read, sim, switch, wait
from lib.command import pmactr, use_state, watch
from lib.host import TOP

# Every port gets a rise of three counters at even steps, over 30 days of one earlier boot.
FILL = """
    UPDATE boots SET id = 1, wall_ms = wall_ms - 30 * 86400000, last_ms = 30 * 86400000;
    WITH RECURSIVE steps(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM steps LIMIT {steps}),
         names(counter) AS (VALUES ('symbol_error'), ('port_rcv_errors'), ('link_downed'))
    INSERT INTO events SELECT port, 1, n * (30 * 86400000 / {steps}), 0,
        n * 1000 + port * 20 + length(counter), 1798340400000, 0, counter, 1, 0, 0, 0, 0,
        '', '', 0, '', 0, 0, '', 0, '' FROM steps CROSS JOIN ports CROSS JOIN names
"""


def connect(state):
    return closing(sqlite3.connect(f"{state}/history"))


def bench_check():
    """Eight adapters and their peers."""
    switch("leaf", 100)
    for i in range(8):
        adapter(f"sim{i}").set(peer=f"leaf/{i + 1}")
    load(interval_ms=HOUR)
    pmactr("watch add all peer")
    none, empty = use_state(), use_state()
    wait(lambda: pmactr("check", check=False).stdout,
         "OK: 8 links active, 16 ports within limits\n")
    pmactr("record once")
    full = use_state()
    pmactr("record once")
    with connect(full) as database:
        database.executescript(FILL.format(steps=9200))
        [[entries]] = database.execute("SELECT count(*) FROM events")
    pmactr("record once")

    def check(command, state):
        os.environ["PMACTR_STATE_DIR"] = state
        return time_command(command, "check")

    [released] = glob.glob(f"{TOP}/build/released/6af9ca4*/pmactr")
    size = f"{entries:,} entries, {os.path.getsize(f'{full}/history') >> 20} MiB"
    for what, state in ("no history", none), ("an empty history", empty), (size, full):
        before, after = zip(*((check(released, state), check("pmactr", state)) for _ in rounds()))
        report(f"check of 8 adapters, {what}", ms(after), f"release 0.2 {ms(before)}")
        report("  as long as release 0.2", ratio(after, before))


def bench_recorder():
    def status(name, file="status"):
        return int(dict(line.split(":", 1) for line in
                        read(f"/proc/{recorder.pid}/{file}").splitlines())[name].split()[0])

    def recorded(query):
        with connect(state) as database:
            return database.execute(query).fetchone()[0]

    state, port = use_state(), adapter()
    for i in range(139):
        switch(f"sw{i}", 100 + i)
    load(interval_ms=HOUR)
    watch(*(f"lid {100 + i}" for i in range(139)))
    wait(lambda: port.stats()["remote_sweeps"], 139, timeout=600)
    pmactr("record once")
    recorder = subprocess.Popen(["pmactr", "record"])
    defer(recorder.wait)
    defer(recorder.terminate)

    # Each pause is the length of a measurement.
    time.sleep(5)
    written = status("wchar", "io")
    time.sleep(20)
    report("idle recorder", f"{status('VmRSS') / 1024:.1f} MiB",
           f"wrote {status('wchar', 'io') - written} bytes in 20 s")

    # That is more entries than the module's log holds.
    for i in range(139):
        sim("event", f"sw{i}", symbol_error=1, port_rcv_errors=1, port_xmit_discards=1)
    began_at = time.monotonic()
    param("interval_ms", 1000)
    wait(lambda: port.stats()["remote_sweeps"] >= 2 * 139, timeout=600)
    param("interval_ms", HOUR)
    swept_at = time.monotonic()
    while recorded("SELECT count(*) FROM events") < 139 * 36 * 3:
        assert time.monotonic() < swept_at + 300, "the recorder has lost events"
        time.sleep(0.5)
    report("3 errors on each of 5,004 ports recorded", f"{time.monotonic() - began_at:.1f} s",
           f"swept in {swept_at - began_at:.1f} s")
    report("  most memory", f"{status('VmHWM') / 1024:.1f} MiB")
    eq(recorded("SELECT sum(count) FROM events"), 139 * 36 * 3)
