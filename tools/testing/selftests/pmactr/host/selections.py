#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""selections.py ROOT FILE...: each word of each 'SCRIPT.py WORD...' in the files selects a case.

The scripts' paths start at ROOT. They only list their cases, so no guest is needed.
"""
import collections
import os
import re
import subprocess
import sys
from pathlib import Path

root, *files = map(Path, sys.argv[1:])
words = collections.defaultdict(list)
for file in files:
    for script, chosen in re.findall(r"'([\w/-]+\.py) ([^']*)'", file.read_text()):
        words[root.resolve() / script] += chosen.split()
os.environ["PYTHONPATH"] = str(root.resolve())
if not words:
    sys.exit("There is no selection in these files.")

sys.exit(any([subprocess.run([script, "--list", *chosen], stdout=subprocess.DEVNULL).returncode
              for script, chosen in words.items()]))
