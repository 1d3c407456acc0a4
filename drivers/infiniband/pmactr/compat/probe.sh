#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# probe.sh EXPORTS CC...: print PMACTR_HAVE_X for each PROBE_X of probes.c that compiles.
set -eu

exports=$1
shift
probes=$(dirname "$0")/probes.c
set -- "$@" -DKBUILD_MODNAME='"pmactr"' -fsyntax-only "$probes"

# Without this, broken headers would pass for a kernel that has none of them.
"$@" -w

sed -n 's/^#ifdef PROBE_//p' "$probes" | while read -r name; do
	if "$@" "-DPROBE_$name" 2>/dev/null; then
		echo "#define PMACTR_HAVE_$name"
	fi
done

# shellcheck disable=SC2086
if grep -qw ib_port_register_client_groups $exports; then
	echo "#define PMACTR_HAVE_PORT_CLIENT_GROUPS"
fi
