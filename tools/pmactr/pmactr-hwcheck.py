#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Compare pmactr with perfquery and counters/, and print a report for a bug tracker."""
from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, Dict, NamedTuple

Counters = Dict[str, int]
MODULE = Path("/sys/module/pmactr")


# What perfquery calls the optional counters, by its option.
OPTIONAL = {
    "-E": {"rcv_local_physical_errors": "PortLocalPhysicalErrors",
           "rcv_malformed_packet_errors": "PortMalformedPktErrors",
           "rcv_buffer_overrun_errors": "PortBufferOverrunErrors",
           "rcv_dlid_mapping_errors": "PortDLIDMappingErrors",
           "rcv_vl_mapping_errors": "PortVLMappingErrors",
           "rcv_looping_errors": "PortLoopingErrors"},
    "-D": {"xmit_inactive_discards": "PortInactiveDiscards",
           "xmit_neighbor_mtu_discards": "PortNeighborMTUDiscards",
           "xmit_lifetime_discards": "PortSwLifetimeLimitDiscards",
           "xmit_hoq_discards": "PortSwHOQLifetimeLimitDiscards"},
    "-T": {"sync_header_errors": "SyncHeaderErrorCounter",
           "unknown_blocks": "UnknownBlockCounter",
           "fec_corrected_blocks": "PortFECCorrectableBlockCtr",
           "fec_uncorrectable_blocks": "PortFECUncorrectableBlockCtr",
           "fec_corrected_symbols": "PortFECCorrectedSymbolCtr",
           **{f"fec_corrected_lane{n}": f"FECCorrectableSymbolCtrLane{n}" for n in range(12)}},
}


class Sample(NamedTuple):
    """pmactr's totals, and each other source just before and just after them."""
    before: dict[str, Counters]
    pmactr: dict[str, Any]
    after: dict[str, Counters]


