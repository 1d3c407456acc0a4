// SPDX-License-Identifier: GPL-2.0
/* What is wrong with a QP or CQ. A context's fields are known here only by their roles. */
#include <assert.h>

#include "objects.h"

/* This limit of RNR retries means that there is none. */
#define RNR_FOR_EVER	7

static G_GNUC_PRINTF(3, 4) void add(struct findings *findings, const char *name, const char *text,
				    ...)
{
	va_list args;

	assert(findings->count < ARRAY_SIZE(findings->at));
	findings->at[findings->count].name = name;
	va_start(args, text);
	vsnprintf(findings->at[findings->count++].text, sizeof(findings->at->text), text, args);
	va_end(args);
}

static bool is(const struct object *object, const char *name, const char *word)
{
	return !strcmp(attribute_text(object, name), word);
}

/* False if it is not known. */
static bool same(const struct field *a, const struct field *b)
{
	return a && b && a->number == b->number;
}

static bool stood_still(const struct object *before, const struct object *now, enum field_role role)
{
	return same(field_in_role(before, role), field_in_role(now, role));
}

static __u64 lead(const struct object *object, enum field_role ahead, enum field_role behind)
{
	return field_lead(field_in_role(object, ahead), field_in_role(object, behind));
}

static __u64 sends_waiting(const struct object *qp)
{
	return lead(qp, ROLE_SENDS_POSTED, ROLE_SENDS_DONE);
}

static bool is_reliable(const struct object *qp)
{
	return is(qp, "type", "RC") || is(qp, "type", "XRC_INI");
}

static bool has_acks(const struct object *qp)
{
	return is_reliable(qp) && field_in_role(qp, ROLE_ACKED_PSN);
}

static __u64 packets_waiting(const struct object *qp)
{
	__u64 distance = has_acks(qp) ? lead(qp, ROLE_NEXT_PSN, ROLE_ACKED_PSN) : 0;

	return distance ? distance - 1 : 0;
}

/* By how many packets the next PSN went back, if nothing was acknowledged meanwhile. */
static __u64 packets_rewound(const struct object *before, const struct object *qp)
{
	if (!is_reliable(qp) ||
	    !stood_still(before, qp, has_acks(qp) ? ROLE_ACKED_PSN : ROLE_AWAITED_PSN))
		return 0;
	return field_lead(field_in_role(before, ROLE_NEXT_PSN), field_in_role(qp, ROLE_NEXT_PSN));
}

/* False if it is not known. */
static bool nothing_in_flight(const struct object *qp)
{
	if (has_acks(qp))
		return !packets_waiting(qp);
	return is_reliable(qp) &&
	       same(field_in_role(qp, ROLE_NEXT_PSN), field_in_role(qp, ROLE_AWAITED_PSN));
}

/*
 * Returns whether the QP is stuck. Progress is a send that completes, or a packet that is
 * acknowledged, since one long message completes nothing for a while. The next PSN also moves when
 * packets are sent again, so it counts as progress only if the context has no acknowledged PSN.
 */
static bool judge_sends(const struct object *before, const struct object *qp,
			struct findings *findings)
{
	__u64 rewound = packets_rewound(before, qp);

	if (!stood_still(before, qp, ROLE_SENDS_DONE) ||
	    (!rewound && !stood_still(before, qp, has_acks(qp) ? ROLE_ACKED_PSN : ROLE_NEXT_PSN)))
		return false;

	if (sends_waiting(before) && sends_waiting(qp))
		add(findings, "stuck", "posted work does not complete: %llu in the send queue",
		    sends_waiting(qp));
	else if (packets_waiting(before) && packets_waiting(qp))
		add(findings, "stuck", "sent packets are not acknowledged: %llu waiting",
		    packets_waiting(qp));
	else if (rewound)
		add(findings, "stuck",
		    "sent packets are not acknowledged: the PSN went back by %llu", rewound);
	else
		return false;
	return true;
}

