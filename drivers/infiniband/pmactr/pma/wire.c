// SPDX-License-Identifier: GPL-2.0
/* Encoding and decoding of MADs. No locks, I/O or clock. */
#include <rdma/ib_pma.h>
#include <rdma/ib_smi.h>

#include "compat/compat.h"
#include "pma/wire.h"

#define PORT_SELECT	1
#define COUNTER_SELECT	2

#define REDIRECT_SL_SHIFT	20

/* Offsets in a MAD that carries a PathRecord. */
#define PATH_COMPONENTS	48
#define PATH_DGID	64
#define PATH_SGID	80
#define PATH_DLID	96
#define PATH_NUMB_PATH	105

/* The component mask for DGID, SGID and NumbPath. */
#define PATH_BY_GIDS	(BIT_ULL(2) | BIT_ULL(3) | BIT_ULL(12))

static void pmactr_encode_pma(struct ib_pma_mad *mad, const struct pmactr_query *query)
{
	if (query->attr == PMACTR_ATTR_CLASS_PORT_INFO)
		return;

	mad->data[PORT_SELECT] = query->port;
	put_unaligned_be16(lower_16_bits(query->select), &mad->data[COUNTER_SELECT]);
	if (query->select2_byte)
		mad->data[query->select2_byte] = upper_16_bits(query->select);
}

static void pmactr_encode_smp(struct ib_smp *smp, const struct pmactr_query *query)
{
	smp->attr_mod = cpu_to_be32(query->port | (query->extended ? BIT(31) : 0));
	if (!pmactr_is_directed(query))
		return;

	smp->hop_cnt = !!query->exit_port;
	smp->initial_path[1] = query->exit_port;
	smp->dr_slid = IB_LID_PERMISSIVE;
	smp->dr_dlid = IB_LID_PERMISSIVE;
}

/* The port that is looked for has the same subnet prefix as @gid. */
static void pmactr_encode_path(u8 *mad, const struct pmactr_query *query, const u8 *gid)
{
	put_unaligned_be64(PATH_BY_GIDS, mad + PATH_COMPONENTS);
	memcpy(mad + PATH_DGID, gid, 8);
	put_unaligned_be64(query->guid, mad + PATH_DGID + 8);
	memcpy(mad + PATH_SGID, gid, 16);
	mad[PATH_NUMB_PATH] = 1;
}

/* Write a request into a zeroed @mad. Only a PathRecord needs @gid, the local port's GID. */
void pmactr_wire_encode(struct ib_mad *mad, const struct pmactr_query *query, u64 tid,
			const u8 *gid)
{
	struct ib_mad_hdr *hdr = &mad->mad_hdr;

	hdr->base_version = IB_MGMT_BASE_VERSION;
	hdr->mgmt_class = query->mgmt_class;
	hdr->class_version = pmactr_is_sa(query) ? 2 : 1;
	hdr->method = query->clear ? IB_MGMT_METHOD_SET : IB_MGMT_METHOD_GET;
	hdr->tid = cpu_to_be64(tid);
	hdr->attr_id = cpu_to_be16(query->attr);

	if (pmactr_is_pma(query))
		pmactr_encode_pma((struct ib_pma_mad *)mad, query);
	else if (pmactr_is_sa(query))
		pmactr_encode_path((u8 *)mad, query, gid);
	else
		pmactr_encode_smp((struct ib_smp *)mad, query);
}

/* Return 0, -EBUSY, -EREMCHG for a redirect or -EREMOTEIO for a refusal, by MAD status. */
int pmactr_wire_status(u16 status)
{
	if (status & IB_MGMT_MAD_STATUS_BUSY)
		return -EBUSY;
	if (status & IB_MGMT_MAD_STATUS_REDIRECT_REQD)
		return -EREMCHG;
	return status ? -EREMOTEIO : 0;
}

/* Check a reply's method, attribute and port. ib_mad matches only its TID and class. */
bool pmactr_wire_answers(const struct ib_mad *mad, const struct pmactr_query *query)
{
	const struct ib_pma_mad *pma = (const struct ib_pma_mad *)mad;

	if (mad->mad_hdr.method != IB_MGMT_METHOD_GET_RESP ||
	    be16_to_cpu(mad->mad_hdr.attr_id) != query->attr)
		return false;

	/* A real reply to PortSamplesControl has been seen to name another port. */
	return !pmactr_is_pma(query) || query->attr == PMACTR_ATTR_CLASS_PORT_INFO ||
	       query->attr == PMACTR_ATTR_SAMPLES_CONTROL || pma->data[PORT_SELECT] == query->port;
}

