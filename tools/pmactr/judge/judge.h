/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_JUDGE_JUDGE_H
#define PMACTR_JUDGE_JUDGE_H

#include "kernel/kernel.h"
#include "limits.h"
#include "store/store.h"

/* The rows of checks[]. Of two findings with the same level, the later kind is said first. */
enum fault {
	FAULT_NONE,
	FAULT_WAITING,		/* episodes, which only a period asks about */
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
	FAULT_UNCHECKED,	/* the cable may no longer lead to the host that was asked about */
	FAULT_CABLING,		/* the last discovery differs from the accepted cabling */
	FAULT_NO_RECORD,	/* nothing is known of a part of the period */
};

/* What happens at one moment is seen within this time at the different ports. */
#define SLACK_MS	10000

/* A host starts or stops within this time, and a link that returns becomes active. */
#define SETTLING_MS	(2 * MINUTE_MS)

static inline bool spans_meet(struct span a, struct span b)
{
	return a.from <= b.until + SLACK_MS && b.from <= a.until + SLACK_MS;
}

/* Why something on a timeline is not held against the port. */
enum excuse {
	EXCUSE_NONE,
	EXCUSE_UNUSED,		/* nothing shows that the port should have a link */
	EXCUSE_ACK,
	EXCUSE_BOOT,		/* the host was starting or stopping */
	EXCUSE_BRIEF,		/* a link that trains, or an answer that is late */
	EXCUSE_DISABLED,	/* the host had set the netdev down */
	EXCUSE_MOVED,		/* the adapter was at work elsewhere, or comes and goes by design */
	EXCUSE_AWAY,		/* a whole node was */
	EXCUSE_QUERIES,		/* pmactr's own, to a node that did not answer */
	EXCUSES
};

/* Who tells of a rise or a state. The same errors may come from several. */
enum source {
	SOURCE_STRETCHES,	/* the losses of the link that were seen */
	SOURCE_MODULE,
	SOURCE_SAMPLES,		/* the command's own readings, and the recorder's */
	SOURCE_OTHER_ROUTE,	/* the module, through another local port than now */
	SOURCES
};

/*
 * A time in which one track of a port stayed the same. The tracks are named by their faults: its
 * link or a netdev's (FAULT_DOWN), its answers, its adapter's presence, and its PCIe link.
 */
struct stretch {
	struct span span;
	enum fault track;
	enum fault fault;
	char part[PART_SIZE];
	unsigned int rate;	/* in Mb/s, or in thousandths of what the PCIe link could do */
	struct link link;	/* with the rate that it should have had, if it is degraded */
	enum level level;	/* at most, for a link or a PCIe link that is slow */
	bool never_faster;
	enum excuse excuse;
	__s64 excused_from;

	__s64 seen_from;	/* its span may begin earlier, or at a time that is not known */
	__s64 last_seen_at;
	__u64 boot;		/* the last in which it was seen */
	__s64 seen_in_boot;
	__s64 longest_ms;	/* within one boot, once it has ended */
	enum source source;
	bool is_change;		/* its beginning was seen */
	bool is_present;
	bool meets_boot;	/* it lasted into a boot, or out of one */
	bool is_loss;		/* it counts as a link_downed */
	bool is_counted;	/* only that counter tells of it */
	bool is_disabled;
	bool has_moved;		/* the adapter turned out to be elsewhere */
	bool only_continues;	/* a port that has never answered cannot fall silent */
	bool is_considered;	/* as part of a node's absence */
};

DEFINE_ARRAY_TYPE(stretches, struct stretch);

/* Is it a time in which the port's own link was down? */
static inline bool is_outage(const struct stretch *stretch)
{
	return stretch->fault == FAULT_DOWN && !stretch->part[0];
}

/* Is all of it excused? */
static inline bool is_excused(const struct stretch *stretch)
{
	return stretch->excuse && stretch->excused_from <= stretch->seen_from;
}

/* A piece of a counter's total, and the time in which it came. */
struct rise {
	struct span span;
	__s64 made_at;		/* when the first of it was read */
	int counter;
	enum source source;
	__u64 count;
	bool link_lost;		/* it came with a loss of the link */
	char part[PART_SIZE];
	__u64 id;		/* these two name its entry in the log or the history, if any */
	__u64 time_ms;
	bool is_in_total;	/* it is of this boot */
	bool is_untimed;	/* only a total tells of it, so it came at any time before */
	bool is_doubted;	/* and that may have been just before, as the log is full */

