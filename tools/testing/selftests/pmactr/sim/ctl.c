// SPDX-License-Identifier: GPL-2.0
/*
 * The commands. TARGET is NAME/PORT, or NAME for all ports of a node.
 *
 *   add NAME [kind=K] [ports=N] [bus=ADDRESS|none] [own_vf=1] [raw=0] [bind=0] [KNOB=V...]
 *   del NAME, bind NAME, unbind NAME
 *   set TARGET KNOB=V...       struct sim_knobs, guid=, description=HEX, peer=NAME/PORT
 *   plug NAME/PORT fd=N        the port's cable is this socket of the caller's, to ibsim
 *   event TARGET COUNTER=N...  N events happen
 *   rate TARGET COUNTER=N      N events happen each second from now on
 *   lower TARGET COUNTER=N...  the 64-bit counter shrinks by N
 *   reset TARGET               all hardware counters return to zero
 *   objects NAME [raw=SIZE] count=N   more QPs, CQs and MRs; count=0 destroys all
 *   work NAME [FIELD=N...]     connect those QPs, and set struct sim_work
 *   loop NAME/PORT ports=N narrow=0|1 lid=N...   time the packets of a sweep of those switches
 *   misuse NAME                read memory that was freed, to see that KASAN reports it
 *   get TARGET                 the true counts and struct sim_calls, summed
 */
#include <linux/jhash.h>

#include "sim.h"

#define MAX_ARGS	40
#define KNOB(name)	{ #name, offsetof(struct sim_knobs, name) }
#define CALLS(name)	{ #name, offsetof(struct sim_calls, name) }

struct sim_field {
	const char *name;
	size_t offset;
};

struct sim_args {
	int count;
	char *key[MAX_ARGS];
	char *value[MAX_ARGS];
};

struct sim_target {
	struct sim_node *node;
	int first, last;
};

static const struct sim_field sim_knob_fields[] = {
	KNOB(mask), KNOB(mask2), KNOB(latency_us), KNOB(lid), KNOB(link), KNOB(pkey),
	KNOB(pkey_index), KNOB(wrap), KNOB(qp1), KNOB(smp), KNOB(fault), KNOB(fault_attr),
	KNOB(fault_skip), KNOB(fault_count), KNOB(set_mode), KNOB(redirect_lid),
	KNOB(redirect_qp), KNOB(redirect_qkey), KNOB(redirect_sl), KNOB(drop_sls), KNOB(sm_lid),
	KNOB(dead_below), KNOB(lost_attr), KNOB(unaffiliated), KNOB(width), KNOB(speed),
	KNOB(widths), KNOB(speeds), KNOB(options), KNOB(samples_only), KNOB(fec_mode),
	KNOB(fec_told), KNOB(ibsim_sma), KNOB(fatal), KNOB(probe_lid), KNOB(q_start),
	KNOB(q_events), KNOB(eth_symbols), KNOB(eth_fcs), KNOB(eth_lost_blocks),
	KNOB(eth_mended_blocks), KNOB(eth_losses), KNOB(eth_pauses), KNOB(eth_pfc),
	KNOB(own_stats),
};

static const struct sim_field sim_call_fields[] = {
	CALLS(calls), CALLS(direct_calls), CALLS(narrow_gets), CALLS(wide_gets), CALLS(sets),
	CALLS(set_bits), CALLS(faults), CALLS(smps), CALLS(port_queries), CALLS(raw_calls),
	CALLS(most_received), CALLS(most_sent), CALLS(most_smps_sent), CALLS(sent),
	CALLS(port_infos), CALLS(optional_gets), CALLS(lost_smps),
};

static const char * const sim_faults[] = {
	"none", "timeout", "busy", "refuse", "redirect_loop", "short", "wrong_attr", "wrong_port",
	"wrong_source", "zeros", "ones", "ceilings", "fail", "errno", NULL
};

static const char * const sim_set_modes[] = {
	"works", "ignored", "refused", "lost", "unanswered", "late", "twice", "old_data",
	"zero_data", "then_silence", NULL
};

static DEFINE_MUTEX(sim_ctl_lock);
static LIST_HEAD(sim_nodes);

static int sim_find(char *text, struct sim_target *target)
{
	char *name = strsep(&text, "/");
	struct sim_node *node;
	u8 port;

	list_for_each_entry(node, &sim_nodes, list) {
		if (strcmp(node->name, name))
			continue;
		*target = (struct sim_target){ node, !node->kind->is_switch, node->nr_ports };
		if (!text)
			return 0;
		if (kstrtou8(text, 10, &port) || port < target->first || port > target->last)
			return -EINVAL;
		*target = (struct sim_target){ node, port, port };
		return 0;
	}
	return -ENODEV;
}

