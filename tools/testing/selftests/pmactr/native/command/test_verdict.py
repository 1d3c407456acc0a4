# SPDX-License-Identifier: GPL-2.0
"""Broken hosts that must not pass, and the healthy ones that look most like them."""
import errno

from hosts import DAY, HOUR, MINUTE, check
from ktap import cases, eq
from machine import Machine, write
from messages import UAPI

EDR = 4, "EDR"


def pcie(folder, width=16, speed="32.0", most_width=16, most_speed="32.0"):
    for name, text in {"current_link_width": width, "max_link_width": most_width,
                       "current_link_speed": f"{speed} GT/s PCIe",
                       "max_link_speed": f"{most_speed} GT/s PCIe"}.items():
        write(folder / name, text)


def behind_a_switch(host, card={}, slot={}, uplink={}, root={}):
    one = host.add("mlx5_9", "0000:00:01.0/0000:10:00.0/0000:11:00.0/0000:12:00.0")
    folders = one.adapter.bus, *one.adapter.bus.parents
    for folder, facts in zip(folders, [card, slot, uplink, root]):
        pcie(folder, **facts)
    return one


def aer(one, kind, total, folder=None):
    label = {"correctable": "COR"}.get(kind, kind.upper())
    write((folder or one.adapter.bus) / f"aer_dev_{kind}", f"RxErr 0\nTOTAL_ERR_{label} {total}")


def cable(host, rate, enabled=(4, "HDR")):
    """The link has never run at another rate, and both its ends enable this."""
    far = host.watch(peer=True)
    for one in host.port, far:
        one.rate, one.fastest, one.enabled, one.best = rate, rate, enabled, enabled
    return far


def gone(host, file=None, text="", **options):
    """An adapter that has had this file in sysfs goes."""
    one = host.add("mlx5_9", "0000:00:00.1", **options)
    one.adapter.show()
    if file:
        write(one.adapter.path / file, text)
    host.pmactr("record once")
    host.remove(one)


def merged(host, netdev_file, sibling_file):
    """An Ethernet function loses its RDMA device, and keeps its netdev."""
    write(host.port.adapter.path / sibling_file, "")
    gone(host, f"device/net/eth1/{netdev_file}", layer="Ethernet")


def driver_fails(host):
    """In the same boot, the onboard adapter gets an RDMA device for the first time."""
    host.reboot()
    for one in host.ports:
        write(one.adapter.bus / "class", "0x020700")
        host.remove(one)
    host.add("irdma0", "0000:99:00.0", guid=0x5555, layer="Ethernet")
    host.reboot()


def pod_ends(host):
    """A virtual function that the module counts loses its link with each pod that had it."""
    one = host.add("mlx5_9", "0000:00:00.2", layer="Ethernet")
    write(one.adapter.bus / "physfn", "")
    for _ in range(3):
        host.flap(one)
    host.retrain(one, None)
    return one


def unused(host):
    one = host.add("mlx5_9", "0000:09:00.0")
    one.rate = one.fastest = None
    return one


def far_end_restarts(host):
    host.flap(host.port)
    host.count(host.port, "symbol_error", 65535, link_lost=True)
    host.wait(HOUR)


