// SPDX-License-Identifier: GPL-2.0
/*
 * When a remote node's next query may go.
 *
 * A local port has a window for each speed, so that slow nodes hold up only
 * each other. SMPs need a place in one more window, which is small: they have
 * no flow control, and share their lane with the subnet manager.
 */
#include "mad/turn.h"
#include "pma/sweep.h"

#define WINDOW_SIZE	16
#define PROMPT_MS	50

void pmactr_turn_init(struct pmactr_turn *turn, struct pmactr_window *windows,
		      struct pmactr_agent *agent, struct pmactr_worker *worker)
{
	turn->windows = windows;
	turn->smp_window = &agent->smp_window;
	turn->speed = PMACTR_UNPROVEN;
	turn->place.worker = worker;
	turn->smp_place.worker = worker;
}

static bool pmactr_enter(struct pmactr_turn *turn)
{
	return pmactr_window_enter(turn->place.window ?: &turn->windows[turn->speed], WINDOW_SIZE,
				   &turn->place, PMACTR_PROMPT);
}

/* A prompt PMA says nothing of SMPs, which a node may ignore. */
static enum pmactr_speed pmactr_smp_speed(const struct pmactr_turn *turn,
					  const struct pmactr_finder *finder)
{
	if (finder->ignored)
		return PMACTR_SLOW;
	return finder->node.guid || turn->speed == PMACTR_SLOW ? turn->speed : PMACTR_UNPROVEN;
}

/**
 * pmactr_turn_take() - ask to send a sweep's next query
 * @turn: the node's
 * @sweep: the sweep
 *
 * Return: true to go ahead; if not, the worker will be woken.
 */
bool pmactr_turn_take(struct pmactr_turn *turn, const struct pmactr_sweep *sweep)
{
	enum pmactr_speed speed = pmactr_smp_speed(turn, &sweep->finder);
	unsigned int smps = pmactr_smp_window();

	if (pmactr_is_pma(&sweep->query))
		return pmactr_enter(turn);

	/* The agent will refuse it. */
	if (!smps)
		return true;

	/* A long wait must not block a place, but a proof must not grow stale either. */
	if (speed != PMACTR_PROMPT && !pmactr_sweep_is_proving(sweep))
		pmactr_window_leave(&turn->place);
	else if (!pmactr_enter(turn))
		return false;
	return pmactr_window_enter(turn->smp_window, smps, &turn->smp_place, speed);
}

/**
 * pmactr_turn_waiting() - make way, if a prompt node's reply is late
 * @turn: the node's
 * @sweep: its sweep, which has a query in flight
 * @sent_at: since when
 *
 * If a thousand fall silent at once, the others then wait for a fraction of a
 * thousand timeouts. A node does this once, as it is no longer prompt after it.
 */
void pmactr_turn_waiting(struct pmactr_turn *turn, const struct pmactr_sweep *sweep,
			 ktime_t sent_at)
{
	if (turn->place.window == &turn->windows[PMACTR_PROMPT] &&
	    !pmactr_sweep_is_proving(sweep) && !pmactr_sweep_is_clearing(sweep) &&
	    !pmactr_worker_wait_until(turn->place.worker, ktime_add_ms(sent_at, PROMPT_MS)))
		pmactr_window_leave(&turn->place);
}

/**
 * pmactr_turn_answered() - judge an attempt that has ended
 * @turn: the node's
 * @sweep: its sweep, which has taken the outcome
 * @request: the attempt
 *
 * A prompt node keeps its place for the whole sweep, and any node during a clear.
 */
void pmactr_turn_answered(struct pmactr_turn *turn, const struct pmactr_sweep *sweep,
			  const struct pmactr_request *request)
{
	bool prompt = ktime_ms_delta(request->ended_at, request->attempt.sent_at) < PROMPT_MS;
	bool stays = prompt && turn->place.window == &turn->windows[PMACTR_PROMPT];

	pmactr_window_leave(&turn->smp_place);
	if (!stays && !pmactr_sweep_is_clearing(sweep))
		pmactr_window_leave(&turn->place);

	if (prompt)
		turn->speed = PMACTR_PROMPT;
	else if (turn->speed != PMACTR_PROMPT)
		turn->speed = PMACTR_SLOW;
	/* When many fall silent together, leave room for nodes that were only late. */
	else if (request->attempt.err == -ETIMEDOUT &&
		 pmactr_window_is_full(&turn->windows[PMACTR_UNPROVEN]))
		turn->speed = PMACTR_SLOW;
	else
		turn->speed = PMACTR_UNPROVEN;
}

/* The sweep has ended. */
void pmactr_turn_end(struct pmactr_turn *turn)
{
	pmactr_window_leave(&turn->smp_place);
	pmactr_window_leave(&turn->place);
}
