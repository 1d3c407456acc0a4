/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_HOSTS_H
#define PMACTR_RECORDS_HOSTS_H

#include "cable.h"

struct host {
	char name[DESCRIPTION_SIZE + 1];
	bool matched;		/* a port has been selected for it */
	bool counted;		/* and one of those is its own, not a switch's */
};

/* One end of a cable of that host. */
struct host_plug {
	struct plug plug;
	struct host *host;
};

struct host_list {
	DECLARE_ARRAY(hosts, struct host);	/* in the order of compare_hosts() */
	DECLARE_ARRAY(plugs, struct host_plug);
	bool is_reported;	/* those that match nothing have been named */
};

DEFINE_ARRAY_TYPE(names, const char *);	/* interned */

void sort_names(struct names *names);
char *names_text(const struct names *names);
int compare_hosts(const void *first, const void *second);
const char *host_of_adapter(const struct port_id *adapter);
void find_host_cables(struct host_list *list, const struct cables *cables);
bool match_hosts(struct host_list *list, const struct port_id *port);
char *unmatched_hosts(const struct host_list *list);
char *uncounted_hosts(const struct host_list *list);

/* shared.c */
void find_shared_cables(const struct host_list *list, struct cables *cables);

#endif
