# SPDX-License-Identifier: GPL-2.0
"""Marks, pmactr stat, and the files that are stored."""
import json
import os
import resource
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from fake_module import Module, directory
from hosts import PEER, check, end, host
from ktap import cases, eq
from messages import TOP, event, port

STORED = Path(__file__).parent / "stored"


def state(name=""):
    return Path(os.environ["PMACTR_STATE_DIR"], name)


def counted(data, errors=0, number=1, **more):
    return port(number, {"port_rcv_data": 10 + data, "symbol_error": 40 + errors},
                initial={"port_rcv_data": 10, "symbol_error": 40},
                rise_age_ms={"symbol_error": 5} if errors else {}, **{"start_time_ms": 1, **more})


def test_since_a_mark():
    Module([counted(100, 2), counted(5, number=2), counted(1, **PEER)]).pmactr("mark job-1")
    os.environ["UPTIME_MS"] = str(int(os.environ["UPTIME_MS"]) + 1000)
    later = Module([counted(350, 2), counted(9, 1, 2, start_time_ms=2), counted(7, 1, 3),
                    counted(1, 3, **{**PEER, "lid": 13})],
                   events=[event(number, "rise", number, counter="symbol_error", count=1)
                           for number in (2, 3)])
    eq([(shown["since"], shown["counters"]) for shown in later.json("show since job-1")],
       [("mark", {"symbol_error": 0, "port_rcv_data": 250}),
        ("mark", {"symbol_error": 3, "port_rcv_data": 0}), ("restarted", {}), ("unmarked", {})])
    text = later.pmactr("show local since job-1")
    assert "totals have restarted" in text and "symbol_error" not in text, text

    result = later.run("pmactr", "-j", "links", "since", "job-1")
    eq([row["findings"][0]["count"] for row in json.loads(result.stdout)], [3, 1, 1])
    assert "2 ports have started or restarted" in result.stderr


def test_a_mark_waits_for_a_newer_reading_of_remote_ports():
    Module([counted(1, **PEER, age_ms=900)], [counted(5, **PEER, age_ms=20)]).pmactr("mark m")
    eq(Module([counted(6, **PEER)]).json("show since m")[0]["counters"]["port_rcv_data"], 1)


def test_listing_and_deleting():
    module = Module([counted(0)])
    for name in "job-10", "job-9", "gone":
        module.pmactr(f"mark {name}")
    module.pmactr("mark del gone")
    eq(Module(loaded=False).json("mark"),
       [{"name": name, "time_ms": 1000000, "ports": 1} for name in ("job-9", "job-10")])
    module.fails("mark del gone", 1, "no mark 'gone'")
    module.fails("show since gone", 1, "no mark 'gone'")


@cases("../acks", "a/b", "/tmp/x", "..", ".lock", "10m", "x" * 65, "é")
def test_a_name_cannot_leave_its_folder(name):
    for words in "mark", "mark del", "show since":
        Module([counted(0)]).fails(f"{words} {name}", 2, "cannot name a mark")
    eq(list(state().iterdir()), [])


@cases("cut", "changed", "empty", "longer", "newer")
def test_a_damaged_file_is_named_and_kept(how):
    module = host(end(1, {"symbol_error": [(500, 0)]}))
    module.pmactr("ack")
    module.pmactr("mark m")
    for name, commands in ("acks", ["links", "ack"]), ("marks/m", ["show since m", "mark"]):
        good = state(name).read_bytes()
        bad = {"cut": good[:good.rindex(b"end")], "changed": good.replace(b"=500", b"=501"),
               "empty": b"", "longer": good + b"\0",
               "newer": good.replace(b" 1\n", b" 2\n", 1)}[how]
        state(name).write_bytes(bad)
        for words in commands:
            module.fails(words, 1, f"{state(name)} {'has format' if how == 'newer' else 'is dam'}")
        eq(state(name).read_bytes(), bad)
    eq(check(module)[0], 3)


