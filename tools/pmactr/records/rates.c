// SPDX-License-Identifier: GPL-2.0
/* Rates, from the totals of one frame and the next. */
#include "rates.h"

static const char * const sources[] = {
	[RATE_RCV_BITS] = "port_rcv_data",
	[RATE_XMIT_BITS] = "port_xmit_data",
	[RATE_RCV_PACKETS] = "port_rcv_packets",
	[RATE_XMIT_PACKETS] = "port_xmit_packets",
	[RATE_WAIT] = "port_xmit_wait",
};

/* The index of each in counters[], or NONE. It is looked up once in a frame. */
static int indexes[ARRAY_SIZE(sources)];

static __u64 gain(const struct port *old, const struct port *new, int counter)
{
	if (counter == NONE || !has_counter(old->present, counter) ||
	    new->totals[counter] < old->totals[counter])
		return 0;
	return new->totals[counter] - old->totals[counter];
}

static void measure(struct meter *meter, const struct port *port, double seconds)
{
	bool is_ethernet = !port->id.remote && !port->infiniband;
	unsigned int mbps = is_ethernet ? port->link.mbps : data_mbps(&port->link);
	double *rates = meter->rates;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(sources); i++) {
		int counter = indexes[i];

		rates[i] = gain(&meter->port, port, counter) / seconds;
		if (counter != NONE && counters[counter].unit == PMACTR_UNIT_DATA)
			rates[i] *= 8 * port->data_octets;
	}

	i = rates[RATE_RCV_BITS] > rates[RATE_XMIT_BITS] ? RATE_RCV_BITS : RATE_XMIT_BITS;
	rates[RATE_USE] = mbps ? rates[i] / mbps / 1e4 : 0;
}

/* The module reads a remote port at its own pace. The rates stay until the next reading. */
static void advance(struct meter *meter, const struct port *port, double read_at,
		    unsigned int frame)
{
	bool changed = memcmp(meter->port.totals, port->totals, sizeof(port->totals));
	__u64 error_counters = port->present & counters_of_kind(PMACTR_KIND_ERROR);
	double seconds = read_at - meter->read_at;
	unsigned int i;

	if (seconds > (changed ? 0 : SAME_READING_SECONDS)) {
		measure(meter, port, seconds);
		meter->read_at = read_at;
	}
	if (is_stale(port))
		memset(meter->rates, 0, sizeof(meter->rates));

	for_each_counter(i, error_counters) {
		__u64 errors = gain(&meter->port, port, i);

		meter->errors[i] += errors;
		if (counters[i].parent == NONE)
			meter->all_errors += errors;
		if (errors)
			meter->last_error = frame;
	}
	meter->port = *port;
}

/* The ports must have just been fetched. The meters may be in any order. */
void update_meters(struct meters *meters, const struct ports *ports, unsigned int frame)
{
	struct meters old = *meters;
	double fetched_at = now();
	const struct port *port;
	struct meter *meter, *before;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(sources); i++)
		indexes[i] = counter_index(sources[i], 0);
	*meters = (struct meters){};
	sort(&old, compare_ports);
	for_each(port, ports) {
		meter = append(meters);
		before = search_first(&old, port, compare_ports);
		if (before)
			*meter = *before;
		else
			meter->read_at = fetched_at - port->age_ms / 1e3;
		advance(meter, port, fetched_at - port->age_ms / 1e3, frame);
	}
	free(old.at);
}
