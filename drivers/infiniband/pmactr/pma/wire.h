/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_WIRE_H
#define PMACTR_PMA_WIRE_H

#include <rdma/ib_mad.h>

#include "pma/counters.h"

/* Attribute data follows this many bytes, in a PMA MAD and in an SMP alike. */
#define PMACTR_DATA_OFFSET	64
#define PMACTR_DATA_SIZE	(IB_MGMT_MAD_SIZE - PMACTR_DATA_OFFSET)

/* Returned in place of 0 (finished) or an errno: send the next query. */
#define PMACTR_MORE	1

/* A query fails once this many replies in a row have not been believed. */
#define PMACTR_MAX_DOUBTS	6

#define PMACTR_ATTR_CLASS_PORT_INFO	0x01
#define PMACTR_ATTR_SAMPLES_CONTROL	0x10

#define PMACTR_ATTR_NODE_DESC		0x10
#define PMACTR_ATTR_NODE_INFO		0x11
#define PMACTR_ATTR_PORT_INFO		0x15
#define PMACTR_ATTR_PORT_INFO_EXTENDED	0x33

#define PMACTR_ATTR_PATH_RECORD		0x35

/* What a MAD asks. */
struct pmactr_query {
	u8 mgmt_class;		/* IB_MGMT_CLASS_* */
	u8 port;		/* the port that the question is about */
	u16 attr;		/* attribute ID */
	u8 exit_port;		/* for a directed route, the one hop; 0 for the local port itself */
	bool extended;		/* for PortInfo, ask a switch to show its extended speeds */
	u8 select2_byte;	/* the offset of the attribute's CounterSelect2, or 0 */
	u32 clear;		/* counters to clear, which makes it a Set */
	u32 select;		/* the CounterSelect bits of the counters in @clear */
	u64 guid;		/* for the subnet administrator, the port whose LID is wanted */
};

/* Where a MAD goes. */
struct pmactr_address {
	u16 lid;	/* destination LID */
	u16 pkey;	/* partition */
	u32 qpn;	/* destination QP */
	u8 sl;		/* service level */
};

/* The counters of one reply. */
struct pmactr_reading {
	unsigned long counters;	/* which of @value are set */
	unsigned int attr;	/* which attribute of their group they came from */
	bool stand_in;		/* the driver gave them in place of the agent */
	u8 lanes;		/* how many lanes to add up, for a field that each lane has */
	u64 value[PMACTR_MAX_COUNTERS];	/* the value of each counter */
	u64 other_traffic;	/* the sum of the reply's traffic that is not in @counters */
};

static inline bool pmactr_is_directed(const struct pmactr_query *query)
{
	return query->mgmt_class == IB_MGMT_CLASS_SUBN_DIRECTED_ROUTE;
}

static inline bool pmactr_is_pma(const struct pmactr_query *query)
{
	return query->mgmt_class == IB_MGMT_CLASS_PERF_MGMT;
}

static inline bool pmactr_is_sa(const struct pmactr_query *query)
{
	return query->mgmt_class == IB_MGMT_CLASS_SUBN_ADM;
}

static inline bool pmactr_is_smp(const struct pmactr_query *query)
{
	return !pmactr_is_pma(query) && !pmactr_is_sa(query);
}

/* Tell whether a query that ended with @err got any reply, good or bad. */
static inline bool pmactr_was_answered(int err)
{
	return !err || err == -EBUSY || err == -EREMCHG || err == -EREMOTEIO || err == -EBADMSG;
}

void pmactr_wire_encode(struct ib_mad *mad, const struct pmactr_query *query, u64 tid,
			const u8 *gid);
int pmactr_wire_status(u16 status);
bool pmactr_wire_answers(const struct ib_mad *mad, const struct pmactr_query *query);
u64 pmactr_wire_caps(const u8 *data);
int pmactr_wire_redirect(const u8 *data, struct pmactr_address *to);
int pmactr_wire_reading(const u8 *data, const struct pmactr_group *group,
			struct pmactr_reading *reading);
u16 pmactr_wire_path_lid(const u8 *data);

#endif