def test_a_full_disk_leaves_the_old_file():
    Module([counted(1)]).pmactr("mark m")
    before = state("marks/m").read_bytes()
    result = Module([counted(2)]).run(
        "pmactr", "mark", "m", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9)))
    eq((result.returncode, "cannot write" in result.stderr), (1, True))
    eq((state("marks/m").read_bytes(), sorted(os.listdir(state()))), (before, [".lock", "marks"]))


def test_what_a_killed_writer_left_does_no_harm():
    state(".partial").write_text("pmactr mark 1\n12")
    Module([counted(1)]).pmactr("mark m")
    eq([mark["name"] for mark in Module().json("mark")], ["m"])


def test_writers_lose_nothing_of_each_other():
    ends = [end(number, {"symbol_error": [(500, 0)]}) for number in range(1, 13)]
    with ThreadPoolExecutor(len(ends)) as pool:
        list(pool.map(lambda one: host(one).pmactr("ack"), ends))
    eq(check(host(*ends))[0], 0)


def test_files_of_version_1_open():
    os.environ["PMACTR_STATE_DIR"] = str(STORED)
    module = host(end(1, {"symbol_error": [(501, 0)]}, **{**PEER, "peer": False}))
    [row] = module.json("links")
    eq((row["findings"][0]["count"], row["far"]["name"]), (1, "host\t9"))
    eq(module.json("show since old")[0]["counters"]["symbol_error"], 1)


def test_the_slurm_examples():
    env = {"SLURM_JOB_ID": "42", "PMACTR_REPORT_DIR": directory()}
    prolog, epilog = (TOP / f"tools/pmactr/examples/slurm-{name}" for name in ("prolog", "epilog"))
    eq([module.run(script, env=env).returncode for module, script in
        [(Module(loaded=False), prolog), (Module(loaded=False), epilog),
         (Module([counted(1)]), prolog), (Module([counted(1, 2)]), epilog)]], [0] * 4)
    assert "symbol_error +2" in Path(env["PMACTR_REPORT_DIR"], "job-42.txt").read_text()
    eq(Module().json("mark"), [])


def stat(module, script, *words):
    return module.run("pmactr", "stat", *words, "--", "sh", "-c", script, "-j")


def test_stat_reports_both_ends_beside_the_commands_output():
    def module():
        return Module([counted(0), counted(0, 1, **PEER)],
                      [counted(250000000), counted(0, 8, **PEER)])

    result = stat(module(), "echo $0; exit 7")
    eq((result.returncode, result.stdout), (7, "-j\n"))
    eq([line.split() for line in result.stderr.splitlines()[2:]],
       [["sim0/1", "1.0GB", "-", "-", "none"],
        ['"leaf3"', "port", "7", "0B", "-", "-", "symbol_error", "+7"]])
    eq([shown["counters"] for shown in json.loads(stat(module(), "", "-j", "peer").stderr)],
       [{"symbol_error": 7, "port_rcv_data": 0}])


def test_stat_passes_signals_both_ways():
    script = "trap 'exit 42' TERM; (kill $PPID); for i in $(seq 3000); do sleep 0.01; done"
    result = stat(Module([counted(0)]), script)
    eq((result.returncode, "sim0/1" in result.stderr), (42, True))
    eq(stat(Module([counted(0)]), "kill -USR1 $$").returncode, -signal.SIGUSR1)


def test_stat_runs_the_command_whatever_else_fails():
    result = stat(Module(loaded=False), "echo ran; exit 5")
    eq((result.returncode, result.stdout, "not loaded" in result.stderr), (5, "ran\n", True))
    eq(stat(Module([counted(0)], []), "exit 6", "sim0").returncode, 6)
    assert "restarted" in stat(Module([counted(0)], [counted(9, start_time_ms=2)]), "").stderr
    eq(Module([counted(0)]).run("pmactr", "stat", "--", "/nonexistent").returncode, 127)


def test_without_a_report_stat_becomes_the_command():
    eq(stat(Module(loaded=False), "echo $PPID").stdout, f"{os.getpid()}\n")


def test_a_mark_that_leads_nowhere_is_named():
    state("marks").mkdir()
    state("marks/job").symlink_to("nowhere")
    Module().fails("mark", 1, "job")
