#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Runs inside the guest: a prompt on a host of a fat tree, for "make shell FABRIC=1"."""
import os
import subprocess
import sys

sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
from lib import adapter, load, log, mlx5, run  # noqa: E402
from lib.ibsim import Fabric  # noqa: E402
from lib.ktap import run_one  # noqa: E402

TEXT = """\
{} is a host of a fat tree in ibsim, with 4 leaves and 2 spines. OpenSM runs on another. Try:

  pmactr discover adapters clear | pmactr watch load -
  pmactr record &
  fabric 'PerformanceSet "leaf2"[3] PortCounters.SymbolErrorCounter=9000'       # a bad uplink
  for port in '"host2-0"[1]' '"leaf2"[3]' '"spine0"[2]' '"leaf1"[2]'; do        # a slow receiver
      fabric "PerformanceSet $port PortCounters.PortXmitWait=2000000000"; done
  pmactr links hosts host1-1,host2-0 since 2m
  pmactr congestion hosts host1-1,host2-0 since 2m      # the recorder looks once a minute

"fabric" gives ibsim a command; Help lists them. Nothing here changes the host. Leave with "exit".\
"""


def shell():
    log.allow("")
    print("Bringing up the fabric...", flush=True)
    has_mlx5 = not run("modprobe", "mlx5_ib", check=False).returncode
    fabric = Fabric(add_adapter=mlx5 if has_mlx5 else adapter)
    load()
    print(TEXT.format(fabric.port.device), flush=True)
    with open(f"{fabric.dir}/bashrc", "w") as rc:
        rc.write(f"""PS1='guest# '
            fabric() {{
                local said=$(wc -c <{fabric.dir}/ibsim.log)
                echo "$*" >{fabric.dir}/console
                until tail -c +$((said + 1)) {fabric.dir}/ibsim.log | grep -q 'sim> '; do :; done
                tail -c +$((said + 1)) {fabric.dir}/ibsim.log | sed 's/sim> //'
            }}""")
    subprocess.run(["bash", "--rcfile", rc.name, "-i"])


sys.exit(not run_one(shell, ())[0])