/* Remove an argument from the list, and return its value. */
static char *sim_take(struct sim_args *args, const char *key, char *fallback)
{
	int i = match_string((const char * const *)args->key, args->count, key);
	char *value;

	if (i < 0)
		return fallback;

	value = args->value[i];
	args->count--;
	args->key[i] = args->key[args->count];
	args->value[i] = args->value[args->count];
	return value;
}

static int sim_parse_knob(const char *key, const char *text, struct sim_knobs *knobs)
{
	int i, word;

	for (i = 0; i < ARRAY_SIZE(sim_knob_fields); i++) {
		u32 *knob = (void *)knobs + sim_knob_fields[i].offset;

		if (strcmp(sim_knob_fields[i].name, key))
			continue;
		if (knob != &knobs->fault && knob != &knobs->set_mode)
			return kstrtou32(text, 0, knob);
		word = match_string(knob == &knobs->fault ? sim_faults : sim_set_modes, -1, text);
		*knob = max(word, 0);
		return min(word, 0);
	}
	return -EINVAL;
}

static int sim_set_port(struct sim_port *port, const struct sim_args *args)
{
	struct sim_knobs old, *new = &port->knobs;
	int i, err = 0;

	spin_lock_irq(&sim_lock);
	old = *new;
	for (i = 0; !err && i < args->count; i++)
		err = sim_parse_knob(args->key[i], args->value[i], new);
	if (!port->node->kind->is_switch || !port->num) {
		sim_route(old.lid, port, NULL);
		sim_route(old.redirect_lid, port, NULL);
		sim_route(new->lid, NULL, port);
		sim_route(new->redirect_lid, NULL, port);
	}
	spin_unlock_irq(&sim_lock);

	if (new->link != old.link)
		sim_port_event(port, new->link ? IB_EVENT_PORT_ACTIVE : IB_EVENT_PORT_ERR);
	if (new->lid != old.lid)
		sim_port_event(port, IB_EVENT_LID_CHANGE);
	if (new->sm_lid != old.sm_lid)
		sim_port_event(port, IB_EVENT_SM_CHANGE);
	if (new->pkey != old.pkey || new->pkey_index != old.pkey_index)
		sim_port_event(port, IB_EVENT_PKEY_CHANGE);
	return err ?: sim_knobs_changed(port);
}

static int sim_cable(struct sim_port *port, char *text)
{
	struct sim_target far;
	struct sim_port *peer;
	int err;

	err = sim_find(text, &far);
	if (err)
		return err;
	peer = &far.node->ports[far.first];

	spin_lock_irq(&sim_lock);
	if (port->peer)
		port->peer->peer = NULL;
	if (peer->peer)
		peer->peer->peer = NULL;
	port->peer = peer;
	peer->peer = port;
	spin_unlock_irq(&sim_lock);

	if (port->knobs.link)
		sim_port_event(port, IB_EVENT_PORT_ACTIVE);
	return 0;
}

static int sim_set(const struct sim_target *target, struct sim_args *args)
{
	char *description = sim_take(args, "description", NULL);
	char *guid = sim_take(args, "guid", NULL);
	char *peer = sim_take(args, "peer", NULL);
	struct sim_node *node = target->node;
	int i, err = 0;

	if (guid)
		err = kstrtou64(guid, 0, &node->guid);
	if (!err && peer)
		err = sim_cable(&node->ports[target->first], peer);
	if (!err && description) {
		memset(node->description, 0, sizeof(node->description));
		err = hex2bin(node->description, description,
			      min(strlen(description) / 2, sizeof(node->description)));
	}
	for (i = target->first; !err && i <= target->last; i++)
		err = sim_set_port(&node->ports[i], args);
	return err;
}

static void sim_del(struct sim_node *node)
{
	int i;

	for (i = 1; i <= node->nr_ports; i++)
		sim_unplug(&node->ports[i]);
	sim_unbind(node);
	sim_remove_parent(node);
	spin_lock_irq(&sim_lock);
	sim_forget(node);
	spin_unlock_irq(&sim_lock);
	list_del(&node->list);
	kvfree(node);
}

static struct sim_node *sim_new_node(const char *name, const struct sim_kind *kind, u8 nr_ports)
{
	static u32 lids;
	struct sim_node *node;
	int i;

	node = kvzalloc(struct_size(node, ports, nr_ports + 1), GFP_KERNEL);
	if (!node)
		return NULL;

