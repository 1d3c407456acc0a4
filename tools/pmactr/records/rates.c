// SPDX-License-Identifier: GPL-2.0
/* Rates, from the totals of one frame and the next. */
#include "rates.h"

/* The module's counter, and the sampled one that stands in for it. */
static const char * const sources[][2] = {
	[RATE_RCV_BITS] = { "port_rcv_data", "rcv_bytes" },
	[RATE_XMIT_BITS] = { "port_xmit_data", "xmit_bytes" },
	[RATE_RCV_PACKETS] = { "port_rcv_packets", "port_rcv_packets" },
	[RATE_XMIT_PACKETS] = { "port_xmit_packets", "port_xmit_packets" },
	[RATE_WAIT] = { "port_xmit_wait", "port_xmit_wait" },
};

static int counted_source(const struct port *port, enum rate which)
{
	int counter = counter_index(sources[which][0], 0);

	return has_counter(port->present, counter) ? counter : NONE;
}

static double counted_unit(const struct port *port, int counter)
{
	return counters[counter].unit == PMACTR_UNIT_DATA ? port->data_octets : 1;
}

static double sampled_amount(const struct gains *gains, enum rate which)
{
	const struct gain *gain = find_gain(gains, counter_index(sources[which][1], 0), "");

	return gain ? (double)gain->count : NAN;
}

/* In octets, packets or ticks, from whichever source has it. It is NAN if none does. */
double port_amount(const struct port *port, enum rate which)
{
	int counter = counted_source(port, which);

	return counter == NONE ? sampled_amount(&port->gains, which) :
				 port->totals[counter] * counted_unit(port, counter);
}

static __u64 gain(const struct port *old, const struct port *new, int counter)
{
	if (!has_counter(old->present, counter) || new->totals[counter] < old->totals[counter])
		return 0;
	return new->totals[counter] - old->totals[counter];
}

/* The module reads a remote port at its own pace. The rates stay until the next reading. */
static void measure(struct meter *meter, const struct port *port, const struct gains *gains,
		    double at)
{
	bool changed = memcmp(meter->port.totals, port->totals, sizeof(port->totals));
	double seconds = at - port->age_ms / 1e3 - meter->read_at, *rates = meter->rates;
	bool is_new = seconds > (changed ? 0 : SAME_READING_SECONDS);
	enum rate i;

	for (i = 0; i < RATE_USE; i++) {
		int counter = counted_source(port, i), bits = i <= RATE_XMIT_BITS ? 8 : 1;

		if (counter == NONE)
			rates[i] = bits * sampled_amount(gains, i) / (at - meter->sampled_at);
		else if (is_stale(port))
			rates[i] = 0;
		else if (is_new)
			rates[i] = bits * counted_unit(port, counter) *
				   gain(&meter->port, port, counter) / seconds;
	}
	i = isnan(rates[RATE_XMIT_BITS]) || rates[RATE_RCV_BITS] > rates[RATE_XMIT_BITS] ?
	    RATE_RCV_BITS : RATE_XMIT_BITS;
	rates[RATE_USE] = port->link.mbps ? rates[i] / data_mbps(&port->link) / 1e4 : NAN;
	meter->read_at += is_new ? seconds : 0;
}

/* The module and the driver may both tell of the same errors, so the higher count holds. */
static void count_errors(struct meter *meter, const struct port *port, unsigned int frame)
{
	__u64 before = meter->all_errors, sampled[ALL_COUNTERS] = {};

	for_each_counter(i, port->present & counters_of_kind(PMACTR_KIND_ERROR)) {
		meter->errors[i] += gain(&meter->port, port, i);
		meter->last_error = gain(&meter->port, port, i) ? frame : meter->last_error;
	}
	for_each(sample, &meter->gains)
		sampled[sample->counter] += sample->count;

	meter->all_errors = 0;
	for (unsigned int i = 0; i < ALL_COUNTERS; i++)
		if (counters[i].kind == PMACTR_KIND_ERROR && counters[i].parent == NONE)
			meter->all_errors += MAX(meter->errors[i], sampled[i]);
	if (meter->all_errors > before)
		meter->last_error = frame;
}

static void advance(struct meter *meter, const struct port *port, double at, unsigned int frame)
{
	g_autofree struct samples before = meter->port.samples;
	g_autofree struct gains gains = {};

	add_gains_between(&gains, &before, &port->samples);
	add_gains_between(&meter->gains, &before, &port->samples);
	measure(meter, port, &gains, at);
	count_errors(meter, port, frame);

	meter->sampled_at = at;
	meter->port = *port;
	meter->port.samples = (struct samples){};
	for_each(sample, &port->samples)
		append(&meter->port.samples)[0] = *sample;
}

void free_meters(struct meters *meters)
{
	for_each(meter, meters) {
		free(meter->port.samples.at);
		free(meter->gains.at);
	}
	free(meters->at);
}

/* The ports must have just been fetched. The meters may be in any order. */
void update_meters(struct meters *meters, const struct ports *ports, unsigned int frame)
{
	struct meters old __cleanup(free_meters) = *meters;
	double fetched_at = now();
	struct meter *meter, *before;

	*meters = (struct meters){};
	sort(&old, compare_ports);
	for_each(port, ports) {
		meter = append(meters);
		meter->read_at = fetched_at - port->age_ms / 1e3;
		before = search_first(&old, port, compare_ports);
		if (before) {
			*meter = *before;
			before->port.samples = (struct samples){};
			before->gains = (struct gains){};
		}
		advance(meter, port, fetched_at, frame);
	}
}
