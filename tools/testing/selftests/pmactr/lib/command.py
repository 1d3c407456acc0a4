# SPDX-License-Identifier: GPL-2.0
"""The pmactr command."""
import contextlib
import json
import os
import shutil
import subprocess
import tempfile

from .host import run
from .ktap import defer, wait


def pmactr(words, **options):
    return run("pmactr", *words.split(), **options)


def use_state():
    """Give the command an empty state folder for this case."""
    os.environ["PMACTR_STATE_DIR"] = tempfile.mkdtemp()
    defer(shutil.rmtree, os.environ["PMACTR_STATE_DIR"], True)
    return os.environ["PMACTR_STATE_DIR"]


@contextlib.contextmanager
def recorder():
    """Keep a recorder at work. It takes its lock after its first round."""
    lock = f"{os.environ['PMACTR_STATE_DIR']}/recording"
    with contextlib.suppress(FileNotFoundError):
        os.unlink(lock)
    with subprocess.Popen(["pmactr", "record"]) as process:
        try:
            wait(lambda: os.path.exists(lock), timeout=600)
            yield process
        finally:
            process.terminate()


def show(words=""):
    return json.loads(pmactr(f"-j show {words}"))


def sampled(report):
    """What the JSON of "stat" or "show since" has of sampled counters."""
    return {f"{gain['counter']} {gain.get('part', '')}".strip(): gain["count"]
            for port in json.loads(report) for gain in port.get("sampled", [])}


def watch(*lines):
    pmactr("watch load -", input="".join(f"sim0/1 {line}\n" for line in lines))


def remote(key="remote_port", words="sim0"):
    """The remote ports, by one of their fields."""
    return {port[key]: port for port in show(words) if "remote_port" in port}


def totals(counter, device="sim0"):
    """One total of each remote port, by description and port."""
    return {f"{port['description']}/{port['remote_port']}": port["counters"].get(counter)
            for port in show(device) if "remote_port" in port}
