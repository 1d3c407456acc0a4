# SPDX-License-Identifier: GPL-2.0
"""Runs the test_ functions of a script, and prints KTAP.

Arguments select by substring, and each must match a case. With --list, the cases are only named.
"""
import errno
import os
import sys
import time
import traceback

_deferred = []
fixtures = []


class Skip(Exception):
    pass


def eq(got, want, what=""):
    if got == want:
        return
    if isinstance(got, dict) and isinstance(want, dict):
        keys = [key for key in {**got, **want} if got.get(key) != want.get(key)]
        got, want = ({key: side.get(key) for key in keys} for side in (got, want))
    raise AssertionError(f"{what}: got {got!r:.2000}, want {want!r:.2000}")


def raises(code, function, *args, **kwargs):
    try:
        function(*args, **kwargs)
    except OSError as error:
        eq(errno.errorcode[error.errno], errno.errorcode[code], f"{args}")
    else:
        raise AssertionError(f"{args} did not fail")


def wait(function, want=True, timeout=60):
    """Poll until function() is want. Until then its files may be missing."""
    deadline = time.monotonic() + timeout
    while True:
        try:
            got = function()
        except OSError as error:
            got = error
        if got == want:
            return
        if time.monotonic() > deadline:
            eq(got, want, "timed out")
        time.sleep(0.01)


def defer(function, *args):
    _deferred.append((function, args))


def cases(*arguments):
    """Make one test of each argument, or tuple of arguments."""
    def decorate(function):
        function.cases = [a if isinstance(a, tuple) else (a,) for a in arguments]
        return function
    return decorate


def _attempt(function, *args):
    try:
        function(*args)
    except Skip:
        raise
    except Exception as error:
        for frame in traceback.extract_tb(error.__traceback__):
            if "/lib/" not in frame.filename:
                print(f"# {os.path.basename(frame.filename)}:{frame.lineno}: {frame.line}")
        print(f"# {type(error).__name__}: {error}".replace("\n", "\n# "))
        return False
    return True


def run_one(function, args):
    directive = ""
    try:
        passed = all(_attempt(f) for f in fixtures) and _attempt(function, *args)
    except Skip as skip:
        passed, directive = True, f" # SKIP {skip}"
    while _deferred:
        cleanup, args = _deferred.pop()
        passed &= _attempt(cleanup, *args)
    return passed, directive


def select(names):
    """Return the names that the arguments select. Exit if a word selects none, or on --list."""
    words = [word for word in sys.argv[1:] if word != "--list"]
    stale = [repr(word) for word in words if not any(word in name for name in names)]
    if stale:
        sys.exit(f"{sys.argv[0]}: no case matches {' or '.join(stale)}; --list names the cases.")

    chosen = [name for name in names if not words or any(word in name for word in words)]
    if "--list" in sys.argv[1:]:
        print(*chosen, sep="\n")
        sys.exit()
    return chosen


def main(namespace):
    tests = [(" ".join([name[5:], *map(str, args)]), function, args)
             for name, function in namespace.items() if name.startswith("test_")
             for args in getattr(function, "cases", [()])]
    chosen = select([name for name, _, _ in tests])
    tests = [test for test in tests if test[0] in chosen]

    print(f"KTAP version 1\n1..{len(tests)}", flush=True)
    failed = False
    for number, (name, function, args) in enumerate(tests, 1):
        passed, directive = run_one(function, args)
        failed |= not passed
        print(f"{'ok' if passed else 'not ok'} {number} {name}{directive}", flush=True)
    sys.exit(failed)
