/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
#ifndef _UAPI_RDMA_PMACTR_NETLINK_H
#define _UAPI_RDMA_PMACTR_NETLINK_H

#define PMACTR_GENL_NAME	"pmactr"
#define PMACTR_GENL_VERSION	1
#define PMACTR_MCGRP_EVENTS	"events"

#define PMACTR_MAX_LID		0xbfff
#define PMACTR_MAX_PORT		254
#define PMACTR_MAX_WATCHED	65536
#define PMACTR_MAX_SL		15
#define PMACTR_MIN_INTERVAL_MS	10
#define PMACTR_MAX_INTERVAL_MS	3600000

/* A set of remote ports: port N is bit N % 8 of byte N / 8. */
#define PMACTR_PORT_SET_SIZE	32

/**
 * enum pmactr_cmd - requests of the generic netlink family
 * @PMACTR_CMD_UNSPEC: not used
 * @PMACTR_CMD_PORT_GET: dump local and watched ports, a message each. Takes
 *	an optional DEVICE and, with it, PORT; and LOCAL, FILTER and ONLY_RISEN.
 *	Refreshes the local ports first. A message can have 8 KiB.
 * @PMACTR_CMD_WATCH_GET: dump the watch list. Takes DEVICE and PORT.
 * @PMACTR_CMD_WATCH_ADD: watch more ports. Takes DEVICE, PORT, and PEER, LID or
 *	GUID; with a GUID, the LID is a hint. Optionally CLEAR, INTERVAL_MS, SL,
 *	GROUPS and, but for a peer, PORTS. Like each change, it needs CAP_NET_ADMIN.
 * @PMACTR_CMD_WATCH_DEL: stop watching ports, which are named as in WATCH_ADD. Without
 *	PORTS, it drops the node's whole watch. Takes KEEP.
 * @PMACTR_CMD_SCHEMA_GET: one reply that describes the others: a COUNTER for each
 *	counter that the module knows, with its NAME, KIND, UNIT and PARENT, and a
 *	STATE_NAME for each state
 * @PMACTR_CMD_WATCH_SET: replace one node's watch. Takes what WATCH_GET gives, except STATE.
 *	A watch that already has these settings is not disturbed.
 * @PMACTR_CMD_WATCH_FLUSH: drop all watches, or those of DEVICE and PORT
 * @PMACTR_CMD_EVENT_GET: dump the event log, oldest first: the attributes that
 *	name a port, and an EVENT
 * @PMACTR_CMD_EVENT_NTF: a message like those of EVENT_GET, sent to the multicast group for
 *	each new entry and again whenever its COUNT has grown
 * @PMACTR_CMD_SUSPEND: stop counting and publishing. Totals, watches and the log stay in the
 *	module. This and the next three need CAP_NET_ADMIN in the first network namespace.
 * @PMACTR_CMD_SAVE_GET: dump all that a suspended module knows, an ITEM in each message
 * @PMACTR_CMD_RESTORE: take up one ITEM of that dump; give them in the same order. It fails
 *	with EBUSY, even without an ITEM, unless the module is suspended and has never counted.
 * @PMACTR_CMD_RESUME: count and publish again
 */
enum pmactr_cmd {
	PMACTR_CMD_UNSPEC,
	PMACTR_CMD_PORT_GET,
	PMACTR_CMD_WATCH_GET,
	PMACTR_CMD_WATCH_ADD,
	PMACTR_CMD_WATCH_DEL,
	PMACTR_CMD_SCHEMA_GET,
	PMACTR_CMD_WATCH_SET,
	PMACTR_CMD_WATCH_FLUSH,
	PMACTR_CMD_EVENT_GET,
	PMACTR_CMD_EVENT_NTF,
	PMACTR_CMD_SUSPEND,
	PMACTR_CMD_SAVE_GET,
	PMACTR_CMD_RESTORE,
	PMACTR_CMD_RESUME,
};

