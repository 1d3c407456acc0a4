/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
#ifndef _UAPI_RDMA_PMACTR_NETLINK_H
#define _UAPI_RDMA_PMACTR_NETLINK_H

#define PMACTR_MAX_PORT		254

/**
 * enum pmactr_state - how a port is doing
 * @PMACTR_STATE_PROBING: not read yet
 * @PMACTR_STATE_OK: the last reading was good
 * @PMACTR_STATE_LINK_DOWN: out of reach until the local link returns
 * @PMACTR_STATE_FAILING: its PMA does not answer properly
 */
enum pmactr_state {
	PMACTR_STATE_PROBING,
	PMACTR_STATE_OK,
	PMACTR_STATE_LINK_DOWN,
	PMACTR_STATE_FAILING,
};

#endif