	__u64 asked;		/* of the count, what the question is about and nothing excuses */
	__u64 of_module;	/* the same by the module's totals alone */
	__u64 spare;		/* for drop_twins() */
	__u64 excused;
	enum excuse excuse;
};

DEFINE_ARRAY_TYPE(rises, struct rise);

static inline bool is_link_downed(const struct rise *rise)
{
	return !strcmp(counters[rise->counter].name, "link_downed");
}

static inline int compare_counters(const struct rise *a, const struct rise *b)
{
	return a->counter - b->counter ?: strcmp(a->part, b->part);
}

/* What a counter shows now. */
struct total {
	int counter;
	enum source source;
	char part[PART_SIZE];
	__u64 whole;		/* these two for the module's: since the port's start */
	__s64 rose_at;
	bool is_exact;		/* the baseline has the same counter, so the following is known */
	__u64 added;
};

/* All that is known to have happened to one port, local or remote. */
struct timeline {
	struct stretches stretches;
	struct rises rises;	/* by counter, part and time */
	struct events measures;	/* episodes and error rates */
	DECLARE_ARRAY(totals, struct total);
};

/* The present is the question that begins at the port's ack, and in which the past fades. */
struct question {
	__s64 from;
	__s64 until;
	bool is_period;		/* whatever was a fault at any time in it is a finding */
};

/* One thing that is wrong with a port, or that explains what is. */
struct finding {
	enum fault fault;
	enum level level;
	int counter;		/* or NONE */
	char part[PART_SIZE];
	const char *reason;	/* why an Ethernet link is down, or all that is to be said */

	__u64 count;		/* since the baseline: of errors, or of times in that state */
	bool ended;		/* it was so for a time, and has passed */
	__u64 duration_ms;
	const struct stretch *stretch;	/* the worst of those times, or NULL */

	union {
		/* For a rise. */
		struct {
			__u64 age_ms;
			bool is_held;
			bool is_sampled;	/* the module's totals do not have all of it */
			__u64 recent;		/* within the limit's time */
			__u64 with_loss;	/* the part that came with a loss of the link */
			struct limit limit;	/* the one that it has passed, or may have */
		};
		bool was_full;		/* for old errors */
		__u64 usual;		/* for a lane, the median of the others */
		struct {
			struct fec fec;
			double effective_rate;
			double rate_limit;
		};
		enum pmactr_group_id group;
		/* For a node, its latest absence. The span is also that of a gap in the record. */
		struct {
			struct span away;
			size_t nr_cables;
			bool unchecked;	/* another host may have had these cables by then */
			struct episode episode;	/* the mean of those within that span */
		};
		struct {
			struct expectation expected;
			unsigned int found;
		};
	};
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
	unsigned int bits_a_block;	/* the fewest bad bits that its FEC cannot mend, or 0 */
	bool lacks_errors;	/* nothing counts the errors of its link */
	unsigned int unread_groups;	/* those that are on, but that it does not have */
	const struct port *port;	/* all its totals, with ASK_TOTALS */
	struct netdevs netdevs;
	struct bus_link bus;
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

	struct question question;
	struct timeline timeline;
	__s64 counted_from;	/* or FAR_AHEAD */
	__s64 downed_at;	/* when its total of link_downed last rose, or LONG_AGO */
	bool out_of_reach;	/* a node that is away explains its silence */
	bool overdue;		/* the node at its far end was away at its ack, and has returned */
	bool is_node;		/* it is no port, and only holds the findings of a whole node */

	enum since since;
	__u64 octets;		/* the traffic after the baseline, in both directions */

	/* What the user has said of it. */
	bool named;		/* by its number, so it is meant to be in use */
	bool expected;		/* the limits demand its link */
	bool selected;		/* only with ASK_UNSELECTED can it be false */
	bool ignored;
	bool retired;		/* an ack named it as down or gone, and it has been so since */
	unsigned int expected_mbps;
	unsigned int accepted_mbps;	/* these two as in its ack, unless that has lapsed */
	unsigned int accepted_bus;

