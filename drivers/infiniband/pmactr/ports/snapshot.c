// SPDX-License-Identifier: GPL-2.0
/* What readers see of a local port. */
#include "ports/port.h"

/**
 * pmactr_port_counted() - tell whether a port is worth showing
 * @port: the port
 *
 * Return: false if it is left alone or has no PMA.
 */
bool pmactr_port_counted(struct pmactr_port *port)
{
	bool counted;

	spin_lock(&port->lock);
	counted = port->counted;
	spin_unlock(&port->lock);
	return counted;
}

/**
 * pmactr_port_peek() - copy a port as it is, however old
 * @port: the port
 * @snapshot: receives it
 */
void pmactr_port_peek(struct pmactr_port *port, struct pmactr_snapshot *snapshot)
{
	pmactr_port_recall(port, snapshot, NULL);
}

/**
 * pmactr_port_recall() - the same, with its history
 * @port: the port
 * @snapshot: receives it
 * @history: receives that, unless it is NULL
 */
void pmactr_port_recall(struct pmactr_port *port, struct pmactr_snapshot *snapshot,
			struct pmactr_history *history)
{
	spin_lock(&port->lock);
	*snapshot = port->published;
	snapshot->tally.link.enabled = port->enabled;
	snapshot->tally.link.far_enabled = port->far_enabled;
	if (history)
		*history = port->history;
	spin_unlock(&port->lock);
	snapshot->age_ms = pmactr_tally_age_ms(&snapshot->tally, ktime_get());
}

/**
 * pmactr_port_set_peer() - tell a port what the two ends of its cable enable
 * @port: the port, whose driver does not say
 * @peer: the link as its peer has it; all zeros if there is no watch of that
 */
void pmactr_port_set_peer(struct pmactr_port *port, const struct pmactr_link *peer)
{
	spin_lock(&port->lock);
	port->enabled = peer->far_enabled;
	port->far_enabled = peer->enabled;
	spin_unlock(&port->lock);
}

/**
 * pmactr_state_name() - give the word for a state
 * @state: any number
 *
 * Return: the word, or NULL past the last state.
 */
const char *pmactr_state_name(enum pmactr_state state)
{
	static const char * const names[] = {
		[PMACTR_STATE_PROBING] = "probing",
		[PMACTR_STATE_OK] = "ok",
		[PMACTR_STATE_LINK_DOWN] = "link_down",
		[PMACTR_STATE_FAILING] = "failing",
	};

	return state < ARRAY_SIZE(names) ? names[state] : NULL;
}
