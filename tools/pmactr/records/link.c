// SPDX-License-Identifier: GPL-2.0
/* Widths and speeds of links. */
#include "base/base.h"
#include "link.h"

/* The rate of one lane, as sysfs has it. */
static const struct {
	const char *name;
	unsigned int mbps;
} speeds[] = {
	{ "SDR", 2500 }, { "DDR", 5000 }, { "QDR", 10000 }, { "FDR10", 10000 }, { "FDR", 14000 },
	{ "EDR", 25000 }, { "HDR", 50000 }, { "NDR", 100000 }, { "XDR", 200000 },
};

static unsigned int lane_mbps(struct pace pace)
{
	for (size_t i = 0; *pace.speed && i < ARRAY_SIZE(speeds); i++)
		if (*speeds[i].name == *pace.speed && !strcmp(speeds[i].name, pace.speed))
			return speeds[i].mbps;
	return 0;
}

struct pace link_pace(const struct link *link)
{
	struct pace pace = { link->lanes };

	memcpy(pace.speed, link->speed, sizeof(pace.speed));
	return pace;
}

unsigned int pace_mbps(struct pace pace)
{
	return pace.lanes * lane_mbps(pace);
}

/* Up to QDR, an InfiniBand link's rate includes the two bits that encode each octet. */
unsigned int data_mbps(const struct link *link)
{
	bool encoded = !strcmp(link->speed, "SDR") || !strcmp(link->speed, "DDR") ||
		       !strcmp(link->speed, "QDR");

	return encoded && !link->ethernet ? link->mbps / 10 * 8 : true_mbps(link);
}

struct pace faster_pace(struct pace a, struct pace b)
{
	return pace_mbps(b) > pace_mbps(a) ? b : a;
}

struct pace make_pace(unsigned int lanes, unsigned int mbps)
{
	struct pace pace = {};

	for (size_t i = 0; mbps && i < ARRAY_SIZE(speeds) && !pace.lanes; i++) {
		if (speeds[i].mbps == mbps) {
			pace.lanes = lanes;
			strcpy(pace.speed, speeds[i].name);
		}
	}
	return pace;
}

/* No wider and no faster than @most, if that is known. */
struct pace limit_pace(struct pace pace, struct pace most)
{
	struct pace limited;

	if (!most.lanes)
		return pace;

	limited = lane_mbps(most) < lane_mbps(pace) ? most : pace;
	limited.lanes = MIN(pace.lanes, most.lanes);
	return limited;
}