def text(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return "?"


def pmactr(*target: str) -> list[dict[str, Any]]:
    shown = subprocess.run(["pmactr", "-j", "show", *target], stdout=subprocess.PIPE, check=True)
    return [port for port in json.loads(shown.stdout) if "remote_port" not in port]


def plain(name: str) -> str:
    """PortUnicastRcvPkts and unicast_rcv_packets are the same counter."""
    name = name.lower().replace("_", "").replace("pkts", "packets")
    return re.sub("^port|counter$", "", name)


def parse(output: str | None) -> Counters:
    return {plain(name): int(value)
            for name, value in re.findall(r"^(\w+):\.+(\d+)$", output or "", re.M)}


def add_fire_code(values: Counters, lanes: int) -> None:
    """Without Reed-Solomon, the same counters are blocks, and each lane has its own."""
    for name, field in (("fec_corrected_blocks", "FECCorrectableBlockCtrLane"),
                        ("fec_uncorrectable_blocks", "FECUncorrectableBlockCtrLane")):
        each = [values.get(plain(f"{field}{n}"), -1) for n in range(lanes)]
        if -1 in each:
            return
        values[plain(OPTIONAL["-T"][name])] = min(sum(each), 0xffffffff)
        if name == "fec_corrected_blocks":
            values.update((plain(f"FECCorrectableSymbolCtrLane{n}"), count)
                          for n, count in enumerate(each))


class Port:
    def __init__(self, shown: dict[str, Any]) -> None:
        self.device, self.number = shown["device"], str(shown["port"])
        self.name = f"{self.device}/{self.number}"
        self.widths: Counters = shown["widths"]
        self.groups: dict[str, Any] = shown.get("groups", {})
        self.root = Path("/sys/class/infiniband", self.device)
        self.path = self.root / "ports" / self.number

    def perfquery(self, *options: str, mask: str = "") -> str | None:
        return self.ask("perfquery", *options, mask=mask)

    def ask(self, tool: str, *options: str, mask: str = "") -> str | None:
        lid = text(self.path / "lid")
        command = [tool, "-C", self.device, "-P", self.number, *options, lid, self.number]
        if lid in ("?", "0x0") or text(self.path / "link_layer") != "InfiniBand":
            return None
        try:
            return subprocess.run(command + mask.split(), capture_output=True, text=True,
                                  timeout=30, check=True).stdout
        except (OSError, subprocess.SubprocessError):
            return None

    def optional(self) -> dict[str, int | None]:
        found: dict[str, int | None] = {}
        for option, fields in OPTIONAL.items():
            if fields.keys() & self.widths.keys():
                values = parse(self.perfquery(option))
                add_fire_code(values, sum("_lane" in name for name in self.widths))
                found.update((name, values.get(plain(fields[name])))
                             for name in fields if name in self.widths)
        return found

    def served(self) -> set[str]:
        """The files of counters/ for which pmactr may answer, and which so prove nothing."""
        debug = Path("/sys/kernel/debug/pmactr", self.device, "ports", self.number, "counters")
        rows = [line.split() for line in text(debug).splitlines()[1:]]
        names = {row[0] for row in rows if row[-2] != "0"}
        if text(MODULE / "parameters/totals_in_counters") == "Y":
            names.update(name for name in self.widths if not name.endswith(("_data", "_packets")))
        return names

    def sources(self) -> dict[str, Counters]:
        files = {name: text(self.path / "counters" / name)
                 for name in self.widths.keys() - self.served()}
        narrow, wide = parse(self.perfquery()), parse(self.perfquery("-x"))
        # From PortCounters, perfquery prints VL15Dropped in place of QP1Dropped.
        narrow.pop("qp1dropped", None)
        queried = {name: (wide if width == 64 else narrow).get(plain(name))
                   for name, width in self.widths.items()}
        queried.update(self.optional())
        return {"perfquery": {name: value for name, value in queried.items() if value is not None},
                "counters/": {name: int(value) for name, value in files.items() if value.isdigit()}}

    def sample(self) -> Sample:
        before, start = self.sources(), time.monotonic()
        while True:
            asked_ms = (time.monotonic() - start) * 1000
            [shown] = pmactr(self.name)
            fec = shown.get("groups", {}).get("fec", {}).get("age_ms") or 0
            # Allow for the time that a sweep takes. FEC is read at every eighth interval.
            if max(shown["age_ms"], fec) + 50 < asked_ms or asked_ms > (15000 if fec else 5000):
                return Sample(before, shown, self.sources())
            time.sleep(0.05)


def rise(first: Sample, last: Sample, source: str, name: str) -> tuple[int, int] | None:
    """The least and the most it can have risen between pmactr's readings."""
    values = [side[source][name] for sample in (first, last)
              for side in (sample.before, sample.after) if name in side[source]]
    if len(values) < 4 or values != sorted(values):
        return None
    return values[2] - values[1], values[3] - values[0]


def describe_replies(port: Port) -> None:
    """The raw replies too, since they can settle what the manual lists as not verified."""
    for name, group in port.groups.items():
        print(f"group {name}:", ", ".join(f"{key} {value}" for key, value in group.items()))
    for option, wanted in ("-c", "Option|Tick"), ("-T", "."):
        fields = re.findall(r"^(\w+):\.+(\w+)$", port.perfquery(option) or "", re.M)
        print(f"perfquery {option}:", *([f"{field}={value}" for field, value in fields
                                         if re.search(wanted, field)] or ["no answer"]))
    mode = re.search(r"FECModeActive:\.+(\w+)", port.ask("smpquery", "portinfoextended") or "")
    print("FEC mode", int(mode[1], 0) if mode else "not told")


def compare(port: Port, first: Sample, last: Sample) -> str:
    """Return what is wrong, or nothing."""
    transport = text(port.path / "pma_status/transport")
    judge = "counters/" if transport == "direct" else "perfquery"
    debug = Path("/sys/kernel/debug/pmactr", port.device, "ports", port.number)
    print(f"\n{port.name}: driver {(port.root / 'device/driver').resolve().name},",
          *(f"{name} {text(port.root / name)!a}," for name in ("hca_type", "board_id", "fw_ver")),
          f"{text(port.path / 'link_layer')}, link {text(port.path / 'state')}")
    print(f"state {last.pmactr['state']}, transport {transport}, judged against {judge}")
    print("stats:", ", ".join(line for line in text(debug / "stats").splitlines()
                              if not line.endswith(" 0") or line.startswith("cap_mask")))
    describe_replies(port)
    print(f"{'counter':31} {'bits':>4} {'total':>20} {'rose by':>12} {'perfquery':>25} "
          f"{'counters/':>25}")

    verdicts = []
    for name, width in port.widths.items():
        total = last.pmactr["counters"][name]
        gain = total - first.pmactr["counters"][name]
        ranges = {source: rise(first, last, source, name) for source in first.before}
        bounds = ranges[judge]
        verdicts.append("DIFFERS" if gain < 0 else "not compared" if bounds is None else
                        "ok" if bounds[0] <= gain <= bounds[1] else "DIFFERS")
        cells = ("-" if span is None else "..".join(map(str, sorted(set(span))))
                 for span in ranges.values())
        print(f"{name:31} {width:4} {total:20} {gain:12}", *(f"{cell:>25}" for cell in cells),
              verdicts[-1] + (", lower bound" if name in last.pmactr["lower_bound"] else ""))
    for line in text(debug / "errors").splitlines()[-5:]:
        print("error:", line)
    return ("a total differs" if "DIFFERS" in verdicts else
            f"its state is {last.pmactr['state']}" if last.pmactr["state"] != "ok" else
            "" if "ok" in verdicts else f"{judge} gave nothing to compare with")


def survives_reset(port: Port, before: Sample) -> bool:
    sent = port.perfquery("-R", mask="0x0001") is not None
    after = port.sample().pmactr["counters"]
    held = all(after[name] >= total for name, total in before.pmactr["counters"].items())
    print("reset:", "perfquery failed" if not sent else "no total fell" if held else "A TOTAL FELL")
    return sent and held


def check(args: argparse.Namespace) -> bool:
    shown = pmactr(*args.target.split())
    print("pmactr", text(MODULE / "version"), "on Linux", os.uname().release, os.uname().machine)
    print(*(f"{path.name}={text(path)}" for path in sorted(MODULE.glob("parameters/*"))))
    ports, faults = [], []
    for one in shown:
        name = f"{one['device']}/{one['port']}"
        if one["state"] == "link_down":
            print(f"{name}: not compared, since its link is down or not active")
        elif one["counters"]:
            ports.append(Port(one))
        else:
            faults.append(f"{name}: never read, {one['state']}")

    firsts = [port.sample() for port in ports]
    time.sleep(args.seconds)
    for port, first in zip(ports, firsts):
        last = port.sample()
        fault = compare(port, first, last)
        if args.reset and not survives_reset(port, last):
            fault = fault or "the reset failed"
        faults += [f"{port.name}: {fault}"] if fault else []
    if not ports and not faults:
        faults.append("no counted port has a link")
    print("\nresult:", f"FAIL ({'; '.join(faults)})" if faults else "PASS")
    return not faults


def main() -> int:
    parser = argparse.ArgumentParser(prog="pmactr-hwcheck", description=__doc__)
    parser.add_argument("target", nargs="?", default="", metavar="DEV[/PORT]")
    parser.add_argument("--seconds", type=int, default=5, help="how long to watch (default 5)")
    parser.add_argument("--reset", action="store_true",
                        help="also clear the hardware's symbol error counter")
    args = parser.parse_args()
    if args.seconds < 0:
        parser.error("--seconds cannot be negative")
    try:
        return 0 if check(args) else 1
    except FileNotFoundError:
        print("pmactr-hwcheck: the pmactr command is not installed", file=sys.stderr)
    except subprocess.CalledProcessError:
        pass  # pmactr has said why
    return 2


if __name__ == "__main__":
    sys.exit(main())
