// SPDX-License-Identifier: GPL-2.0
/* In place of libmnl's socket: the one that fake_module.py hands down, in $MODULE_FD. */
#include <limits.h>
#include <linux/ethtool.h>
#include <linux/sockios.h>
#include <libmnl/libmnl.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

struct mnl_socket {
	int fd;
};

struct mnl_socket *__wrap_mnl_socket_open2(int bus, int flags)
{
	static struct mnl_socket sock;

	sock.fd = atoi(getenv("MODULE_FD"));
	return &sock;
}

int __wrap_mnl_socket_close(struct mnl_socket *sock)
{
	return 0;
}

int __wrap_mnl_socket_bind(struct mnl_socket *sock, unsigned int groups, pid_t pid)
{
	return 0;
}

int __wrap_mnl_socket_setsockopt(const struct mnl_socket *sock, int type, void *value,
				 socklen_t size)
{
	return 0;
}

unsigned int __wrap_mnl_socket_get_portid(const struct mnl_socket *sock)
{
	return 0;
}

ssize_t __wrap_mnl_socket_sendto(const struct mnl_socket *sock, const void *buffer, size_t size)
{
	return send(sock->fd, buffer, size, 0);
}

/* Netlink has no end of file, so the command would wait for ever if the stand-in died. */
ssize_t __wrap_mnl_socket_recvfrom(const struct mnl_socket *sock, void *buffer, size_t size)
{
	return recv(sock->fd, buffer, size, 0) ?: -1;
}

int __real_ioctl(int fd, unsigned long request, void *data);

/* No test may ask a netdev of the real host. Its statistics are lines of a name and a count. */
int __wrap_ioctl(int fd, unsigned long request, void *data)
{
	const struct ifreq *ifreq = data;
	struct ethtool_gstrings *strings;
	struct ethtool_stats *values;
	char path[PATH_MAX], name[ETH_GSTRING_LEN] = "";
	unsigned long long value;
	unsigned int count;
	FILE *file;

	if (request != SIOCETHTOOL)
		return __real_ioctl(fd, request, data);

	snprintf(path, sizeof(path), "%s/class/net/%s/ethtool", getenv("PMACTR_SYSFS"),
		 ifreq->ifr_name);
	file = fopen(path, "r");
	if (!file)
		return -1;

	strings = (void *)ifreq->ifr_data;
	values = (void *)ifreq->ifr_data;
	for (count = 0; fscanf(file, "%31s %llu", name, &value) == 2; count++) {
		if (strings->cmd == ETHTOOL_GSTRINGS)
			memcpy(strings->data + count * ETH_GSTRING_LEN, name, sizeof(name));
		else
			values->data[count] = value;
	}
	*(strings->cmd == ETHTOOL_GSTRINGS ? &strings->len : &values->n_stats) = count;
	return fclose(file);
}