/**
 * enum pmactr_attr - attributes of a request, a port or a watch
 * @PMACTR_A_UNSPEC: not used
 * @PMACTR_A_PAD: alignment
 * @PMACTR_A_DEVICE: string, the local RDMA device
 * @PMACTR_A_PORT: u32, the local port
 * @PMACTR_A_STATE: u32, enum pmactr_state
 * @PMACTR_A_AGE_MS: u64, age of the oldest total, or time since the port was found
 * @PMACTR_A_DIRECT: flag, read through the driver rather than the MAD agent
 * @PMACTR_A_DATA_OCTETS: u32, octets in one unit of the data counters
 * @PMACTR_A_COUNTER: nest of enum pmactr_counter_attr, once for each counter
 * @PMACTR_A_LID: u32, present on every remote port; 0 for a node not yet found
 * @PMACTR_A_PEER: flag, the node at the other end of the cable
 * @PMACTR_A_GUID: u64, the remote node's GUID, if known
 * @PMACTR_A_DESCRIPTION: up to 64 bytes that the remote node chose; not trusted
 * @PMACTR_A_REMOTE_PORT: u32, the port of the remote node, if known
 * @PMACTR_A_PORTS: a set of remote ports that were asked for by number
 * @PMACTR_A_CLEAR: flag. In a request, the ports that it names may be cleared. In a watch,
 *	the ports that ALL_PORTS or PEER finds may be cleared.
 * @PMACTR_A_CLEAR_PORTS: the part of a watch's PORTS that may be cleared
 * @PMACTR_A_ALL_PORTS: flag, a watch of a LID or GUID that was added without PORTS
 * @PMACTR_A_STATE_NAME: string, once for each value of enum pmactr_state, in order
 * @PMACTR_A_INTERVAL_MS: u32, a watch's own polling interval
 * @PMACTR_A_SL: u32, the service level of a watch's PMA queries, if not 0
 * @PMACTR_A_KEEP: flag, remember the totals for another watch of that node
 * @PMACTR_A_WITH_GUIDS: flag; WATCH_GET accepts it, and lists every watch with or without it
 * @PMACTR_A_LOCAL: flag, leave out the watched ports
 * @PMACTR_A_INFINIBAND: flag, a local port that is on an InfiniBand fabric
 * @PMACTR_A_START_TIME_MS: u64, wall-clock time of the port's first reading
 * @PMACTR_A_LINK: nest of enum pmactr_link_attr, if the link is known
 * @PMACTR_A_EVENT: nest of enum pmactr_event_attr
 * @PMACTR_A_FILTER: nest of PEER, LID, GUID, PORTS and NODES. Only watched ports that match
 *	are dumped. With LID, GUID or NODES, local ports are left out too.
 * @PMACTR_A_NODES: flag, a message for each watched node, with no port or counters
 * @PMACTR_A_GROUPS: u32, a watch's optional groups, as bits by enum pmactr_group_id
 * @PMACTR_A_WITH_GROUPS: flag; PORT_GET accepts it, and sends GROUP with or without it
 * @PMACTR_A_GROUP: nest of enum pmactr_group_attr, once for each that is turned on
 * @PMACTR_A_ONLY_RISEN: flag; a dump has only each COUNTER that has a RISE_AGE_MS, is
 *	SATURATED, or counts errors and has an INITIAL, which makes it much shorter
 * @PMACTR_A_NO_SMPS: flag, an INFINIBAND port that cannot send SMPs. A watch through it
 *	must give a LID and PORTS.
 * @PMACTR_A_LOCAL_GUID: u64, the node GUID of DEVICE, in a port or an event. It is absent
 *	if the device has none of its own.
 * @PMACTR_A_ITEM: up to 16 KiB of a save, which only the module understands
 * @__PMACTR_A_MAX: not used
 */