/* Return both capability masks of a ClassPortInfo attribute, as PMACTR_CAP_* bits. */
u64 pmactr_wire_caps(const u8 *data)
{
	struct ib_class_port_info info;

	memcpy(&info, data, sizeof(info));
	return (u64)ib_get_cpi_capmask2(&info) << 32 | be16_to_cpu(info.capability_mask);
}

/**
 * pmactr_wire_redirect() - decode where a PMA sends us
 * @data: the ClassPortInfo attribute of a redirect
 * @to: the address that was used, replaced by the new one
 *
 * Return: 0, or -EHOSTUNREACH if a MAD agent cannot go there: it knows no
 * path to a bare GID, and always sends with QP1's own Q_Key.
 */
int pmactr_wire_redirect(const u8 *data, struct pmactr_address *to)
{
	struct ib_class_port_info info;
	u16 lid;
	u32 qpn;

	memcpy(&info, data, sizeof(info));
	lid = be16_to_cpu(info.redirect_lid);
	qpn = be32_to_cpu(info.redirect_qp) & IB_QPN_MASK;
	if (!lid || lid >= be16_to_cpu(IB_MULTICAST_LID_BASE) || !qpn ||
	    be32_to_cpu(info.redirect_qkey) != IB_QP1_QKEY)
		return -EHOSTUNREACH;

	to->lid = lid;
	to->qpn = qpn;
	to->sl = be32_to_cpu(info.redirect_tcslfl) >> REDIRECT_SL_SHIFT & PMACTR_MAX_SL;
	to->pkey = be16_to_cpu(info.redirect_pkey) ?: to->pkey;
	return 0;
}

static u64 pmactr_decode_field(const u8 *data, const struct pmactr_field *field)
{
	data += field->byte;

	switch (field->width) {
	case 64:
		return get_unaligned_be64(data);
	case 32:
		return get_unaligned_be32(data);
	case 16:
		return get_unaligned_be16(data);
	default:
		return (*data >> field->shift) & pmactr_ceiling(field);
	}
}

/* A sum of lanes has the ceiling of one lane, so it is saturated whenever any lane is. */
static u64 pmactr_decode_counter(const u8 *data, const struct pmactr_field *field, u8 lanes)
{
	u64 sum = 0;

	if (!field->by_lane)
		return pmactr_decode_field(data, field);

	for (; lanes--; data += field->width / 8)
		sum += pmactr_decode_field(data, field);
	return min(sum, pmactr_ceiling(field));
}

/**
 * pmactr_wire_reading() - decode counters
 * @data: an attribute
 * @group: the group that it belongs to
 * @reading: says which counters and which attribute; receives the values
 *
 * Return: 0, or -EBADMSG for all ones where no PMA can have them, which is how
 * a device that fell off its bus reads.
 */
int pmactr_wire_reading(const u8 *data, const struct pmactr_group *group,
			struct pmactr_reading *reading)
{
	unsigned int id;

	if (!memchr_inv(data + 4, 0xff, group->attributes[reading->attr].size - 4))
		return -EBADMSG;

	for (id = 0; id < group->nr_counters; id++) {
		const struct pmactr_field *field = &group->counters[id].in[reading->attr];

		if (reading->counters & BIT(id)) {
			reading->value[id] = pmactr_decode_counter(data, field, reading->lanes);
			if (reading->value[id] == U64_MAX)
				return -EBADMSG;
		} else if (group->counters[id].kind == PMACTR_KIND_TRAFFIC && field->width) {
			reading->other_traffic += pmactr_decode_field(data, field);
		}
	}
	return 0;
}

/* Return the destination LID in the subnet administrator's PathRecord, unchecked. */
u16 pmactr_wire_path_lid(const u8 *data)
{
	return get_unaligned_be16(data + PATH_DLID - PMACTR_DATA_OFFSET);
}
