# SPDX-License-Identifier: GPL-2.0
"""No reboot, rename, change of the clock or trouble elsewhere loses a verdict, or invents one."""
from hosts import DAY, HOUR, MINUTE, store
from ktap import cases, eq
from machine import Machine, clock


def test_two_flaps_a_reboot_and_a_third():
    host = Machine()
    host.flap(host.port)
    host.flap(host.port)
    host.reboot(2 * HOUR)
    host.expect(0)
    host.flap(host.port)
    host.expect(2, "link_downed +3")
    host.reboot(11 * HOUR)
    host.expect(0)


@cases(0, -DAY, -20000 * DAY)
def test_a_reboot_acquits_no_link_whatever_the_clock_says(step):
    host = Machine()
    host.count(host.port, "symbol_error", 9000)
    host.reboot()
    host.set_clock(step)
    host.expect(2, "symbol_error +9,000")
    host.wait(HOUR)
    host.expect(0)
    assert "+9,000" in host.pmactr("links")


def test_a_clock_that_was_wrong_at_boot_does_no_harm_once_it_is_set():
    host = Machine()
    host.count(host.port, "symbol_error", 9000)
    host.reboot()
    host.set_clock(9000 * DAY)
    host.pmactr("record once")
    host.set_clock(-9000 * DAY)
    host.reboot()
    host.expect(2)


def test_the_errors_of_a_far_end_stay_while_it_is_not_watched():
    host = Machine()
    host.count(host.watch(peer=True), "symbol_error", 500)
    host.reboot()
    host.remote.clear()
    host.expect(2, '"leaf" port 7: symbol_error +500')
    host.pmactr("ack mlx5_0/1")
    host.expect(0, "1 far end not watched")


def test_a_new_card_or_far_end_starts_clean():
    host = Machine()
    far = host.watch(peer=True)
    for one in host.port, far:
        host.count(one, "symbol_error", 500)
    host.reboot()
    host.port.adapter.guid, far.node["remote_port"] = 0x9999, 8
    host.expect(0)


def test_a_link_that_comes_up_narrower_is_degraded():
    host = Machine()
    host.reboot()
    host.port.rate = host.port.fastest = 2, "EDR"
    for _ in range(2):
        host.expect(2, "degraded from 4X EDR to 2X EDR")
        eq(host.json("show")[0]["link"]["degraded"], True)
        host.reboot()
    eq(host.pmactr("log").count("2X EDR, 50 Gb/s, DEGRADED from 4X EDR"), 1)


def test_on_another_cable_it_is_not():
    host = Machine()
    far = host.watch(peer=True)
    host.reboot()
    far.node["guid"] = 0x78
    host.port.rate = host.port.fastest = far.rate = far.fastest = 4, "QDR"
    for _ in range(2):
        host.expect(0)
        host.reboot()


@cases((3, 0), (4, 1), (121, 2))
def test_an_ack_holds_over_a_reboot_and_covers_nothing_later(later, status):
    host = Machine()
    host.count(host.port, "symbol_error", 5000)
    host.pmactr("ack")
    host.count(host.port, "symbol_error", later)
    eq(len(host.log), 1, "one entry has errors from both sides of the ack")
    host.reboot()
    host.expect(status)


def test_acks_and_marks_follow_a_rename():
    host = Machine()
    host.count(host.port, "symbol_error", 500)
    host.count(host.watch(peer=True), "symbol_error", 500)
    host.pmactr("ack")
    host.pmactr("mark job")
    host.rename(host.port, "ibp0")
    host.expect(0)
    eq([shown["since"] for shown in host.json("show since job")], ["mark"] * 2)


@cases("failing", "not found")
def test_an_ack_covers_a_far_end_that_cannot_be_read(how):
    host = Machine()
    far = host.watch(peer=True)
    host.count(far, "symbol_error", 500)
    if how == "failing":
        far.state = "failing"
    else:
        host.remote.clear()
        host.watch(peer=True, lid=0, guid=0, description=None, remote_port=None).state = "probing"
    host.pmactr("ack mlx5_0/1")

    far.state, host.remote = "ok", [far]
    host.count(far, "port_rcv_errors", 9000, unread_ms=MINUTE)
    host.expect(0)
    host.wait(HOUR)
    host.count(far, "port_rcv_errors", 9000, unread_ms=MINUTE)
    host.expect(2, "port_rcv_errors +9,000")


