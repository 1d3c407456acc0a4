/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_MAD_EXCHANGE_H
#define PMACTR_MAD_EXCHANGE_H

#include "mad/agent.h"

/* One query to one node, over as many attempts as it takes. */
struct pmactr_exchange {
	struct pmactr_request request;	/* the present attempt */
	u16 lid;			/* the node's LID */
	u8 sl;				/* the service level for its PMA, which the owner sets */
	bool direct;			/* use process_mad() */
	u8 busy;			/* how many replies to this query have said "busy" */
	u8 redirects;			/* how many redirects this query has followed */
	ktime_t not_before;		/* when the next attempt may go, or 0 */
	struct pmactr_address redirect;	/* where its PMA wants queries, unless the LID is 0 */
	u16 redirected_lid;		/* the LID of the node that sent @redirect */
};

void pmactr_exchange_start(struct pmactr_exchange *exchange, const struct pmactr_query *query,
			   u16 lid, bool direct);
bool pmactr_exchange_send(struct pmactr_exchange *exchange, struct pmactr_agent *agent);
bool pmactr_exchange_again(struct pmactr_exchange *exchange);

#endif
