#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Once faults stop, verdicts return to the truth. native/pma/ tests the long outages."""
from lib import cases, eq, log, main, sim, switch, wait
from lib.command import pmactr, remote, watch
from lib.fabric import await_sweeps, start
from lib.sim import SimPort

X1 = 1


def links():
    return {number: shown["link"] and (shown["link"]["state"], shown["link"]["lanes"])
            for number, shown in remote().items()}


def test_links_are_read_again_after_lost_smps():
    log.allow("failing|recovered")
    start()
    switch("leaf", 100, ports=4)
    watch("lid 100")
    wait(links, dict.fromkeys(range(1, 5), ("active", 4)))

    sim("set", "leaf", lost_attr=0x15)
    sim("event", "leaf", link_error_recovery=1)
    wait(lambda: sim("get", "leaf")["lost_smps"] >= 3)
    wait(links, dict.fromkeys(range(1, 5)))

    sim("set", "leaf", lost_attr=0)
    SimPort("leaf", 3).set(width=X1)
    sim("event", "leaf/3", link_error_recovery=1)
    wait(links, {1: ("active", 4), 2: ("active", 4), 3: ("active", 1), 4: ("active", 4)})
    result = pmactr("check lid 100", check=False)
    assert result.returncode == 2 and "to 1X EDR" in result.stdout, result


@cases("unseen", "silent")
def test_a_port_stays_down_after_a_reboot(how):
    """An unseen reboot shows only in counters that fall, and a silent one in none."""
    log.allow("failing|recovered")
    start(interval_ms=1000)
    switch("leaf", 100, ports=36)
    if how == "unseen":
        sim("event", "leaf/36", port_rcv_data=1000)
    watch("lid 100")
    wait(lambda: links().get(30), ("active", 4))

    if how == "silent":
        sim("set", "leaf/0", link=0)
        wait(lambda: remote()[30]["state"], "failing")
    SimPort("leaf", 30).set(link=0)
    sim("reset", "leaf")
    sim("set", "leaf/0", link=1)
    wait(lambda: links()[30], ("down", None))


def test_loading_the_watches_again_retries_a_failing_one_at_once():
    log.allow("failing|recovered")
    port = start()
    node = switch("leaf", 100, ports=1, fault="refuse")
    sim("set", "leaf/1", fault="none")
    pmactr("watch load - replace", input="sim0/1 lid 100\n")
    wait(lambda: sim("get", "leaf/0")["faults"] >= 14)
    eq(node.get("wide_gets"), 0)

    # Each try has two queries. Left alone, six more tries would take over two minutes.
    pmactr("watch load - replace", input="sim0/1 lid 100\n")
    wait(lambda: sim("get", "leaf/0")["faults"] >= 28)
    sim("set", "leaf/0", fault="none")
    await_sweeps(port)


main(globals())
