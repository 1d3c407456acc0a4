#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# probe.sh EXPORTS CC...: print PMACTR_HAVE_X for each PROBE_X of probes.c that compiles, and
# for the one optional function of ib_core, if the files in EXPORTS name it.
set -eu

exports=$1
shift
probes=$(dirname "$0")/probes.c
names=$(sed -n 's/^#ifdef PROBE_//p' "$probes")

# Print the probes at whose lines the compiler's messages, on standard input, point.
# "Included from" has no column, and does not count: it may lead up to a mere note.
blamed()
{
	sed -n 's/.*probes\.c:\([0-9][0-9]*\):[0-9].*/\1/p' | while read -r line; do
		head -n "$line" "$probes" | grep -E '^#(ifdef|endif)' | sed -n '$s/^#ifdef PROBE_//p'
	done
}

# The headers are slow to compile, so try all probes together, and drop those that fail.
# shellcheck disable=SC2046,SC2086
until errors=$("$@" -DKBUILD_MODNAME='"pmactr"' $(printf ' -DPROBE_%s' $names) -w \
		-fsyntax-only "$probes" 2>&1); do
	failed=$(printf '%s\n' "$errors" | blamed)
	# Broken headers must not pass for a kernel that has none of these.
	if [ -z "$failed" ]; then
		printf '%s\n' "$errors" >&2
		exit 1
	fi
	names=$(echo "$names" | grep -vxF "$failed" || true)
done

for name in $names; do
	echo "#define PMACTR_HAVE_$name"
done

# shellcheck disable=SC2086
if grep -qw rdma_restrack_begin_del $exports; then
	echo "#define PMACTR_HAVE_RESTRACK_BEGIN_DEL"
fi
