/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_RECORD_H
#define PMACTR_PMA_RECORD_H

#include "pma/tally.h"

/* The kinds of question about a port, in the order in which a sweep asks them; see jobs.c. */
enum pmactr_job_id {
	PMACTR_JOB_NARROW,
	PMACTR_JOB_WIDE,
	PMACTR_JOB_LINK,
	PMACTR_JOB_DETAILS_GATE,
	PMACTR_JOB_RCV_DETAILS,
	PMACTR_JOB_XMIT_DETAILS,
	PMACTR_JOB_FEC_GATE,
	PMACTR_JOB_FEC_PLAIN,
	PMACTR_JOB_FEC_RS,
	PMACTR_JOBS
};

/**
 * struct pmactr_record - all that is known of one port
 * @tally: by group, what may be published. An optional group has none until it is read.
 * @held: by group, a copy of the tally with readings whose origin is not settled, or NULL.
 *	  While any group is held, the standard one is too.
 * @held_clears: by group, the counters that were cleared during those readings
 * @held_lid: the LID that they came from
 * @held_at: when a sweep ended and left them unsettled
 * @reader: the sweep that is adding to them; any other sweep leaves this port alone
 * @state: whether its standard counters can be read
 * @group_state: for each optional group, an enum pmactr_group_state
 * @hurry_at: when a counter that is filling has to be read, or KTIME_MAX
 * @away_at: a reading from before this time is from before the port was out of reach
 * @link_lost_at: a reading from before this time is from before the link was last down
 * @backoff: the backoff of each job
 * @standard: the storage of the standard group's tally
 */
struct pmactr_record {
	struct pmactr_tally *tally[PMACTR_ALL_GROUPS];
	struct pmactr_tally *held[PMACTR_ALL_GROUPS];
	unsigned long held_clears[PMACTR_ALL_GROUPS];
	u16 held_lid;
	ktime_t held_at;
	const void *reader;

	enum pmactr_state state;
	u8 group_state[PMACTR_ALL_GROUPS];
	ktime_t hurry_at;
	ktime_t away_at;
	ktime_t link_lost_at;
	struct pmactr_backoff backoff[PMACTR_JOBS];
	struct pmactr_tally standard;
};

static inline bool pmactr_record_is_held(const struct pmactr_record *record)
{
	return record->held[PMACTR_STANDARD];
}

/* Return a group's held tally if it has one, and otherwise its credited tally or NULL. */
static inline const struct pmactr_tally *pmactr_latest(const struct pmactr_record *record,
						       unsigned int group)
{
	return record->held[group] ?: record->tally[group];
}

void pmactr_record_init(struct pmactr_record *record, ktime_t now);
void pmactr_record_destroy(struct pmactr_record *record);
struct pmactr_tally *pmactr_record_tally(struct pmactr_record *record, unsigned int group,
					 ktime_t now);
int pmactr_record_hold(struct pmactr_record *record, unsigned int group, const void *reader,
		       u16 lid, ktime_t now);
void pmactr_record_note_down(struct pmactr_record *record, ktime_t when);
bool pmactr_record_news(const struct pmactr_record *record, unsigned int group,
			struct pmactr_news *news);
void pmactr_record_settle(struct pmactr_record *record, bool credit);
void pmactr_record_leave(struct pmactr_record *record, ktime_t now);
void pmactr_record_retry(struct pmactr_record *record);
void pmactr_record_merge(struct pmactr_record *record, const struct pmactr_record *other);

#endif