enum pmactr_attr {
	PMACTR_A_UNSPEC,
	PMACTR_A_PAD,
	PMACTR_A_DEVICE,
	PMACTR_A_PORT,
	PMACTR_A_STATE,
	PMACTR_A_AGE_MS,
	PMACTR_A_DIRECT,
	PMACTR_A_DATA_OCTETS,
	PMACTR_A_COUNTER,
	PMACTR_A_LID,
	PMACTR_A_PEER,
	PMACTR_A_GUID,
	PMACTR_A_DESCRIPTION,
	PMACTR_A_REMOTE_PORT,
	PMACTR_A_PORTS,
	PMACTR_A_CLEAR,
	PMACTR_A_CLEAR_PORTS,
	PMACTR_A_ALL_PORTS,
	PMACTR_A_STATE_NAME,
	PMACTR_A_INTERVAL_MS,
	PMACTR_A_SL,
	PMACTR_A_KEEP,
	PMACTR_A_WITH_GUIDS,
	PMACTR_A_LOCAL,
	PMACTR_A_INFINIBAND,
	PMACTR_A_START_TIME_MS,
	PMACTR_A_LINK,
	PMACTR_A_EVENT,
	PMACTR_A_FILTER,
	PMACTR_A_NODES,
	PMACTR_A_GROUPS,
	PMACTR_A_WITH_GROUPS,
	PMACTR_A_GROUP,
	PMACTR_A_ONLY_RISEN,
	PMACTR_A_NO_SMPS,
	PMACTR_A_LOCAL_GUID,
	PMACTR_A_ITEM,
	__PMACTR_A_MAX
};

#define PMACTR_A_MAX		(__PMACTR_A_MAX - 1)

/**
 * enum pmactr_counter_attr - one counter of a port
 * @PMACTR_A_COUNTER_UNSPEC: not used
 * @PMACTR_A_COUNTER_PAD: alignment
 * @PMACTR_A_COUNTER_NAME: string, as in sysfs
 * @PMACTR_A_COUNTER_TOTAL: u64, the counter's total
 * @PMACTR_A_COUNTER_WIDTH: u32, bits of the hardware counter
 * @PMACTR_A_COUNTER_LOWER_BOUND: flag, the total may have missed events
 * @PMACTR_A_COUNTER_KIND: u32, enum pmactr_kind; in the schema
 * @PMACTR_A_COUNTER_UNIT: u32, enum pmactr_unit; in the schema
 * @PMACTR_A_COUNTER_INITIAL: u64, its first reading, unless that was 0
 * @PMACTR_A_COUNTER_RISE_AGE_MS: u64, time since it last rose, if it has; not for traffic
 * @PMACTR_A_COUNTER_SATURATED: flag, the hardware counter stands at its ceiling
 * @PMACTR_A_COUNTER_PARENT: string, the counter that this is a detail of; in the schema
 * @__PMACTR_A_COUNTER_MAX: not used
 */
enum pmactr_counter_attr {
	PMACTR_A_COUNTER_UNSPEC,
	PMACTR_A_COUNTER_PAD,
	PMACTR_A_COUNTER_NAME,
	PMACTR_A_COUNTER_TOTAL,
	PMACTR_A_COUNTER_WIDTH,
	PMACTR_A_COUNTER_LOWER_BOUND,
	PMACTR_A_COUNTER_KIND,
	PMACTR_A_COUNTER_UNIT,
	PMACTR_A_COUNTER_INITIAL,
	PMACTR_A_COUNTER_RISE_AGE_MS,
	PMACTR_A_COUNTER_SATURATED,
	PMACTR_A_COUNTER_PARENT,
	__PMACTR_A_COUNTER_MAX
};

#define PMACTR_A_COUNTER_MAX	(__PMACTR_A_COUNTER_MAX - 1)

