# SPDX-License-Identifier: GPL-2.0
#
# These rules have no limits of their own. Each host judges its links as "pmactr check" does,
# with its limits, acknowledgments and history. "metrics brief" feeds every rule.
# An alert has its finding's labels. pmactr.alertmanager.yml groups the alerts by the label "cable".
groups:
  - name: pmactr
    rules:
      - alert: InfinibandSymbolErrors
        expr: pmactr_finding{kind="rise",level!="unknown",counter="symbol_error"}
        labels: &level
          severity: '{{ if eq $labels.level "critical" }}critical{{ else }}warning{{ end }}'
        annotations: &rise
          summary: &summary >-
            {{ $labels.instance }}{{ with $labels.end }} {{ . }}{{ end }}
            {{- with $labels.far_end }} <-> {{ . }}{{ end }}
          description: "{{ $labels.counter }} at {{ $labels.end }} is past its {{ $labels.level }} limit"
          advice: &advice >-
            {{ with printf "pmactr_advice{instance=%q,device=%q,port=%q,guid=%q,lid=%q,remote_port=%q}"
            $labels.instance $labels.device $labels.port $labels.guid $labels.lid $labels.remote_port
            | query }}{{ . | first | label "advice" }}{{ else }}Run pmactr links on that host.{{ end }}

      - alert: InfinibandLinkRetraining
        expr: pmactr_finding{kind="rise",level!="unknown",counter="link_error_recovery"}
        labels: *level
        annotations: *rise

      - alert: InfinibandLinkFlapping
        expr: pmactr_finding{kind="rise",level!="unknown",counter="link_downed"}
        labels: *level
        annotations: *rise

      - alert: InfinibandReceiveErrors
        expr: pmactr_finding{kind="rise",level!="unknown",counter="port_rcv_errors"}
        labels: *level
        annotations: *rise

      - alert: InfinibandLinkIntegrity
        expr: pmactr_finding{kind="rise",level!="unknown",counter="local_link_integrity_errors"}
        labels: *level
        annotations: *rise

      - alert: InfinibandBufferOverruns
        expr: pmactr_finding{kind="rise",level!="unknown",counter="excessive_buffer_overrun_errors"}
        labels: *level
        annotations: *rise

      - alert: InfinibandDiscards
        expr: pmactr_finding{kind="rise",level!="unknown",counter="port_xmit_discards"}
        labels: *level
        annotations: *rise

      - alert: InfinibandUncorrectableBlocks
        expr: pmactr_finding{kind="rise",level!="unknown",counter="fec_uncorrectable_blocks"}
        labels: *level
        annotations: *rise

      - alert: InfinibandBitErrorRate
        expr: pmactr_finding{kind="bit_errors"}
        labels: *level
        annotations:
          summary: *summary
          advice: *advice
          description: "the bit error rate at {{ $labels.end }} is above its limit, or far above its usual rate"

      - alert: InfinibandLinkDegraded
        expr: pmactr_finding{kind="degraded"}
        for: 2m
        labels: *level
        annotations:
          summary: *summary
          advice: *advice
          description: the link {{ if $labels.ended }}has run{{ else }}runs{{ end }} at a lower rate than it should

      # As long as gpud waits before it takes a link for dropped.
      - alert: InfinibandLinkLost
        expr: pmactr_finding{kind="down"}
        for: 4m
        labels: *level
        annotations:
          summary: *summary
          advice: *advice
          description: the link should be up, and {{ if $labels.ended }}has been{{ else }}is{{ end }} down

      # One alert for a switch or a host, in place of one for each of its cables.
      - alert: InfinibandNodeAway
        expr: pmactr_finding{kind="away"}
        for: 4m
        labels: *level
        annotations:
          summary: *summary
          advice: *advice
          description: "{{ $labels.end }} is away or has been: all its links were down at once"

      - alert: InfinibandCounterSaturated
        expr: pmactr_finding{kind="saturated"}
        for: 5m
        labels: *level
        annotations:
          summary: *summary
          advice: *advice
          description: "{{ $labels.counter }} at {{ $labels.end }} stands at its ceiling, and counts nothing"

      - alert: InfinibandPortStale
        expr: pmactr_finding{kind="silent"}
        for: 7m
        labels: *level
        annotations:
          summary: *summary
          advice: *advice
          description: "{{ $labels.end }} does not answer"

      # All that the rules above leave out, which includes the kinds of a later pmactr.
      # It waits because a link is missing or inactive for a while after each boot.
      - alert: InfinibandOtherFinding
        expr: >-
          pmactr_finding{kind!~"away|bit_errors|degraded|down|saturated|silent"}
          unless pmactr_finding{kind="rise",level!="unknown",
          counter=~"symbol_error|link_error_recovery|link_downed|port_rcv_errors|port_xmit_discards"}
          unless pmactr_finding{kind="rise",level!="unknown",
          counter=~"local_link_integrity_errors|excessive_buffer_overrun_errors|fec_uncorrectable_blocks"}
        for: 4m
        labels: *level
        annotations:
          summary: *summary
          advice: *advice
          description: >-
            {{ $labels.level }} finding: {{ $labels.kind }}{{ with $labels.counter }} of {{ . }}{{ end }};
            run pmactr links

      # A verdict that no finding accounts for, as when the module is not loaded.
      - alert: InfinibandCheckFailing
        expr: pmactr_check_status == 2 unless on (job, instance) pmactr_finding{level="critical"}
        for: 5m
        labels: { severity: critical }
        annotations: &check
          summary: *summary
          description: "pmactr check exits with {{ $value }}; run it to see why"

      - alert: InfinibandCheckFailing
        expr: >-
          pmactr_check_status == 3 unless on (job, instance)
          (pmactr_finding{level="unknown"} unless on (job, instance) pmactr_check_incomplete == 1)
        for: 5m
        labels: { severity: warning }
        annotations: *check

      # A host that has totals and no verdict runs a pmactr that is too old for these rules.
      - alert: InfinibandMetricsMissing
        expr: >-
          group without (device, port, guid, lid, remote_port)
          (last_over_time(pmactr_check_status[1d]) or pmactr_link_downed_total)
          unless on (job, instance) pmactr_check_status
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: *summary
          description: no verdict arrives from this host, so no alert covers its links

      # node_exporter serves an old file for ever. Comparing the file's time with its own
      # earlier value does not depend on the host's clock being right.
      - alert: InfinibandMetricsStale
        expr: >-
          node_textfile_mtime_seconds{file=~"(.*/)?pmactr.prom"}
          == node_textfile_mtime_seconds{file=~"(.*/)?pmactr.prom"} offset 5m
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: *summary
          description: pmactr.prom is no longer rewritten, so this host's verdict is old
