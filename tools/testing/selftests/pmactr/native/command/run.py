#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Runs every test_*.py beside it as one KTAP report. The Makefile puts the command on PATH."""
import importlib
import sys
import types
from pathlib import Path

HERE = Path(__file__).resolve().parent
LIB = str(HERE.parents[1] / "lib")

# lib's own __init__.py prepares for a real kernel, so its modules are reached around it.
sys.path.append(LIB)
sys.modules["lib"] = types.ModuleType("lib")
sys.modules["lib"].__path__ = [LIB]

importlib.import_module("ktap").main({
    f"{path.stem}: {name[5:]}": function for path in sorted(HERE.glob("test_*.py"))
    for name, function in vars(importlib.import_module(path.stem)).items()
    if name.startswith("test_")})