HEALTHY = {
    "as it is": lambda host: None,
    "an unused port": unused,
    "a virtual function goes": lambda host: gone(host, "device/physfn"),
    "a subfunction goes": lambda host: gone(host, "device/sfnum"),
    "a software device goes": lambda host: gone(host, "node_desc", "rxe"),
    "an adapter moves into a pod": lambda host: gone(host, "device/infiniband"),
    "or to a guest": lambda host: gone(host, "device/driver/module/drivers/pci:vfio-pci"),
    "two functions become a bond": lambda host: merged(host, "bonding_slave", "fw_ver"),
    "or two ports of one device": lambda host: merged(host, "address", "ports/2/state"),
    "a pod ends": pod_ends,
    "a rename": lambda host: (host.reboot(), host.rename(host.port, "ibp0")),
    "a card in another slot": lambda host: (
        host.reboot(), host.remove(host.port),
        host.add("mlx5_0", "0000:99:00.0", guid=host.port.adapter.guid)),
    "an image of another host": lambda host: (
        host.reboot(), [host.remove(one) for one in host.ports],
        host.add("mlx5_0", "0000:99:00.0", guid=0x5555)),
    "a port is set to Ethernet": lambda host: (
        host.reboot(), vars(host.port.adapter).update(layer="Ethernet"), host.reboot()),
    "an older adapter than its switch": lambda host: cable(host, (4, "EDR"), (4, "EDR")),
    "the far end restarted an hour ago": far_end_restarts,
    "a full PCIe path": behind_a_switch,
    "a Gen5 card in a Gen4 slot": lambda host: behind_a_switch(
        host, {"speed": "16.0"}, {"speed": "16.0", "most_speed": "16.0"}),
    "an x16 card in an x8 slot": lambda host: behind_a_switch(
        host, {"width": 8}, {"width": 8, "most_width": 8}),
    "a guest's PCIe link": lambda host: behind_a_switch(
        host, {"width": 0, "speed": "Unknown"}, {}, {"speed": "2.5", "most_speed": ""}),
    "a few corrected PCIe errors": lambda host: aer(host.port, "correctable", 30),
    "many of them in a long uptime": lambda host: (host.wait(90 * DAY),
                                                   aer(host.port, "correctable", 10 ** 5)),
    "AER files that are empty": lambda host: write(host.port.adapter.bus / "aer_dev_fatal", ""),
}


@cases(*HEALTHY)
def test_healthy(name):
    host = Machine(2)
    HEALTHY[name](host)
    host.expect(0, "OK: ")
    host.reboot()
    host.expect(0, "OK: ")


BROKEN = {
    "an adapter goes": (2, "mlx5_9/1: the adapter at 0000:00:00.1 is missing", gone),
    "and no recorder runs": (2, "mlx5_1/1: the adapter at 0000:01:00.0 is missing",
                             lambda host: host.remove(host.ports[1], logged=True)),
    "all go": (2, "mlx5_0/1: the adapter",
               lambda host: (host.reboot(), [host.remove(one) for one in host.ports])),
    "another has taken its name": (2, "0000:00:00.0/1: the adapter", lambda host: (
        host.reboot(), host.remove(host.port), host.rename(host.ports[1], "mlx5_0"))),
    "an InfiniBand function's driver fails": (2, "is missing",
                                              lambda host: gone(host, "device/net")),
    "so does an Ethernet function's": (2, "is missing",
                                       lambda host: merged(host, "address", "fw_ver")),
    "the driver fails for all, and another appears": (2, "mlx5_0/1: the adapter", driver_fails),
    "a link stays down after a reboot": (2, "mlx5_0/1: the link is down", lambda host: (
        host.reboot(), vars(host.port).update(rate=None, fastest=None))),
    "another has taken its address": (2, "is missing", lambda host: (
        host.reboot(), host.remove(host.port), host.remove(host.ports[1]),
        host.add("mlx5_1", "0000:00:00.0", guid=host.ports[1].adapter.guid), host.reboot())),
    "a new card has no cable": (2, "mlx5_0/1: the link is down", lambda host: (
        host.reboot(), vars(host.port.adapter).update(guid=0x5555),
        vars(host.port).update(rate=None, fastest=None), host.reboot())),
    "a port falls back to Ethernet": (2, "mlx5_0/1: the link is down", lambda host: (
        host.reboot(), vars(host.port.adapter).update(layer="Ethernet"),
        vars(host.port).update(rate=None, fastest=None), host.reboot())),
    "a narrow slot": (1, "mlx5_9/1: PCIe x8 at 32 GT/s, not x16 at 32 GT/s (0000:12:00.0)",
                      lambda host: behind_a_switch(host, {"width": 8})),
    "a slow uplink": (1, "PCIe x16 at 2.5 GT/s, not x16 at 32 GT/s (0000:10:00.0)",
                      lambda host: behind_a_switch(host, uplink={"speed": "2.5"})),
    "a fatal PCIe error": (2, "pcie_fatal_errors +1", lambda host: aer(host.port, "fatal", 1)),
    "and a reboot": (2, "pcie_fatal_errors +1",
                     lambda host: (aer(host.port, "fatal", 1), host.reboot())),
    "one that the bridge counts": (1, "pcie_nonfatal_errors +2", lambda host: aer(
        one := behind_a_switch(host), "nonfatal", 2, one.adapter.bus.parent)),
    "a stream of corrected ones": (1, "pcie_correctable_errors",
                                   lambda host: aer(host.port, "correctable", 5000)),
    "half of what both ends enable": (1, "degraded: 4X EDR, but both ends enable 4X HDR",
                                      lambda host: cable(host, (4, "EDR"))),
    "a quarter of it": (2, "degraded: 1X HDR", lambda host: cable(host, (1, "HDR"))),
    "errors after the far end's restart": (2, "symbol_error", lambda host: (
        far_end_restarts(host), host.count(host.port, "symbol_error", 121))),
}


