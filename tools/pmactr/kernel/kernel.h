/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_KERNEL_KERNEL_H
#define PMACTR_KERNEL_KERNEL_H

#include "records/adapter.h"
#include "records/cable.h"
#include "records/event.h"
#include "records/port.h"
#include "records/save.h"
#include "records/selection.h"
#include "records/watch.h"

/* netlink.c and schema.c */
char *find_module(void);
int request_errno(void);
char *fetch_schema(void);
bool lacks_module(void);

/*
 * ports.c: a port lasts only for the callback, which may be NULL. walk_ports() also fails if the
 * words select none.
 */
typedef void (*port_cb_t)(struct port *port, void *data);

char *walk_any_ports(const struct selection *selection, port_cb_t callback, void *data);
char *walk_ports(const struct selection *selection, port_cb_t callback, void *data);

/* events.c */
char *walk_events(event_cb_t callback, void *data);
char *fetch_events(struct events *events);
char *subscribe_to_events(void);
char *reserve_room_for_events(void);

enum received {
	RECEIVED_NOTHING,	/* in time, or before a signal */
	RECEIVED_EVENT,
	RECEIVED_OVERRUN,	/* some were not delivered */
};

char *receive_event(struct event *event, int timeout_ms, enum received *received);

/* watches.c: a watch must name its port. */
DEFINE_ARRAY_TYPE(targets, struct target);

char *add_watch(const struct watch *watch);
char *set_watch(const struct watch *watch);
char *delete_watch(const struct watch *watch);
char *retire_watch(const struct watch *watch);
char *flush_watches(const struct target *target);
char *fetch_watches(const struct target *target, struct watches *watches);
char *fetch_fabric_ports(const struct target *target, struct targets *ports);

/* devices.c */
#define NO_AGENT	"no Performance Management Agent; \"rdma statistic\" has its driver's counters"
#define NO_COUNTERS	"no port has counters; \"pmactr show\" says why"

void explain_absent_devices(void);
bool is_left_out(const struct target *port);
bool is_suspended(void);

/* sysfs.c */
char *sysfs_path(const char *name);
char *device_path(const char *device);
struct paths find_devices(void);
char *port_path(const struct target *port);
bool has_file(const char *folder, const char *name);
bool read_count(const char *folder, const char *name, __u64 *count);
bool is_ethernet(const struct target *port);
bool device_exists(const char *device);
__u64 device_guid(const char *device);
struct local_ports list_local_ports(void);
const struct local_port *find_local_port(const struct local_ports *ports, const struct port_id *id);
void use_present_name(struct port_id *id, const struct local_ports *ports);
struct link read_link(const struct local_port *port);
unsigned int machine_id(void);

/* absent.c */
bool is_elsewhere(const struct local_port *port, const struct local_ports *present);
bool forget_other_host(struct known_ports *known, const struct local_ports *present);

/* pci.c */
bool is_internal(const struct local_port *port);
struct bus_link worst_bus_link(const struct local_port *port);

/* netdev.c and ethtool.c */
#define NO_CARRIER	"no carrier"

struct netdevs find_netdevs(const struct local_port *port);
unsigned int netdev_mbps(const struct netdevs *netdevs);
const char *down_reason(const struct netdev *netdev);

/* samples.c and sample_port.c */
enum depth {
	SAMPLE_ERRORS,
	SAMPLE_FIGURES,		/* traffic, pauses and the corrections of an Ethernet link too */
	SAMPLE_ALL,		/* and those of an InfiniBand link, which are the slowest to read */
};

void define_sampled_counters(void);
struct samples sample_port(const struct local_port *port, const struct netdevs *netdevs,
			   enum depth depth, bool is_counted);

/* suspend.c */
char *suspend_module(void);
char *resume_module(void);
char *identify_module(struct origin *origin);
char *why_stale(const struct origin *saved, const struct origin *present);
char *ask_if_counted(bool *counted);
char *fetch_items(struct save *save);
char *restore_items(const struct save *save);

/* discovery.c */
char *choose_fabric_port(struct target *target);
char *discover_fabric(struct target through, const char *cache, struct fabric *fabric);

/* host_facts.c: each returns a problem if it could not write all that it should. */
char *write_versions(FILE *out);
char *write_parameters(FILE *out);
char *write_devices(FILE *out);
char *write_hw_counters(FILE *out);
char *write_kernel_log(FILE *out);

#endif
