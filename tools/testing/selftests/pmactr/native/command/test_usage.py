# SPDX-License-Identifier: GPL-2.0
"""Mistakes, refusals, help and version."""
import errno
import os
import re
import shlex
import shutil

from fake_module import Module, directory
from hosts import MINUTE, end, host
from ktap import cases, eq
from messages import TOP, UAPI, attribute, encode, port, u64

OBJECTS_COMMAND = TOP / "tools/pmactr/objects/command.c"
MISTAKES = {
    "show sim0/x": "port 'x' is not a number",
    "show sim0 sim1": "unexpected 'sim1'; expected: show [SELECT]",
    "shwo": "unknown command 'shwo'; did you mean 'show'?",
    "link": "did you mean 'links'?",
    "acks": "did you mean 'ack'?",
    "help chek": "did you mean 'check'?",
    "x": "unknown command 'x'; expected one of: links, check",
    "log -f": "unknown option '-f'; see \"pmactr log --help\"",
    "links --sinc 10m": "unknown option '--sinc'",
    "links --cable": "unknown option '--cable'",
    "show since 10m": "type \"pmactr links since 10m\"",
    "top since 10m": "type \"pmactr links since 10m\"",
    "discover sl 16": "sl 16 is out of range",
    "discover clear ports 1": "unexpected 'ports'; expected: discover",
    "--nope": "--nope",
    "links all alll": "expected: links [SELECT] [all]",
    "links lid 5 guid 0x6": "unexpected 'guid'",
    "links limits": "expected a file after 'limits'",
    "show since": "cannot name a mark",
    "stat true": "expected: stat [SELECT] -- COMMAND",
    "mark a b": "expected: mark [NAME | del NAME]",
    "discover part 0/4": "part 0 is out of range (1 to 4)",
    "discover part 3": "expected K/N",
    "top sort speed": "expected: sort rx|tx",
    "top interval 0": "interval 0 is out of range",
    "top count": "count '' is not a number",
    "watch add sim0/1 lid 70000": "LID 70000 is out of range (1 to 49151)",
    "watch add sim0/1 lid 18446744073709551621": "out of range",
    "watch add sim0/1 lid 5 ports 9-3": "ports 9-3: the range runs backwards",
    "watch add sim0/1 lid 5 ports 1,,2": "not a number",
    "watch add sim0/1 lid 5 ports 255": "port 255 is out of range",
    "watch add sim0/1 lid": "LID '' is not a number",
    "watch add sim0/1 peer ports 1": "unexpected 'ports'",
    "watch add sim0 lid 5": "expected DEV/PORT",
    "watch add all guid 0x5": "expected DEV/PORT",
    "watch add sim0/1": "expected 'peer', 'lid LID' or 'guid GUID'",
    "watch add sim0/1 guid 1234": "'1234' is not a GUID",
    "watch add sim0/1 guid 0x0": "not a GUID",
    "watch add sim0/1 guid 0x10002c90300001234": "not a GUID",
    "watch add sim0/1 peer interval 0.001": "out of range (0.01 to 3600)",
    "watch add sim0/1 peer interval nan": "not a number of seconds",
    "watch add sim0/1 peer sl 16": "sl 16 is out of range",
    "watch add sim0/1 peer with fec,": "expected details, fec",
    "watch load - replce": "watch load FILE [replace]",
}


@cases(*MISTAKES)
def test_mistake(words):
    module = Module()
    module.fails(words, 2, MISTAKES[words])
    eq(module.requests, [])


def test_failures_get_one_line():
    Module(loaded=False).fails("show", 1, "module is not loaded")
    module = Module()
    module.refuse("PORT_GET", errno.ENODEV, "no such port", device="sim0", port=2)
    module.refuse("WATCH_DEL", errno.ENOENT, "not watched")
    module.refuse("WATCH_ADD", errno.ENOMEM)
    module.fails("show sim0/2", 1, "sim0/2: no such port")
    module.fails("show simnone", 1, "simnone: no Performance Management Agent")
    module.fails("watch del sim0/1 peer", 1, "sim0/1: not watched")
    module.fails("watch add sim0/1 peer", 1, "sim0/1: Cannot allocate memory")
    module.fails("watch load /nonexistent", 1, "No such file")


def only(**values):
    return attribute(UAPI["A_FILTER"] | 0x8000, encode(**values))


def test_the_module_is_asked_for_the_target():
    module = Module([port(16), port(lid=5, guid=6, remote_port=2, description=b"leaf")])
    for words in ("", "show sim0 sum", "show sim0/0x10", "show local", "show lid 5 ports 2",
                  "show name l*"):
        module.pmactr(words)
    eq(module.received("PORT_GET"),
       [b"", encode(device="sim0"), encode(device="sim0", port=16), encode(local=True),
        only(ports={2}, lid=5), only(nodes=True), only(guid=u64(6))])
    module.fails("links lid 6", 1, "no counted port matches")


