// SPDX-License-Identifier: GPL-2.0
/*
 * A netdev's cable, from the standard groups of ethtool's netlink. An old kernel or a driver may
 * lack any of them.
 */
#include <linux/genetlink.h>

#include "netlink.h"
#include "samples.h"

/* From linux/ethtool_netlink.h, which is too old or absent on some systems that can build this. */
enum {
	MSG_LINKSTATE_GET = 6, MSG_PAUSE_GET = 21, MSG_FEC_GET = 29, MSG_STATS_GET = 32,
	A_HEADER = 1, HEADER_DEV_NAME = 2, HEADER_FLAGS = 3,
	FLAG_COMPACT_BITSETS = 1, FLAG_STATS = 4,
	BITSET_NOMASK = 1, BITSET_SIZE = 2, BITSET_VALUE = 4,
	LINKSTATE_EXT_STATE = 5, LINKSTATE_EXT_DOWN_CNT = 7,
	PAUSE_STATS = 5, PAUSE_STAT_TX_FRAMES = 2, PAUSE_STAT_RX_FRAMES = 3,
	FEC_STATS = 5, FEC_STAT_CORRECTED = 2, FEC_STAT_UNCORR = 3, FEC_STAT_CORR_BITS = 4,
	STATS_HEADER = 2, STATS_GROUPS = 3, STATS_GRP = 4, GRP_ID = 2, GRP_STAT = 4,
	ETH_PHY = 0, ETH_PHY_5_SYM_ERR = 0, ETH_MAC = 1, ETH_MAC_6_FCS_ERR = 4,
};

/* A value is an attribute of a reply, or a field of one. Only MSG_STATS_GET has groups. */
static const struct place {
	int message;
	int attribute;
	int group;
	int field;
	enum sampled counter;
} places[] = {
	{ MSG_LINKSTATE_GET, LINKSTATE_EXT_DOWN_CNT, NONE, NONE, LINK_DOWNED },
	{ MSG_STATS_GET, STATS_GRP, ETH_PHY, ETH_PHY_5_SYM_ERR, SYMBOL_ERROR },
	{ MSG_STATS_GET, STATS_GRP, ETH_MAC, ETH_MAC_6_FCS_ERR, PORT_RCV_ERRORS },
	{ MSG_FEC_GET, FEC_STATS, NONE, FEC_STAT_UNCORR, FEC_UNCORRECTABLE_BLOCKS },
	{ MSG_FEC_GET, FEC_STATS, NONE, FEC_STAT_CORRECTED, FEC_CORRECTED_BLOCKS },
	{ MSG_FEC_GET, FEC_STATS, NONE, FEC_STAT_CORR_BITS, FEC_CORRECTED_BITS },
	{ MSG_PAUSE_GET, PAUSE_STATS, NONE, PAUSE_STAT_RX_FRAMES, PAUSES_RECEIVED },
	{ MSG_PAUSE_GET, PAUSE_STATS, NONE, PAUSE_STAT_TX_FRAMES, PAUSES_SENT },
};

/* In the order of enum ethtool_link_ext_state. */
static const char * const reasons[] = {
	"autonegotiation failed", "link training failed", "logical mismatch",
	"bad signal integrity", "no cable", "cable issue", "EEPROM issue", "calibration failed",
	"power budget exceeded", "overheated", "module issue",
};

static int keep_reply(const struct nlmsghdr *message, void *reply)
{
	free(*(void **)reply);
	*(void **)reply = memcpy(g_malloc(message->nlmsg_len), message, message->nlmsg_len);
	return MNL_CB_OK;
}

/* Returns the reply, or NULL. */
static struct nlmsghdr *ask_netdev(const struct netdev *netdev, int cmd, __u32 flags)
{
	struct nlmsghdr *reply = NULL, *message = ethtool_request_start(cmd);
	struct nlattr *nest;

	if (!message)
		return NULL;

	nest = mnl_attr_nest_start(message, cmd == MSG_STATS_GET ? STATS_HEADER : A_HEADER);
	mnl_attr_put_strz(message, HEADER_DEV_NAME, netdev->name);
	mnl_attr_put_u32(message, HEADER_FLAGS, flags | FLAG_COMPACT_BITSETS);
	mnl_attr_nest_end(message, nest);
	if (cmd == MSG_STATS_GET) {
		nest = mnl_attr_nest_start(message, STATS_GROUPS);
		put_flag(message, BITSET_NOMASK, true);
		mnl_attr_put_u32(message, BITSET_SIZE, ETH_MAC + 1);
		mnl_attr_put_u32(message, BITSET_VALUE, 1 << ETH_PHY | 1 << ETH_MAC);
		mnl_attr_nest_end(message, nest);
	}
	free(request_send(keep_reply, &reply));
	return reply;
}

