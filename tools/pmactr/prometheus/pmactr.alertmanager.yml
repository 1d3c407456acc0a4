# SPDX-License-Identifier: GPL-2.0
#
# Alertmanager settings that make one bad cable one notification. Copy the entry under "routes"
# and the "inhibit_rules" into your alertmanager.yml. The rest only makes this file complete.
route:
  receiver: operator
  group_by: [alertname]
  group_wait: 30s
  routes:
    # The wait outlasts the 4 minutes that a lost link takes to fire, so all arrive together.
    - matchers: ['alertname=~"Infiniband.+"', 'cable!=""']
      group_by: [cable]
      group_wait: 5m
      group_interval: 30m

inhibit_rules:
  # These two fire later, and say nothing new of a cable that is known to be bad.
  - source_matchers: ['alertname=~"Infiniband.+"', 'cable!=""', 'kind!~"saturated|silent"']
    target_matchers: ['alertname=~"Infiniband(CounterSaturated|PortStale)"', 'severity="warning"']
    equal: [cable]
  # A host has fewer good links than it should because one of its own ports has a bad one.
  - source_matchers: ['cable!=""', 'remote_port=""', 'kind=~"degraded|down|inactive|missing"']
    target_matchers: ['alertname="InfinibandOtherFinding"', 'kind="expected"']
    equal: [instance, severity]

receivers:
  - name: operator
