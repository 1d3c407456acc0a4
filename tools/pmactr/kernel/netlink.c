// SPDX-License-Identifier: GPL-2.0
/* One request at a time to the module's generic netlink family, or to ethtool's. */
#include <linux/genetlink.h>

#include "netlink.h"

static struct mnl_socket *sock;
static __u32 buffer[32768 / sizeof(__u32)];
static unsigned int sequence;
static struct target subject;	/* of the request */
static char *failure;		/* until it is returned */
static int last_errno;

struct table {
	const struct nlattr **attrs;
	int max;
};

static int store_attr(const struct nlattr *attr, void *data)
{
	const struct table *table = data;

	/* A newer module may say more. */
	if (mnl_attr_get_type(attr) <= table->max)
		table->attrs[mnl_attr_get_type(attr)] = attr;
	return MNL_CB_OK;
}

static void parse_attrs(const struct nlmsghdr *message, size_t offset, struct table table)
{
	memset(table.attrs, 0, (table.max + 1) * sizeof(*table.attrs));
	mnl_attr_parse(message, offset, store_attr, &table);
}

/* Index a message's attributes into PMACTR_A_MAX + 1 slots. */
void parse_message(const struct nlmsghdr *message, const struct nlattr **attrs)
{
	parse_attrs(message, GENL_HDRLEN, (struct table){ attrs, PMACTR_A_MAX });
}

void parse_nest(const struct nlattr *nest, const struct nlattr **attrs, int max)
{
	const void *end = (const void *)nest + nest->nla_len;
	const struct nlattr *attr;

	memset(attrs, 0, (max + 1) * sizeof(*attrs));
	for (attr = attr_within(nest + 1, end); attr; attr = next_attr(attr, end))
		if (attr_type(attr) <= max)
			attrs[attr_type(attr)] = attr;
}

/* The attribute need not end in a NUL. An absent one gives an empty string. */
void get_string(const struct nlattr *attr, char *string, size_t size)
{
	size_t length = attr ? mnl_attr_get_payload_len(attr) : 0;

	if (length >= size)
		length = size - 1;
	if (length)
		memcpy(string, mnl_attr_get_payload(attr), length);
	string[length] = '\0';
}

void put_flag(struct nlmsghdr *message, int type, bool wanted)
{
	if (wanted)
		mnl_attr_put(message, type, 0, "");
}

void put_ports(struct nlmsghdr *message, int type, const struct port_set *set)
{
	if (has_ports(set))
		mnl_attr_put(message, type, sizeof(*set), set);
}

/* An ack, or the end of a dump: both start with an errno and may say why. */
static int got_end(const struct nlmsghdr *message, void *data)
{
	size_t offset = message->nlmsg_type == NLMSG_ERROR ? sizeof(struct nlmsgerr) : sizeof(int);
	const struct nlattr *attrs[NLMSGERR_ATTR_MSG + 1] = {};
	int error = *(const int *)mnl_nlmsg_get_payload(message);

	last_errno = -error;
	if (message->nlmsg_flags & NLM_F_ACK_TLVS)
		parse_attrs(message, offset, (struct table){ attrs, NLMSGERR_ATTR_MSG });

	if (attrs[NLMSGERR_ATTR_MSG] && error)
		failure = g_strdup(mnl_attr_get_str(attrs[NLMSGERR_ATTR_MSG]));
	else if (error == -EPERM)
		failure = g_strdup("this needs CAP_NET_ADMIN");
	else if (error == -ENOENT)
		failure = g_strdup("the pmactr module is not loaded (try: modprobe pmactr)");
	else if (error)
		failure = g_strdup(strerror(-error));
	return MNL_CB_STOP;
}

static struct nlmsghdr *put_headers(int type, int cmd, int flags)
{
	struct nlmsghdr *message = mnl_nlmsg_put_header(buffer);
	struct genlmsghdr *genl = mnl_nlmsg_put_extra_header(message, sizeof(*genl));

	message->nlmsg_type = type;
	message->nlmsg_flags = NLM_F_REQUEST | flags;
	message->nlmsg_seq = ++sequence;
	genl->cmd = cmd;
	genl->version = PMACTR_GENL_VERSION;
	return message;
}