@cases(*BROKEN)
def test_broken_until_it_is_acknowledged(name):
    status, text, spoil = BROKEN[name]
    host = Machine(2)
    spoil(host)
    host.expect(status, text)
    assert text in host.run("links").stdout
    assert f'level="{"critical" if status == 2 else "warning"}"' in host.run("metrics").stdout
    assert host.run("metrics").stdout.endswith(f"\npmactr_check_status {status}\n")
    names = {row["device"] for row in host.json("links")}
    said = "".join(host.pmactr(f"ack {name} rate") for name in sorted(names))
    assert text.split(": ")[-1] in said.split("Silenced ", 1)[1]
    host.expect(0 if host.adapters else 3)
    host.pmactr("ack undo")
    host.expect(status, text)


def test_an_adapter_that_returns_is_not_missing_and_can_go_again():
    host = Machine(2)
    host.reboot()
    for _ in range(2):
        host.remove(host.port)
        host.expect(2, "is missing", "mlx5_0")
        host.expect(0, "", "mlx5_1")
        host.pmactr("ack 0000:00:00.0")
        host.reboot()
        host.expect(0, "1 link active, 1 port within")
        host.adapters.append(host.port.adapter)
        host.reboot()
        host.expect(0, "2 links")


def test_a_restart_of_the_far_end_is_one_loss_of_the_link():
    host = Machine()
    host.flap(host.port)
    host.count(host.port, "symbol_error", 65535, link_lost=True)
    host.expect(1, "link_downed +1")
    assert "65,535 as the link went down" in host.pmactr("links")


def test_an_accepted_rate_holds_until_the_link_has_run_faster():
    host = Machine()
    far = cable(host, (2, "HDR"))
    host.pmactr("ack")
    host.reboot()
    host.pmactr("ack")
    host.expect(0)
    for rate, status in ((4, "HDR"), 0), ((2, "HDR"), 2):
        for one in host.port, far:
            host.retrain(one, rate)
        host.expect(status)
    assert "still at fault: degraded from 4X HDR to 2X HDR" in host.pmactr("ack")
    host.expect(2)


def test_a_link_that_was_always_slow_stays_so_if_a_reboot_drops_the_peer_watch():
    host = Machine()
    cable(host, (1, "HDR"))
    host.reboot()
    host.remote, host.port.enabled, host.port.best = [], None, None
    for _ in range(2):
        host.expect(2, "degraded: 1X HDR, but both ends enable 4X HDR")
        host.reboot()
    host.port.rate = 4, "HDR"
    host.expect(0)


def mixed_host():
    """Two EDR links, an SDR one, an unused port, and an Ethernet port."""
    host = Machine(3)
    host.ports[2].rate = host.ports[2].fastest = 4, "SDR"
    unused(host)
    host.add("mlx5_e", "0000:0e:00.0", layer="Ethernet")
    return host