	DECLARE_ARRAY(findings, struct finding);	/* the worst first */
	enum level level;
	size_t nr_silent;	/* how many silent ports its one finding stands for */
};

DEFINE_ARRAY_TYPE(ends, struct end);

/* A local port, and the port that is taken for the far end of its cable. */
struct own_cable {
	struct port_id near;
	struct port_id far;	/* "remote" is false if none was found, or if it has a peer */
	bool no_smps;
};

struct cabling {
	struct cables discovered;
	DECLARE_ARRAY(own, struct own_cable);
};

/* cables.c */
char *walk_cables(const struct selection *selection, struct cabling *cabling, port_cb_t callback,
		  void *data);
void join_ends(struct ends *ends, const struct cabling *cabling);
bool name_far_end(const struct end *end, struct port_id *far);
void free_cabling(struct cabling *cabling);

/* gaps.c: a finding with no fault is none. */
struct gaps {
	const struct period *period;
	struct finding of_all;
	struct finding of_some;	/* that of the port which lacks most, with the names of all such */
	struct names names;
	char *text;
};

struct finding find_gaps(const struct spans *records, const struct period *period);
void add_port_gaps(struct gaps *gaps, const struct port_id *id, __s64 counted_from,
		   const struct cable *cable);
void name_gaps(struct gaps *gaps);

/* survey.c: the selected ports, joined by their cables and judged. */
enum ask {
	ASK_TOTALS = 1,		/* keep all that the module says of each port */
	ASK_FRESH = 2,		/* with that, wait a little for the next reading of remote ports */
	ASK_TRAFFIC = 4,	/* the traffic of each port is wanted */
	ASK_BOTH_ENDS = 8,	/* a cable is selected if one of its ends is */
	ASK_OLD_ERRORS = 16,	/* read the history further back than the limits look */
	ASK_ONLY_RATES = 32,	/* decide only which links are degraded */
	ASK_LENIENT = 64,	/* a stored file that cannot be read gives only a warning */
	ASK_FAR_NAMES = 128,	/* as ASK_BOTH_ENDS, if the selection is by name or by host */
	ASK_UNSELECTED = 256,	/* with ASK_BOTH_ENDS, keep the other cables too */
	ASK_SHARED = 512,	/* hosts also select the cables between their switches */
	ASK_LOSSES = 1024,	/* with ASK_ONLY_RATES, also tell which far ends may have changed */
};

/* A time in which a watched node could not be reached. */
struct silence {
	struct span span;
	__u64 guid;		/* or 0 */
};

DEFINE_ARRAY_TYPE(silences, struct silence);

struct survey {
	/* The question. */
	struct selection selection;
	unsigned int asks;
	const char *limits_path;
	struct period period;	/* with none, what counts is what came after each port's ack */
	struct baseline mark;	/* the caller may fill it in, as the beginning of the period */
	port_cb_t port_callback;	/* if set, it sees each port of the dump */
	void *port_data;

	/* The facts. */
	struct limits limits;
	struct baseline acks;
	struct cabling cabling;	/* the caller may hand over the cables of an earlier survey */
	struct local_ports local_ports;
	struct known_ports known_ports;
	struct ports ports;
	struct events log;	/* see module_log() */
	struct port_index log_index;
	bool has_recorder;
	bool has_log;
	bool log_has_gaps;
	struct silences silences;
	struct gaps gaps;
	struct finding unlooked;	/* the times in which the recorder did not measure */
	__s64 lost_at;		/* when a damaged history was set aside, or LONG_AGO */
	__s64 booted_at;	/* by the wall clock */
	bool has_waited;	/* a port may have been held up or paused in the period */
	bool has_only_risen;	/* the dump leaves the other counters out */

	/* Why something could not be read. */
	char *no_module;
	char *no_history;
	char *no_log;
	char *no_hosts;
	char *no_shared;

	struct ends ends;
};

char *take_survey(struct survey *survey);
void free_survey(struct survey *survey);
struct ports *judged_ports(struct survey *survey);

static inline bool has_period(const struct survey *survey)
{
	return survey->period.since_text || survey->period.until_text || survey->mark.when.wall_ms;
}

/* figures.c */
#define ASKS_OF_FIGURES		(ASK_TOTALS | ASK_LENIENT)
#define ASKS_OF_DIFFERENCE	(ASKS_OF_FIGURES | ASK_FRESH | ASK_OLD_ERRORS)

