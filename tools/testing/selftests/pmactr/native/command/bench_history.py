#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""What a full history costs the recorder, natively. "make bench" runs this."""
import os
import resource
import sys
from pathlib import Path
from statistics import median

sys.path.append(str(Path(__file__).resolve().parents[2] / "lib"))
from fake_module import Module  # noqa: E402
from hosts import DAY, HOUR  # noqa: E402
from ktap import run_one  # noqa: E402
from machine import Machine, clock  # noqa: E402
from messages import event, u64  # noqa: E402
from test_history import history, sql  # noqa: E402

ENTRIES, EACH_HOUR = 460000, 8000


def seconds(module, *words):
    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    result = module.run("pmactr", *words, stdout=open(os.devnull, "w"))
    assert not result.returncode, result.stderr
    return used() - before


def fill(host, ports):
    """The entries are spread evenly over the last 30 days, so some expire in every hour."""
    host.pmactr("record once")
    sql(f"""WITH RECURSIVE made(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM made LIMIT {ports})
            INSERT INTO ports SELECT 1000 + n, 9000 + n / 36, 1 + n % 36, 100 + n / 36, 1, 0,
            4096, 'mlx5_0', 1, 'switch' FROM made""")
    sql(f"""WITH RECURSIVE made(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM made LIMIT {ENTRIES})
            INSERT INTO events SELECT 1000 + n % {ports}, 1, n * {30 * DAY // ENTRIES}, 0, n, n, 0,
            'symbol_error', 1, 0, 0, 0, 0, '', '', 0, '', 0, 0, '', 0, '' FROM made""")
    host.wait(30 * DAY)


def a_day(ports):
    """Each hour a new recorder checks the file, takes a storm, expires, and prunes if it must."""
    host, steps = Machine(), []
    fill(host, ports)
    for hour in range(24):
        host.wait(HOUR)
        storm = [event(ENTRIES + hour * EACH_HOUR + n, "rise", device="mlx5_0",
                       local_guid=u64(4096), lid=100 + n % ports // 36, guid=9000 + n % ports // 36,
                       remote_port=1 + n % 36, description=b"switch", time_ms=clock("WALL_MS"),
                       counter="port_xmit_discards", count=1) for n in range(EACH_HOUR)]
        steps.append(seconds(Module([host.port.message()], events=storm), "record", "once"))
    print(f"recorder, a day on {ports:,} ports, {history().stat().st_size >> 20} MiB: "
          f"{median(steps):.2f} s a step, {max(steps):.2f} s at most", flush=True)


sys.exit(not all(run_one(a_day, (ports,))[0] for ports in (2592, 36000)))