/* A QP that lost a packet long ago may keep a low count, so that matters only if it is stuck. */
static void judge_retries(const struct object *before, const struct object *qp, bool stuck,
			  bool rnr, struct findings *findings)
{
	const struct field *limit = field_in_role(qp, rnr ? ROLE_RNR_LIMIT : ROLE_RETRY_LIMIT);
	const struct field *left = field_in_role(qp, rnr ? ROLE_RNR_LEFT : ROLE_RETRIES_LEFT);
	const struct field *earlier = left ? field_in_role(before, left->role) : NULL;

	if (!limit || !earlier || left->number >= limit->number ||
	    (!stuck && left->number >= earlier->number))
		return;

	add(findings, rnr ? "rnr_retries" : "retries",
	    "the far end %s: %llu of %llu retries are left",
	    rnr ? "has no receive posted" : "does not answer", left->number, limit->number);
}

static bool retries_for_ever(const struct object *qp)
{
	const struct field *limit = field_in_role(qp, ROLE_RNR_LIMIT);

	return limit && limit->number == RNR_FOR_EVER;
}

/*
 * With rnr_retry 7, no field counts the RNR NAKs. Their only sign is that the stuck QP sets its
 * next PSN back and waits. It also does so after a timeout, but then it has used up a retry.
 */
static void judge_endless_rnr(const struct object *before, const struct object *qp,
			      struct findings *findings)
{
	if (!same(field_in_role(qp, ROLE_RETRIES_LEFT), field_in_role(qp, ROLE_RETRY_LIMIT)))
		return;
	if (packets_rewound(before, qp) || nothing_in_flight(before) || nothing_in_flight(qp))
		add(findings, "rnr_endless",
		    "the far end may have no receive posted: with rnr_retry 7, the QP retries for ever");
}

static void judge_qp(const struct object *before, const struct object *qp,
		     struct findings *findings)
{
	bool stuck;

	if (is(qp, "state", "ERR"))
		add(findings, "error", "the QP is in error, and flushes all work");
	if (is(qp, "state", "SQE"))
		add(findings, "error", "the send queue is in error, and flushes its work");
	if (is(qp, "sgid", "gone"))
		add(findings, "sgid_gone",
		    "its source GID has gone from index %.8s, as when an address changes",
		    attribute_text(qp, "sgid_index"));
	if (!before || !is(before, "state", "RTS") || !is(qp, "state", "RTS"))
		return;

	stuck = judge_sends(before, qp, findings);
	judge_retries(before, qp, stuck, false, findings);
	if (!retries_for_ever(qp))
		judge_retries(before, qp, stuck, true, findings);
	else if (stuck)
		judge_endless_rnr(before, qp, findings);

	/* Without the positions of its queues, a stuck QP cannot be told from an idle one. */
	if (!field_in_role(qp, ROLE_SENDS_POSTED) &&
	    same(attribute(before, "sq_psn"), attribute(qp, "sq_psn")) &&
	    same(attribute(before, "rq_psn"), attribute(qp, "rq_psn")))
		add(findings, "silent", "neither PSN moved: the QP is stuck, or has nothing to do");
}

/* UCX and XLIO tell the hardware to ignore overruns, and never update the consumer index. */
static __u64 completions_waiting(const struct object *cq)
{
	const struct field *ignored = field_in_role(cq, ROLE_OVERRUN_IGNORED);

	return ignored && ignored->number ? 0 : lead(cq, ROLE_CQES_WRITTEN, ROLE_CQES_POLLED);
}

static void judge_cq(const struct object *before, const struct object *cq,
		     struct findings *findings)
{
	const struct field *status = field_in_role(cq, ROLE_CQ_STATUS);
	const struct field *size = attribute(cq, "cqe");

	/* The ring has one entry more than ib_core says. */
	if (status ? !strcmp(status->text, "overflow") :
		     size && completions_waiting(cq) > size->number + 1)
		add(findings, "overflow", "the CQ has overflowed, and completions are lost");
	else if (status && status->number)
		add(findings, "error", "the CQ is in error, with status %s", status->text);

	if (before && completions_waiting(before) && completions_waiting(cq) &&
	    stood_still(before, cq, ROLE_CQES_POLLED))
		add(findings, "not_polled",
		    "the CQ may not be polled: its consumer index stands still, %llu behind",
		    completions_waiting(cq));
}

/* @before is an earlier reading of the same object, or NULL. */
struct findings judge_object(const struct object *before, const struct object *object)
{
	struct findings findings = {};

	if (object->kind == OBJECT_QP)
		judge_qp(before, object, &findings);
	else if (object->kind == OBJECT_CQ)
		judge_cq(before, object, &findings);
	return findings;
}
