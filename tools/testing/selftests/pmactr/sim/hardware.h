/* SPDX-License-Identifier: GPL-2.0 */
/* Simulated nodes and their agents. The native tests build this part too. */
#ifndef PMACTR_SIM_HARDWARE_H
#define PMACTR_SIM_HARDWARE_H

#include <rdma/ib_mad.h>

#include "compat/compat.h"

#define SIM_STANDARD	22
#define SIM_COUNTERS	49
/* A new port runs at 4X EDR, and enables nothing better. It has all details, and RS-FEC. */
#define SIM_4X_EDR	.width = 0x02, .speed = 0x20, .widths = 0x13, .speeds = 0x37, \
			.options = 0xffc0, .fec_mode = 2, .fec_told = 2
#define SIM_LIDS	0xc000

/* What happens to a Get. */
enum sim_fault {
	SIM_NO_FAULT,
	SIM_TIMEOUT,
	SIM_BUSY,
	SIM_REFUSE,
	SIM_REDIRECT_LOOP,
	SIM_SHORT,
	SIM_WRONG_ATTR,
	SIM_WRONG_PORT,
	SIM_WRONG_SOURCE,
	SIM_ZEROS,
	SIM_ONES,		/* every byte of the attribute */
	SIM_CEILINGS,		/* every counter */
	SIM_FAIL,		/* process_mad() fails and logs */
	SIM_ERRNO,		/* process_mad() returns an errno */
};

/* What happens to a Set. */
enum sim_set_mode {
	SIM_SET_WORKS,
	SIM_SET_IGNORED,
	SIM_SET_REFUSED,
	SIM_SET_LOST,
	SIM_SET_UNANSWERED,
	SIM_SET_LATE,		/* lands after the next Get */
	SIM_SET_TWICE,		/* lands now and after the next Get */
	SIM_SET_OLD_DATA,
	SIM_SET_ZERO_DATA,
	SIM_SET_THEN_SILENCE,	/* works, and the next Get is lost */
};

/* A kind of node. A driver's PMA, if it has one, is what process_mad() reaches. */
struct sim_kind {
	const char *name;
	u32 driver;
	const struct sim_driver *ops;	/* NULL for the simulator's own driver */
	u32 core_caps;
	u16 mask;
	u32 mask2;
	bool is_switch;
	bool is_vf;
	bool representors;	/* every port is answered for by port 1 */
	bool no_process_mad;
	bool no_reply;		/* process_mad() succeeds with no reply */
	bool host_pma;		/* ib_core answers QP1, through process_mad() */
	bool coupled;		/* clearing 32-bit traffic clears 64-bit traffic */

	bool driver_pma;
	u16 driver_mask;
	u32 driver_counts;	/* the counters that are real in it */
	enum sim_set_mode driver_set;
	bool driver_wraps;
	bool any_attr;		/* unknown attributes get PortCounters */
	bool no_class_info;	/* and so does ClassPortInfo */
	bool function_traffic;	/* it sees half of the port's traffic */
};

/* The settings of a port; "set" changes them by name. */
struct sim_knobs {
	u32 mask;
	u32 mask2;
	u32 latency_us;
	u32 lid;
	u32 link;
	u32 inactive;		/* PortInfo says that the link waits for a subnet manager */
	u32 width;		/* PortInfo's bit for the active width */
	u32 speed;		/* ib_core's bit for the active speed */
	u32 widths;		/* the enabled ones */
	u32 speeds;
	u32 unaffiliated;	/* 1: down, and port 1 answers; 2: from the next query on */
	u32 fatal;		/* for the real mlx5 driver: the firmware has died */
	u32 probe_lid;		/* likewise: the LID changes to this during the next probe */
	u32 q_start;		/* likewise: each counter of its QPs began at this, */
	u32 q_events;		/* and has gained a multiple of this */
	u32 eth_symbols;	/* these seven are the statistics of its netdev */
	u32 eth_fcs;
	u32 eth_lost_blocks;
	u32 eth_mended_blocks;
	u32 eth_losses;
	u32 eth_pauses;
	u32 eth_pfc;
	u32 own_stats;		/* how many hw_counters its driver has; takes effect at "bind" */
	u32 pkey;
	u32 pkey_index;		/* where the table has it; QP1 drops any other */
	u32 wrap;
	u32 qp1;		/* 0: QP1 drops everything */
	u32 smp;		/* 0: SMPs from afar are dropped */
	u32 lost_attr;		/* SMPs from afar are dropped if they ask for this */
	u32 fault;
	u32 fault_attr;		/* 0: any; 1: ClassPortInfo; 0xffff: any other */
	u32 fault_skip;
	u32 fault_count;	/* 0: for ever */
	u32 set_mode;
	u32 redirect_lid;
	u32 redirect_qp;
	u32 redirect_qkey;
	u32 redirect_sl;
	u32 drop_sls;		/* QP1 drops the service levels with these bits */
	u32 sm_lid;
	u32 ibsim_sma;		/* ibsim answers the host's SMPs to its own port */
	u32 dead_below;		/* from this port, no lower LID can be reached but its own */
	u32 options;		/* OptionMask; with 0, all optional attributes are refused */
	u32 samples_only;
	u32 fec_mode;		/* FECModeActive */
	u32 fec_told;		/* 0: no PortInfoExtended; 1: no FEC mode in it */
};