def test_a_retired_port_stays_retired_until_it_is_used_again():
    host = Machine()
    far = host.watch()
    host.retrain(far, None)
    host.expect(2, "down", "name leaf ports 7")
    host.pmactr("ack name leaf")
    host.reload()
    far.fastest = 4, "EDR"
    host.expect(0, "", "name leaf")
    host.retrain(far, (4, "EDR"))
    host.retrain(far, None)
    host.expect(2, "down", "name leaf")


@cases(False, True)
def test_a_lid_watch_learns_its_guid(acked):
    host = Machine()
    far = host.watch(guid=0, description=None)
    host.count(far, "symbol_error", 500)
    if acked:
        host.pmactr("ack lid 12")
    far.node.update(guid=0x77, description=b"leaf")
    host.expect(0 if acked else 2, "", "lid 12")


def test_a_group_that_was_off_at_the_last_ack():
    host = Machine()
    host.count(host.port, "fec_uncorrectable_blocks", 500)
    host.pmactr("ack")
    del host.port.totals["fec_uncorrectable_blocks"]
    host.wait(MINUTE)
    host.pmactr("ack")
    host.port.totals["fec_uncorrectable_blocks"] = 500
    host.expect(0)
    host.count(host.port, "fec_uncorrectable_blocks", 451)
    host.expect(1, "+451,")


@cases(-30000, 2 * HOUR)
def test_the_clock_is_set(step):
    host = Machine()
    host.count(host.port, "symbol_error", 500)
    host.pmactr("ack note first")
    host.pmactr("mark job")
    host.set_clock(step)
    host.count(host.port, "port_rcv_errors", 9000)
    eq([entry["counter"] for entry in host.json("log since job") if entry["event"] == "rise"],
       ["port_rcv_errors"])
    host.pmactr("ack note second")
    eq([ack["note"] for ack in host.json("ack list")], ["second"])
    host.expect(0)


def test_a_port_that_is_watched_twice_counts_once():
    host = Machine(2)
    views = [host.watch(through) for through in host.ports]
    for view in views:
        host.count(view, "symbol_error", 100)
    host.reboot()
    host.expect(1, "+100,", "name leaf")


def test_errors_that_the_log_may_have_lost_are_no_mere_warning():
    host = Machine()
    host.count(host.port, "symbol_error", 5000)
    host.wait(MINUTE)
    host.count(host.port, "symbol_error", 4)
    recorded = host.log.pop(0)
    host.expect(3, "too full")
    host.log.insert(0, recorded)
    host.pmactr("record once")
    del host.log[0]
    host.expect(2)


def test_links_tells_what_happened_in_a_period():
    host = Machine()
    host.pmactr("mark before")
    host.retrain(host.port, (1, "EDR"))
    host.count(host.port, "symbol_error", 500)
    host.wait(20 * MINUTE)
    host.pmactr("mark during")
    host.wait(10 * MINUTE)
    host.retrain(host.port, (4, "EDR"))
    host.pmactr("mark after")
    host.wait(DAY)

    slow = "was degraded from 4X EDR to 1X EDR for %d min"
    eq(host.findings("since before"),
       [slow % 30, "symbol_error +500, last 24 h ago (limit 120 in 60 min)"])
    eq((host.findings("since during"), host.findings("since after")), ([slow % 10], []))
    host.retrain(host.port, None)
    eq(host.findings("since during until after"), [slow % 10])
    host.wait(8000)
    host.retrain(host.port, (4, "EDR"))
    eq(host.findings("since 1h"),
       ["the link was down for 10 s", "link_downed +1, last 11 s ago (limit 0 in 60 min)"])


def test_a_watch_that_moves_to_another_adapter_keeps_its_past():
    host = Machine(2)
    host.count(host.watch(), "symbol_error", 5000)
    host.wait(10 * MINUTE)
    host.remote.clear()
    far = host.watch(host.ports[1])
    host.count(far, "symbol_error", 1)
    host.expect(2, "+5,001", "name leaf")


def test_a_port_that_went_down_long_before_a_reboot():
    host = Machine()
    far = host.watch()
    host.count(far, "link_downed", 1)
    far.rate = None
    host.reboot(DAY)
    host.expect(2, "the link is down", "name leaf")


def test_an_ack_of_release_0_1_retires_no_local_port():
    host = Machine()
    host.retrain(host.port, None)
    host.add("mlx5_1", "0000:01:00.0")
    store("acks", f"{clock('WALL_MS')}\nmlx5_0\t1\t0\t0\t0\t-1\t{clock('WALL_MS')}\t1\t1\t\n")
    host.expect(2, "the link is down")
