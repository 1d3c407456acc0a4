# SPDX-License-Identifier: GPL-2.0
"""pmactr report"""
import errno
import json
import os
import shutil
import signal
import tarfile
from pathlib import Path

from fake_debugfs import MLX5, Debugfs, entry, mlx5_qp
from fake_module import Module, directory
from fake_netdev import write
from ktap import eq
from messages import port


class Host:
    """The archive and the temporary files go to one directory, so that leftovers are seen."""

    def __init__(self, module=None):
        self.here = Path(directory())
        self.module = module or Module([port()])
        self.debugfs = Debugfs()
        self.debugfs.put("qp", entry("qp", 6, mlx5_qp(6, posted=3), MLX5))
        self.debugfs.put("cq")
        self.debugfs.put("mr", entry("mr", 1))
        self.port = self.debugfs.root / "dev0/ports/1"
        self.port.mkdir(parents=True)
        for name in "counters", "stats", "errors":
            (self.port / name).write_text(f"the {name}\n")

    def run(self, words, **env):
        return self.module.run(shutil.which("pmactr"), *words.split(), cwd=self.here, umask=0, env={
            "PMACTR_DEBUGFS": str(self.debugfs.root), "TMPDIR": str(self.here), **env})

    def report(self, words=""):
        """Return the parts, and the reasons for those that are missing."""
        result = self.run(f"-j report {words}")
        eq((result.returncode, result.stderr), (0, ""))
        answer = json.loads(result.stdout)
        eq(os.listdir(self.here), [answer["file"]])
        path = self.here / answer["file"]
        eq(path.stat().st_mode & 0o777, 0o600)
        with tarfile.open(path) as archive:
            eq({member.mode & 0o077 for member in archive}, {0})
            parts = {member.name.split("/", 1)[1]: archive.extractfile(member).read().decode()
                     for member in archive if member.isfile()}
        path.unlink()
        eq([line.split(": ")[0] for line in parts["missing.txt"].splitlines()],
           list(answer["missing"]))
        eq(set(parts) & set(answer["missing"]), set())
        return parts, answer["missing"]


def test_its_parts_are_what_the_commands_print():
    host = Host()
    parts, _ = host.report()
    eq(parts["totals.txt"], host.module.pmactr("show"))
    eq(json.loads(parts["totals.json"]), host.module.json("show"))
    eq(parts["debugfs/dev0/ports/1/errors"], "the errors\n")
    assert os.uname().release in parts["versions.txt"]


def test_contexts_go_in_only_on_request():
    host = Host()
    parts, _ = host.report()
    eq([name for name, text in parts.items() if "detail" in name or "0x1234ab" in text], [])

    parts, _ = host.report("contexts")
    copy = Debugfs()
    for kind in "qp", "mr":
        copy.put(kind, parts[f"debugfs/dev0/{kind}_detail"])
        eq(copy.json(kind), host.debugfs.json(kind))
    assert "memory keys" in host.run("report contexts").stderr


def test_it_has_the_drivers_own_counters_and_the_gids_in_use():
    host, port = Host(), Path(os.environ["PMACTR_SYSFS"], "class/infiniband/dev0/ports/1")
    for name, text in {"hw_counters/out_of_buffer": "7", "hw_counters/pma_symbol_error": "9",
                       "gids/0": "fe80::1", "gids/1": "0000:0000", "gids/2": "fe80::2"}.items():
        write(port / name, text)
    parts, _ = host.report("contexts")
    eq(parts["hw-counters.txt"], f"{port}/hw_counters/out_of_buffer: 7\n")
    eq({name: text for name, text in parts.items() if "gids" in name},
       {f"debugfs/dev0/ports/1/gids/{index}": text
        for index, text in ((0, "fe80::1\n"), (2, "fe80::2\n"))})


def test_a_part_fails_alone():
    host = Host()
    host.module.refuse("WATCH_GET", errno.EINVAL, "no watches today")
    (host.port / "stats").unlink()
    parts, missing = host.report()
    assert "no watches today" in missing["watches.txt"], missing
    eq(missing["debugfs/dev0/ports/1/stats"], "No such file or directory")
    assert {"totals.txt", "log.txt", "debugfs/dev0/ports/1/errors"} <= set(parts)


def test_it_needs_no_module():
    host = Host(Module(loaded=False))
    shutil.rmtree(host.debugfs.root)
    parts, missing = host.report()
    assert "versions.txt" in parts and "debugfs" in missing and "not loaded" in missing["log.txt"]
    result = host.run("report")
    eq((result.returncode, [result.stdout.strip()]), (0, os.listdir(host.here)))
    assert "pmactr: missing totals.txt: " in result.stderr, result.stderr


def test_a_failure_or_an_interrupt_leaves_nothing():
    host, tools = Host(), Debugfs().root
    result = host.run("report contexts", PATH=str(tools))
    eq((result.returncode, result.stdout, os.listdir(host.here)), (1, "", []))
    assert "cannot run tar" in result.stderr, result.stderr

    (tools / "tar").write_text("#!/bin/sh\nkill $PPID\n")
    (tools / "tar").chmod(0o755)
    result = host.run("report contexts", PATH=str(tools))
    eq((result.returncode, os.listdir(host.here)), (-signal.SIGTERM, []))


def test_mistake():
    Module().fails("report context", 2, "unexpected 'context'; expected: report [contexts]")


def test_a_full_disk_is_named():
    host, tools = Host(), Path(directory())
    (tools / "gzip").write_text(f"#!/bin/sh\nexec {shutil.which('gzip')} >/dev/full\n")
    (tools / "gzip").chmod(0o755)
    result = host.run("report", PATH=f"{tools}:{os.environ['PATH']}")
    eq((result.returncode, os.listdir(host.here)), (1, []))
    assert "No space left on device" in result.stderr, result.stderr


def test_a_warning_is_not_taken_for_the_reason():
    Path(os.environ["PMACTR_STATE_DIR"], "cabling").write_text("nonsense")
    _, missing = Host(Module(loaded=False)).report()
    assert "not loaded" in missing["totals.txt"], missing
