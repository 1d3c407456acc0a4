# SPDX-License-Identifier: GPL-2.0
# The selftests also try each limit of "pmactr check", and one event more.
rule_files: [pmactr.rules.yml]
evaluation_interval: 1m

tests:
  - name: new errors fire and then pass; a large old total and a restart do not fire
    interval: 1m
    input_series:
      - series: pmactr_symbol_error_total{instance="n1",device="mlx5_0",port="1",guid="0x02",remote_port="7"}
        values: 0+0x10 5+0x30
      - series: pmactr_symbol_error_total{instance="n2",device="mlx5_0",port="1"}
        values: 70000+0x40
      - series: pmactr_symbol_error_total{instance="n3",device="mlx5_0",port="1"}
        values: 70000+0x10 500+0x30
    alert_rule_test:
      - eval_time: 15m
        alertname: InfinibandSymbolErrors
        exp_alerts:
          - exp_labels: { severity: warning, instance: n1, device: mlx5_0, port: 1, guid: "0x02", remote_port: 7 }
            exp_annotations: { summary: "n1 mlx5_0/1 (port 7 of 0x02)", description: symbol_error rose by 5 in 12m }
      - { eval_time: 30m, alertname: InfinibandSymbolErrors }

  - name: a link that stays slow or down fires, and one that returns does not
    interval: 1m
    input_series:
      - { series: 'pmactr_link_degraded{instance="n1",device="mlx5_0",port="1"}', values: 1+0x10 }
      - { series: 'pmactr_link_degraded{instance="n2",device="mlx5_0",port="1"}', values: 0+0x4 1 0+0x4 }
      - { series: 'pmactr_link_lost{instance="n3",device="mlx5_0",port="1"}', values: 1+0x10 }
      - { series: 'pmactr_link_lost{instance="n4",device="mlx5_0",port="1"}', values: 1 1 1 stale }
    alert_rule_test:
      - eval_time: 5m
        alertname: InfinibandLinkDegraded
        exp_alerts:
          - exp_labels: { severity: critical, instance: n1, device: mlx5_0, port: 1 }
            exp_annotations: { summary: n1 mlx5_0/1, description: the link runs below its best width or speed }
      - eval_time: 5m
        alertname: InfinibandLinkLost
        exp_alerts:
          - exp_labels: { severity: critical, instance: n3, device: mlx5_0, port: 1 }
            exp_annotations: { summary: n3 mlx5_0/1, description: "the link has been up, and is down" }

  - name: a saturated error counter fires, and saturated waiting does not
    interval: 1m
    input_series:
      - { series: 'pmactr_saturated{instance="n1",device="mlx5_0",port="1",counter="symbol_error"}', values: 1+0x10 }
      - { series: 'pmactr_saturated{instance="n1",device="mlx5_0",port="1",counter="port_xmit_wait"}', values: 1+0x10 }
    alert_rule_test:
      - eval_time: 6m
        alertname: InfinibandCounterSaturated
        exp_alerts:
          - exp_labels: { severity: warning, instance: n1, device: mlx5_0, port: 1, counter: symbol_error }
            exp_annotations: { summary: n1 mlx5_0/1, description: "symbol_error stands at its ceiling, and counts nothing" }

  - name: a port that does not answer fires, and a fresh or unused one does not
    interval: 1m
    input_series:
      - { series: 'pmactr_port_age_seconds{instance="n1",device="mlx5_0",port="1"}', values: 0+60x20 }
      - { series: 'pmactr_port_info{instance="n1",device="mlx5_0",port="1",state="failing"}', values: 1+0x20 }
      - { series: 'pmactr_port_age_seconds{instance="n1",device="mlx5_0",port="2"}', values: 0+60x20 }
      - { series: 'pmactr_port_info{instance="n1",device="mlx5_0",port="2",state="link_down"}', values: 1+0x20 }
      - { series: 'pmactr_port_age_seconds{instance="n2",device="mlx5_0",port="1"}', values: 1+0x20 }
    alert_rule_test:
      - { eval_time: 5m, alertname: InfinibandPortStale }
      - eval_time: 10m
        alertname: InfinibandPortStale
        exp_alerts:
          - exp_labels: { severity: warning, instance: n1, device: mlx5_0, port: 1 }
            exp_annotations: { summary: n1 mlx5_0/1, description: no good reading for 10m 0s }
