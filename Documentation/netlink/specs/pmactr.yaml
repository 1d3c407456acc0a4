# SPDX-License-Identifier: ((GPL-2.0 WITH Linux-syscall-note) OR BSD-3-Clause)
---
name: pmactr
protocol: genetlink-legacy
uapi-header: rdma/pmactr_netlink.h
version: 1

doc: >-
  Free-running totals of InfiniBand port counters, the list of remote ports
  to count, and a log of what happened to them. The uapi header explains each
  attribute.

definitions:
  - {name: max-lid, type: const, value: 49151}
  - {name: max-port, type: const, value: 254}
  - {name: max-watched, type: const, value: 65536}
  - {name: max-sl, type: const, value: 15}
  - {name: min-interval-ms, type: const, value: 10}
  - {name: max-interval-ms, type: const, value: 3600000}
  - {name: port-set-size, type: const, value: 32}
  - {name: groups, type: const, value: 2}
  - name: group-id
    type: enum
    name-prefix: pmactr-group-
    entries: [details, fec]
  - name: group-state
    type: enum
    entries: [probing, ok, failing, unsupported, direct, link-down, no-smps,
              slow-link, unknown-layout]
  - name: event-type
    type: enum
    name-prefix: pmactr-event-
    entries: [rise, link, cleared, saturated, failing, recovered, node, removed, own-clear,
              added, moved]
  - name: kind
    type: enum
    entries: [error, traffic, congestion, correction]
  - name: unit
    type: enum
    entries: [events, packets, data, ticks]
  - name: state
    type: enum
    entries: [probing, ok, link-down, failing]

attribute-sets:
  - name: pmactr
    enum-name: pmactr-attr
    attributes:
      - {name: pad, type: pad}
      - {name: device, type: string}
      - {name: port, type: u32, checks: {max: max-port}}
      - {name: state, type: u32, enum: state}
      - {name: age-ms, type: u64}
      - {name: direct, type: flag}
      - {name: data-octets, type: u32}
      - name: counter
        type: nest
        nested-attributes: counter
        multi-attr: true
      - {name: lid, type: u32}
      - {name: peer, type: flag}
      - {name: guid, type: u64}
      - {name: description, type: binary}
      - {name: remote-port, type: u32}
      - {name: ports, type: binary, checks: {exact-len: port-set-size}}
      - {name: clear, type: flag}
      - {name: clear-ports, type: binary, checks: {exact-len: port-set-size}}
      - {name: all-ports, type: flag}
      - {name: state-name, type: string, multi-attr: true}
      - {name: interval-ms, type: u32}
      - {name: sl, type: u32, checks: {max: max-sl}}
      - {name: keep, type: flag}
      - {name: with-guids, type: flag}
      - {name: local, type: flag}
      - {name: infiniband, type: flag}
      - {name: start-time-ms, type: u64}
      - {name: link, type: nest, nested-attributes: link}
      - {name: event, type: nest, nested-attributes: event}
      - {name: filter, type: nest, nested-attributes: pmactr}
      - {name: nodes, type: flag}
      - {name: groups, type: u32, enum: group-id, enum-as-flags: true}
      - {name: with-groups, type: flag}
      - {name: group, type: nest, nested-attributes: group, multi-attr: true}
      - {name: only-risen, type: flag}
      - {name: no-smps, type: flag}
      - {name: local-guid, type: u64}
      - {name: item, type: binary}
  - name: counter
    enum-name: pmactr-counter-attr
    attributes:
      - {name: pad, type: pad}
      - {name: name, type: string}
      - {name: total, type: u64}
      - {name: width, type: u32}
      - {name: lower-bound, type: flag}
      - {name: kind, type: u32, enum: kind}
      - {name: unit, type: u32, enum: unit}
      - {name: initial, type: u64}
      - {name: rise-age-ms, type: u64}
      - {name: saturated, type: flag}
      - {name: parent, type: string}
  - name: group
    enum-name: pmactr-group-attr
    attributes:
      - {name: pad, type: pad}
      - {name: id, type: u32, enum: group-id}
      - {name: state, type: u32, enum: group-state}
      - {name: start-time-ms, type: u64}
      - {name: age-ms, type: u64}
      - {name: fec-mode, type: u32}
      - name: counter
        type: nest
        nested-attributes: counter
        multi-attr: true
  - name: link
    enum-name: pmactr-link-attr
    attributes:
      - {name: state, type: string}
      - {name: phys-state, type: string}
      - {name: lanes, type: u32}
      - {name: speed, type: string}
      - {name: mbps, type: u32}
      - {name: degraded, type: flag}
      - {name: best-lanes, type: u32}
      - {name: best-speed, type: string}
      - {name: enabled-lanes, type: u32}
      - {name: enabled-mbps, type: u32}
      - {name: fastest-lanes, type: u32}
      - {name: fastest-speed, type: string}
      - {name: fastest-mbps, type: u32}
  - name: event
    enum-name: pmactr-event-attr
    attributes:
      - {name: pad, type: pad}
      - {name: id, type: u64}
      - {name: type, type: u32, enum: event-type}
      - {name: time-ms, type: u64}
      - {name: age-ms, type: u64}
      - {name: lost, type: u64}
      - {name: counter, type: string}
      - {name: count, type: u64}
      - {name: old-guid, type: u64}
      - {name: old-lid, type: u32}
      - {name: made-at-ms, type: u64}
      - {name: grown-at-ms, type: u64}
      - {name: unread-ms, type: u64}
      - {name: link-lost, type: flag}
      - {name: bus, type: string}

