// SPDX-License-Identifier: GPL-2.0
/* Getting one query to its node: the address, the transport, "busy" and redirects. */
#include "mad/exchange.h"
#include "mad/request.h"

#define CREATE_TRACE_POINTS
#include "mad/trace.h"

#define MAX_BUSY	2
#define MAX_REDIRECTS	3
#define BUSY_DELAY_MS	10

/* Prepare to send @query to the node at @lid. No request may be in flight. */
void pmactr_exchange_start(struct pmactr_exchange *exchange, const struct pmactr_query *query,
			   u16 lid, bool direct)
{
	exchange->request.attempt.query = *query;
	exchange->lid = lid;
	exchange->direct = direct;
	exchange->busy = 0;
	exchange->redirects = 0;
	exchange->not_before = 0;
}

static struct pmactr_address pmactr_address(const struct pmactr_exchange *exchange,
					    const struct pmactr_agent *agent)
{
	struct pmactr_address to = { .lid = exchange->lid, .pkey = IB_DEFAULT_PKEY_FULL, .qpn = 1 };
	const struct pmactr_query *query = &exchange->request.attempt.query;

	if (pmactr_is_directed(query))
		to.lid = be16_to_cpu(IB_LID_PERMISSIVE);

	if (pmactr_is_smp(query)) {
		to.qpn = 0;
	} else if (pmactr_is_sa(query)) {
		to.lid = READ_ONCE(agent->sm_lid);
		to.sl = READ_ONCE(agent->sm_sl);
	} else if (exchange->redirect.lid && exchange->redirected_lid == exchange->lid) {
		to = exchange->redirect;
	} else {
		to.sl = exchange->sl;
	}
	return to;
}

/* Make one attempt. Return true if ->done() will be called, or false if it has ended. */
bool pmactr_exchange_send(struct pmactr_exchange *exchange, struct pmactr_agent *agent)
{
	struct pmactr_request *request = &exchange->request;
	struct pmactr_attempt *attempt = &request->attempt;
	int err;

	attempt->direct = exchange->direct;
	attempt->to = pmactr_address(exchange, agent);
	attempt->tid = pmactr_agent_tid(agent, attempt);
	attempt->status = 0;
	attempt->sent_at = ktime_get();
	trace_pmactr_request(agent, attempt);

	if (exchange->direct) {
		err = pmactr_direct_call(agent->ibdev, agent->port, request);
	} else {
		err = pmactr_agent_post(agent, request);
		if (!err)
			return true;
	}

	attempt->err = err;
	request->ended_at = ktime_get();
	return false;
}

/* Return true if the last reply calls for another attempt, or false if it is final. */
bool pmactr_exchange_again(struct pmactr_exchange *exchange)
{
	struct pmactr_request *request = &exchange->request;
	struct pmactr_attempt *attempt = &request->attempt;

	/* Never repeat a Set, since that would wipe the events that came after the first one. */
	if (!attempt->err || attempt->query.clear)
		return false;

	if (attempt->err == -EBUSY && exchange->busy++ < MAX_BUSY) {
		exchange->not_before = ktime_add_ms(request->ended_at, BUSY_DELAY_MS);
		return true;
	}

	if (attempt->err == -EREMCHG && !attempt->direct && pmactr_is_pma(&attempt->query)) {
		exchange->redirect = attempt->to;
		exchange->redirected_lid = exchange->lid;
		if (exchange->redirects++ < MAX_REDIRECTS &&
		    !pmactr_wire_redirect(request->data, &exchange->redirect))
			return true;
	}

	if (pmactr_is_pma(&attempt->query))
		exchange->redirect.lid = 0;
	return false;
}