EXPECTED = {
    "expect 3 infiniband\nexpect 1 ethernet rate 100": None,
    "expect 2 infiniband rate 100\nexpect mlx5_[01] rate 100\nexpect 0000:02:*/1": None,
    "expect 3 infiniband rate 100": "mlx5_2/1: only 2 of 3 InfiniBand links are active at 100 Gb/s",
    "expect mlx5_2/1 rate 56.5": "mlx5_2/1: degraded: 10 Gb/s, but 56.5 is expected",
    "expect 0000:09:00.0": "mlx5_9/1: the link is down",
    "expect mlx5_*": "mlx5_9/1: the link is down",
    "expect mlx5_*\nignore mlx5_9": None,
    "expect mlx5_7/1": "mlx5_7/1: expected, but the host has no such port",
    "expect 2 ethernet": "this host: only 1 of 2 Ethernet links are active",
    "expect 3 infiniband\nignore mlx5_0": "mlx5_9/1: only 2 of 3",
    "expect mlx5_2 rate 100\ndegraded off": "mlx5_2/1: degraded",
    "expect mlx5_9\ndown warning": "mlx5_9/1: the link is down",
    "links 3": None,
    "links 4": "mlx5_9/1: only 3 of 4 InfiniBand links are active",
}


@cases(*range(len(EXPECTED)))
def test_expect(number):
    limits, text = list(EXPECTED.items())[number]
    host = mixed_host()
    host.limits(limits)
    host.expect(2 if text else 0, f"CRITICAL: {text}" if text else "OK")
    assert (text or "") in host.pmactr("links")
    host.pmactr("ack rate")
    host.expect(2 if text else 0)


def test_a_lost_link_is_named_before_the_unused_ones():
    host = mixed_host()
    host.limits("expect 3 infiniband")
    host.retrain(host.ports[1], None)
    eq([row["device"] for row in host.json("links")], ["mlx5_1"])


def test_expect_copies_a_good_host():
    host = mixed_host()
    lines = host.pmactr("expect")
    eq([line.split("  #")[0] for line in lines.splitlines()][:3],
       ["expect 3 infiniband rate 10", "expect 1 ethernet rate 100", "expect mlx5_0/1 rate 100"])
    host.limits(lines)
    host.expect(0)
    host.port.rate = host.port.fastest = 2, "EDR"
    host.expect(2, "mlx5_0/1: degraded: 50 Gb/s, but 100 is expected")


def test_a_host_with_no_adapter():
    host = Machine(0)
    host.expect(3)
    host.limits(host.pmactr("expect"))
    host.expect(0)


def test_an_ignored_port_is_shown_and_never_judged():
    host = Machine(2)
    host.limits("ignore 0000:00:00.0")
    host.count(host.watch(peer=True), "symbol_error", 500)
    host.retrain(host.port, None)
    host.expect(0, "1 link active, 1 port within limits, 1 ignored")
    eq([row["level"] for row in host.json("links")], ["note"])


def replace_cable(host, old_rate):
    far = cable(host, old_rate)
    host.retrain(host.port, old_rate)
    host.reboot()
    host.port.rate = far.rate = 4, "HDR"


HELD = {
    "errors": (2, lambda host: host.count(host.port, "symbol_error", 500)),
    "a slow spell": (2, lambda host: [host.retrain(host.port, (lanes, "EDR")) for lanes in (1, 4)]),
    "an outage": (2, lambda host: [host.retrain(host.port, rate) for rate in (None, (4, "EDR"))]),
    "an outage until a reboot": (2, lambda host: (host.retrain(host.port, None), host.wait(HOUR),
                                                  host.reboot(), setattr(host.port, "rate", EDR))),
    "an outage until a power cycle": (2, lambda host: (
        host.pmactr("record once"), host.retrain(host.port, None), host.lose_power(3 * MINUTE),
        setattr(host.port, "rate", EDR))),
    "a half-rate cable that is replaced": (0, lambda host: replace_cable(host, EDR)),
    "a quarter-rate one": (2, lambda host: replace_cable(host, (1, "HDR"))),
    "a spell at half of the rate": (2, lambda host: [host.retrain(host.port, (lanes, "EDR"))
                                                     for lanes in (2, 4)]),
    "a faster cable": (0, lambda host: (host.retrain(host.port, EDR),
                                        host.retrain(host.port, (4, "HDR")))),
    "a warning": (0, lambda host: host.count(host.port, "symbol_error", 100)),
    "errors that were never too many at once": (0, lambda host: [
        (host.count(host.port, "symbol_error", 100), host.wait(2 * HOUR)) for _ in range(3)]),
    "a link that goes with its host": (0, lambda host: (
        host.retrain(host.port, None), host.reboot(), host.retrain(host.port, (4, "EDR")))),
}


