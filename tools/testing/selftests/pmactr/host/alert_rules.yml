# SPDX-License-Identifier: GPL-2.0
# For "promtool test rules". native/command/test_alerts.py also gives
# the rules every kind of finding, and the command's real output.
rule_files: [../../../../pmactr/prometheus/pmactr.rules.yml]
evaluation_interval: 1m

tests:
  - name: an alert names both ends and lasts as long as its finding; a rising total is not enough
    interval: 1m
    input_series:
      - series: pmactr_finding{instance="n1",kind="rise",level="warning",counter="symbol_error",end="\"leaf3\" port 7",far_end="mlx5_0/1"}
        values: 1+0x4 stale
      - { series: 'pmactr_advice{instance="n1",advice="Swap it."}', values: 1+0x10 }
      - { series: 'pmactr_advice{instance="n1",remote_port="8",advice="Not this."}', values: 1+0x10 }
      - { series: 'pmactr_symbol_error_total{instance="n2"}', values: 0+1000x10 }
    alert_rule_test:
      - eval_time: 4m
        alertname: InfinibandSymbolErrors
        exp_alerts:
          - exp_labels: { severity: warning, instance: n1, kind: rise, level: warning, counter: symbol_error,
                          end: '"leaf3" port 7', far_end: mlx5_0/1 }
            exp_annotations:
              summary: n1 "leaf3" port 7 <-> mlx5_0/1
              description: symbol_error at "leaf3" port 7 is past its warning limit
              advice: Swap it.
      - { eval_time: 5m, alertname: InfinibandSymbolErrors }

  - name: a link that stays slow or down fires, and one that returns does not
    interval: 1m
    input_series:
      - { series: 'pmactr_finding{instance="n1",kind="degraded",level="critical",end="mlx5_0/1"}', values: 1+0x10 }
      - { series: 'pmactr_finding{instance="n2",kind="degraded",level="critical"}', values: _x4 1 1 stale }
      - { series: 'pmactr_finding{instance="n3",kind="down",level="critical",end="mlx5_0/1",far_end="mlx5_1/1"}', values: 1+0x10 }
      - { series: 'pmactr_finding{instance="n4",kind="down",level="critical"}', values: _x2 1 1 1 1 stale }
    alert_rule_test:
      - eval_time: 5m
        alertname: InfinibandLinkDegraded
        exp_alerts:
          - exp_labels: { severity: critical, instance: n1, kind: degraded, level: critical, end: mlx5_0/1 }
            exp_annotations: { summary: n1 mlx5_0/1, description: the link runs at a lower rate than it should,
                               advice: Run pmactr links on that host. }
      - eval_time: 5m
        alertname: InfinibandLinkLost
        exp_alerts:
          - exp_labels: { severity: critical, instance: n3, kind: down, level: critical, end: mlx5_0/1, far_end: mlx5_1/1 }
            exp_annotations: { summary: n3 mlx5_0/1 <-> mlx5_1/1, description: "the link should be up, and is down",
                               advice: Run pmactr links on that host. }

  - name: an outage that is held is not said to last
    interval: 1m
    input_series:
      - { series: 'pmactr_finding{instance="n1",kind="down",level="critical",ended="true"}', values: 1+0x10 }
    alert_rule_test:
      - eval_time: 5m
        alertname: InfinibandLinkLost
        exp_alerts:
          - exp_labels: { severity: critical, instance: n1, kind: down, level: critical, ended: "true" }
            exp_annotations: { summary: n1, description: "the link should be up, and has been down",
                               advice: Run pmactr links on that host. }

  - name: a finding of the whole host names the host
    interval: 1m
    input_series:
      - { series: 'pmactr_finding{instance="n1",kind="expected",level="critical"}', values: 1+0x10 }
    alert_rule_test:
      - { eval_time: 3m, alertname: InfinibandOtherFinding }
      - eval_time: 4m
        alertname: InfinibandOtherFinding
        exp_alerts:
          - exp_labels: { severity: critical, instance: n1, kind: expected, level: critical }
            exp_annotations: { summary: n1, description: "critical finding: expected; run pmactr links",
                               advice: Run pmactr links on that host. }

  - name: a verdict fires by itself only if no finding accounts for it
    interval: 1m
    input_series:
      - { series: 'pmactr_check_status{instance="good"}', values: 0+0x10 }
      - { series: 'pmactr_check_status{instance="n1"}', values: 2+0x10 }
      - { series: 'pmactr_finding{instance="n1",kind="pcie",level="warning"}', values: 1+0x10 }
      - { series: 'pmactr_check_status{instance="n2"}', values: 3+0x10 }
      - { series: 'pmactr_check_status{instance="n3"}', values: 2+0x10 }
      - { series: 'pmactr_finding{instance="n3",kind="down",level="critical"}', values: 1+0x10 }
      - { series: 'pmactr_check_status{instance="n4"}', values: 3+0x10 }
      - { series: 'pmactr_finding{instance="n4",kind="silent",level="unknown"}', values: 1+0x10 }
      - { series: 'pmactr_check_incomplete{instance="n4"}', values: 0+0x10 }
      - { series: 'pmactr_check_status{instance="n5"}', values: 3+0x10 }
      - { series: 'pmactr_finding{instance="n5",kind="no_record",level="unknown"}', values: 1+0x10 }
      - { series: 'pmactr_check_incomplete{instance="n5"}', values: 1+0x10 }
    alert_rule_test:
      - eval_time: 5m
        alertname: InfinibandCheckFailing
        exp_alerts:
          - exp_labels: { severity: critical, instance: n1 }
            exp_annotations: { summary: n1, description: pmactr check exits with 2; run it to see why }
          - exp_labels: { severity: warning, instance: n2 }
            exp_annotations: { summary: n2, description: pmactr check exits with 3; run it to see why }
          - exp_labels: { severity: warning, instance: n5 }
            exp_annotations: { summary: n5, description: pmactr check exits with 3; run it to see why }

  - name: a host that stops sending its verdict fires for a day, and one that reboots does not
    interval: 1m
    input_series:
      - { series: 'pmactr_check_status{instance="gone",rack="7"}', values: 0 0 stale }
      - { series: 'pmactr_check_status{instance="rebooted"}', values: 0+0x3 stale _x8 0+0x1500 }
      - { series: 'up{instance="no adapter"}', values: 1+0x1500 }
      - { series: 'pmactr_link_downed_total{instance="old",device="mlx5_0",port="1"}', values: 0+0x20 }
      - { series: 'pmactr_link_downed_total{instance="old",device="mlx5_1",port="1"}', values: 0+0x20 }
    alert_rule_test:
      - eval_time: 12m
        alertname: InfinibandMetricsMissing
        exp_alerts:
          - &gone
            exp_labels: { severity: warning, instance: gone, rack: 7 }
            exp_annotations: { summary: gone, description: &missing "no verdict arrives from this host, so no alert covers its links" }
          - exp_labels: { severity: warning, instance: old }
            exp_annotations: { summary: old, description: *missing }
      - { eval_time: 23h, alertname: InfinibandMetricsMissing, exp_alerts: [*gone] }
      - { eval_time: 25h, alertname: InfinibandMetricsMissing }

  - name: a file that is no longer rewritten fires, and a wrong clock or another file does not
    interval: 1m
    input_series:
      - { series: 'node_textfile_mtime_seconds{instance="n1",file="/a/pmactr.prom"}', values: 0 60 120+0x10 }
      - { series: 'node_textfile_mtime_seconds{instance="n2",file="/a/pmactr.prom"}', values: -9000+60x12 }
      - { series: 'node_textfile_mtime_seconds{instance="n2",file="/a/apt.prom"}', values: 0+0x12 }
    alert_rule_test:
      - { eval_time: 8m, alertname: InfinibandMetricsStale }
      - eval_time: 9m
        alertname: InfinibandMetricsStale
        exp_alerts:
          - exp_labels: { severity: warning, instance: n1, file: /a/pmactr.prom }
            exp_annotations: { summary: n1, description: "pmactr.prom is no longer rewritten, so this host's verdict is old" }
