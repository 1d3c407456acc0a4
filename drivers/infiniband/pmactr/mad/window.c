// SPDX-License-Identifier: GPL-2.0
/* Bounds the requests in flight: ib_mad would queue any number, ahead of everyone else's. */
#include "mad/window.h"

void pmactr_window_init(struct pmactr_window *window)
{
	unsigned int promptness;

	spin_lock_init(&window->lock);
	for (promptness = 0; promptness < PMACTR_QUEUES; promptness++)
		INIT_LIST_HEAD(&window->waiting[promptness]);
}

/* Fill the free places and wake their pollers, but not that of @running, which is awake. */
static void pmactr_admit(struct pmactr_window *window, const struct pmactr_place *running)
{
	struct list_head *queue;

	for (queue = window->waiting; queue < window->waiting + PMACTR_QUEUES; queue++) {
		while (window->admitted < window->size && !list_empty(queue)) {
			struct pmactr_place *place = list_first_entry(queue, typeof(*place), queue);

			list_del(&place->queue);
			place->admitted = true;
			window->admitted++;
			if (place != running)
				pmactr_worker_signal(place->worker, 0);
		}
	}
}

/**
 * pmactr_window_enter() - join a window, or ask again
 * @window: the window
 * @size: how many places the window has now
 * @place: the caller's place, which is already in this window or in none
 * @promptness: which queue to join
 *
 * Return: true if the place is inside; if not, its worker will be woken.
 */
bool pmactr_window_enter(struct pmactr_window *window, unsigned int size,
			 struct pmactr_place *place, enum pmactr_promptness promptness)
{
	bool admitted;

	spin_lock(&window->lock);
	if (!place->window) {
		place->window = window;
		place->admitted = false;
		list_add_tail(&place->queue, &window->waiting[promptness]);
	}
	window->size = size;
	pmactr_admit(window, place);
	admitted = place->admitted;
	spin_unlock(&window->lock);
	return admitted;
}

/* Leave the window or its queue. This does nothing if @place is in neither. */
void pmactr_window_leave(struct pmactr_place *place)
{
	struct pmactr_window *window = place->window;

	if (!window)
		return;

	spin_lock(&window->lock);
	if (place->admitted)
		window->admitted--;
	else
		list_del(&place->queue);
	pmactr_admit(window, NULL);
	spin_unlock(&window->lock);
	place->window = NULL;
}

bool pmactr_window_is_full(struct pmactr_window *window)
{
	bool full;

	spin_lock(&window->lock);
	full = window->admitted && window->admitted >= window->size;
	spin_unlock(&window->lock);
	return full;
}