struct ports *port_figures(struct survey *survey);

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
void free_end(void *end, void *unused);
struct finding *add_finding(struct end *end, enum fault fault, enum level level);
struct finding *find_fault(const struct end *end, enum fault fault);
const struct end *local_end(const struct end *end);
size_t count_ports(const struct ends *ends);

/* host.c */
void add_host_ends(struct survey *survey);
void read_adapter(struct survey *survey, struct end *end);

/* expected.c */
void apply_expectations(struct survey *survey);

/* timeline.c, stretches.c and rises.c */
const struct events *module_log(struct survey *survey);
void build_timeline(struct survey *survey, struct end *end);
void make_stretches(struct end *end, struct stretches *sightings);
void add_counted_losses(struct timeline *timeline);
struct stretch *find_loss(const struct timeline *timeline, struct span span);
struct total *find_total(const struct end *end, int counter, enum source source, const char *part);
struct total *add_total(struct end *end, int counter, enum source source, const char *part);
void settle_rises(struct end *end, __s64 logged_since);

/* excuses.c */
void review_ack(struct end *end);
void excuse_loss(struct timeline *timeline, struct stretch *loss, enum excuse excuse);
bool is_spare(const struct end *end);
void excuse_stretches(struct end *end);
void excuse_queries(struct survey *survey);

/* absence.c */
struct absence {
	struct port_id id;
	bool selected;		/* one of its cables is */
	struct finding findings[2];	/* by "ended"; one with no count is none */
};

DEFINE_ARRAY_TYPE(absences, struct absence);

struct absences find_absences(struct survey *survey);

/* fec.c: what a link's FEC had corrected at one moment. */
struct corrections {
	__u64 life;		/* it changes when the link trains, or its counters restart */
	__s64 at;
	__u64 count;		/* of bits, or else of symbols or blocks */
	__u64 of_lane[MAX_LANES];
	unsigned int lanes;	/* those that count, as bits */
	unsigned int saturated;
};

/* A link whose error rate is this many times its usual one has gone bad, once that lasts. */
#define RISEN_FACTOR	100

bool read_counted_corrections(const struct port *port, struct corrections *read);
bool read_sampled_corrections(const struct samples *samples, const char *part,
			      struct corrections *read);
double bits_in(const struct link *link, __s64 ms);
double raw_limit(const struct link *link);
void estimate_fec(const struct corrections *before, const struct corrections *after,
		  const struct link *link, struct fec *fec);
void add_counted_rate(struct end *end, const struct port *port);
void add_sampled_rates(struct end *end);

/* measures.c */
void add_episode(struct finding *sum, const struct event *event, __s64 from, __s64 until);
void check_episodes(const struct limits *limits, struct end *end, unsigned int fault);
void check_bit_errors(const struct limits *limits, struct end *end, unsigned int fault);

/* rate.c and checks.c */
extern const struct check checks[MAX_CHECKS];

void recall_fastest(struct end *end);
void judge_rates(struct end *end);
void run_checks(const struct limits *limits, struct end *end);

/* doubts.c */
void doubt_silent_ends(struct ends *ends);
bool has_returned_before(const struct end *end, __s64 at);
bool is_far_end_unchecked(const struct end *end);
void doubt_cabling(const struct selection *selection, struct end *end);

/* record.c */
void find_period_gaps(struct survey *survey);
void doubt_the_record(struct survey *survey, struct end *host);

/* snapshot.c */
struct baseline make_baseline(const struct survey *survey);
struct baseline make_acks(const struct survey *survey, bool accept_rates, bool names_all,
			  const char *note);

/* verdict.c */
const char *verdict_doubt(const struct survey *survey);
enum level verdict_level(const struct survey *survey);
int verdict_status(enum level level);

/* rows.c: cables, each by its worse end. */
DEFINE_ARRAY_TYPE(rows, const struct end *);

struct rows rank_cables(const struct ends *ends, enum level least);
bool repeats_far_end(const struct end *end, const struct finding *finding);

/* cause.c: what the findings of one cable suggest. */
struct cause {
	const char *name;
	const char *advice;	/* with the words that advice_text() replaces, or NULL */
	const struct end *here;
};

struct cause find_cause(const struct end *end);

#endif
