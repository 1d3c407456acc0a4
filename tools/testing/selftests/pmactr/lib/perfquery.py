# SPDX-License-Identifier: GPL-2.0
"""The output of infiniband-diags."""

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

# By perfquery's option. -T has these names with RS-FEC.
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
           **{f"fec_corrected_lane{n}": f"FECCorrectableSymbolCtrLane{n}" for n in range(4)}},
}


def fields(text):
    pairs = (line.split(":", 1) for line in text.splitlines() if ":." in line)
    return {name: value.lstrip(".") for name, value in pairs}
