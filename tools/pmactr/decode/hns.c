// SPDX-License-Identifier: GPL-2.0
/* hns: the bare context. The names are those of the driver's hns_roce_hw_v2.h. */
#include <rdma/ib_user_ioctl_verbs.h>

#include "base/format.h"
#include "layout.h"

/* Bits are numbered through the whole little-endian context. */
#define AT(high, low)	(low), (high) - (low) + 1

static const char *const qp_states[8] = {
	"RESET", "INIT", "RTR", "RTS", "SQD", "SQE", "ERR", "SQD",
};

static const char *const arm_states[4] = { "not_armed", [2] = "armed", "armed_solicited" };
static const char *const mr_states[4] = { [1] = "valid", "free" };

static const struct field_layout qpc[] = {
	{ "qp_st", AT(479, 477), .words = qp_states, .equals = "state" },
	{ "err_type", AT(2015, 2009) },
	{ "tst", AT(2, 0) },
	{ "pd", AT(127, 104) },
	{ "sq_shift", AT(139, 136) },
	{ "rq_shift", AT(143, 140) },
	{ "mtu", AT(191, 188) },
	{ "sl", AT(215, 212) },
	{ "at", AT(223, 219) },
	{ "dgid", AT(351, 224), STYLE_GID },
	{ "dqpn", AT(439, 416), .equals = "dest_qpn" },
	{ "sq_tx_err", AT(440, 440) },
	{ "sq_rx_err", AT(441, 441) },
	{ "rq_tx_err", AT(442, 442) },
	{ "rq_rx_err", AT(443, 443) },
	{ "tx_cqn", AT(2007, 1984) },
	{ "rx_cqn", AT(631, 608) },
	{ "sq_producer_idx", AT(1263, 1248), STYLE_COUNTER, ROLE_SENDS_POSTED },
	{ "sq_consumer_idx", AT(1279, 1264), STYLE_COUNTER, ROLE_SENDS_DONE },
	{ "rq_producer_idx", AT(655, 640), STYLE_COUNTER },
	{ "rq_consumer_idx", AT(671, 656), STYLE_COUNTER },
	{ "sq_cur_psn", AT(1375, 1352), STYLE_COUNTER, ROLE_NEXT_PSN },
	{ "rx_ack_epsn", AT(1943, 1920), STYLE_COUNTER },
	{ "rx_req_epsn", AT(863, 840), STYLE_COUNTER },
	{ "retry_num_init", AT(1690, 1688), .role = ROLE_RETRY_LIMIT },
	{ "retry_cnt", AT(1695, 1693), .role = ROLE_RETRIES_LEFT },
	{ "rnr_num_init", AT(1946, 1944), .role = ROLE_RNR_LIMIT },
	{ "rnr_cnt", AT(1949, 1947), .role = ROLE_RNR_LEFT },
};

static const struct field_layout cqc[] = {
	{ "cq_st", AT(1, 0) },
	{ "arm_st", AT(7, 6), .words = arm_states },
	{ "shift", AT(12, 8), .log2_above = "cqe" },
	{ "ceqn", AT(23, 15) },
	{ "cqn", AT(55, 32) },
	{ "cq_producer_idx", AT(215, 192), STYLE_COUNTER, ROLE_CQES_WRITTEN },
	{ "cq_consumer_idx", AT(247, 224), STYLE_COUNTER, ROLE_CQES_POLLED },
	{ "cqe_cnt", AT(407, 384) },
	{ "cq_max_cnt", AT(431, 416) },
	{ "cq_period", AT(447, 432) },
};

static const struct field_layout mpt[] = {
	{ "st", AT(1, 0), .words = mr_states },
	{ "pd", AT(31, 8) },
	{ "atomic_en", AT(36, 36) },
	{ "rr_en", AT(37, 37) },
	{ "rw_en", AT(38, 38) },
	{ "lw_en", AT(39, 39) },
	{ "len_l", AT(159, 128) },
	{ "len_h", AT(191, 160) },
	{ "lkey", AT(223, 192), STYLE_HEX, .equals = "lkey" },
	{ "va", AT(287, 224), STYLE_HEX },
	{ "pbl_size", AT(319, 288) },
};

#define QPC_SIZE		512
#define CONGESTION_SIZE		64
#define OTHER_SIZE		64

/* The driver of Linux 6.1 gives a shorter list of chosen values in place of the context. */
static const char *locate(const struct object *object, size_t *start)
{
	size_t size = object->kind == OBJECT_QP ? QPC_SIZE : OTHER_SIZE, given = object->raw.count;

	*start = 0;
	if (given == size || (object->kind == OBJECT_QP && given == size + CONGESTION_SIZE))
		return NULL;
	return format("it has %zu bytes, not %zu", given, size);
}

const struct driver_layout hns_layout = {
	.name = "hns",
	.driver_id = RDMA_DRIVER_HNS,
	.locate = locate,
	.contexts = { CONTEXT_LAYOUT(qpc), CONTEXT_LAYOUT(cqc), CONTEXT_LAYOUT(mpt) },
};
