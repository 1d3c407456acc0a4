# SPDX-License-Identifier: GPL-2.0
"""The module's netlink attributes, made from the facts that a test cares about."""
import re
import struct
from pathlib import Path

TOP = Path(__file__).resolve().parents[6]
UAPI = {name.removeprefix("PMACTR_"): value
        for body in re.findall(r"^enum \w+ {(.*?)}",
                               (TOP / "include/uapi/rdma/pmactr_netlink.h").read_text(),
                               re.M | re.S)
        for value, name in enumerate(re.findall(r"\w+", body))}

LANE_MBPS = {"SDR": 2500, "EDR": 25000, "HDR": 50000, "NDR": 100000}
STATES = ["probing", "ok", "link_down", "failing"]
COUNTERS = {
    **dict.fromkeys("""symbol_error link_error_recovery link_downed port_rcv_errors
        port_rcv_remote_physical_errors port_rcv_switch_relay_errors port_xmit_discards
        port_xmit_constraint_errors port_rcv_constraint_errors local_link_integrity_errors
        excessive_buffer_overrun_errors VL15_dropped""".split(), ("ERROR", "EVENTS")),
    "port_xmit_wait": ("CONGESTION", "TICKS"),
    "qp1_dropped": ("ERROR", "EVENTS"),
    **{f"port_{way}_data": ("TRAFFIC", "DATA") for way in ("xmit", "rcv")},
    **{f"{what}_{way}_packets": ("TRAFFIC", "PACKETS")
       for what in ("port", "unicast", "multicast") for way in ("xmit", "rcv")},
}

OPTIONAL = {
    **{f"xmit_{why}_discards": ("ERROR", "PACKETS", "port_xmit_discards")
       for why in ("inactive", "neighbor_mtu", "lifetime", "hoq")},
    "fec_uncorrectable_blocks": ("ERROR", "EVENTS"),
    **{f"fec_corrected_{what}": ("CORRECTION", "EVENTS")
       for what in ("blocks", "symbols", "lane0", "lane1", "lane2", "lane3")},
}


def u32(value):
    return struct.pack("I", value)


def u64(value):
    return None if value is None else struct.pack("Q", value)


def port_set(ports):
    return sum(1 << number for number in ports).to_bytes(32, "little")


def attribute(kind, payload):
    return struct.pack("HH", 4 + len(payload), kind) + payload + bytes(-len(payload) % 4)


def zero_padding(data):
    """libmnl may leave old bytes between attributes, which would spoil a comparison."""
    if not data:
        return data
    length, kind = struct.unpack_from("HH", data)
    return attribute(kind, data[4:length]) + zero_padding(data[(length + 3) & ~3:])


def encode(**values):
    """An int is a u32, a bool a flag and a set a set of ports. None is left out."""
    forms = {int: u32, bool: lambda _: b"", set: port_set, bytes: bytes,
             str: lambda text: text.encode(errors="surrogateescape") + b"\0"}
    return b"".join(attribute(UAPI[f"A_{name.upper()}"], forms[type(value)](value))
                    for name, value in values.items() if value is not None and value is not False)


def nest(of="counter", inside=b"", within="", **values):
    nested = 0x8000
    return attribute(UAPI[f"A_{within}{of.upper()}"] | nested,
                     encode(**{f"{of}_{name}": value for name, value in values.items()}) + inside)


def link(lanes=4, speed="EDR", best=None, state="active", **more):
    """With best, such as (4, "HDR"), it is degraded or has been up. With no lanes it is down."""
    if not lanes:
        return nest("link", state="down", phys_state=more.get("phys_state", "polling"),
                    best_lanes=best and best[0], best_speed=best and best[1])
    return nest("link", state=state, phys_state="link_up", lanes=lanes, speed=speed,
                mbps=lanes * LANE_MBPS[speed], degraded=bool(best), best_lanes=best and best[0],
                best_speed=best and best[1], **more)


def schema(counters={**COUNTERS, **OPTIONAL}, states=STATES):
    return b"".join([*(nest(name=name, kind=UAPI[f"KIND_{kind}"], unit=UAPI[f"UNIT_{unit}"],
                            parent=parent[0] if parent else None)
                       for name, (kind, unit, *parent) in counters.items()),
                     *(encode(state_name=name) for name in states)])


def port(number=1, totals={}, *, device="sim0", state="ok", age_ms=0, data_octets=4, guid=None,
         lower_bound=(), widths={}, start_time_ms=None, initial={}, rise_age_ms={}, saturated=(),
         link=b"", fec={}, **more):
    """A local port or, with a lid, a remote one. The state is a name or a number."""
    def counters(names, within=""):
        return b"".join(
            nest(within=within, name=name, total=u64(total), width=widths.get(name, 64),
                 lower_bound=name in lower_bound, initial=u64(initial.get(name)),
                 rise_age_ms=u64(rise_age_ms.get(name)), saturated=name in saturated)
            for name, total in totals.items() if name in names)

    groups = b""
    for group, start, facts in (0, "xmit_", {}), (1, "fec_", fec):
        inside = counters([name for name in OPTIONAL if name.startswith(start)], "GROUP_")
        if inside or facts:
            groups += nest("group", inside, id=group,
                           **{"state": 1, "start_time_ms": u64(start_time_ms), **facts})

    state = STATES.index(state) if state in STATES else state
    return encode(device=device, port=number, state=state, age_ms=u64(age_ms),
                  data_octets=data_octets, guid=u64(guid or None), start_time_ms=u64(start_time_ms),
                  **more) + link + counters(totals.keys() - OPTIONAL.keys()) + groups


def event(id, kind, number=1, *, device="sim0", guid=None, link=b"", time_ms=0, age_ms=0, lost=None,
          counter=None, count=None, old_guid=None, old_lid=None, **more):
    return encode(device=device, port=number, guid=u64(guid), **more) + link + nest(
        "event", id=u64(id), type=UAPI[f"EVENT_{kind.upper()}"], time_ms=u64(time_ms),
        age_ms=u64(age_ms), lost=u64(lost), counter=counter, count=u64(count),
        old_guid=u64(old_guid), old_lid=old_lid)


def watch(state="ok", **more):
    return encode(device="sim0", port=1, state=STATES.index(state), **more)
