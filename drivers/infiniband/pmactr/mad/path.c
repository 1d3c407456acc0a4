// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the LID of a GUID, through ib_sa.
 *
 * A question is never cancelled, since ib_sa_cancel_query() can race with the
 * reply and touch a buffer that has been freed. Its owner just lets go of it.
 */
#include <rdma/ib_cache.h>

#include "compat/sa.h"
#include "mad/path.h"

/* Unloading waits for this long, if the subnet administrator is silent. */
#define TIMEOUT_MS	2000

/* Skips the backoff's short pauses: a thousand hosts may miss the same node. */
#define FIRST_FAILURE	(PMACTR_TRIES + 2U)

/* Belongs to ib_sa's callback. */
struct pmactr_lookup {
	struct pmactr_path *path;	/* NULL once its owner has let go */
	struct sa_path_rec wanted;
};

static struct ib_sa_client pmactr_sa_client;
static DEFINE_SPINLOCK(pmactr_path_lock);

static void pmactr_path_answered(struct pmactr_lookup *lookup, int err, u32 lid)
{
	unsigned long flags;

	if (!err && (!lid || lid > PMACTR_MAX_LID))
		err = -EBADMSG;

	spin_lock_irqsave(&pmactr_path_lock, flags);
	if (lookup->path) {
		lookup->path->attempt.err = err;
		lookup->path->lid = err ? 0 : lid;
		lookup->path->lookup = NULL;
		pmactr_worker_signal(lookup->path->place.worker, 0);
	}
	spin_unlock_irqrestore(&pmactr_path_lock, flags);
	kfree(lookup);
}

static void pmactr_path_callback(COMPAT_PATH_CALLBACK_ARGS)
{
	/* That is ib_sa's word for any refusal, such as "no records". */
	pmactr_path_answered(lookup, status == -EINVAL ? -EREMOTEIO : status,
			     status ? 0 : be32_to_cpu(sa_path_get_dlid(record)));
}

static int pmactr_path_send(struct pmactr_lookup *lookup, struct pmactr_agent *agent, u64 guid)
{
	struct sa_path_rec *wanted = &lookup->wanted;
	struct ib_sa_query *query;
	int err;

	err = rdma_query_gid(agent->ibdev, agent->port, 0, &wanted->sgid);
	if (err)
		return err;

	wanted->rec_type = SA_PATH_REC_TYPE_IB;
	wanted->dgid.global.subnet_prefix = wanted->sgid.global.subnet_prefix;
	wanted->dgid.global.interface_id = cpu_to_be64(guid);
	wanted->numb_path = 1;
	return ib_sa_path_rec_get(&pmactr_sa_client, agent->ibdev, agent->port, wanted,
				  IB_SA_PATH_REC_DGID | IB_SA_PATH_REC_SGID |
				  IB_SA_PATH_REC_NUMB_PATH, TIMEOUT_MS, GFP_KERNEL,
				  pmactr_path_callback, lookup, &query);
}

static void pmactr_path_ask(struct pmactr_path *path, struct pmactr_agent *agent, u64 guid)
{
	struct pmactr_lookup *lookup = kzalloc_obj(*lookup, GFP_KERNEL);
	int ret;

	path->asking = true;
	path->lookup = lookup;
	path->lid = 0;
	path->attempt = (struct pmactr_attempt) {
		.query = { .mgmt_class = IB_MGMT_CLASS_SUBN_ADM, .attr = IB_SA_ATTR_PATH_REC },
		.guid = guid,
		.err = -ENOMEM,
		.sent_at = ktime_get(),
	};
	if (!lookup)
		return;

	lookup->path = path;
	ret = pmactr_path_send(lookup, agent, guid);
	if (ret < 0)
		pmactr_path_answered(lookup, ret, 0);
}

/**
 * pmactr_path_run() - keep asking, one question a local port at a time
 * @path: whose worker is running, and is woken when there is more to do
 * @agent: of the local port
 * @guid: the remote port
 *
 * Return: true once for each question that has ended.
 */
bool pmactr_path_run(struct pmactr_path *path, struct pmactr_agent *agent, u64 guid)
{
	bool ended;

	if (!path->asking) {
		if (pmactr_worker_wait_until(path->place.worker, path->backoff.retry_at) ||
		    !pmactr_window_enter(&agent->path_window, 1, &path->place, PMACTR_PROMPT))
			return false;
		pmactr_path_ask(path, agent, guid);
	}

	spin_lock_irq(&pmactr_path_lock);
	ended = !path->lookup;
	spin_unlock_irq(&pmactr_path_lock);
	if (!ended)
		return false;

	/* Even after an answer, which may not lead to the node. */
	pmactr_path_stop(path);
	path->backoff.failures = max(path->backoff.failures, FIRST_FAILURE);
	pmactr_backoff_fail(&path->backoff, ktime_get());
	pmactr_worker_wait_until(path->place.worker, path->backoff.retry_at);
	return true;
}

/* Want no answer any more. */
void pmactr_path_stop(struct pmactr_path *path)
{
	if (path->asking) {
		spin_lock_irq(&pmactr_path_lock);
		if (path->lookup)
			path->lookup->path = NULL;
		spin_unlock_irq(&pmactr_path_lock);
		path->asking = false;
	}
	pmactr_window_leave(&path->place);
}

void __init pmactr_path_module_init(void)
{
	ib_sa_register_client(&pmactr_sa_client);
}

/* Waits for the last callback. */
void pmactr_path_module_exit(void)
{
	ib_sa_unregister_client(&pmactr_sa_client);
}
