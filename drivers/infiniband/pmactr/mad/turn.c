// SPDX-License-Identifier: GPL-2.0
/*
 * When a remote node's next query may go.
 *
 * A local port has one window each for prompt, unproven and slow nodes, so that slow nodes
 * hold up only each other. An SMP also needs a place in one more window, which is small,
 * because SMPs have no flow control and share their lane with the subnet manager.
 */
#include "mad/turn.h"
#include "pma/cursor.h"

#define PROMPT_MS	50

/* A node has one request in flight, so the first of these bounds the speed of a large sweep. */
#define PROMPT_PLACES	32
#define OTHER_PLACES	16

void pmactr_turn_init(struct pmactr_turn *turn, struct pmactr_window *windows,
		      struct pmactr_agent *agent, struct pmactr_worker *worker)
{
	turn->windows = windows;
	turn->agent = agent;
	turn->promptness = PMACTR_UNPROVEN;
	turn->place.worker = worker;
	turn->extra_place.worker = worker;
}

static bool pmactr_enter(struct pmactr_turn *turn)
{
	struct pmactr_window *window = turn->place.window ?: &turn->windows[turn->promptness];
	unsigned int size = window == &turn->windows[PMACTR_PROMPT] ? PROMPT_PLACES : OTHER_PLACES;

	return pmactr_window_enter(window, size, &turn->place, PMACTR_PROMPT);
}

/* A node whose PMA answers promptly may still ignore SMPs. */
static enum pmactr_promptness pmactr_smp_promptness(const struct pmactr_turn *turn,
						    const struct pmactr_finder *finder)
{
	if (finder->smps.failures || turn->promptness == PMACTR_SLOW)
		return PMACTR_SLOW;
	return finder->found.guid ? turn->promptness : PMACTR_UNPROVEN;
}

static bool pmactr_enter_for_smp(struct pmactr_turn *turn, const struct pmactr_cursor *cursor)
{
	enum pmactr_promptness promptness = pmactr_smp_promptness(turn, &cursor->node->finder);
	unsigned int smps = pmactr_smp_window();

	/* With SMPs turned off there is nothing to wait for, since the agent will refuse it. */
	if (!smps)
		return true;

	/*
	 * A node that may have to wait long for the SMP window gives up its other place
	 * meanwhile. Before a Set it keeps that, so that the Set follows the proof at once.
	 */
	if (promptness != PMACTR_PROMPT && !pmactr_sweep_is_proving(cursor))
		pmactr_window_leave(&turn->place);
	else if (!pmactr_enter(turn))
		return false;
	return pmactr_window_enter(&turn->agent->smp_window, smps, &turn->extra_place, promptness);
}

/**
 * pmactr_turn_take() - ask to send a sweep's next query
 * @turn: the node's places in the windows
 * @cursor: the sweep
 *
 * Return: 0 to go ahead, or -EAGAIN if the worker will be woken when its turn comes.
 * -ETIMEDOUT says that the subnet administrator has let another question time out while
 * this one waited. Otherwise a thousand nodes would wait for a thousand timeouts.
 */
int pmactr_turn_take(struct pmactr_turn *turn, const struct pmactr_cursor *cursor)
{
	if (pmactr_is_pma(&cursor->query))
		return pmactr_enter(turn) ? 0 : -EAGAIN;
	if (pmactr_is_smp(&cursor->query))
		return pmactr_enter_for_smp(turn, cursor) ? 0 : -EAGAIN;

	if (!pmactr_window_enter(&turn->agent->sa_window, 1, &turn->extra_place, PMACTR_PROMPT))
		return -EAGAIN;
	if (cursor->began_at >= turn->agent->sa_silent_at)
		return 0;

	pmactr_window_leave(&turn->extra_place);
	return -ETIMEDOUT;
}

/**
 * pmactr_turn_waiting() - give up a prompt node's place if its reply is late
 * @turn: the node's places in the windows
 * @cursor: its sweep, which has a query in flight
 * @sent_at: when that was sent
 *
 * If many nodes fall silent at once, each then holds up the others for PROMPT_MS and not
 * for a whole timeout. A node does this only once, as it no longer counts as prompt after it.
 */
void pmactr_turn_waiting(struct pmactr_turn *turn, const struct pmactr_cursor *cursor,
			 ktime_t sent_at)
{
	if (turn->place.window == &turn->windows[PMACTR_PROMPT] &&
	    !pmactr_sweep_is_proving(cursor) && !pmactr_sweep_is_clearing(cursor) &&
	    !pmactr_worker_wait_until(turn->place.worker, ktime_add_ms(sent_at, PROMPT_MS)))
		pmactr_window_leave(&turn->place);
}

/**
 * pmactr_turn_answered() - note how promptly an attempt has ended, and make way for others
 * @turn: the node's places in the windows
 * @cursor: its sweep, which has taken the outcome
 * @request: the attempt
 *
 * A prompt node keeps its place for the whole sweep, and any node does during a clear.
 */
void pmactr_turn_answered(struct pmactr_turn *turn, const struct pmactr_cursor *cursor,
			  const struct pmactr_request *request)
{
	bool prompt = ktime_ms_delta(request->ended_at, request->attempt.sent_at) < PROMPT_MS;
	bool stays = prompt && turn->place.window == &turn->windows[PMACTR_PROMPT];
	bool timed_out = request->attempt.err == -ETIMEDOUT;

	pmactr_window_leave(&turn->extra_place);
	if (!stays && !pmactr_sweep_is_clearing(cursor))
		pmactr_window_leave(&turn->place);

	if (prompt)
		turn->promptness = PMACTR_PROMPT;
	else if (turn->promptness != PMACTR_PROMPT)
		turn->promptness = PMACTR_SLOW;
	/* A silent node does not join a full window of unproven ones, which may be only late. */
	else if (timed_out && pmactr_window_is_full(&turn->windows[PMACTR_UNPROVEN]))
		turn->promptness = PMACTR_SLOW;
	else
		turn->promptness = PMACTR_UNPROVEN;
}

/* A question to the subnet administrator has ended, which says nothing about the node. */
void pmactr_turn_sa_answered(struct pmactr_turn *turn, const struct pmactr_request *request)
{
	if (request->attempt.err == -ETIMEDOUT)
		turn->agent->sa_silent_at = request->ended_at;
	pmactr_window_leave(&turn->extra_place);
}

/* Give up both places, since the sweep has ended. */
void pmactr_turn_end(struct pmactr_turn *turn)
{
	pmactr_window_leave(&turn->extra_place);
	pmactr_window_leave(&turn->place);
}