operations:
  enum-name: pmactr-cmd
  list:
    - name: port-get
      doc: Dump local and watched ports, after refreshing the local ones.
      attribute-set: pmactr
      dump:
        request:
          attributes: [device, port, local, filter, with-groups, only-risen]
        reply:
          attributes: [device, port, state, age-ms, direct, data-octets,
                       counter, lid, peer, guid, description, remote-port,
                       infiniband, no-smps, start-time-ms, link, group,
                       local-guid]
    - name: watch-get
      doc: Dump the watch list.
      attribute-set: pmactr
      dump:
        request:
          attributes: [device, port, with-guids]
        reply:
          attributes: [device, port, state, lid, peer, guid, ports, clear,
                       clear-ports, all-ports, interval-ms, sl, groups]
    - name: watch-add
      doc: Watch more ports.
      attribute-set: pmactr
      flags: [admin-perm]
      do:
        request:
          attributes: [device, port, lid, peer, guid, ports, clear,
                       interval-ms, sl, groups]
    - name: watch-del
      doc: Watch fewer ports.
      attribute-set: pmactr
      flags: [admin-perm]
      do:
        request:
          attributes: [device, port, lid, peer, guid, ports, keep]
    - name: schema-get
      doc: Describe the counters and the states.
      attribute-set: pmactr
      do:
        reply:
          attributes: [counter, state-name]
    - name: watch-set
      doc: Make the watch of one node exactly so.
      attribute-set: pmactr
      flags: [admin-perm]
      do:
        request:
          attributes: [device, port, lid, peer, guid, ports, clear,
                       clear-ports, all-ports, interval-ms, sl, groups]
    - name: watch-flush
      doc: Drop all watches, or those of one device or port.
      attribute-set: pmactr
      flags: [admin-perm]
      do:
        request:
          attributes: [device, port]
    - name: event-get
      doc: Dump the event log, oldest first.
      attribute-set: pmactr
      dump:
        reply:
          attributes: [device, port, lid, peer, guid, description,
                       remote-port, link, event, local-guid]
    - name: event-ntf
      doc: An entry of the log is new, or has grown.
      notify: event-get
      mcgrp: events
    - name: suspend
      doc: Stop counting and publishing.
      attribute-set: pmactr
      flags: [admin-perm]
      do: {}
    - name: save-get
      doc: Dump all that a suspended module knows.
      attribute-set: pmactr
      flags: [admin-perm]
      dump:
        reply:
          attributes: [item]
    - name: restore
      doc: Take up one item of a save, in a module that has never counted.
      attribute-set: pmactr
      flags: [admin-perm]
      do:
        request:
          attributes: [item]
    - name: resume
      doc: Count and publish again.
      attribute-set: pmactr
      flags: [admin-perm]
      do: {}

mcast-groups:
  list:
    - name: events