def test_a_mistyped_word_that_could_be_a_device():
    module = Module()
    module.refuse("PORT_GET", errno.ENODEV, "no such RDMA adapter", device="alll")
    module.fails("links alll", 1, "alll: no such RDMA adapter; expected: links [SELECT] [all]")
    module.fails("log alll", 1, "expected: log")


def complete(module, typed):
    words = ["pmactr", *typed.split(" ")]
    return module.run("bash", "-c", f"""source {TOP}/tools/pmactr/completion.bash
                      COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}
                      _pmactr; echo "${{COMPREPLY[*]}}" """).stdout.split()


def command_names():
    return re.findall(r"\w+", Module().run("pmactr", "?").stderr.split("one of: ")[1])


def test_help_the_manual_page_and_completion_have_every_word():
    module, words = Module(loaded=False), set(command_names())
    eq(words - set(re.findall(r"\w+", module.pmactr("help"))), set(), "the main help")
    for source in *(TOP / "tools/pmactr/commands").glob("*.c"), OBJECTS_COMMAND:
        own = set(re.findall(r'take\([&\w]+, "(\w+)"', source.read_text()))
        command = "qp" if source == OBJECTS_COMMAND else source.stem
        if own:
            eq(own - set(re.findall(r"\w+", module.pmactr(f"help {command}"))), set(), command)
            offered = complete(module, f"{command} ") + complete(module, "top sort ")
            eq(own - set(offered), set(), f"completion of {command}")
        words |= own
    eq(set(complete(module, "")), set(command_names()))
    text = (TOP / "tools/pmactr/pmactr.8").read_text().replace("\\fB", " ")
    eq(words - set(re.findall(r"\w+", text)), set(), "the manual page")


def test_the_main_help_is_one_screen_and_leads_with_five_commands():
    lines = Module(loaded=False).pmactr("--help").splitlines()
    assert len(lines) < 24 and max(map(len, lines)) <= 80, lines
    eq([line.split()[0] for line in lines if line.startswith("  ")][:5],
       ["links", "check", "log", "ack", "stat"])


def test_every_command_has_help_with_examples_that_parse():
    """Without the module or any other program, an example does nothing once it is understood."""
    module, empty = Module(loaded=False), directory()
    os.mkdir(f"{empty}/mlx5_0")
    for name in command_names():
        text = module.pmactr(f"help {name}")
        for words in f"{name} --help", f"-h {name}", f"{name} nonsense -h":
            eq(module.pmactr(words), text, words)
        assert text.startswith("Usage: pmactr ") and name in text.splitlines()[0], text
        assert text.count("\n") < 24 and max(map(len, text.splitlines())) <= 80, text

        examples = [shlex.split(words) for words in
                    re.findall(r"pmactr ([^|\n]+)", text.split("\nExample")[1])]
        assert name in [words[0] for words in examples], text
        for words in examples:
            result = module.run(shutil.which("pmactr"), *words, cwd=empty, input="",
                                env={"PATH": empty, "PMACTR_DEBUGFS": empty})
            assert result.returncode != 2, (words, result.stderr)
            assert result.returncode != 3 or "not loaded" in result.stdout + result.stderr, result


def test_a_keyword_may_have_dashes():
    module = host(end(1, {"symbol_error": [(500, 5 * MINUTE)]}))
    for typed, meant in {"links --since 1m --all": "links since 1m all",
                         "--json links --local --since=10m": "-j links local since 10m",
                         "links help": "help links"}.items():
        eq(module.pmactr(typed), module.pmactr(meant), typed)
    eq(module.run("pmactr", "stat", "--local", "--", "echo", "--local", "-h").stdout,
       "--local -h\n")


@cases(("links a", "all"), ("check peer l", "limits"), ("show since j", "job"),
       ("top sort w", "wait"), ("discover p", "part"), ("discover part 1/2 c", "clear"),
       ("help li", "links"), ("congestion u", "until"), ("log peer lo", ""), ("qp id ", ""),
       ("watch add sim0/1 g", "guid"))
def test_completion(typed, offered):
    module = Module([port()])
    module.pmactr("mark job")
    eq(complete(module, typed), offered.split())


def test_a_full_disk_is_a_failure():
    with open("/dev/full", "w") as full:
        result = Module([port()]).run("pmactr", "metrics", stdout=full)
    eq((result.returncode, "cannot write" in result.stderr), (1, True))


def test_help_and_version_need_no_module():
    module = Module(loaded=False)
    assert re.fullmatch(r"pmactr \d\S+\n", module.pmactr("--version"))
    assert "watch add DEV/PORT lid LID" in module.pmactr("watch --help")
