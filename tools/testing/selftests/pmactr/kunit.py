#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The KUnit suites of drivers/infiniband/pmactr/tests."""
import re

from lib import Skip, defer, eq, log, main, read, run
from lib.host import module_file


def test_suites():
    if run("modprobe", "kunit", "enable=1", check=False).returncode:
        raise Skip("this kernel has no KUnit")
    log.allow("should be marked slow")
    run("insmod", module_file("pmactr_kunit"))
    defer(run, "rmmod", "pmactr_kunit")
    for suite in "wire", "tally", "property":
        results = read(f"/sys/kernel/debug/kunit/pmactr_{suite}/results")
        print("\n".join("  " + line for line in results.splitlines()))
        planned = int(re.search(r"^    1\.\.(\d+)", results, re.M)[1])
        eq(len(re.findall(r"^    ok \d+ \w+$", results, re.M)), planned, suite)


main(globals())
