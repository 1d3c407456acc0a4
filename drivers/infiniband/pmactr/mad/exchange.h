/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_MAD_EXCHANGE_H
#define PMACTR_MAD_EXCHANGE_H

#include "mad/agent.h"

/**
 * struct pmactr_exchange - one query to one node, over as many attempts as it takes
 * @request: the present attempt
 * @lid: the node's LID
 * @sl: the service level for its PMA, which the owner sets
 * @direct: use process_mad()
 * @busy: how many replies to this query have said "busy"
 * @redirects: how many redirects this query has followed
 * @not_before: when the next attempt may go, or 0
 * @redirect: where the node's PMA wants its queries, if the LID in it is not 0
 * @redirected_lid: the LID of the node that sent @redirect
 */
struct pmactr_exchange {
	struct pmactr_request request;
	u16 lid;
	u8 sl;
	bool direct;
	u8 busy;
	u8 redirects;
	ktime_t not_before;
	struct pmactr_address redirect;
	u16 redirected_lid;
};

void pmactr_exchange_start(struct pmactr_exchange *exchange, const struct pmactr_query *query,
			   u16 lid, bool direct);
bool pmactr_exchange_send(struct pmactr_exchange *exchange, struct pmactr_agent *agent);
bool pmactr_exchange_again(struct pmactr_exchange *exchange);

#endif