static const struct nlattr *find_field(const struct nlattr *nest, int field)
{
	const struct nlattr *attr;

	mnl_attr_for_each_nested(attr, nest)
		if (mnl_attr_get_type(attr) == field)
			return attr;
	return NULL;
}

/* A group has each of its values in a nest of its own. */
static const struct nlattr *find_in_group(const struct nlattr *group, const struct place *place)
{
	const struct nlattr *attr;

	if (get_u32(find_field(group, GRP_ID)) != (__u32)place->group)
		return NULL;

	mnl_attr_for_each_nested(attr, group)
		if (mnl_attr_get_type(attr) == GRP_STAT && find_field(attr, place->field))
			return find_field(attr, place->field);
	return NULL;
}

static const struct nlattr *find_value(const struct nlmsghdr *reply, const struct place *place)
{
	const struct nlattr *attr, *found = NULL;

	mnl_attr_for_each(attr, reply, GENL_HDRLEN)
		if (!found && mnl_attr_get_type(attr) == place->attribute)
			found = place->group != NONE ? find_in_group(attr, place) :
				place->field != NONE ? find_field(attr, place->field) : attr;
	return found;
}

/* FEC gives a total and then each lane's share, or nothing at all if the driver does not count. */
static bool read_place(const struct nlmsghdr *reply, const struct place *place, __u64 *value)
{
	const struct nlattr *attr = reply ? find_value(reply, place) : NULL;
	size_t size = attr ? mnl_attr_get_payload_len(attr) : 0;

	if (size < sizeof(__u32))
		return false;

	*value = size < sizeof(__u64) ? get_u32(attr) : get_u64(attr);
	return true;
}

static void sample_lanes(struct sampling *sampling, const struct netdev *netdev,
			 const struct nlattr *attr)
{
	size_t count = mnl_attr_get_payload_len(attr) / sizeof(__u64);
	__u64 value;

	for (size_t lane = 0; lane + 1 < count && lane < MAX_LANES; lane++) {
		memcpy(&value, mnl_attr_get_payload(attr) + (lane + 1) * sizeof(value),
		       sizeof(value));
		add_sample(sampling, FEC_CORRECTED_LANE0 + lane,
			   netdev_sample(netdev, FEC_CORRECTED_LANE0, value));
	}
}

void sample_cable(struct sampling *sampling, const struct netdev *netdev)
{
	g_autofree struct nlmsghdr *reply = NULL;
	int asked = NONE;

	for (const struct place *place = places; place < places + ARRAY_SIZE(places); place++) {
		struct sample sample = netdev_sample(netdev, place->counter, 0);

		if (!is_sampled(sampling, place->counter))
			continue;
		if (place->message != asked) {
			asked = place->message;
			free(reply);
			reply = ask_netdev(netdev, asked, asked == MSG_STATS_GET ? 0 : FLAG_STATS);
		}

		if (!read_place(reply, place, &sample.value)) {
			if (place->counter != LINK_DOWNED ||
			    !read_member_losses(netdev, &sample.value))
				continue;
			/* The bond's count is stored apart from the driver's. */
			sample.term = ~sample.term;
		}
		add_sample(sampling, place->counter, sample);
		if (place->counter >= FEC_CORRECTED_BLOCKS)
			sample_lanes(sampling, netdev, find_value(reply, place));
	}
}

/* Takes a netdev that has no carrier. Before Linux 6.2, a request with FLAG_STATS would fail. */
const char *down_reason(const struct netdev *netdev)
{
	static const struct place place = { MSG_LINKSTATE_GET, LINKSTATE_EXT_STATE, NONE, NONE };
	g_autofree struct nlmsghdr *reply = ask_netdev(netdev, place.message, 0);
	const struct nlattr *attr = reply ? find_value(reply, &place) : NULL;

	if (!netdev->enabled)
		return "disabled";
	return attr && mnl_attr_get_u8(attr) < ARRAY_SIZE(reasons) ?
	       reasons[mnl_attr_get_u8(attr)] : NO_CARRIER;
}
