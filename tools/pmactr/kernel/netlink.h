/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_KERNEL_NETLINK_H
#define PMACTR_KERNEL_NETLINK_H

#include <libmnl/libmnl.h>

#include "kernel.h"

/* What the kernel numbers the module by. A reload changes both. */
struct family {
	unsigned int id;
	unsigned int events_group;
};

char *open_socket(struct mnl_socket **new);
char *find_family(struct family *family);
struct nlmsghdr *request_start(int cmd, int flags, const struct target *target);
struct nlmsghdr *ethtool_request_start(int cmd);
char *request_send(mnl_cb_t callback, void *data);
/* libmnl takes several calls for each attribute, and a dump has a million. NULL ends a walk. */
static inline const struct nlattr *attr_within(const void *at, const void *end)
{
	const struct nlattr *attr = at;

	return end - at >= NLA_HDRLEN && attr->nla_len >= NLA_HDRLEN && attr->nla_len <= end - at ?
	       attr : NULL;
}

static inline const struct nlattr *next_attr(const struct nlattr *attr, const void *end)
{
	return attr_within((const void *)attr + NLA_ALIGN(attr->nla_len), end);
}

static inline int attr_type(const struct nlattr *attr)
{
	return attr->nla_type & NLA_TYPE_MASK;
}

void parse_port(const struct nlmsghdr *message, bool only_sending, struct port *port);
void parse_message(const struct nlmsghdr *message, const struct nlattr **attrs);
void parse_nest(const struct nlattr *nest, const struct nlattr **attrs, int max);
void get_string(const struct nlattr *attr, char *string, size_t size);
void put_flag(struct nlmsghdr *message, int type, bool wanted);
void put_ports(struct nlmsghdr *message, int type, const struct port_set *set);

/* An attribute that is absent is 0. */
static inline __u32 get_u32(const struct nlattr *attr)
{
	return attr ? mnl_attr_get_u32(attr) : 0;
}

static inline __u64 get_u64(const struct nlattr *attr)
{
	return attr ? mnl_attr_get_u64(attr) : 0;
}

#endif
