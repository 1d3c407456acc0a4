/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_JUDGE_JUDGE_H
#define PMACTR_JUDGE_JUDGE_H

#include "kernel/kernel.h"
#include "limits.h"
#include "store/store.h"

enum fault {
	FAULT_OLD_ERRORS,	/* a counter was high, or full, when pmactr first read it */
	FAULT_BIT_ERRORS,	/* the rates that FEC suggests */
	FAULT_LANE,		/* one lane needs far more correcting than the others */
	FAULT_RISE,		/* a counter rose */
	FAULT_SATURATED,	/* a counter stands at its ceiling */
	FAULT_GROUP,		/* an optional group that was asked for cannot be read */
	FAULT_PCIE,		/* a link on the way to the adapter is narrow or slow */
	FAULT_EXPECTED,		/* the host has fewer good links than it should */
	FAULT_DEGRADED,
	FAULT_DOWN,
	FAULT_INACTIVE,		/* the link is up, but no subnet manager has made it active */
	FAULT_SILENT,		/* there is no good reading */
	FAULT_MISSING,		/* the host has had this port, or should have it */
	FAULT_AWAY,		/* a switch or a host has lost all its links at once */
};

/* Who has counted a rise. Several may count the same thing, and then the largest count holds. */
enum witness {
	WITNESS_MODULE,
	WITNESS_SAMPLES,
	WITNESS_EVENTS,		/* of the link, which tell of its losses */
	WITNESSES
};

/* What happens at one moment is seen within this time at the different ports. */
#define SLACK_MS	10000

/* A link that goes down this shortly before its host does is taken to have gone with it. */
#define SHUTDOWN_MS	(2 * MINUTE_MS)

struct span {
	__s64 from;		/* or LONG_AGO, if that is not known */
	__s64 until;		/* or FAR_AHEAD, if it lasts */
};

/* Takes any structure that starts with a span. */
static inline int compare_spans(const void *first, const void *second)
{
	const struct span *a = first, *b = second;

	return (a->from > b->from) - (a->from < b->from);
}

static inline bool spans_meet(struct span a, struct span b)
{
	return a.from <= b.until + SLACK_MS && b.from <= a.until + SLACK_MS;
}

/* One thing that is wrong with a port, or that explains what is. */
struct finding {
	enum fault fault;
	enum level level;
	int counter;		/* or NONE */
	char part[PART_SIZE];
	enum witness witness;
	const char *reason;	/* why an Ethernet link is down, or NULL */

	__u64 count;		/* since the baseline: of errors, or of times in that state */
	bool ended;		/* it was so for a time, and has passed */

	union {
		/* For a rise. */
		struct {
			__u64 age_ms;
			__u64 whole_count;	/* since the port's start */
			__u64 recent;		/* within the limit's time */
			__u64 with_loss;	/* the part that came with a loss of the link */
			struct limit limit;	/* the one that it has passed, or may have */
		};
		bool was_full;		/* for old errors */
		__u64 usual;		/* for a lane, the median of the others */
		struct {
			double raw_rate;
			double effective_rate;
		};
		enum pmactr_group_id group;
		struct bus_link bus;
		/* For a node, its latest absence. */
		struct {
			struct span away;
			size_t nr_cables;
			bool unchecked;	/* another host may have had these cables by then */
		};
		struct {
			struct expectation expected;
			unsigned int found;
		};
		/* For a link that is degraded, or was, or was down. */
		struct {
			struct pace pace;
			struct pace best;
			unsigned int expected_mbps;
			bool never_faster;
			__u64 duration_ms;
		};
	};
};

/* What has happened to one port, each in the order of time. */
struct rise {
	int counter;
	__u64 id;
	__u64 time_ms;
	__u64 boot;
	__s64 made_at;
	__s64 grown_at;
	__u64 count;
	__u64 unread_ms;
	bool link_lost;
	__u64 excused;		/* of the count, what another node's absence explains */
	__u64 route;		/* 0 if it was seen through the local port that it is now */
	enum witness witness;
	char part[PART_SIZE];
};

static inline bool is_link_downed(const struct rise *rise)
{
	return !strcmp(counters[rise->counter].name, "link_downed");
}

struct past {
	struct {
		struct rise *at;
		size_t count;
	} rises;
	struct events changes;	/* of the link */
	__s64 logged_since;	/* the module's log has lost nothing of this port after that */
};

/* A time in which a link was down. */
struct loss {
	struct span span;
	bool considered;	/* it is part of a node's absence */
	bool excused;		/* and so is no fault of its cable */
};

