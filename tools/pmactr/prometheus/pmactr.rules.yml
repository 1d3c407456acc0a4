# SPDX-License-Identifier: GPL-2.0
#
# The limits are those of "pmactr check". A total less its least value is exactly its rise,
# which increase() would extrapolate past a small limit. "metrics brief" feeds every rule.
groups:
  - name: pmactr
    rules:
      - alert: InfinibandSymbolErrors
        expr: pmactr_symbol_error_total - min_over_time(pmactr_symbol_error_total[12m]) > 3
        labels: { severity: warning }
        annotations:
          summary: &port >-
            {{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}
            {{- if $labels.remote_port }} (port {{ $labels.remote_port }} of
            {{ or $labels.guid $labels.lid }}){{ end }}
          description: "symbol_error rose by {{ $value }} in 12m"

      - alert: InfinibandSymbolErrors
        expr: pmactr_symbol_error_total - min_over_time(pmactr_symbol_error_total[1h]) > 120
        labels: { severity: critical }
        annotations:
          summary: *port
          description: "symbol_error rose by {{ $value }} in 1h"

      - alert: InfinibandLinkRetraining
        expr: >-
          pmactr_link_error_recovery_total -
          min_over_time(pmactr_link_error_recovery_total[1h]) > 10
        labels: { severity: warning }
        annotations:
          summary: *port
          description: "link_error_recovery rose by {{ $value }} in 1h"

      - alert: InfinibandLinkRetraining
        expr: >-
          pmactr_link_error_recovery_total -
          min_over_time(pmactr_link_error_recovery_total[10m]) > 50
        labels: { severity: critical }
        annotations:
          summary: *port
          description: "link_error_recovery rose by {{ $value }} in 10m"

      - alert: InfinibandLinkFlapping
        expr: pmactr_link_downed_total - min_over_time(pmactr_link_downed_total[1h]) > 0
        labels: { severity: warning }
        annotations:
          summary: *port
          description: "link_downed rose by {{ $value }} in 1h"

      - alert: InfinibandLinkFlapping
        expr: pmactr_link_downed_total - min_over_time(pmactr_link_downed_total[12h]) > 2
        labels: { severity: critical }
        annotations:
          summary: *port
          description: "link_downed rose by {{ $value }} in 12h"

      - alert: InfinibandReceiveErrors
        expr: pmactr_port_rcv_errors_total - min_over_time(pmactr_port_rcv_errors_total[1h]) > 10
        labels: { severity: warning }
        annotations:
          summary: *port
          description: "port_rcv_errors rose by {{ $value }} in 1h"

      - alert: InfinibandReceiveErrors
        expr: >-
          pmactr_port_rcv_errors_total -
          min_over_time(pmactr_port_rcv_errors_total[10m]) > 6000
        labels: { severity: critical }
        annotations:
          summary: *port
          description: "port_rcv_errors rose by {{ $value }} in 10m"

      - alert: InfinibandLinkIntegrity
        expr: >-
          pmactr_local_link_integrity_errors_total -
          min_over_time(pmactr_local_link_integrity_errors_total[1h]) > 0
        labels: { severity: critical }
        annotations:
          summary: *port
          description: "local_link_integrity_errors rose by {{ $value }} in 1h"

      - alert: InfinibandBufferOverruns
        expr: >-
          pmactr_excessive_buffer_overrun_errors_total -
          min_over_time(pmactr_excessive_buffer_overrun_errors_total[1h]) > 0
        labels: { severity: critical }
        annotations:
          summary: *port
          description: "excessive_buffer_overrun_errors rose by {{ $value }} in 1h"

      - alert: InfinibandDiscards
        expr: >-
          pmactr_port_xmit_discards_total -
          min_over_time(pmactr_port_xmit_discards_total[10m]) > 60000
        labels: { severity: warning }
        annotations:
          summary: *port
          description: "port_xmit_discards rose by {{ $value }} in 10m"

      - alert: InfinibandUncorrectableBlocks
        expr: >-
          pmactr_fec_uncorrectable_blocks_total -
          min_over_time(pmactr_fec_uncorrectable_blocks_total[1h]) > 2
        labels: { severity: warning }
        annotations:
          summary: *port
          description: "fec_uncorrectable_blocks rose by {{ $value }} in 1h"

      - alert: InfinibandUncorrectableBlocks
        expr: >-
          pmactr_fec_uncorrectable_blocks_total -
          min_over_time(pmactr_fec_uncorrectable_blocks_total[1h]) > 10
        labels: { severity: critical }
        annotations:
          summary: *port
          description: "fec_uncorrectable_blocks rose by {{ $value }} in 1h"

      - alert: InfinibandLinkDegraded
        expr: pmactr_link_degraded == 1
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: *port
          description: the link runs below its best width or speed

      # As long as gpud waits before it takes a link for dropped.
      - alert: InfinibandLinkLost
        expr: pmactr_link_lost == 1
        for: 4m
        labels: { severity: critical }
        annotations:
          summary: *port
          description: the link has been up, and is down

      # Those that have a limit. Others, such as port_xmit_wait, fill on any busy port.
      - alert: InfinibandCounterSaturated
        expr: >-
          pmactr_saturated{counter=~"symbol_error|link_.*|port_rcv_errors|port_xmit_discards"} or
          pmactr_saturated{counter=~"local_link_.*|excessive_.*|fec_uncorrectable_blocks"}
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: *port
          description: "{{ $labels.counter }} stands at its ceiling, and counts nothing"

      - alert: InfinibandPortStale
        expr: >-
          pmactr_port_age_seconds > 120
          and on (instance, device, port, guid, remote_port)
          pmactr_port_info{state=~"failing|probing"}
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: *port
          description: "no good reading for {{ $value | humanizeDuration }}"