/**
 * enum pmactr_group_attr - an optional group of a port's counters
 * @PMACTR_A_GROUP_UNSPEC: not used
 * @PMACTR_A_GROUP_PAD: alignment
 * @PMACTR_A_GROUP_ID: u32, enum pmactr_group_id
 * @PMACTR_A_GROUP_STATE: u32, enum pmactr_group_state
 * @PMACTR_A_GROUP_START_TIME_MS: u64, wall-clock time of its first reading, if any
 * @PMACTR_A_GROUP_AGE_MS: u64, age of its oldest total, if it has any
 * @PMACTR_A_GROUP_FEC_MODE: u32, the link's FECModeActive, if known
 * @PMACTR_A_GROUP_COUNTER: nest of enum pmactr_counter_attr, once for each counter
 * @__PMACTR_A_GROUP_MAX: not used
 */
enum pmactr_group_attr {
	PMACTR_A_GROUP_UNSPEC,
	PMACTR_A_GROUP_PAD,
	PMACTR_A_GROUP_ID,
	PMACTR_A_GROUP_STATE,
	PMACTR_A_GROUP_START_TIME_MS,
	PMACTR_A_GROUP_AGE_MS,
	PMACTR_A_GROUP_FEC_MODE,
	PMACTR_A_GROUP_COUNTER,
	__PMACTR_A_GROUP_MAX
};

#define PMACTR_A_GROUP_MAX	(__PMACTR_A_GROUP_MAX - 1)

/**
 * enum pmactr_group_id - counters that are read only when asked for
 * @PMACTR_GROUP_DETAILS: why packets were dropped
 * @PMACTR_GROUP_FEC: forward error correction
 */
enum pmactr_group_id {
	PMACTR_GROUP_DETAILS,
	PMACTR_GROUP_FEC,
};

#define PMACTR_GROUPS		2

/**
 * enum pmactr_group_state - whether a group is being read, or why not
 * @PMACTR_GROUP_STATE_PROBING: not read yet
 * @PMACTR_GROUP_STATE_OK: the last reading was good
 * @PMACTR_GROUP_STATE_FAILING: a query was refused or not answered
 * @PMACTR_GROUP_STATE_UNSUPPORTED: the PMA does not promise it
 * @PMACTR_GROUP_STATE_DIRECT: only the driver can be asked, which cannot be trusted with it
 * @PMACTR_GROUP_STATE_LINK_DOWN: it waits for the link
 * @PMACTR_GROUP_STATE_NO_SMPS: only SMPs could tell its layout
 * @PMACTR_GROUP_STATE_SLOW_LINK: the link runs below FDR
 * @PMACTR_GROUP_STATE_UNKNOWN_LAYOUT: the layout of the counters is not certain in this FEC
 *	mode
 */
enum pmactr_group_state {
	PMACTR_GROUP_STATE_PROBING,
	PMACTR_GROUP_STATE_OK,
	PMACTR_GROUP_STATE_FAILING,
	PMACTR_GROUP_STATE_UNSUPPORTED,
	PMACTR_GROUP_STATE_DIRECT,
	PMACTR_GROUP_STATE_LINK_DOWN,
	PMACTR_GROUP_STATE_NO_SMPS,
	PMACTR_GROUP_STATE_SLOW_LINK,
	PMACTR_GROUP_STATE_UNKNOWN_LAYOUT,
};

/**
 * enum pmactr_link_attr - a port's link; while it is down, it has no rate
 * @PMACTR_A_LINK_UNSPEC: not used
 * @PMACTR_A_LINK_STATE: string: down, init, armed or active
 * @PMACTR_A_LINK_PHYS_STATE: string, such as polling or link_up
 * @PMACTR_A_LINK_LANES: u32, the number of active lanes
 * @PMACTR_A_LINK_SPEED: string, SDR to XDR
 * @PMACTR_A_LINK_MBPS: u32, the rate as sysfs has it, in megabits a second
 * @PMACTR_A_LINK_DEGRADED: flag, it runs below its best
 * @PMACTR_A_LINK_BEST_LANES: u32, the lanes at its best; sent if DEGRADED, or down after
 *	being up
 * @PMACTR_A_LINK_BEST_SPEED: string, the speed at its best; sent with BEST_LANES
 * @PMACTR_A_LINK_ENABLED_LANES: u32, the most lanes that this end enables, if known
 * @PMACTR_A_LINK_ENABLED_MBPS: u32, the highest rate of one lane that this end enables, if
 *	known
 * @PMACTR_A_LINK_FASTEST_LANES: u32, the lanes at the highest rate that the link has run at;
 *	sent if it is now slower than that, or down
 * @PMACTR_A_LINK_FASTEST_SPEED: string, the speed at that rate; sent with FASTEST_LANES
 * @PMACTR_A_LINK_FASTEST_MBPS: u32, that rate; sent with FASTEST_LANES
 * @__PMACTR_A_LINK_MAX: not used
 */
