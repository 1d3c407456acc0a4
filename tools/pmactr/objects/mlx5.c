// SPDX-License-Identifier: GPL-2.0
/*
 * mlx5: a chain of resource-dump segments, one of which holds the output of the firmware's
 * query command. The names are those of linux/mlx5/mlx5_ifc.h. Where the context lies in that
 * segment has not been seen on hardware, so each table has fields that must agree with ib_core.
 */
#include <rdma/ib_user_ioctl_verbs.h>

#include "layout.h"

static const char *const qp_states[16] = {
	"RESET", "INIT", "RTR", "RTS", "SQE", "SQD", "ERR", "SQD", [9] = "SUSPENDED",
};

static const char *const qp_types[256] = {
	"RC", "UC", "UD", "XRC", [5] = "DCI", [7] = "SMI", "GSI", [12] = "REG_UMR",
};

static const char *const cq_statuses[16] = { "ok", [9] = "overflow", "write_failure" };
static const char *const cq_states[16] = { [6] = "armed_solicited", [9] = "armed", "fired" };

static const struct field_layout qpc[] = {
	{ "state", 0, 31, 28, .words = qp_states, .equals = "state" },
	{ "st", 0, 23, 16, .words = qp_types, .equals = "type" },
	{ "pd", 4, 23, 0 },
	{ "mtu", 8, 31, 29 },
	{ "log_rq_size", 8, 22, 19 },
	{ "log_sq_size", 8, 14, 11 },
	{ "remote_qpn", 20, 23, 0, .equals = "dest_qpn" },
	{ "pkey_index", 24, 15, 0 },
	{ "rlid", 28, 15, 0 },
	{ "ack_timeout", 32, 31, 27 },
	{ "rgid_rip", 40, 127, 0, STYLE_GID },
	{ "sl", 60, 27, 24 },
	{ "vhca_port_num", 60, 23, 16 },
	{ "retry_count", 112, 18, 16, .role = ROLE_RETRY_LIMIT },
	{ "rnr_retry", 112, 15, 13, .role = ROLE_RNR_LIMIT },
	{ "cur_rnr_retry", 112, 10, 8, .role = ROLE_RNR_LEFT },
	{ "cur_retry_count", 112, 7, 5, .role = ROLE_RETRIES_LEFT },
	{ "next_send_psn", 120, 23, 0, STYLE_COUNTER, ROLE_NEXT_PSN },
	{ "cqn_snd", 124, 23, 0 },
	{ "last_acked_psn", 136, 23, 0, STYLE_COUNTER, ROLE_ACKED_PSN },
	{ "ssn", 140, 23, 0, STYLE_COUNTER },
	{ "min_rnr_nak", 148, 28, 24 },
	{ "next_rcv_psn", 148, 23, 0, STYLE_COUNTER },
	{ "cqn_rcv", 156, 23, 0 },
	{ "rmsn", 176, 23, 0, STYLE_COUNTER },
	{ "hw_sq_wqebb_counter", 180, 31, 16, STYLE_COUNTER, ROLE_SENDS_DONE },
	{ "sw_sq_wqebb_counter", 180, 15, 0, STYLE_COUNTER, ROLE_SENDS_POSTED },
	{ "hw_rq_counter", 184, 31, 0, STYLE_COUNTER },
	{ "sw_rq_counter", 188, 31, 0, STYLE_COUNTER },
	{}
};

static const struct field_layout cqc[] = {
	{ "status", 0, 31, 28, .words = cq_statuses, .role = ROLE_CQ_STATUS },
	{ "cqe_sz", 0, 23, 21 },
	{ "cc", 0, 20, 20 },
	{ "oi", 0, 17, 17, .role = ROLE_OVERRUN_IGNORED },
	{ "cq_period_mode", 0, 16, 15 },
	{ "cqe_comp_en", 0, 14, 14 },
	{ "st", 0, 11, 8, .words = cq_states },
	{ "log_cq_size", 12, 28, 24, .log2_above = "cqe" },
	{ "cq_period", 16, 27, 16 },
	{ "cq_max_count", 16, 15, 0 },
	{ "c_eqn_or_apu_element", 20, 31, 0 },
	{ "last_notified_index", 32, 23, 0, STYLE_COUNTER },
	{ "last_solicit_index", 36, 23, 0, STYLE_COUNTER },
	{ "consumer_counter", 40, 23, 0, STYLE_COUNTER, ROLE_CQES_POLLED },
	{ "producer_counter", 44, 23, 0, STYLE_COUNTER, ROLE_CQES_WRITTEN },
	{}
};

