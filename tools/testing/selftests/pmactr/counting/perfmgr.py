#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""pmactr and OpenSM's real PerfMgr count the same port, each at its defaults."""
import re
import signal
import tempfile

from lib import eq, load, main, read, wait
from lib.ibsim import OWN_HOST, Fabric

# It sweeps only when its console says so.
CONF = "perfmgr TRUE\nperfmgr_sweep_time_s 65535\nconsole local\n"
THEIRS = {"symbol_error": "symbol_err_cnt", "port_rcv_errors": "rcv_err"}


def test_perfmgr_clears_first_and_neither_counts_anything_twice():
    def perfmgr():
        fabric.sm.stdin.write(b"perfmgr sweep\nperfmgr dump_counters\n")
        fabric.sm.stdin.flush()
        nodes = read(f"{fabric.dir}/opensm_port_counters.log").split('\n"')
        text = "".join(node for node in nodes if f"{fabric.guids[OWN_HOST]:#x}" in node)
        return {ours: int(count) for ours, theirs in THEIRS.items()
                for count in re.findall(rf"\b{theirs} *: (\d+)", text)}

    with tempfile.NamedTemporaryFile("w") as conf:
        print(CONF, file=conf, flush=True)
        fabric = Fabric(leaves=1, spines=1, sm_options=["-F", conf.name], own_sm=True)
    port = fabric.port
    fabric.set(OWN_HOST, 1, symbol_error=49000, port_rcv_errors=30)
    load()

    # The second step passes three quarters, so PerfMgr clears both counters.
    for shown, truth, cleared in (((49100, 31), (49100, 31), False),
                                  ((49200, 32), (49200, 32), True),
                                  ((500, 1), (49700, 33), True)):
        # A sweep that is left over from the last step would clear what pmactr has not yet read.
        fabric.sm.send_signal(signal.SIGSTOP)
        fabric.set(OWN_HOST, 1, **dict(zip(THEIRS, shown)))
        wait(lambda: tuple(map(port.total, THEIRS)), truth)
        fabric.sm.send_signal(signal.SIGCONT)
        wait(perfmgr, dict(zip(THEIRS, truth)))
        wait(lambda: port.lower_bound() >= set(THEIRS), cleared)
    eq((tuple(map(port.total, THEIRS)), port.stats()["sets"]), (truth, 0))


main(globals())
