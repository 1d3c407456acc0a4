#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""spec.py SPEC HEADER SCHEMA: the spec must be in the kernel's format, and fit the header."""
import re
import sys
from pathlib import Path

import jsonschema
import yaml


def c_name(*words):
    return "_".join(words).replace("-", "_").replace("__", "_").upper()


def from_spec(spec):
    """Each enumerator and constant, with its value; and each attribute's type."""
    values, types = {}, {}
    for item in spec["definitions"]:
        if item["type"] == "const":
            values[c_name("pmactr", item["name"])] = item["value"]
        for i, entry in enumerate(item.get("entries", [])):
            values[c_name(item.get("name-prefix", f"pmactr-{item['name']}"), entry)] = i
    for attrs in spec["attribute-sets"]:
        prefix = "pmactr-a" if attrs["name"] == "pmactr" else f"pmactr-a-{attrs['name']}"
        for i, attr in enumerate(attrs["attributes"], 1):
            values[c_name(prefix, attr["name"])] = i
            types[c_name(prefix, attr["name"])] = attr["type"]
    for i, operation in enumerate(spec["operations"]["list"], 1):
        values[c_name("pmactr-cmd", operation["name"])] = i
    values["PMACTR_GENL_VERSION"] = spec["version"]
    return values, {name: kind for name, kind in types.items() if kind not in ("pad", "binary")}


def from_header(text):
    values = {name: int(value, 0)
              for name, value in re.findall(r"^#define (\w+)\s+(\d\w*)$", text, re.M)}
    for body in re.findall(r"^enum \w+ {(.*?)}", text, re.M | re.S):
        values.update((name, i) for i, name in enumerate(re.findall(r"\w+", body))
                      if not name.startswith("__") and not name.endswith("UNSPEC"))
    return values, dict(re.findall(r"@(PMACTR_A_\w+): (u32|u64|flag|string|nest)\b", text))


spec, header, schema = (Path(path).read_text() for path in sys.argv[1:])
spec = yaml.safe_load(spec)
jsonschema.Draft7Validator(yaml.safe_load(schema)).validate(spec)
sys.exit("\n".join(f"{name}: {ours.get(name)} in the spec, {theirs.get(name)} in the header"
                   for ours, theirs in zip(from_spec(spec), from_header(header))
                   for name in {**ours, **theirs} if ours.get(name) != theirs.get(name)) or 0)
