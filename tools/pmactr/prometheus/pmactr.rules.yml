# SPDX-License-Identifier: GPL-2.0
groups:
  - name: pmactr
    rules:
      # At a bit error rate of 1e-12, a 100 Gb/s link has 0.1 errors a second.
      - alert: InfinibandSymbolErrors
        expr: rate(pmactr_symbol_error_total[5m]) > 0.1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}
            {{- if $labels.remote_port }} (port {{ $labels.remote_port }} of
            {{ or $labels.guid $labels.lid }}){{ end }}:
            {{ $value | humanize }} symbol errors a second

      - alert: InfinibandLinkFlapping
        expr: round(increase(pmactr_link_downed_total[30m])) >= 3
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}
            {{- if $labels.remote_port }} (port {{ $labels.remote_port }} of
            {{ or $labels.guid $labels.lid }}){{ end }}:
            the link went down {{ $value }} times in 30 minutes

      # A port that has never had a link is taken for unused.
      - alert: InfinibandPortStale
        expr: >-
          pmactr_port_age_seconds > 120
          unless on (instance, device, port, guid, remote_port)
          (pmactr_port_info{state="link_down"}
          unless on (instance, device, port, guid, remote_port) pmactr_lower_bound)
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}
            {{- if $labels.remote_port }} (port {{ $labels.remote_port }} of
            {{ or $labels.guid $labels.lid }}){{ end }}:
            no good reading for {{ $value | humanizeDuration }}
