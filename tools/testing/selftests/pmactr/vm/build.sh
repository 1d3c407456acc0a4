#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# build.sh KERNEL: build the modules for a test kernel, and what its guest boots from.
set -euo pipefail
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

kernel=$("$VM/kernel.sh" "$1")
out=$BUILD/$1

build_modules "$kernel/build" "$out/src"
stage_guest "$kernel" "$out" "$out/src"