static const struct field_layout mkc[] = {
	{ "free", 0, 30, 30 },
	{ "access_mode_4_2", 0, 28, 26 },
	{ "umr_en", 0, 15, 15 },
	{ "a", 0, 14, 14 },
	{ "rw", 0, 13, 13 },
	{ "rr", 0, 12, 12 },
	{ "lw", 0, 11, 11 },
	{ "lr", 0, 10, 10 },
	{ "access_mode_1_0", 0, 9, 8 },
	{ "qpn", 4, 31, 8 },
	{ "mkey_7_0", 4, 7, 0, STYLE_HEX, .equals = "lkey" },
	{ "length64", 12, 31, 31 },
	{ "pd", 12, 23, 0 },
	{ "start_addr", 16, 63, 0, STYLE_HEX },
	{ "len", 24, 63, 0, .equals = "length" },
	{ "translations_octword_size", 52, 31, 0 },
	{}
};

/* A segment starts with its length in words and its type, 16 bits each. */
#define SEGMENT_HEADER_SIZE	4
#define SEGMENT_LAST_RESOURCE	0xfeff
#define SEGMENT_TERMINATE	0xfffb
#define SEGMENT_ERROR		0xfffc
#define ERROR_SYNDROME		6
#define ERROR_TEXT		16
#define ERROR_SIZE		48
#define RESOURCE_INDEX		8
#define RESOURCE_PAYLOAD	16

/* Where the context is in query_qp_out, query_cq_out and query_mkey_out. */
static const struct {
	size_t start;
	size_t end;
} payloads[OBJECT_KINDS] = {
	[OBJECT_QP] = { 24, 256 },
	[OBJECT_CQ] = { 16, 80 },
	[OBJECT_MR] = { 16, 80 },
};

static unsigned int be16_at(const unsigned char *bytes)
{
	return bytes[0] << 8 | bytes[1];
}

static char *firmware_error(const unsigned char *segment, size_t size)
{
	char text[ERROR_SIZE - ERROR_TEXT + 1] = "";

	if (size < ERROR_SIZE)
		return g_strdup("the firmware reports an error");

	for (size_t i = 0; ERROR_TEXT + i < ERROR_SIZE && segment[ERROR_TEXT + i]; i++) {
		unsigned char c = segment[ERROR_TEXT + i];

		text[i] = c >= ' ' && c <= '~' ? c : '?';
	}
	return g_strdup_printf("the firmware reports error 0x%x, \"%s\"",
			       be16_at(segment + ERROR_SYNDROME), text);
}

static char *check_resource(const struct object *object, const unsigned char *segment, size_t size)
{
	size_t least = RESOURCE_PAYLOAD + payloads[object->kind].end;
	const struct field *qpn = attribute(object, "qpn"), *key = attribute(object, "lkey");
	unsigned int index;

	if (size < least)
		return g_strdup_printf("its resource segment has %zu bytes, and needs %zu",
				       size, least);

	/* ib_core does not know the hardware's number of a CQ. */
	index = be16_at(segment + RESOURCE_INDEX) << 16 | be16_at(segment + RESOURCE_INDEX + 2);
	if ((qpn && index != qpn->number) || (key && index != key->number >> 8))
		return g_strdup_printf("it is about another object, number %u", index);
	return NULL;
}

static char *locate(const struct object *object, size_t *start)
{
	size_t size;

	for (size_t at = 0; at + SEGMENT_HEADER_SIZE <= object->raw.count; at += size) {
		const unsigned char *segment = object->raw.at + at;
		unsigned int type = be16_at(segment + 2);

		size = 4 * be16_at(segment);
		if (!size || size > object->raw.count - at)
			return g_strdup_printf("the segment at byte %zu claims %zu bytes, of %zu",
					       at, size, object->raw.count - at);
		if (type == SEGMENT_ERROR)
			return firmware_error(segment, size);
		if (type == SEGMENT_TERMINATE)
			break;
		if (type <= SEGMENT_LAST_RESOURCE) {
			*start = at + RESOURCE_PAYLOAD + payloads[object->kind].start;
			return check_resource(object, segment, size);
		}
	}
	return g_strdup("it has no resource segment");
}

const struct driver_layout mlx5_layout = {
	.name = "mlx5",
	.driver_id = RDMA_DRIVER_MLX5,
	.big_endian = true,
	.locate = locate,
	.contexts = { qpc, cqc, mkc },
};
