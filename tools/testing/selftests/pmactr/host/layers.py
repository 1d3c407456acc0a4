#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""layers.py SOURCES OBJECTS LAYER...: fail on an include or call that points up, and on a circle.

The layers are given from the top. Each is a comma-separated list of the folders and the file
names, without ending, that are at the top of SOURCES. A file and its header count as one.
"""
import collections
import graphlib
import re
import subprocess
import sys
from pathlib import Path


def unit(path, root):
    return str(path.relative_to(root).with_suffix(""))


def includes(root):
    for path in root.rglob("*.[ch]"):
        for name in re.findall(r'^#include "(.*)"', path.read_text(), re.M):
            for target in path.parent / name, root / name:
                if target.exists():
                    yield unit(path, root), unit(target.resolve(), root), f"includes {name}"


def calls(sources, objects):
    defined, used = {}, []
    for source in sources.rglob("*.c"):
        path = objects / source.relative_to(sources).with_suffix(".o")
        if source.name == "probes.c" or source.name.endswith(".mod.c"):
            continue
        for line in subprocess.check_output(["nm", "-gP", path], text=True).splitlines():
            symbol, kind = line.split()[:2]
            if kind == "U":
                used.append((unit(source, sources), symbol))
            else:
                defined[symbol] = unit(source, sources)
    return [(user, defined[symbol], f"uses {symbol}") for user, symbol in used if symbol in defined]


def problems(sources, objects, layers):
    depth = {name: i for i, layer in enumerate(layers) for name in layer.split(",")}
    graph = collections.defaultdict(set)
    for user, used, how in [*includes(sources), *calls(sources, objects)]:
        if user == used:
            continue
        graph[user].add(used)
        if layers and depth[used.split("/")[0]] < depth[user.split("/")[0]]:
            yield f"{user} {how}, which is above it"
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        yield "a circle: " + " -> ".join(reversed(error.args[1]))


sys.exit("\n".join(problems(*(Path(path).resolve() for path in sys.argv[1:3]), sys.argv[3:])) or 0)