/* What a port has been asked; "get" shows them by name. */
struct sim_calls {
	u64 calls;
	u64 direct_calls;
	u64 narrow_gets;
	u64 wide_gets;
	u64 optional_gets;
	u64 sets;
	u64 set_bits;
	u64 faults;
	u64 smps;
	u64 lost_smps;
	u64 port_infos;
	u64 port_queries;
	u64 raw_calls;
	u64 most_received;	/* at one time */
	u64 most_sent;
	u64 most_smps_sent;
	u64 sent;
};

/* A MAD and its envelope. */
struct sim_packet {
	struct ib_mad mad;
	u32 size;
	u16 slid;
	u16 dlid;
	u32 src_qp;
	u32 dest_qp;
	u8 sl;
};

struct sim_port {
	struct sim_node *node;
	u8 num;
	struct sim_knobs knobs;
	struct sim_calls calls;

	/* A hardware counter is the truth less its base, cut to its width. */
	u64 truth[SIM_COUNTERS];
	u64 narrow_base[SIM_COUNTERS];
	u64 wide_base[SIM_COUNTERS];
	u32 late_select;
	bool lose_next_get;

	int rising;		/* this counter gains rate events a second */
	u64 rate;
	u64 risen;
	ktime_t rising_since;

	struct sim_port *peer;
	struct sim_cable *cable;	/* to ibsim, in place of a peer */
	void (*transmit)(struct sim_cable *cable, const struct sim_packet *packet);
	struct sim_qp *qps[2];
	void (*receive)(struct sim_port *port, const struct sim_packet *packet);
	unsigned int receiving;
	unsigned int sending;
	unsigned int sending_smps;
};

/* What the QPs and CQs of the "objects" command claim to have done. A send is one packet. */
struct sim_work {
	bool connected;
	u32 posted;
	u32 completed;
	u32 polled;
	u32 retries;	/* more than the QP allows put it in error */
};

struct sim_node {
	struct list_head list;
	char name[32];
	const struct sim_kind *kind;
	u64 guid;
	u8 description[64];
	struct pci_dev *parent;
	struct ib_device *ibdev;	/* while its driver is bound */
	void *driver_data;

	struct list_head objects;
	struct ib_pd *pd;
	struct sim_work work;
	int raw_size;			/* of the next objects; see sim_fill_raw() */
	bool no_raw;
	u8 nr_ports;
	struct sim_port ports[];	/* from port 0, which only a switch uses */
};

extern const char * const sim_counter_names[SIM_COUNTERS];

/* pma.c; all need sim_lock */
void sim_advance(struct sim_port *port);
int sim_pma(struct sim_port *port, struct sim_packet *packet, bool direct);

/* extras.c; needs sim_lock */
bool sim_is_optional(u16 attr);
void sim_put_optional(const struct sim_port *port, u16 attr, u8 *data);
void sim_clear_optional(struct sim_port *port, u16 attr, u32 select);

/* sma.c; needs sim_lock */
bool sim_smp_is_lost(struct sim_port *port, const struct ib_mad *mad);
void sim_sma(struct sim_port *port, struct ib_mad *mad);

#endif