	strscpy(node->name, name, sizeof(node->name));
	strscpy(node->description, name, sizeof(node->description));
	node->kind = kind;
	node->guid = 0x0200ULL << 48 | (u64)jhash(name, strlen(name), 0) << 8;
	node->nr_ports = nr_ports;
	node->raw_size = 48;
	INIT_LIST_HEAD(&node->objects);
	for (i = 0; i <= nr_ports; i++) {
		node->ports[i].node = node;
		node->ports[i].num = i;
		node->ports[i].knobs = (struct sim_knobs) {
			.mask = kind->mask, .mask2 = kind->mask2, .link = 1, .qp1 = 1, .smp = 1,
			.pkey = IB_DEFAULT_PKEY_FULL, .redirect_qkey = IB_QP1_QKEY, SIM_4X_EDR,
			/* Tests choose their own LIDs from 100 up. */
			.lid = i && !kind->is_switch ? 1 + lids++ % 99 : 0,
		};
	}
	list_add(&node->list, &sim_nodes);
	return node;
}

static int sim_add(char *name, struct sim_args *args)
{
	const struct sim_kind *kind = sim_find_kind(sim_take(args, "kind", "plain"));
	bool own_vf = *sim_take(args, "own_vf", "0") == '1';
	bool bind = *sim_take(args, "bind", "1") == '1';
	bool raw = *sim_take(args, "raw", "1") == '1';
	char *bus = sim_take(args, "bus", name);
	struct sim_target target;
	u8 nr_ports;
	int err;

	if (!kind || kstrtou8(sim_take(args, "ports", "1"), 10, &nr_ports) || !nr_ports)
		return -EINVAL;
	if (!sim_find(name, &target))
		return -EEXIST;

	target.node = sim_new_node(name, kind, nr_ports);
	if (!target.node)
		return -ENOMEM;
	target.node->no_raw = !raw;
	target.first = !kind->is_switch;
	target.last = nr_ports;

	err = sim_set(&target, args);
	if (!err && !kind->is_switch && strcmp(bus, "none"))
		err = sim_add_parent(target.node, bus, own_vf);
	if (!err && !kind->is_switch && bind)
		err = sim_bind(target.node);
	if (err)
		sim_del(target.node);
	return err;
}

static int sim_count(const char *verb, struct sim_port *port, const struct sim_args *args)
{
	int i, counter;
	u64 n;

	sim_advance(port);
	if (!strcmp(verb, "reset")) {
		memcpy(port->narrow_base, port->truth, sizeof(port->truth));
		memcpy(port->wide_base, port->truth, sizeof(port->truth));
		return 0;
	}

	for (i = 0; i < args->count; i++) {
		counter = match_string(sim_counter_names, SIM_COUNTERS, args->key[i]);
		if (counter < 0 || kstrtou64(args->value[i], 0, &n))
			return -EINVAL;

		if (!strcmp(verb, "event")) {
			port->truth[counter] += n;
		} else if (!strcmp(verb, "lower")) {
			port->wide_base[counter] += n;
		} else if (!strcmp(verb, "rate")) {
			port->rising = counter;
			port->rate = n;
			port->risen = 0;
			port->rising_since = ktime_get();
		} else {
			return -EINVAL;
		}
	}
	return args->count ? 0 : -EINVAL;
}

static int sim_get(const struct sim_target *target, char *reply, size_t size)
{
	struct sim_port *ports = target->node->ports;
	int i, field, len;
	u64 sum;

	len = scnprintf(reply, size, "lid %u\nguid %llu\n", ports[target->first].knobs.lid,
			target->node->guid);

	spin_lock_irq(&sim_lock);
	for (i = target->first; i <= target->last; i++)
		sim_advance(&ports[i]);
	for (field = 0; field < SIM_COUNTERS; field++) {
		for (sum = 0, i = target->first; i <= target->last; i++)
			sum += ports[i].truth[field];
		len += scnprintf(reply + len, size - len, "%s %llu\n", sim_counter_names[field],
				 sum);
	}
	for (field = 0; field < ARRAY_SIZE(sim_call_fields); field++) {
		for (sum = 0, i = target->first; i <= target->last; i++)
			sum += *(u64 *)((void *)&ports[i].calls + sim_call_fields[field].offset);
		len += scnprintf(reply + len, size - len, "%s %llu\n", sim_call_fields[field].name,
				 sum);
	}
	spin_unlock_irq(&sim_lock);
	return len;
}