enum pmactr_link_attr {
	PMACTR_A_LINK_UNSPEC,
	PMACTR_A_LINK_STATE,
	PMACTR_A_LINK_PHYS_STATE,
	PMACTR_A_LINK_LANES,
	PMACTR_A_LINK_SPEED,
	PMACTR_A_LINK_MBPS,
	PMACTR_A_LINK_DEGRADED,
	PMACTR_A_LINK_BEST_LANES,
	PMACTR_A_LINK_BEST_SPEED,
	PMACTR_A_LINK_ENABLED_LANES,
	PMACTR_A_LINK_ENABLED_MBPS,
	PMACTR_A_LINK_FASTEST_LANES,
	PMACTR_A_LINK_FASTEST_SPEED,
	PMACTR_A_LINK_FASTEST_MBPS,
	__PMACTR_A_LINK_MAX
};

#define PMACTR_A_LINK_MAX	(__PMACTR_A_LINK_MAX - 1)

/**
 * enum pmactr_event_attr - an entry of the event log
 * @PMACTR_A_EVENT_UNSPEC: not used
 * @PMACTR_A_EVENT_PAD: alignment
 * @PMACTR_A_EVENT_ID: u64; the entries of the whole host are numbered from 1
 * @PMACTR_A_EVENT_TYPE: u32, enum pmactr_event_type
 * @PMACTR_A_EVENT_TIME_MS: u64, wall-clock time when it was made
 * @PMACTR_A_EVENT_AGE_MS: u64, time since it was made, or last grew
 * @PMACTR_A_EVENT_LOST: u64, in a dump: entries that were dropped since the last one sent
 * @PMACTR_A_EVENT_COUNTER: string, a counter's name
 * @PMACTR_A_EVENT_COUNT: u64, by how much that counter rose, or how often it was cleared
 * @PMACTR_A_EVENT_OLD_GUID: u64, the GUID of the node that was there before
 * @PMACTR_A_EVENT_OLD_LID: u32, the LID that the node had before
 * @PMACTR_A_EVENT_MADE_AT_MS: u64, when it was made, by CLOCK_MONOTONIC
 * @PMACTR_A_EVENT_GROWN_AT_MS: u64, when it was made or last grew, by CLOCK_MONOTONIC
 * @PMACTR_A_EVENT_UNREAD_MS: u64, for a rise that was found when a port could be read again:
 *	the time between that reading and the one before. Such an entry never grows. For a local
 *	port that is failing: the time since its last reading, if it has had one.
 * @PMACTR_A_EVENT_LINK_LOST: flag, a rise that was counted while the link was down or
 *	training, or between two readings between which it went down
 * @PMACTR_A_EVENT_BUS: string, the bus address of a device that was REMOVED. It is absent for
 *	a software device, and for a function that its host makes at will.
 * @__PMACTR_A_EVENT_MAX: not used
 */
