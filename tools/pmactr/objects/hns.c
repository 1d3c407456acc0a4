// SPDX-License-Identifier: GPL-2.0
/*
 * hns: the bare context. The names are those of the driver's hns_roce_hw_v2.h, which numbers
 * the bits from the start of the whole context.
 */
#include <rdma/ib_user_ioctl_verbs.h>

#include "layout.h"

static const char *const qp_states[8] = {
	"RESET", "INIT", "RTR", "RTS", "SQD", "SQE", "ERR", "SQD",
};

static const char *const arm_states[4] = { "not_armed", [2] = "armed", "armed_solicited" };
static const char *const mr_states[4] = { [1] = "valid", "free" };

static const struct field_layout qpc[] = {
	{ "qp_st", 0, 479, 477, .words = qp_states, .equals = "state" },
	{ "err_type", 0, 2015, 2009 },
	{ "tst", 0, 2, 0 },
	{ "pd", 0, 127, 104 },
	{ "sq_shift", 0, 139, 136 },
	{ "rq_shift", 0, 143, 140 },
	{ "mtu", 0, 191, 188 },
	{ "sl", 0, 215, 212 },
	{ "at", 0, 223, 219 },
	{ "dgid", 0, 351, 224, STYLE_GID },
	{ "dqpn", 0, 439, 416, .equals = "dest_qpn" },
	{ "sq_tx_err", 0, 440, 440 },
	{ "sq_rx_err", 0, 441, 441 },
	{ "rq_tx_err", 0, 442, 442 },
	{ "rq_rx_err", 0, 443, 443 },
	{ "tx_cqn", 0, 2007, 1984 },
	{ "rx_cqn", 0, 631, 608 },
	{ "sq_producer_idx", 0, 1263, 1248, STYLE_COUNTER, ROLE_SENDS_POSTED },
	{ "sq_consumer_idx", 0, 1279, 1264, STYLE_COUNTER, ROLE_SENDS_DONE },
	{ "rq_producer_idx", 0, 655, 640, STYLE_COUNTER },
	{ "rq_consumer_idx", 0, 671, 656, STYLE_COUNTER },
	{ "sq_cur_psn", 0, 1375, 1352, STYLE_COUNTER, ROLE_NEXT_PSN },
	{ "rx_ack_epsn", 0, 1943, 1920, STYLE_COUNTER, ROLE_AWAITED_PSN },
	{ "rx_req_epsn", 0, 863, 840, STYLE_COUNTER },
	{ "retry_num_init", 0, 1690, 1688, .role = ROLE_RETRY_LIMIT },
	{ "retry_cnt", 0, 1695, 1693, .role = ROLE_RETRIES_LEFT },
	{ "rnr_num_init", 0, 1946, 1944, .role = ROLE_RNR_LIMIT },
	{ "rnr_cnt", 0, 1949, 1947, .role = ROLE_RNR_LEFT },
	{}
};

static const struct field_layout cqc[] = {
	{ "cq_st", 0, 1, 0 },
	{ "arm_st", 0, 7, 6, .words = arm_states },
	{ "shift", 0, 12, 8, .log2_above = "cqe" },
	{ "ceqn", 0, 23, 15 },
	{ "cqn", 0, 55, 32 },
	{ "cq_producer_idx", 0, 215, 192, STYLE_COUNTER, ROLE_CQES_WRITTEN },
	{ "cq_consumer_idx", 0, 247, 224, STYLE_COUNTER, ROLE_CQES_POLLED },
	{ "cqe_cnt", 0, 407, 384 },
	{ "cq_max_cnt", 0, 431, 416 },
	{ "cq_period", 0, 447, 432 },
	{}
};

static const struct field_layout mpt[] = {
	{ "st", 0, 1, 0, .words = mr_states },
	{ "pd", 0, 31, 8 },
	{ "atomic_en", 0, 36, 36 },
	{ "rr_en", 0, 37, 37 },
	{ "rw_en", 0, 38, 38 },
	{ "lw_en", 0, 39, 39 },
	{ "len_l", 0, 159, 128 },
	{ "len_h", 0, 191, 160 },
	{ "lkey", 0, 223, 192, STYLE_HEX, .equals = "lkey" },
	{ "va", 0, 287, 224, STYLE_HEX },
	{ "pbl_size", 0, 319, 288 },
	{}
};

#define QPC_SIZE		512
#define CONGESTION_SIZE		64
#define OTHER_SIZE		64

/* The driver of Linux 6.1 gives a shorter list of chosen values in place of the context. */
static char *locate(const struct object *object, size_t *start)
{
	size_t size = object->kind == OBJECT_QP ? QPC_SIZE : OTHER_SIZE, given = object->raw.count;

	*start = 0;
	if (given == size || (object->kind == OBJECT_QP && given == size + CONGESTION_SIZE))
		return NULL;
	return g_strdup_printf("it has %zu bytes, not %zu", given, size);
}

const struct driver_layout hns_layout = {
	.name = "hns",
	.driver_id = RDMA_DRIVER_HNS,
	.locate = locate,
	.contexts = { qpc, cqc, mpt },
};
