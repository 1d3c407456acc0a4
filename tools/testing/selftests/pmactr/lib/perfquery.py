# SPDX-License-Identifier: GPL-2.0
"""The output of infiniband-diags."""
import re
import runpy
from pathlib import Path

NAMES = {
    "symbol_error": "SymbolErrorCounter",
    "link_error_recovery": "LinkErrorRecoveryCounter",
    "link_downed": "LinkDownedCounter",
    "port_rcv_errors": "PortRcvErrors",
    "port_rcv_remote_physical_errors": "PortRcvRemotePhysicalErrors",
    "port_rcv_switch_relay_errors": "PortRcvSwitchRelayErrors",
    "port_xmit_discards": "PortXmitDiscards",
    "port_xmit_constraint_errors": "PortXmitConstraintErrors",
    "port_rcv_constraint_errors": "PortRcvConstraintErrors",
    "local_link_integrity_errors": "LocalLinkIntegrityErrors",
    "excessive_buffer_overrun_errors": "ExcessiveBufferOverrunErrors",
    "VL15_dropped": "VL15Dropped",
    "port_xmit_wait": "PortXmitWait",
    "qp1_dropped": "QP1Dropped",
    "port_xmit_data": "PortXmitData",
    "port_rcv_data": "PortRcvData",
    "port_xmit_packets": "PortXmitPkts",
    "port_rcv_packets": "PortRcvPkts",
    "unicast_xmit_packets": "PortUnicastXmitPkts",
    "unicast_rcv_packets": "PortUnicastRcvPkts",
    "multicast_xmit_packets": "PortMulticastXmitPkts",
    "multicast_rcv_packets": "PortMulticastRcvPkts",
}

# By perfquery's option, as pmactr-hwcheck has them. The simulator's links have four lanes.
_HWCHECK = runpy.run_path(str(Path(__file__).resolve().parents[4] / "pmactr/pmactr-hwcheck.py"))
OPTIONAL = {option: {name: theirs for name, theirs in names.items()
                     if not re.search(r"lane([4-9]|1\d)$", name)}
            for option, names in _HWCHECK["OPTIONAL"].items()}


def fields(text):
    pairs = (line.split(":", 1) for line in text.splitlines() if ":." in line)
    return {name: value.lstrip(".") for name, value in pairs}
