// SPDX-License-Identifier: GPL-2.0
/* Bounds the requests in flight: ib_mad would queue any number, ahead of everyone else's. */
#include "mad/window.h"

#define LANE_WIDTH	16

void pmactr_lane_init(struct pmactr_lane *lane)
{
	spin_lock_init(&lane->lock);
	INIT_LIST_HEAD(&lane->waiting);
}

/**
 * pmactr_lane_enter() - join a lane, or ask again
 * @lane: the lane
 * @ticket: in that lane or in none
 *
 * Return: true if the ticket is inside; if not, its ->wake() will be called.
 */
bool pmactr_lane_enter(struct pmactr_lane *lane, struct pmactr_ticket *ticket)
{
	bool admitted;

	spin_lock(&lane->lock);
	if (!ticket->lane) {
		ticket->lane = lane;
		ticket->admitted = lane->admitted < LANE_WIDTH;
		if (ticket->admitted)
			lane->admitted++;
		else
			list_add_tail(&ticket->queue, &lane->waiting);
	}
	admitted = ticket->admitted;
	spin_unlock(&lane->lock);
	return admitted;
}

/**
 * pmactr_lane_leave() - give up a place, if there is one
 * @ticket: the ticket
 */
void pmactr_lane_leave(struct pmactr_ticket *ticket)
{
	struct pmactr_lane *lane = ticket->lane;
	struct pmactr_ticket *next;

	if (!lane)
		return;

	spin_lock(&lane->lock);
	next = list_first_entry_or_null(&lane->waiting, struct pmactr_ticket, queue);
	if (!ticket->admitted) {
		list_del(&ticket->queue);
	} else if (next) {
		list_del(&next->queue);
		next->admitted = true;
		next->wake(next);
	} else {
		lane->admitted--;
	}
	spin_unlock(&lane->lock);
	ticket->lane = NULL;
}
