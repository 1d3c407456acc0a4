# SPDX-License-Identifier: GPL-2.0
"""The pmactr command."""
import json

from .host import run


def pmactr(words, **options):
    return run("pmactr", *words.split(), **options)


def show(words=""):
    return json.loads(pmactr(f"-j show {words}"))


def watch(*lines):
    pmactr("watch load -", input="".join(f"sim0/1 {line}\n" for line in lines))


def remote(key="remote_port", words="sim0"):
    """The remote ports, by one of their fields."""
    return {port[key]: port for port in show(words) if "remote_port" in port}


def totals(counter, device="sim0"):
    """One total of each remote port, by description and port."""
    return {f"{port['description']}/{port['remote_port']}": port["counters"].get(counter)
            for port in show(device) if "remote_port" in port}