/* One end of a cable: what is kept of a port in order to judge it. */
struct end {
	struct port_id id;	/* with no device, it stands for the host as a whole */
	enum pmactr_state state;
	__u64 age_ms;
	bool infiniband;
	struct link link;
	bool uncounted;		/* the module does not report it */
	bool missing;		/* nor does sysfs */
	bool lacks_errors;	/* nothing counts the errors of its link */
	unsigned int unread_groups;	/* those that are on, but that it does not have */
	const struct port *port;	/* all its totals, with ASK_TOTALS */
	struct netdevs netdevs;
	struct samples samples;
	bool samples_restarted;	/* since the baseline */
	bool unrated;		/* a sampled counter has a limit, but no recorder follows it */

	/* What is known of it from elsewhere. Each may be NULL. */
	const struct cable *cable;	/* as it was discovered */
	struct end *far;		/* only if that is selected too */
	const struct local_port *local;
	const struct known_port *known;
	const struct remembered *ack;
	const struct remembered *then;	/* its row in the baseline: that ack, or a mark */

	struct past past;
	struct {
		struct loss *at;
		size_t count;
	} losses;		/* in the order of time */
	bool has_been_down;	/* by its total of link_downed, which last rose at this time */
	__s64 downed_at;
	bool out_of_reach;	/* a node that is away explains its silence */
	bool overdue;		/* the node at its far end was away at its ack, and has returned */
	bool is_node;		/* it is no port, and only holds the findings of a whole node */

	enum since since;
	__u64 exact;		/* the counters whose totals say what came after the baseline */
	__u64 octets;		/* the traffic after the baseline, in both directions */
	bool disturbed;		/* its link has been down or degraded since its ack */
	char *growing;		/* as in struct remembered */

	/* What the user has said of it. */
	bool named;		/* by its number, so it is meant to be in use */
	bool expected;		/* the limits demand its link */
	bool selected;		/* only with ASK_UNSELECTED can it be false */
	bool ignored;
	bool retired;		/* it was down at its ack, and has been since */
	unsigned int expected_mbps;
	unsigned int accepted_mbps;	/* these two as in its ack, unless that has lapsed */
	unsigned int accepted_bus;

	struct {
		struct finding *at;
		size_t count;
	} findings;		/* the worst first */
	enum level level;
	size_t nr_silent;	/* how many silent ports its one finding stands for */
};

struct ends {
	struct end *at;
	size_t count;
};

/* A local port, and the port that is taken for the far end of its cable. */
struct own_cable {
	struct port_id near;
	struct port_id far;	/* "remote" is false if none was found, or if it has a peer */
	bool no_smps;
};

struct cabling {
	struct cables discovered;
	struct {
		struct own_cable *at;
		size_t count;
	} own;
};

/* cables.c */
char *walk_cables(const struct selection *selection, struct cabling *cabling, port_cb_t callback,
		  void *data);
void join_ends(struct ends *ends, const struct cabling *cabling);
bool name_far_end(const struct end *end, struct port_id *far);
void free_cabling(struct cabling *cabling);

/* survey.c: the selected ports, joined by their cables and judged. */
enum ask {
	ASK_TOTALS = 1,		/* keep all that the module says of each port */
	ASK_FRESH = 2,		/* with that, wait a little for the next reading of remote ports */
	ASK_TRAFFIC = 4,	/* the traffic of each port is wanted */
	ASK_BOTH_ENDS = 8,	/* a cable is selected if one of its ends is */
	ASK_OLD_ERRORS = 16,	/* read the history further back than the limits look */
	ASK_ONLY_RATES = 32,	/* decide only which links are degraded */
	ASK_LENIENT = 64,	/* a stored file that cannot be read gives only a warning */
	ASK_EVEN_UNLOADED = 128,	/* without the module, judge what needs none */
	ASK_SINCE_MARK = 256,	/* the period begins at the mark that the caller has filled in */
	ASK_FAR_NAMES = 1024,	/* as ASK_BOTH_ENDS, if the selection is by name or by host */
	ASK_UNSELECTED = 2048,	/* with ASK_BOTH_ENDS, keep the other cables too */
};

/* A time in which a watched node could not be reached. */
struct silence {
	struct span span;
	__u64 guid;		/* or 0 */
};

struct silences {
	struct silence *at;
	size_t count;
};

struct survey {
	/* The question. */
	struct selection selection;
	unsigned int asks;
	const char *limits_path;
	struct period period;	/* with none, what counts is what came after each port's ack */
	port_cb_t port_callback;	/* if set, it sees each port of the dump */
	void *port_data;

	/* The facts. */
	struct limits limits;
	struct baseline acks;
	struct baseline mark;
	struct cabling cabling;
	struct local_ports local_ports;
	struct known_ports known_ports;
	struct ports ports;
	struct events log;	/* see module_log() */
	struct port_index log_index;
	bool has_recorder;
	bool has_log;
	bool log_has_gaps;
	struct silences silences;
	__s64 dumped_at;	/* when the ports had been fetched */

