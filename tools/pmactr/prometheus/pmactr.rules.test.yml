# SPDX-License-Identifier: GPL-2.0
rule_files: [pmactr.rules.yml]
evaluation_interval: 1m

tests:
  - name: a steady error rate fires; a slow one, one burst and a large old total do not
    interval: 1m
    input_series:
      - series: pmactr_symbol_error_total{instance="n1",device="mlx5_0",port="1",guid="0x02",remote_port="7"}
        values: 0+120x30
      - series: pmactr_symbol_error_total{instance="n2",device="mlx5_0",port="1"}
        values: 70000+1x30
      - series: pmactr_symbol_error_total{instance="n3",device="mlx5_0",port="1"}
        values: 0+0x16 5000+0x13
    alert_rule_test:
      - { eval_time: 8m, alertname: InfinibandSymbolErrors }
      - eval_time: 20m
        alertname: InfinibandSymbolErrors
        exp_alerts:
          - exp_labels: { severity: warning, instance: n1, device: mlx5_0, port: 1, guid: "0x02", remote_port: 7 }
            exp_annotations: { summary: "n1 mlx5_0/1 (port 7 of 0x02): 2 symbol errors a second" }

  - name: three flaps fire, two do not
    interval: 1m
    input_series:
      - series: pmactr_link_downed_total{instance="n1",device="mlx5_0",port="1"}
        values: 300+0x35 301 302 303+0x60
      - series: pmactr_link_downed_total{instance="n2",device="mlx5_0",port="1"}
        values: 0+0x35 1 2+0x60
    alert_rule_test:
      - eval_time: 40m
        alertname: InfinibandLinkFlapping
        exp_alerts:
          - exp_labels: { severity: warning, instance: n1, device: mlx5_0, port: 1 }
            exp_annotations: { summary: "n1 mlx5_0/1: the link went down 3 times in 30 minutes" }
      - { eval_time: 80m, alertname: InfinibandLinkFlapping }

  - name: a port that lost its link fires, a fresh or never used one does not
    interval: 1m
    input_series:
      - series: pmactr_port_age_seconds{instance="n1",device="mlx5_0",port="1"}
        values: 0+60x20
      - series: pmactr_port_info{instance="n1",device="mlx5_0",port="1",state="link_down"}
        values: 1+0x20
      - series: pmactr_lower_bound{instance="n1",device="mlx5_0",port="1",counter="link_downed"}
        values: 0+0x20
      - series: pmactr_port_age_seconds{instance="n1",device="mlx5_0",port="2"}
        values: 0+60x20
      - series: pmactr_port_info{instance="n1",device="mlx5_0",port="2",state="link_down"}
        values: 1+0x20
      - series: pmactr_port_age_seconds{instance="n2",device="mlx5_0",port="1"}
        values: 1+0x20
    alert_rule_test:
      - { eval_time: 5m, alertname: InfinibandPortStale }
      - eval_time: 10m
        alertname: InfinibandPortStale
        exp_alerts:
          - exp_labels: { severity: warning, instance: n1, device: mlx5_0, port: 1 }
            exp_annotations: { summary: "n1 mlx5_0/1: no good reading for 10m 0s" }
