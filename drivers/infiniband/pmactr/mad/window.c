// SPDX-License-Identifier: GPL-2.0
/* Bounds the requests in flight: ib_mad would queue any number, ahead of everyone else's. */
#include "mad/window.h"

#define WINDOW_SIZE	16

void pmactr_window_init(struct pmactr_window *window)
{
	spin_lock_init(&window->lock);
	INIT_LIST_HEAD(&window->waiting);
}

/**
 * pmactr_window_enter() - join a window, or ask again
 * @window: the window
 * @place: in that window or in none
 *
 * Return: true if the place is inside; if not, its worker will be woken.
 */
bool pmactr_window_enter(struct pmactr_window *window, struct pmactr_place *place)
{
	bool admitted;

	spin_lock(&window->lock);
	if (!place->window) {
		place->window = window;
		place->admitted = window->admitted < WINDOW_SIZE;
		if (place->admitted)
			window->admitted++;
		else
			list_add_tail(&place->queue, &window->waiting);
	}
	admitted = place->admitted;
	spin_unlock(&window->lock);
	return admitted;
}

/**
 * pmactr_window_leave() - give up a place, if there is one
 * @place: the place
 */
void pmactr_window_leave(struct pmactr_place *place)
{
	struct pmactr_window *window = place->window;
	struct pmactr_place *next;

	if (!window)
		return;

	spin_lock(&window->lock);
	next = list_first_entry_or_null(&window->waiting, struct pmactr_place, queue);
	if (!place->admitted) {
		list_del(&place->queue);
	} else if (next) {
		list_del(&next->queue);
		next->admitted = true;
		pmactr_worker_signal(next->worker, 0);
	} else {
		window->admitted--;
	}
	spin_unlock(&window->lock);
	place->window = NULL;
}