static char *exchange(mnl_cb_t callback, void *data)
{
	static mnl_cb_t controls[] = { [NLMSG_ERROR] = got_end, [NLMSG_DONE] = got_end };
	int ret = MNL_CB_OK;
	ssize_t size;

	size = mnl_socket_sendto(sock, buffer, ((struct nlmsghdr *)buffer)->nlmsg_len);
	while (size >= 0 && ret == MNL_CB_OK) {
		size = mnl_socket_recvfrom(sock, buffer, sizeof(buffer));
		if (size >= 0)
			ret = mnl_cb_run2(buffer, size, sequence, mnl_socket_get_portid(sock),
					  callback, data, controls, ARRAY_SIZE(controls));
	}
	if (size >= 0 && ret != MNL_CB_ERROR)
		return g_steal_pointer(&failure);

	/* The rest of the reply would be taken for that of the next request. */
	last_errno = errno;
	mnl_socket_close(g_steal_pointer(&sock));
	return g_strdup_printf("netlink: %s", strerror(last_errno));
}

/* Send the request and pass each reply to the callback. A refusal names the request's device. */
char *request_send(mnl_cb_t callback, void *data)
{
	g_autofree char *name = target_text(&subject);

	if (failure)
		return g_steal_pointer(&failure);
	return *name ? problem_with(name, exchange(callback, data)) : exchange(callback, data);
}

/* What the kernel answered to the last request: 0, or a positive errno. */
int request_errno(void)
{
	return last_errno;
}

static int got_group(const struct nlattr *group, void *data)
{
	const struct nlattr *attrs[CTRL_ATTR_MCAST_GRP_ID + 1];
	struct family *family = data;

	parse_nest(group, attrs, CTRL_ATTR_MCAST_GRP_ID);
	if (!strcmp(mnl_attr_get_str(attrs[CTRL_ATTR_MCAST_GRP_NAME]), PMACTR_MCGRP_EVENTS))
		family->events_group = mnl_attr_get_u32(attrs[CTRL_ATTR_MCAST_GRP_ID]);
	return MNL_CB_OK;
}

static int got_family(const struct nlmsghdr *message, void *data)
{
	const struct nlattr *attrs[CTRL_ATTR_MCAST_GROUPS + 1];
	struct family *family = data;

	parse_attrs(message, GENL_HDRLEN, (struct table){ attrs, CTRL_ATTR_MCAST_GROUPS });
	family->id = mnl_attr_get_u16(attrs[CTRL_ATTR_FAMILY_ID]);
	if (attrs[CTRL_ATTR_MCAST_GROUPS])
		mnl_attr_parse_nested(attrs[CTRL_ATTR_MCAST_GROUPS], got_group, family);
	return MNL_CB_OK;
}

char *open_socket(struct mnl_socket **new)
{
	char *problem;
	int on = 1;

	*new = mnl_socket_open2(NETLINK_GENERIC, SOCK_CLOEXEC);
	if (*new && !mnl_socket_bind(*new, 0, MNL_SOCKET_AUTOPID) &&
	    !mnl_socket_setsockopt(*new, NETLINK_CAP_ACK, &on, sizeof(on)) &&
	    !mnl_socket_setsockopt(*new, NETLINK_EXT_ACK, &on, sizeof(on)))
		return NULL;

	problem = g_strdup_printf("netlink: %m");
	if (*new)
		mnl_socket_close(g_steal_pointer(new));
	return problem;
}

static char *look_up(const char *name, struct family *family)
{
	*family = (struct family){};
	mnl_attr_put_strz(put_headers(GENL_ID_CTRL, CTRL_CMD_GETFAMILY, NLM_F_ACK),
			  CTRL_ATTR_FAMILY_NAME, name);
	return (sock ? NULL : open_socket(&sock)) ?: exchange(got_family, family);
}

char *find_family(struct family *family)
{
	return look_up(PMACTR_GENL_NAME, family);
}

/* Returns a problem if the module is not there. */
char *find_module(void)
{
	return find_family(&(struct family){});
}

/* Begin a request, to which the caller may add attributes. Only request_send() can fail. */
struct nlmsghdr *request_start(int cmd, int flags, const struct target *target)
{
	struct nlmsghdr *message;
	struct family family;

	/* Ask each time, as the old number may be another family's after a reload. */
	failure = find_family(&family);
	subject = *target;

	message = put_headers(family.id, cmd, flags);
	if (target->device[0])
		mnl_attr_put_strz(message, PMACTR_A_DEVICE, target->device);
	if (target->port != NONE)
		mnl_attr_put_u32(message, PMACTR_A_PORT, target->port);
	return message;
}

/* The same for ethtool, which keeps its number. Returns NULL if the kernel is older than 5.6. */
struct nlmsghdr *ethtool_request_start(int cmd)
{
	static struct family family;
	static bool absent;

	/* Each request for a family that is absent would have the kernel run modprobe. */
	if (!absent && (!family.id || !sock)) {
		free(look_up("ethtool", &family));
		absent = sock && last_errno == ENOENT;
	}
	subject = (struct target){ .port = NONE };
	return family.id && sock ? put_headers(family.id, cmd, NLM_F_ACK) : NULL;
}