	/* Why something could not be read. */
	char *no_module;
	char *no_history;
	char *no_log;
	char *no_hosts;

	struct ends ends;
};

char *take_survey(struct survey *survey);
void free_survey(struct survey *survey);
struct ports *judged_ports(struct survey *survey);

static inline bool has_period(const struct survey *survey)
{
	return survey->period.since_text || survey->period.until_text ||
	       survey->asks & ASK_SINCE_MARK;
}

/* added.c */
#define ASKS_OF_DIFFERENCE	(ASK_TOTALS | ASK_FRESH | ASK_LENIENT | ASK_OLD_ERRORS | \
				 ASK_SINCE_MARK)

struct ports *added_since_mark(struct survey *survey);

/* If so, all ports are looked at, and a cable is selected if one of its ends is. */
static inline bool selects_cables(const struct survey *survey)
{
	bool by_name = survey->selection.name || survey->selection.hosts;

	return survey->asks & ASK_BOTH_ENDS || (survey->asks & ASK_FAR_NAMES && by_name);
}

/* chosen.c */
void choose_ends(struct survey *survey);
void keep_chosen(struct survey *survey);
char *look_up_hosts(const struct selection *selection);

/* fetch.c */
char *fetch_ports(const struct selection *selection, bool fresh, struct cabling *cabling,
		  struct ports *ports);

/* ends.c */
void add_counted_end(struct port *port, void *survey);
struct end *add_end(struct survey *survey, const struct port_id *id);
void copy_link(struct end *end, const struct port *port);
void free_past(struct past *past);
void free_end(void *end, void *unused);
struct finding *add_finding(struct end *end, enum fault fault, enum level level);
struct finding *find_fault(const struct end *end, enum fault fault, const char *counter);
struct finding *find_rise(const struct end *end, int counter);
const struct end *local_end(const struct end *end);
size_t count_ports(const struct ends *ends);

/* host.c */
void add_host_ends(struct survey *survey);
void judge_adapter(struct survey *survey, struct end *end);

/* expected.c */
void apply_expectations(struct survey *survey);

/* past.c */
const struct events *module_log(struct survey *survey);
struct past gather_past(struct survey *survey, const struct end *end);

/* losses.c */
struct span rise_span(const struct rise *rise);
struct loss *find_loss(const struct end *end, struct span span);
void find_losses(struct end *end);
void excuse_loss(struct end *end, struct loss *loss);
bool is_excused_at(const struct end *end, __s64 at);
bool has_returned_before(const struct end *end, __s64 at);
bool is_far_end_unchecked(const struct end *end);

/* absence.c */
struct absence {
	struct port_id id;
	bool selected;		/* one of its cables is */
	struct finding findings[2];	/* by "ended"; one with no count is none */
};

struct absences {
	struct absence *at;
	size_t count;
};

struct absences find_absences(struct survey *survey);

/* strays.c */
void excuse_strays(struct survey *survey);

/* fec.c, rises.c, rate.c, outages.c and states.c */
void judge_fec(struct end *end, const struct port *port, const struct remembered *then);
void judge_rises(const struct survey *survey, struct end *end, const struct past *past);
void judge_rate(const struct survey *survey, struct end *end, const struct past *past);
bool went_with_host(const struct event *change);
void judge_outages(const struct survey *survey, struct end *end, const struct past *past);
void judge_link(const struct survey *survey, struct end *end, const struct past *past);
void judge_silence(struct ends *ends);

/* snapshot.c */
struct baseline make_baseline(const struct survey *survey);
struct baseline make_acks(const struct survey *survey, bool accept_rates, const char *note);

/* verdict.c */
const char *verdict_doubt(const struct survey *survey);
enum level verdict_level(const struct survey *survey);
int verdict_status(enum level level);

/* recorder.c */
bool record_links(const struct local_ports *present, bool with_module);
void record_outlived_links(void);
unsigned int links_signature(const struct local_ports *present);
void record_samples(const struct local_ports *present, bool after_pause);

/* rows.c: cables, each by its worse end. */
struct rows {
	const struct end **at;
	size_t count;
};

struct rows rank_cables(const struct ends *ends, enum level least);
bool repeats_far_end(const struct end *end, const struct finding *finding);

/* cause.c: what the findings of one cable suggest. */
struct cause {
	const char *name;
	const char *advice;	/* with HERE and THERE for the names of the two ends, or NULL */
	const struct end *here;
};

struct cause find_cause(const struct end *end);

#endif