@cases(*HELD)
def test_hold_critical(name):
    status, happen = HELD[name]
    host = Machine()
    happen(host)
    host.reboot(DAY)
    host.expect(0)
    host.limits("hold critical")
    host.expect(status)
    host.pmactr("ack")
    host.expect(0)


def test_the_metrics_tell_an_outage_that_has_ended_from_one_that_lasts():
    host = Machine()
    host.limits("hold critical")
    for rate in None, EDR, None:
        host.retrain(host.port, rate)
    eq(['ended="true"' in line for line in host.pmactr("metrics").splitlines()
        if 'kind="down"' in line], [False, True])


@cases(("brief", True), ("local", True), ("mlx5_0", False), ("peer", False))
def test_files_of_metrics_with_different_selections_share_no_series(words, has_verdict):
    host = Machine()
    host.watch(peer=True)
    eq("\npmactr_check_status 0" in host.pmactr(f"metrics {words}"), has_verdict)


@cases(("FAILING", 3, "the group fec cannot be read"),
       ("SLOW_LINK", 0, "optional counters not read on 1 port"))
def test_a_group_that_was_asked_for(state, status, text):
    host = Machine()
    host.port.more = {"fec": {"state": UAPI[f"GROUP_STATE_{state}"]}}
    host.expect(status, text)


def test_without_the_module():
    host = Machine(2)
    host.reboot()
    host.loaded = False
    aer(host.port, "nonfatal", 1)
    host.expect(3, "module is not loaded")
    result = host.run("metrics")
    eq((result.returncode, result.stdout.splitlines()[-1]), (1, "pmactr_check_status 3"))
    host.limits("module optional\npcie_nonfatal_errors off\nVL15_dropped warning 1/1h")
    host.expect(0, "2 links active; no InfiniBand counters without the module")
    host.limits("")
    host.ports[1].rate = 1, "EDR"
    host.expect(2, "CRITICAL: mlx5_1/1: degraded from 4X EDR to 1X EDR")


def test_a_suspended_module_is_as_good_as_none():
    host = Machine(2)
    host.limits("expect 2 infiniband\nexpect mlx5_0")
    write(host.port.adapter.sys / "module/pmactr/parameters/suspended", "Y")
    for one in host.ports:
        one.adapter.counted = False
    for rate, status, text in (EDR, 3, "pmactr is suspended"), (None, 2, "the link is down"):
        host.port.rate = rate
        module = host.module()
        module.refuse("PORT_GET", errno.ENODEV, "pmactr is suspended", device=b"mlx5_0\0")
        module.refuse("PORT_GET", errno.ENODEV, "pmactr is suspended", device=b"mlx5_1\0")
        got, line = check(module)
        eq((got, text in line), (status, True), line)


def test_a_reason_names_the_adapter_first_and_is_short():
    host = Machine()
    host.count(host.watch(peer=True, description=b"x" * 64), "excessive_buffer_overrun_errors", 1)
    host.expect(2, "CRITICAL: mlx5_0/1: excessive_buffer_overrun_errors at the far end; ")
    host.count(host.port, "local_link_integrity_errors", 10 ** 9)
    host.expect(2, "CRITICAL: mlx5_0/1: local_link_integrity_errors; ")


def test_two_errors_get_no_advice():
    host = Machine()
    host.count(host.port, "symbol_error", 2)
    eq(host.json("links")[0]["advice"], None)


@cases(("SymbolErrorCounter=0x10", "write 'symbol_error warning 16/1h'"),
       ("PortRcvErrors = 10", "write 'port_rcv_errors warning 10/1h'"),
       ("PortXmitWait=1000", "remove this line"), ("expect 8", "'infiniband' or 'ethernet'"),
       ("expect mlx5_0 rate 400G", "not a rate"), ("ignore a,b", "one name"),
       ("hold", "'hold critical'"), ("module off", "'module optional'"))
def test_a_bad_line_says_what_to_write(line, text):
    host = Machine()
    host.limits(line)
    host.expect(3, text)


@cases(("SymbolErrorCounter", "symbol_error"), ("VL15Dropped", "VL15_dropped"),
       ("PortLoopingErrors", "rcv_looping_errors"))