static int sim_objects(struct sim_node *node, struct sim_args *args)
{
	unsigned int count;

	if (!node->ibdev || kstrtouint(sim_take(args, "count", ""), 10, &count) ||
	    kstrtoint(sim_take(args, "raw", "48"), 10, &node->raw_size) || args->count)
		return -EINVAL;

	if (!count)
		sim_destroy_objects(node);
	return count ? sim_create_objects(node, count) : 0;
}

static int sim_work(struct sim_node *node, struct sim_args *args)
{
	struct sim_work work = { .connected = true };

	if (!node->ibdev || kstrtou32(sim_take(args, "posted", "0"), 10, &work.posted) ||
	    kstrtou32(sim_take(args, "completed", "0"), 10, &work.completed) ||
	    kstrtou32(sim_take(args, "polled", "0"), 10, &work.polled) ||
	    kstrtou32(sim_take(args, "retries", "0"), 10, &work.retries) || args->count)
		return -EINVAL;

	node->work = work;
	return sim_connect_objects(node);
}

static noinline_for_stack int sim_loop(struct sim_port *port, struct sim_args *args, char *reply,
				       size_t size)
{
	struct sim_loop loop = { .narrow = *sim_take(args, "narrow", "1") == '1' };

	BUILD_BUG_ON(ARRAY_SIZE(loop.lids) < MAX_ARGS);
	if (!port->node->ibdev || kstrtou8(sim_take(args, "ports", ""), 10, &loop.ports))
		return -EINVAL;
	while (args->count)
		if (kstrtou16(sim_take(args, "lid", ""), 10, &loop.lids[loop.switches++]))
			return -EINVAL;

	return sim_bare_loop(port, &loop) ?:
	       scnprintf(reply, size, "answered %u\nus %lld\n", loop.answered, loop.us);
}

/* One read is in this module and one in the kernel's library, since each has to be checked. */
static int sim_misuse(const struct sim_node *node)
{
	char *name = kstrdup(node->name, GFP_KERNEL);

	if (!IS_ENABLED(CONFIG_KASAN) || !name) {
		kfree(name);
		return -EOPNOTSUPP;
	}

	kfree(name);
	OPTIMIZER_HIDE_VAR(name);
	READ_ONCE(*name);
	sysfs_streq(name, "");
	return 0;
}

static int sim_run(char *verb, char *name, struct sim_args *args, char *reply, size_t size)
{
	struct sim_target target;
	int i, err;

	if (!strcmp(verb, "add"))
		return sim_add(name, args);

	err = sim_find(name, &target);
	if (err)
		return err;

	if (!strcmp(verb, "get"))
		return sim_get(&target, reply, size);
	if (!strcmp(verb, "set"))
		return sim_set(&target, args);
	if (!strcmp(verb, "objects"))
		return sim_objects(target.node, args);
	if (!strcmp(verb, "work"))
		return sim_work(target.node, args);
	if (!strcmp(verb, "loop"))
		return sim_loop(&target.node->ports[target.first], args, reply, size);
	if (!strcmp(verb, "misuse"))
		return sim_misuse(target.node);
	if (!strcmp(verb, "bind"))
		return sim_bind(target.node);
	if (!strcmp(verb, "plug"))
		return kstrtoint(sim_take(args, "fd", ""), 10, &i) ?:
		       sim_plug(&target.node->ports[target.first], i);

	if (!strcmp(verb, "unbind")) {
		sim_unbind(target.node);
	} else if (!strcmp(verb, "del")) {
		sim_del(target.node);
	} else {
		spin_lock_irq(&sim_lock);
		for (i = target.first; !err && i <= target.last; i++)
			err = sim_count(verb, &target.node->ports[i], args);
		spin_unlock_irq(&sim_lock);
	}
	return err;
}

/* Run one command. Returns the length of its reply, or an errno. */
int sim_command(char *line, char *reply, size_t size)
{
	char *verb = strsep(&line, " ");
	char *name = strsep(&line, " ");
	struct sim_args args = {};
	int ret;

	if (!name)
		return -EINVAL;

	for (; line; args.count++) {
		if (args.count == MAX_ARGS)
			return -E2BIG;
		args.value[args.count] = strsep(&line, " ");
		args.key[args.count] = strsep(&args.value[args.count], "=");
		if (!args.value[args.count])
			return -EINVAL;
	}

	mutex_lock(&sim_ctl_lock);
	ret = sim_run(verb, name, &args, reply, size);
	mutex_unlock(&sim_ctl_lock);
	return ret;
}

void sim_remove_all(void)
{
	while (!list_empty(&sim_nodes))
		sim_del(list_first_entry(&sim_nodes, struct sim_node, list));
}
