// SPDX-License-Identifier: GPL-2.0
/* Takes one reading of a port from each of its sources. */
#include "samples.h"

/* If the module does not count the port, the kernel's own files of its PMA are read too. */
struct samples sample_port(const struct local_port *port, const struct netdevs *netdevs,
			   enum depth depth, bool is_counted)
{
	g_autofree struct netdevs ipoib = {};
	struct sampling sampling = { port, depth == SAMPLE_ERRORS, is_counted };

	define_sampled_counters();
	if (depth > SAMPLE_ERRORS && !is_counted)
		sample_kernel_counters(&sampling);
	sample_bus(&sampling);
	for_each(netdev, netdevs) {
		/* A host that shuts down sets its netdevs down, and that is no loss of a link. */
		if (!netdev->enabled)
			continue;
		sample_cable(&sampling, netdev);
		if (depth > SAMPLE_ERRORS)
			sample_statistics(&sampling, netdev);
	}
	if (depth == SAMPLE_ALL && port->infiniband)
		ipoib = find_ipoib(port);
	for_each(netdev, &ipoib)
		sample_statistics(&sampling, netdev);
	sample_transport(&sampling);
	return sampling.samples;
}
