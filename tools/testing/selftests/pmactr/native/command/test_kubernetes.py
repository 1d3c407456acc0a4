# SPDX-License-Identifier: GPL-2.0
"""The plugin for node-problem-detector, and its configuration."""
import json
import shutil
import subprocess
from pathlib import Path

from fake_module import Module, directory
from hosts import check, end, host
from ktap import eq
from messages import TOP

PLUGIN = TOP / "tools/pmactr/examples/npd-plugin"


def test_only_critical_is_a_problem():
    for module, ours, theirs in [(host(end()), 0, 0),
                                 (host(end(1, {"symbol_error": [(4, 0)]})), 1, 0),
                                 (host(end(1, {"symbol_error": [(500, 0)]})), 2, 1),
                                 (host(end(state="failing")), 3, 2), (Module(loaded=False), 3, 2)]:
        result, (status, line) = module.run(PLUGIN), check(module)
        eq((status, result.returncode, result.stdout), (ours, theirs, f"{line}\n"))


def test_a_bad_argument_or_a_missing_command_is_unknown():
    for result, cause in [(host(end()).run(PLUGIN, "limits", "/nowhere"), "/nowhere"),
                          (Module().run(PLUGIN, env={"PATH": directory()}), "not found")]:
        eq((result.returncode, cause in result.stdout), (2, True), result.stdout)


def test_the_installed_configuration_names_the_plugin_and_its_condition():
    root = directory()
    built = Path(shutil.which("pmactr")).parent / "real"
    subprocess.run(["make", "-sC", PLUGIN.parents[1], "install", f"DESTDIR={root}", "prefix=/usr",
                    f"O={built}"], check=True, capture_output=True)
    config = json.loads(Path(root, "usr/share/pmactr/npd-plugin.json").read_text())
    [rule], [condition] = config["rules"], config["conditions"]
    eq((config["plugin"], rule["type"], rule["condition"]),
       ("custom", "permanent", condition["type"]))
    # A new message would reset the time for which controllers wait, and ours has an age in it.
    eq(config["pluginConfig"]["enable_message_change_based_condition_update"], False)
    eq(host(end()).run(root + rule["path"]).returncode, 0)