enum pmactr_event_attr {
	PMACTR_A_EVENT_UNSPEC,
	PMACTR_A_EVENT_PAD,
	PMACTR_A_EVENT_ID,
	PMACTR_A_EVENT_TYPE,
	PMACTR_A_EVENT_TIME_MS,
	PMACTR_A_EVENT_AGE_MS,
	PMACTR_A_EVENT_LOST,
	PMACTR_A_EVENT_COUNTER,
	PMACTR_A_EVENT_COUNT,
	PMACTR_A_EVENT_OLD_GUID,
	PMACTR_A_EVENT_OLD_LID,
	PMACTR_A_EVENT_MADE_AT_MS,
	PMACTR_A_EVENT_GROWN_AT_MS,
	PMACTR_A_EVENT_UNREAD_MS,
	PMACTR_A_EVENT_LINK_LOST,
	PMACTR_A_EVENT_BUS,
	__PMACTR_A_EVENT_MAX
};

#define PMACTR_A_EVENT_MAX	(__PMACTR_A_EVENT_MAX - 1)

/**
 * enum pmactr_event_type - what happened to a port
 * @PMACTR_EVENT_RISE: an error COUNTER rose by COUNT, within a minute
 * @PMACTR_EVENT_LINK: the link's state, width or speed changed; the message has the new LINK
 * @PMACTR_EVENT_CLEARED: someone else lowered a COUNTER
 * @PMACTR_EVENT_SATURATED: a COUNTER reached its ceiling
 * @PMACTR_EVENT_FAILING: the PMA stopped answering
 * @PMACTR_EVENT_RECOVERED: the PMA answers again
 * @PMACTR_EVENT_NODE: a watch has found another node, or its node at another LID
 * @PMACTR_EVENT_REMOVED: the local port's device has gone
 * @PMACTR_EVENT_OWN_CLEAR: pmactr cleared an error COUNTER COUNT times, within a minute
 * @PMACTR_EVENT_ADDED: a device has taken the place of one that had gone
 * @PMACTR_EVENT_MOVED: the device had not gone, but only changed its network namespace
 */
enum pmactr_event_type {
	PMACTR_EVENT_RISE,
	PMACTR_EVENT_LINK,
	PMACTR_EVENT_CLEARED,
	PMACTR_EVENT_SATURATED,
	PMACTR_EVENT_FAILING,
	PMACTR_EVENT_RECOVERED,
	PMACTR_EVENT_NODE,
	PMACTR_EVENT_REMOVED,
	PMACTR_EVENT_OWN_CLEAR,
	PMACTR_EVENT_ADDED,
	PMACTR_EVENT_MOVED,
};

/**
 * enum pmactr_kind - what a rise of a counter means
 * @PMACTR_KIND_ERROR: something went wrong
 * @PMACTR_KIND_TRAFFIC: the link was used
 * @PMACTR_KIND_CONGESTION: the port had to wait
 * @PMACTR_KIND_CORRECTION: damage was mended, as it is on any fast link
 */
enum pmactr_kind {
	PMACTR_KIND_ERROR,
	PMACTR_KIND_TRAFFIC,
	PMACTR_KIND_CONGESTION,
	PMACTR_KIND_CORRECTION,
};

/**
 * enum pmactr_unit - what a counter counts
 * @PMACTR_UNIT_EVENTS: occurrences
 * @PMACTR_UNIT_PACKETS: packets
 * @PMACTR_UNIT_DATA: units of the port's DATA_OCTETS
 * @PMACTR_UNIT_TICKS: periods whose length depends on the hardware
 */
enum pmactr_unit {
	PMACTR_UNIT_EVENTS,
	PMACTR_UNIT_PACKETS,
	PMACTR_UNIT_DATA,
	PMACTR_UNIT_TICKS,
};

/**
 * enum pmactr_state - how a port is doing
 * @PMACTR_STATE_PROBING: not read yet
 * @PMACTR_STATE_OK: the last reading was good
 * @PMACTR_STATE_LINK_DOWN: the agent cannot send until the local link returns
 * @PMACTR_STATE_FAILING: its PMA does not answer properly
 */
enum pmactr_state {
	PMACTR_STATE_PROBING,
	PMACTR_STATE_OK,
	PMACTR_STATE_LINK_DOWN,
	PMACTR_STATE_FAILING,
};

#endif
