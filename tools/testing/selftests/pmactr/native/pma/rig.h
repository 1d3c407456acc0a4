/* SPDX-License-Identifier: GPL-2.0 */
#ifndef NATIVE_RIG_H
#define NATIVE_RIG_H

#include "hardware.h"
#include "pma/row.h"
#include "pma/transport.h"
#include "test.h"

#define RIG_NODES	2
#define RIG_PORTS	36
#define RIG_LID		100
#define LATENCY_US	400
#define TIMEOUT_MS	500

/* What never works gets three tries, and then one after each of 14 doubling pauses. */
#define TRIES_IN_AN_HOUR	17

/* The masks of an EDR adapter and of an EDR switch, as PMACTR_CAP_* bits. */
#define NARROW_CAPS	0x5a00ULL
#define WIDE_CAPS	0x200005300ULL

/* What a poller has in the kernel. */
struct rig_poller {
	struct pmactr_node node;
	struct pmactr_cursor cursor;
	bool sweeping;
	bool event;				/* a port event waits for the sweep's end */
	int bound;				/* the index of its records, or -1 */
};

/* All around the poller: its records, and the simulated nodes that may answer at its LID. */
struct rig {
	ktime_t now;
	struct sim_node *nodes[RIG_NODES];
	struct sim_node *at_lid;		/* or NULL */
	u16 lid;
	struct pmactr_record records[RIG_NODES + 1][RIG_PORTS + 1];	/* last: by LID */
	bool may_clear;
	bool refuse_announcements;

	struct rig_poller second;		/* runs if it has been added */
	struct pmactr_transport transport;	/* of a local port */
	bool link_down;				/* at the local port */
	bool limited;
	bool sa_silent;
	unsigned int lose_smps;
	unsigned int fail_allocations;
	u64 rises[RIG_NODES + 1][RIG_PORTS + 1];	/* reported, of all error counters */
	struct pmactr_news news;		/* all that was reported, of any port */
	u64 optional_errors;
	u64 optional_link_lost;
	unsigned int link_changes;
	u64 smps;
	u64 paths;
	u64 queries;				/* to a PMA */
};

extern struct rig rig;
extern struct rig_poller poller;

/* Its driver has a PMA of its own, with narrow error counters, as that of mlx5 has. */
extern const struct sim_kind mlx5_kind;

void rig_local(u64 caps);
void rig_driver(const struct sim_kind *kind, u64 caps, bool agent);
void rig_switches(u8 nr_ports, u64 caps);
void rig_peer(u64 caps);
void rig_add_watch(enum pmactr_way way);
void rig_set_link(bool up);
void rig_step(void);
void rig_cancel(void);
void rig_run_ms(unsigned int ms);
void rig_run_until(bool (*condition)(void));

int sim_id(unsigned int id);
struct sim_port *port(u8 num);
u64 *truth(u8 num, unsigned int id);
void clear_by_hand(struct sim_port *port, unsigned int id);
struct pmactr_record *record(u8 num);
struct pmactr_row row_of(const struct rig_poller *whose, u8 num);
u64 age_ms(u8 num);
u64 total(u8 num, unsigned int id);
enum pmactr_state state(u8 num);
void burst(u8 num);
void expect_exact(u8 num, unsigned long lower_bound);

#endif
