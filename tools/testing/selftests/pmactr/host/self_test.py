#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The runners and the lints fail when they should. Nothing here needs a guest."""
import os
import subprocess
import sys
import tempfile
from pathlib import Path

HOST = Path(__file__).resolve().parent
SELFTESTS = HOST.parent

# lib's own __init__.py prepares for a real kernel, so its modules are reached around it.
sys.path.append(str(SELFTESTS / "lib"))
from ktap import cases, defer, eq, main  # noqa: E402


def run(*command, **options):
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                            **options)
    return result.returncode, result.stdout


def tree(files):
    made = tempfile.TemporaryDirectory()
    defer(made.cleanup)
    for name, text in files.items():
        path = Path(made.name, name)
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        path.chmod(0o755)
    return Path(made.name)


SCRIPTS = {
    "python": f"""#!/usr/bin/python3
import sys
sys.path.append("{SELFTESTS}/lib")
from ktap import main
main(dict.fromkeys(["test_apple", "test_pear", "test_plum"], lambda: print("ran")))
""",
    "shell": f"""#!/bin/bash
source "{HOST}/ktap.sh"
apple() {{ :; }}; pear() {{ :; }}; plum() {{ :; }}
run_tests apple pear plum
"""}


@cases(*SCRIPTS)
def test_each_word_must_select_a_case(language):
    def passed(*words):
        status, output = run(script, *words)
        return status, [line.split()[-1] for line in output.splitlines() if "ok " in line]

    script = tree(SCRIPTS) / language
    eq(passed(), (0, ["apple", "pear", "plum"]))
    eq(passed("plu", "app", "apple"), (0, ["apple", "plum"]))
    for words in ["nonesuch"], ["apple", "nonesuch"], ["nonesuch", "apple"]:
        eq(passed(*words), (1, []), words)
        assert "'nonesuch'" in run(script, *words)[1]


@cases(("native/command/run.py", "schema"), ("bench/bench.py", "e"))
def test_a_runner_refuses_a_word_among_good_ones(runner, good):
    # It is told that it is not root, so even a runner without the check loads no module here.
    path = SELFTESTS / runner
    status, output = run(sys.executable, "-c", "import os, runpy; os.geteuid = lambda: 1; "
                         f"runpy.run_path('{path}')", good, "nonesuch", cwd=path.parent)
    assert status == 1 and "matches 'nonesuch'" in output, output


@cases("pma", "command")
def test_the_pattern_of_jobs_does_not_select_native_cases(suite):
    def recipe(*variables):
        return run("make", "-snC", SELFTESTS / "native" / suite, "run", f"O={tree({})}", *variables,
                   env={**os.environ, "MAKEFLAGS": "", "ONLY": "some-job"})[1].splitlines()[-1]

    assert "some-job" not in recipe(), recipe()
    assert recipe("ONLY=some-case").endswith(" some-case")


@cases("false", "die the build broke")
def test_a_job_that_reports_nothing_has_failed(command):
    _, output = run("bash", "-ec",
                    f"source {SELFTESTS}/vm/common.sh; job one {command}; job two date",
                    env={**os.environ, "LOGS": tree({}), "ONLY": ""})
    assert "not ok 0 one" in output and "# two" in output, output


JOBS = {
    "no fault": ("A=(sub/a.py 'sub/a.py apple pear')", None),
    "a stale word": ("A=('sub/a.py apple fig')", "'fig'"),
    "a missing script": ("A=('sub/a.py apple'\n\t'b.py apple')", "b.py"),
    "nothing to check": ("A=(sub/a.py)", "no selection"),
}


@cases(*JOBS)
def test_the_lint_of_selections(name):
    jobs, complaint = JOBS[name]
    root = tree({"sub/a.py": SCRIPTS["python"], "jobs": jobs})
    status, output = run(HOST / "selections.py", root, root / "jobs")
    eq(status, int(bool(complaint)), output)
    assert (complaint or "") in output and "ran" not in output.split(), output


CALLS = "void {1}(void); void {0}(void) {{ {1}(); }}\n".format
LAYERED = {"top/a.h": "", "top/a.c": '#include "low/b.h"\n' + CALLS("a", "b"),
           "low/b.h": "", "low/b.c": CALLS("b", "c"), "low/c.c": "void c(void) {}\n"}
TANGLES = {
    "no fault": ({}, ""),
    "an upward include": ({"low/d.h": '#include "top/a.h"\n'},
                          "low/d includes top/a.h, which is above it\n"),
    "an upward call": ({"low/d.c": CALLS("d", "a")}, "low/d uses a, which is above it\n"),
    "a circle of calls": ({"low/c.c": CALLS("c", "b")}, "a circle: low/"),
    "a circle through an include": ({"low/c.h": '#include "b.h"\n'}, "a circle: low/"),
}


@cases(*TANGLES)
def test_the_lint_of_layers(name):
    files, complaint = TANGLES[name]
    root = tree({**LAYERED, **files})
    for source in root.rglob("*.c"):
        eq(run("cc", "-c", f"-I{root}", source, "-o", source.with_suffix(".o")), (0, ""))
    status, output = run(HOST / "layers.py", root, root, "top", "low")
    eq((status, output.count("\n")), (1, 1) if complaint else (0, 0), output)
    assert output.startswith(complaint), output


main(globals())
