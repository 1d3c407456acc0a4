// SPDX-License-Identifier: GPL-2.0
/* Driver oddities, as read in the drivers' source. */
#include <rdma/ib_user_ioctl_verbs.h>

#include "pma/counters.h"
#include "pma/quirks.h"

#define DATA_AND_PACKETS	GENMASK(PMACTR_RCV_PACKETS, PMACTR_XMIT_DATA)
#define UNICAST			GENMASK(PMACTR_UNICAST_RCV, PMACTR_UNICAST_XMIT)
#define MULTICAST		GENMASK(PMACTR_MULTICAST_RCV, PMACTR_MULTICAST_XMIT)

/* The first match wins, and the last row stands for every other driver. */
static const struct pmactr_quirk pmactr_quirks[] = {
	{
		.driver = RDMA_DRIVER_MLX5,
		.if_caps = PMACTR_CAP_EXTENDED,
		.more_caps = PMACTR_CAP_XMIT_WAIT,
	}, {
		.driver = RDMA_DRIVER_MLX5,
		.repeats_port_1 = true,
		.placeholder = { .lanes = BIT(4), .speeds = BIT(2) },	/* 4X QDR */
	}, {
		/*
		 * This row is for RoCE ports and VFs. Inside a guest, only this mask tells the
		 * driver's PMA from the firmware's.
		 */
		.driver = RDMA_DRIVER_MLX4,
		.if_caps = PMACTR_CAP_EXTENDED,
		.fake = ~DATA_AND_PACKETS,
		.no_clear = true,
	}, {
		/* The host drops and logs a VF's queries on QP1. */
		.driver = RDMA_DRIVER_MLX4,
		.no_agent = true,
	}, {
		.driver = RDMA_DRIVER_HFI1,
		.fake = BIT(PMACTR_SYMBOL_ERROR) | BIT(PMACTR_RCV_RELAY) |
			BIT(PMACTR_VL15_DROPPED) | UNICAST,
		.no_clear = true,
	}, {
		.driver = RDMA_DRIVER_OCRDMA,
		.no_clear = true,
	}, {
		.driver = RDMA_DRIVER_BNXT_RE,
		.fake = MULTICAST,
		.ethernet_errors = BIT(PMACTR_RCV_ERRORS) | BIT(PMACTR_XMIT_DISCARDS) |
				   BIT(PMACTR_XMIT_CONSTRAINT) | BIT(PMACTR_RCV_CONSTRAINT),
		.no_clear = true,
	}, {
		.driver = RDMA_DRIVER_RXE,
		.fake = UNICAST | MULTICAST,
		.ethernet_errors = BIT(PMACTR_LINK_DOWNED),
		.no_clear = true,
	}, {
		.driver = RDMA_DRIVER_UNKNOWN,
	},
};

/* Return a driver's row, never NULL. @caps is from its ClassPortInfo, or 0 if unknown. */
const struct pmactr_quirk *pmactr_quirk(u32 driver, u64 caps)
{
	const struct pmactr_quirk *quirk;

	for (quirk = pmactr_quirks; quirk->driver != RDMA_DRIVER_UNKNOWN; quirk++)
		if (quirk->driver == driver && (!quirk->if_caps || quirk->if_caps == caps))
			break;
	return quirk;
}
