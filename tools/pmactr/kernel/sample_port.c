// SPDX-License-Identifier: GPL-2.0
/* Takes one reading of a port from each of its sources. */
#include "samples.h"

/* What is no error rises all the time on a busy port, and some of it is slow to read. */
struct samples sample_port(const struct local_port *port, const struct netdevs *netdevs,
			   bool only_errors)
{
	struct sampling sampling = { port, only_errors };
	const struct netdev *netdev;

	define_sampled_counters();
	sample_bus(&sampling);
	for_each(netdev, netdevs) {
		/* A host that shuts down sets its netdevs down, and that is no loss of a link. */
		if (!netdev->enabled)
			continue;
		sample_cable(&sampling, netdev);
		if (!only_errors)
			sample_priorities(&sampling, netdev);
	}
	sample_transport(&sampling);
	return sampling.samples;
}
