# SPDX-License-Identifier: GPL-2.0
"""Flows in a fat tree with credit-based flow control. Rates are shares of a whole link's.

A link is one direction of a cable, as (sender, receiver). Its receiver has one buffer for it, and
gives credits only as that drains. So a flow that is held back fills every buffer on its way to
the bottleneck, each of those links waits whenever it does not send, and the flows that share them
are held back too. Nothing here knows how the command looks for a root.
"""
from collections import Counter, defaultdict

# What framing and flow control leave for data.
PAYLOAD = 0.97
# Without a root, no port waits for more of the time than this.
HEALTHY = 0.05


class Tree:
    """It has two or three levels. A node is (level, number), and hosts are level 0."""

    def __init__(self, pods, leaves, spines, hosts, cores=0):
        """Each pod has its leaves and spines, each leaf its hosts, and each spine its cores."""
        self.up, self.ports, self.below = defaultdict(list), defaultdict(list), defaultdict(set)
        self.hosts = [(0, n) for n in range(pods * leaves * hosts)]
        for host in self.hosts:
            self.below[host] = {host}
            self._cable(host, (1, host[1] // hosts))
        for leaf in range(pods * leaves):
            for n in range(spines):
                self._cable((1, leaf), (2, leaf // leaves * spines + n))
        for spine in range(pods * spines):
            for n in range(cores):
                self._cable((2, spine), (3, spine % spines * cores + n))
        self.links = [(node, far) for node in self.ports for far in self.ports[node]]

    def _cable(self, lower, upper):
        self.up[lower].append(upper)
        self.ports[lower].append(upper)
        self.ports[upper].append(lower)
        self.below[upper] |= self.below[lower]

    def route(self, node, target):
        """Up by the target's number until it is below, and then down."""
        path, choice = [], target[1]
        while node != target:
            if target in self.below[node]:
                [far] = (far for far in self.ports[node]
                         if far[0] < node[0] and target in self.below[far])
            else:
                choice, way = divmod(choice, len(self.up[node]))
                far = self.up[node][way]
            path.append((node, far))
            node = far
        return tuple(path)


def settle(demands, capacity, drain={}):
    """All flows speed up alike until each has what it wants, or is held back.

    demands is a list of (path, rate), and drain has the rate at which a slow host empties the
    buffer of its link. Returns the rate of each flow, the blocked links and the bottlenecks.
    """
    room = {link: min(rate, drain.get(link, 1)) for link, rate in capacity.items()}
    crossing = defaultdict(set)
    for flow, (path, _) in enumerate(demands):
        for link in path:
            crossing[link].add(flow)
    rates, blocked, bottlenecks = {}, set(), set()

    def fix(flow, rate):
        rates[flow] = rate
        for link in demands[flow][0]:
            room[link] -= rate
            crossing[link].remove(flow)

    def hold(link, rate):
        while crossing[link]:
            flow = min(crossing[link])
            path = demands[flow][0]
            fix(flow, rate)
            for before in path[:path.index(link)]:
                blocked.add(before)
                hold(before, rate)

    while len(rates) < len(demands):
        share, link = min((room[link] / len(flows), link)
                          for link, flows in crossing.items() if flows)
        content = [flow for flow, (_, rate) in enumerate(demands)
                   if flow not in rates and rate <= share + 1e-9]
        for flow in content:
            fix(flow, demands[flow][1])
        if not content:
            # Of links that are equally full, the first on the way leaves the others no excess.
            link = next(one for one in demands[min(crossing[link])][0]
                        if room[one] / len(crossing[one]) <= share + 1e-9)
            hold(link, share)
            # A host that fills its own link holds up nobody else.
            if link[0][0]:
                bottlenecks.add(link)
            if link in drain:
                blocked.add(link)
    return [rates[flow] for flow in range(len(demands))], blocked, bottlenecks


def loads(paths, rates):
    load = Counter()
    for path, rate in zip(paths, rates):
        for link in path:
            load[link] += rate
    return load


def activity(demands, capacity, drain, hiccups):
    """For each link, what it sends and the share of the time for which it waits.

    A link that is not blocked still waits when bursts from several inputs meet at the next output.
    That is as likely as a queue of 16 packets there. hiccups adds to it for each link.
    """
    paths = [path for path, _ in demands]
    rates, blocked, _ = settle(demands, capacity, drain)
    load, turns, bursts = loads(paths, rates), loads(map(zip, paths, (p[1:] for p in paths)),
                                                     rates), Counter()
    for (link, output), rate in turns.items():
        bursts[link] += rate * (1 - rate / load[output]) * (load[output] / capacity[output]) ** 16

    def sent_and_waited(link):
        use = load[link] / capacity[link]
        hiccup = use * hiccups[link]
        waited = max(hiccup, 1 - use if link in blocked else min(1 - use, bursts[link] + hiccup))
        return min(use, 1 - waited) * capacity[link], waited

    return {link: sent_and_waited(link) for link in capacity}


def background(tree, random):
    """Random flows that overload no link, and then streams that fill what is left of their way."""
    paths = [tree.route(*random.sample(tree.hosts, 2))
             for _ in range(round(len(tree.hosts) * random.uniform(0.5, 3)))]
    rates = [random.expovariate(1) for _ in paths]
    scale = random.uniform(0.3, 0.9) / max(loads(paths, rates).values())
    rates = [rate * scale for rate in rates]
    for _ in range(random.randrange(3)):
        load, path = loads(paths, rates), tree.route(*random.sample(tree.hosts, 2))
        if (left := 0.95 - max(load[link] for link in path)) > 0.01:
            paths.append(path)
            rates.append(left)
    return list(zip(paths, rates))


class Scene:
    """A random tree with its traffic and, unless the kind is None, one root at a random place."""

    def __init__(self, random, kind):
        pick = random.randint
        self.tree = (Tree(1, pick(4, 6), pick(2, 4), pick(3, 6)) if random.random() < 0.6 else
                     Tree(3, 2, 2, pick(2, 4), cores=pick(1, 2)))
        self.sees_hosts = random.random() < 0.5
        typical = 10 ** random.uniform(-4, -2)
        hiccups = {link: min(HEALTHY, typical * random.lognormvariate(0, 1))
                   for link in self.tree.links}
        while not self._plant(random, kind, hiccups):
            pass

        self.on = activity(self.calm + self.job, self.capacity, self.drain, hiccups)
        self.off = activity(self.calm, self.capacity, self.drain, hiccups)
        self.period = random.uniform(0.2, 2)
        self.duty = random.choice([1, random.uniform(0.5, 1)])

    def _plant(self, random, kind, hiccups):
        """Fails unless all is well but for the root, and that blocks a watched port."""
        tree = self.tree
        self.capacity = dict.fromkeys(tree.links, PAYLOAD)
        self.calm, self.job, self.drain, self.lanes = background(tree, random), [], {}, {}
        if any(waited > HEALTHY for _, waited in
               activity(self.calm, self.capacity, {}, hiccups).values()):
            return False
        if not kind:
            return True

        self.root = root = random.choice([(node, far) for node, far in tree.links if node[0] and
                                          (kind != "slow_receiver" or not far[0])])
        if kind == "slow_receiver":
            self.drain[root] = random.uniform(0.05, 0.7)
        if kind == "degraded_link":
            self.lanes = dict.fromkeys([root, root[::-1]], random.choice([1, 2]))
            self.capacity.update({link: PAYLOAD * n / 4 for link, n in self.lanes.items()})

        tried = (tree.route(*random.sample(tree.hosts, 2)) for _ in range(200))
        paths = [path for path in tried if root in path][:random.randint(2, 8)]
        offered = self.drain.get(root, self.capacity[root]) * random.uniform(1.2, 4)
        self.job = [(path, min(PAYLOAD, offered / len(paths))) for path in paths]
        _, blocked, bottlenecks = settle(self.calm + self.job, self.capacity, self.drain)
        return bottlenecks == {root} and any(self.sees_hosts or node[0] for node, _ in blocked)

    def until(self, link, seconds):
        """The seconds' worth of data that a link has sent by then, and the seconds waited."""
        periods, rest = divmod(seconds, self.period)
        on = periods * self.period * self.duty + min(rest, self.period * self.duty)
        return [on * a + (seconds - on) * b for a, b in zip(self.on[link], self.off[link])]
