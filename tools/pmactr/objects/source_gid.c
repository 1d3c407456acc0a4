// SPDX-License-Identifier: GPL-2.0
/*
 * Looks up a QP's source GID in its port's table. When an address is removed, ib_core shows zeros
 * at its index, and gives that index to no other address for as long as a QP refers to it.
 */
#include <arpa/inet.h>
#include <rdma/ib_user_ioctl_verbs.h>

#include "kernel/kernel.h"
#include "objects.h"

/* Other drivers, such as mlx4, may answer with an index into a table of their own. */
static bool has_index_of_core(const struct object *qp)
{
	const struct field *id = attribute(qp, "driver_id");

	return id && (id->number == RDMA_DRIVER_MLX5 || id->number == RDMA_DRIVER_HNS ||
		      id->number == RDMA_DRIVER_RXE);
}

/* Add the attribute "sgid", which is an address or "gone". A copy has its own table, or none. */
void add_source_gid(struct object *qp, bool is_copy)
{
	g_autofree char *table = NULL;
	g_autofree char *text = NULL;
	g_autofree char *root = NULL;
	const struct field *index = attribute(qp, "sgid_index"), *port = attribute(qp, "port");
	struct field gid = { "sgid", "gone", FIELD_WORD };
	struct in6_addr address;

	if (!index || !port || !has_index_of_core(qp))
		return;

	root = is_copy ? g_strdup(debugfs_root()) : device_path("");
	table = g_strdup_printf("%s/%s/ports/%llu/gids", root, qp->device, port->number);
	if (index->type != FIELD_DECIMAL || !has_file(table, "0"))
		return;

	text = read_value(table, index->text);
	if (inet_pton(AF_INET6, text, &address) == 1 && !IN6_IS_ADDR_UNSPECIFIED(&address))
		inet_ntop(AF_INET6, &address, gid.text, sizeof(gid.text));
	else if (!*text && !is_copy)
		return;
	*append(&qp->attributes) = gid;
}