def test_the_names_of_perfquery(name, counter):
    host = Machine()
    host.limits(f"{name} critical 0/1h")
    host.count(host.port, counter, 1)
    host.expect(2)


@cases("mlx5_0/1 local", "peer", "name leaf ports 7")
def test_an_ack_of_one_end_covers_both_and_no_other_port(words):
    host = Machine()
    for one in host.port, host.watch(peer=True), host.watch(remote_port=8):
        host.count(one, "symbol_error", 500)
    eq(host.pmactr(f"ack {words}").count("Silenced"), 2)
    eq([row["remote_port"] for row in host.json("links")], [8])
    eq(host.pmactr(f"ack undo {words}").count("Took back"), 2)
    eq(len(host.json("links")), 2)


def test_an_ack_has_a_note_and_confirms_a_repair():
    host = Machine()
    host.port.totals["port_rcv_data"] = 7
    host.count(host.port, "symbol_error", 500)
    host.module().run("pmactr", "ack", "note", "new\tcable", "symbol_error=900")
    host.wait(90 * MINUTE)
    host.port.totals["port_rcv_data"] += 10 ** 9
    said = r"mlx5_0/1: acknowledged: new\x09cable symbol_error=900"
    assert host.pmactr("log").endswith(f"{said}\n") and said in host.pmactr("ack list")
    assert "clean for 90 min since the ack, over 4.0GB of traffic" in host.pmactr("links all")
    host.count(host.port, "symbol_error", 1)
    assert "clean" not in host.pmactr("links all")
    eq(host.findings()[0].split(",")[0], "symbol_error +1")


def test_a_link_that_was_slow_since_its_ack_is_not_clean():
    host = Machine()
    host.pmactr("ack")
    for rate in (1, "EDR"), EDR:
        host.retrain(host.port, rate)
    assert "clean" not in host.pmactr("links all")


def test_an_accepted_rate_does_not_come_back():
    host = Machine()
    host.retrain(host.port, (1, "EDR"))
    host.pmactr("ack rate")
    assert "was degraded" in host.pmactr("links since 1h")
    host.retrain(host.port, EDR)
    host.reboot(32 * DAY)
    host.wait(HOUR)
    host.retrain(host.port, (1, "EDR"))
    host.pmactr("record once")
    host.expect(2)


@cases("ack", "record once")
def test_nor_does_an_accepted_pcie_link(witness):
    host = Machine()
    one = behind_a_switch(host, {"width": 4})
    for width, words in (4, "ack rate"), (4, "record once"), (4, "ack"), (16, witness):
        pcie(one.adapter.bus, width)
        host.wait(MINUTE)
        host.pmactr(words)
        host.expect(0)
    pcie(one.adapter.bus, 4)
    host.expect(2 if witness == "record once" else 1)


def test_a_virtual_function_is_no_expected_link():
    host = Machine(2)
    write(host.port.adapter.bus / "physfn", "")
    host.limits("expect 2 infiniband\nexpect 1 ethernet")
    host.expect(2, "only 1 of 2")
    eq(host.pmactr("metrics").count("\npmactr_finding{"), 1)


def test_a_virtual_function_is_judged_if_it_is_asked_about_or_alone():
    host = Machine()
    pod_ends(host)
    host.expect(0, "1 ignored")
    host.expect(2, "the link is down", "mlx5_9")
    host.limits("expect mlx5_9")
    host.expect(2, "mlx5_9/1: the link is down")
    host.limits("")
    host.remove(host.port)
    host.expect(2, "mlx5_9/1: the link is down")


def test_a_glob_does_not_ask_for_a_retired_adapter():
    host = Machine(2)
    gone(host)
    host.pmactr("ack mlx5_9")
    for limits, status in ("expect mlx5_*", 0), ("expect mlx5_9", 2):
        host.limits(limits)
        host.expect(status)


def test_an_expected_rate_is_good_enough():
    host = Machine()
    cable(host, (2, "HDR"))
    for limits in "expect 1 infiniband rate 100", "expect mlx5_0 rate 100":
        host.limits(limits)
        host.expect(0)
