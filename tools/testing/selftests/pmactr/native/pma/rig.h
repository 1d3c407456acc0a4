/* SPDX-License-Identifier: GPL-2.0 */
#ifndef NATIVE_RIG_H
#define NATIVE_RIG_H

#include "hardware.h"
#include "pma/sweep.h"
#include "test.h"

#define RIG_NODES	2
#define RIG_PORTS	36
#define RIG_LID		100
#define LATENCY_US	400
#define TIMEOUT_MS	500

/* The masks of an EDR adapter and of an EDR switch, as PMACTR_CAP_* bits. */
#define NARROW_CAPS	0x5a00ULL
#define WIDE_CAPS	0x200005300ULL

/* One sweep, its totals, and the simulated nodes that may answer at its LID. */
struct rig {
	ktime_t now;
	struct sim_node *nodes[RIG_NODES];
	struct sim_node *at_lid;		/* or NULL */
	struct pmactr_totals totals[RIG_NODES + 1][RIG_PORTS + 1];	/* last: by LID */
	int bound;				/* which of those, or -1 */
	bool may_clear;

	struct pmactr_sweep sweep;
	bool sweeping;
	bool event;				/* a port event waits for the sweep's end */
	unsigned int lose_smps;
	unsigned int fail_allocations;
	u64 rises[RIG_NODES + 1][RIG_PORTS + 1];	/* reported, of all error counters */
	struct pmactr_news news;		/* all that was reported, of any port */
	u64 optional_errors;
	unsigned int link_changes;
	u64 smps;
	u64 queries;				/* to a PMA */
};

extern struct rig rig;

void rig_local(u64 caps);
void rig_switches(u8 nr_ports, u64 caps);
void rig_peer(u64 caps);
void rig_step(void);
void rig_cancel(void);
void rig_run_ms(unsigned int ms);
void rig_run_until(bool (*condition)(void));

int sim_id(unsigned int id);
struct sim_port *port(u8 num);
u64 *truth(u8 num, unsigned int id);
void clear_by_hand(struct sim_port *port, unsigned int id);
struct pmactr_totals *totals(u8 num);
u64 total(u8 num, unsigned int id);
enum pmactr_state state(u8 num);
void burst(u8 num);
void expect_exact(u8 num, unsigned long lower_bound);

#endif
