# SPDX-License-Identifier: GPL-2.0
"""The module's netlink attributes, made from the facts that a test cares about."""
import os
import re
import struct
import subprocess
import tempfile
from pathlib import Path

TOP = Path(__file__).resolve().parents[6]
UAPI = {name.removeprefix("PMACTR_"): value
        for body in re.findall(r"^enum \w+ {(.*?)}",
                               (TOP / "include/uapi/rdma/pmactr_netlink.h").read_text(),
                               re.M | re.S)
        for value, name in enumerate(re.findall(r"\w+", body))}

LANE_MBPS = {"SDR": 2500, "QDR": 10000, "EDR": 25000, "HDR": 50000, "NDR": 100000}
UPTIME_MS = 40 * 86400000
STATES = ["probing", "ok", "link_down", "failing"]


def _module_table():
    """Compile the module's pma/counters.c, and return each group's counters by name."""
    here, module = Path(__file__).resolve().parent, TOP / "drivers/infiniband/pmactr"
    with tempfile.TemporaryDirectory() as scratch:
        # What these kernel headers declare is in the stubs.
        Path(scratch, "linux").mkdir()
        for header in "bitops.h", "bits.h":
            Path(scratch, "linux", header).touch()
        subprocess.run(["cc", f"-I{here.parent}/pma/stubs", f"-I{scratch}", f"-I{module}",
                        f"-I{TOP}/include", "-include", "compat/compat.h", "-o", f"{scratch}/print",
                        here / "print_counters.c", module / "pma/counters.c"], check=True)
        lines = subprocess.check_output([f"{scratch}/print"], text=True).splitlines()

    def word(prefix, number):
        return [name for name in UAPI if name.startswith(prefix)][int(number)].removeprefix(prefix)

    groups = {}
    for group, name, kind, unit, *parent in map(str.split, lines):
        groups.setdefault(group, {})[name] = word("KIND_", kind), word("UNIT_", unit), *parent
    return groups


GROUPS = _module_table()
COUNTERS = GROUPS.pop("standard")
OPTIONAL = {name: facts for group in GROUPS.values() for name, facts in group.items()}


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


def link(lanes=4, speed="EDR", best=None, state="active", fastest=None, **more):
    """With best, such as (4, "HDR"), it is degraded or has been up. With no lanes it is down."""
    if fastest:
        more.update(fastest_lanes=fastest[0], fastest_speed=fastest[1],
                    fastest_mbps=fastest[0] * LANE_MBPS[fastest[1]])
    if not lanes:
        return nest("link", state="down", **{"phys_state": "polling", **more},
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
                 lower_bound=name in lower_bound, initial=u64(initial.get(name) or None),
                 rise_age_ms=u64(rise_age_ms.get(name)), saturated=name in saturated)
            for name, total in totals.items() if name in names)

    groups = b""
    for group, facts in ("details", {}), ("fec", fec):
        inside = counters(GROUPS[group], "GROUP_")
        times = {"start_time_ms": u64(start_time_ms), "age_ms": u64(age_ms)} if inside else {}
        if inside or facts:
            groups += nest("group", inside, id=UAPI[f"GROUP_{group.upper()}"],
                           **{"state": UAPI["GROUP_STATE_OK"], **times, **facts})

    state = STATES.index(state) if state in STATES else state
    return encode(device=device, port=number, state=state, age_ms=u64(age_ms),
                  data_octets=data_octets, guid=u64(guid or None), start_time_ms=u64(start_time_ms),
                  **more) + link + counters(totals.keys() - OPTIONAL.keys()) + groups


def event(id, kind, number=1, *, device="sim0", guid=None, link=b"", time_ms=0, age_ms=0,
          growing_ms=0, lost=None, counter=None, count=None, old_guid=None, old_lid=None, facts={},
          **more):
    grown_at = int(os.environ.get("UPTIME_MS", UPTIME_MS)) - age_ms
    return encode(device=device, port=number, guid=u64(guid), **more) + link + nest(
        "event", id=u64(id), type=UAPI[f"EVENT_{kind.upper()}"], time_ms=u64(time_ms),
        age_ms=u64(age_ms), made_at_ms=u64(grown_at - growing_ms), grown_at_ms=u64(grown_at),
        lost=u64(lost), counter=counter, count=u64(count), old_guid=u64(old_guid), old_lid=old_lid,
        **{name: u64(value) if type(value) is int else value for name, value in facts.items()})


def watch(state="ok", **more):
    return encode(device="sim0", port=1, state=STATES.index(state), **more)
