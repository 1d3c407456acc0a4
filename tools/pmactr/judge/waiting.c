// SPDX-License-Identifier: GPL-2.0
/*
 * Decides which ports are held up, without knowing the length of their ticks.
 *
 * Every busy port waits a little. One that is held up always has something to send, and so waits
 * for much of the time in which it does not send. If that is so even with a short tick, or not even
 * with a long one, the answer is clear. In between, the port is compared with the others of its
 * node, whose ticks are the same.
 */
#include "congestion.h"

/* The octets that a link could have sent in one tick, on the switches that document it. */
#define SHORT_TICK	8
#define LONG_TICK	128

struct threshold {
	double of_idle_time;
	double times_usual;
};

static const struct threshold surely = { 0.4, 100 }, perhaps = { 0.2, 20 };

/* A full link has so little idle time that any waiting would be much of it. */
#define LEAST_IDLE	0.15

/* A port that sends less than this share of its rate says little about what is usual. */
#define LEAST_USE	0.01

static int compare_doubles(const void *first, const void *second)
{
	const double *a = first, *b = second;

	return (*a > *b) - (*a < *b);
}

/* Ticks for each octet sent. It is the lower quartile, since most ports may be held up. */
static double usual_waiting(const struct senders *node)
{
	double ratios[PMACTR_MAX_PORT + 1];
	size_t count = 0;

	for_each(sender, node)
		if (!sender->gap && !sender->saturated && link_use(sender) >= LEAST_USE &&
		    count < ARRAY_SIZE(ratios))
			ratios[count++] = sender->ticks / sender->octets;
	qsort(ratios, count, sizeof(ratios[0]), compare_doubles);
	return count ? ratios[count / 4] : 0;
}

static bool waits(const struct sender *sender, struct threshold threshold, double usual)
{
	double lost = threshold.of_idle_time * MAX(1 - link_use(sender), LEAST_IDLE) *
		      sender->capacity;

	return sender->ticks * SHORT_TICK >= lost ||
	       (sender->ticks * LONG_TICK >= lost &&
		sender->ticks >= threshold.times_usual * usual * sender->octets);
}

static void judge_node(const struct senders *node)
{
	double usual = usual_waiting(node);

	for_each(sender, node) {
		if (sender->gap)
			continue;

		sender->waits = !is_full(sender) && waits(sender, surely, usual);
		sender->may_wait = waits(sender, perhaps, usual);
		if (sender->saturated && !sender->waits)
			sender->gap = GAP_SATURATED;
	}
}

void judge_waiting(struct congestion *congestion)
{
	struct senders node = { congestion->senders.at };

	for_each(sender, &congestion->senders) {
		if (sender->plug.guid != node.at->plug.guid) {
			judge_node(&node);
			node = (struct senders){ sender };
		}
		node.count++;
	}
	judge_node(&node);
}
