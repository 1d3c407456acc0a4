#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""pmactr report, on a real kernel."""
import json
import os
import tempfile

from lib import adapter, defer, eq, load, log, main, read, run, rxe, sim, write


def report(*words, prefix=()):
    """Return where it is unpacked, and what it says is missing."""
    directory = tempfile.TemporaryDirectory()
    defer(directory.cleanup)
    answer = json.loads(run(*prefix, "pmactr", "-j", "report", *words, cwd=directory.name))
    run("tar", "-xf", answer["file"], "--strip-components=1", cwd=directory.name)
    return directory.name, answer["missing"]


def test_it_holds_what_went_wrong():
    log.allow("failing|recovered")
    port = adapter(kind="like_mlx5")
    sim("objects", "sim0", count=2)
    load(interval_ms=20)
    port.check()
    port.event(symbol_error=77)
    port.check()
    port.set(fault="refuse")
    port.reach("failing")

    top, missing = report("contexts")
    eq(missing, {})
    for name, text in {"versions.txt": "/sys/module/pmactr/version: ",
                       "parameters.txt": "/interval_ms: 20\n",
                       "devices.txt": "/sim0/ports/1/pma_status/link: phys_state ",
                       "totals.json": '"symbol_error":77', "links.txt": "sim0/1",
                       "watches.txt": "", "log.txt": "symbol_error rose by 77",
                       "kernel-log.txt": "pmactr: port 1: failing",
                       "debugfs/sim0/ports/1/stats": "refusals ",
                       "debugfs/sim0/ports/1/errors": "status 0x001c"}.items():
        with open(f"{top}/{name}") as file:
            assert text in file.read(), name
    eq(run("pmactr", "-j", "mr", env={**os.environ, "PMACTR_DEBUGFS": f"{top}/debugfs"}),
       run("pmactr", "-j", "mr"))

    top, missing = report("contexts", prefix=("setpriv", "--bounding-set=-net_admin"))
    eq(sorted(os.path.basename(part) for part in missing),
       ["counters", "cq_detail", "errors", "mr_detail", "qp_detail", "stats"])
    assert all("CAP_NET_ADMIN" in reason for reason in missing.values()), missing


def test_it_holds_what_the_driver_says():
    rxe.create()
    load()
    said = {"mlx5_core 0000:01:00.0: a health report": True, "rxetest: of a device": True,
            "infiniband gone0: of the core": True, "zlib_test: the default": False}
    for line in said:
        write("/dev/kmsg", f"<6>{line}\n")
    top, _ = report()
    eq({line: line in read(f"{top}/kernel-log.txt") for line in said}, said)
    assert "/rxetest/ports/1/hw_counters/sent_pkts: 0" in read(f"{top}/hw-counters.txt")


main(globals())
