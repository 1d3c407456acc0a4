#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The linters, the type checkers and the manual.
# shellcheck source=ktap.sh
source "$(dirname "$0")/ktap.sh"
cd "$TOP" || exit

LINUX=$("$VM/kernel.sh" source-7.3) || exit
mapfile -t C_FILES < <(find drivers include tools -name '*.[ch]' ! -name '*.mod.c' \
	! -name compat-config.h)

# The names of GLib's types are not ours to choose.
checkpatch()
{
	local said

	said=$("$LINUX/scripts/checkpatch.pl" --strict --no-tree --quiet --terse --no-summary \
		--show-types --file "${C_FILES[@]}" drivers/infiniband/pmactr/Kconfig 2>&1) ||
		[[ $said ]]
	# These names are GLib's, SQLite's, and those of the kernel's own ethtool.h.
	silent sed -E -e '/^$|Avoid CamelCase: <G(Error|HashTable|Regex|String)>$/d' \
		-e '/Avoid CamelCase: <G(PtrArray|Strv)>$/d' \
		-e '/Avoid CamelCase: <xSetSystemCall>$/d' \
		-e '/mlx5_core.ethtool.c.*Avoid CamelCase: <(Symbol|Frame)/d' <<<"$said"
}

# Whoever sends it signs it, and MAINTAINERS already covers include/rdma.
the_patch_for_ib_core()
{
	"$LINUX/scripts/checkpatch.pl" --strict --no-tree --no-signoff --ignore FILE_PATH_CHANGES \
		- <patches/ib_core-port-stats.patch
	patch -d "$LINUX" -p1 -F0 --dry-run <patches/ib_core-port-stats.patch
}

# Debian's sparse is too old for the headers of later kernels.
sparse_with_endian_checks()
{
	build_modules "$("$VM/kernel.sh" 6.1)/build" "$BUILD/sparse" C=2 \
		CF='-D__CHECK_ENDIAN__ -Wbitwise'
	grep -q 'CHECK .*poller.c' "$BUILD/sparse/log"
}

# On the objects that the test above has built.
layers()
{
	local layers=$SELFTESTS/host/layers.py module=drivers/infiniband/pmactr
	local sim=${SELFTESTS#"$TOP/"}/sim

	"$layers" $module "$BUILD/sparse/$module" main netlink client publish contexts save \
		watches ports mad pma params,compat,version
	"$layers" "$sim" "$BUILD/sparse/$sim"
	"$layers" tools/pmactr tools/pmactr main commands,objects print recorder judge store select \
		kernel records base
}

# A child that could not start its program is the one exception.
only_main_ends_the_command()
{
	[[ $(nm -Au tools/pmactr/*/*.o | awk '$3 ~ /^(v?errx?|_?exit|.*atexit)$/ { print $1 $3 }') == \
		tools/pmactr/base/child.o:_exit ]]
}

kernel_doc()
{
	silent "$LINUX/scripts/kernel-doc" -none -Wall \
		drivers/infiniband/pmactr/{.,netlink,publish,contexts,watches}/*.[ch] \
		drivers/infiniband/pmactr/{save,ports,mad,pma}/*.[ch] include/uapi/rdma/*.h
}

netlink_spec()
{
	"$SELFTESTS/host/spec.py" Documentation/netlink/specs/pmactr.yaml include/uapi/rdma/*.h \
		"$LINUX/Documentation/netlink/genetlink-legacy.yaml"
}

hns_layout()
{
	"$SELFTESTS/host/hns_layout.py" tools/pmactr/pmactr \
		"$LINUX/drivers/infiniband/hw/hns/hns_roce_hw_v2.h"
}

shell_scripts()
{
	find tools drivers \( -name '*.sh' -o -name '*.bash' -o -name 'slurm-*' -o -name npd-plugin \) \
		-exec shellcheck -x -P SCRIPTDIR .ci/run "$VM/init" \
		tools/pmactr/prometheus/write-textfile tools/pmactr/modprobe/modprobe-hook \
		debian/pmactr-tools.postrm {} +
}

python_sources()
{
	/usr/bin/python3 -m flake8 tools
	/usr/bin/python3 -m mypy --strict --cache-dir "$BUILD/mypy" tools/pmactr/*.py
}

manual()
{
	local page

	make -s docs
	silent "$LINUX/tools/docs/get_abi.py" --dir Documentation/ABI validate
	for page in tools/pmactr/*.8; do
		silent groff -man -ww -z "$page"
	done
}

alert_rules()
{
	promtool check rules tools/pmactr/prometheus/pmactr.rules.yml
	promtool test rules "$SELFTESTS/host/alert_rules.yml"
}

one_version()
{
	local version page

	version=$(dpkg-parsechangelog -S Version)
	grep -qxF "PACKAGE_VERSION=\"$version\"" dkms.conf
	grep -qx "Version:[[:space:]]*$version" rpm/pmactr.spec
	contains "$(tools/pmactr/pmactr --version)" "pmactr $version"
	for page in tools/pmactr/*.8; do
		contains "$(grep '^\.TH' "$page")" "\"pmactr $version\""
	done
}

every_test_is_run()
{
	local named test

	# check.sh names scripts with braces too, which the shell expands here as it does there.
	named=$(grep -ohE '[a-z0-9]+/[a-z_{,}]+\.py' "$VM/check.sh" "$SELFTESTS/host/patched.sh" |
		sed 's/^/echo /' | bash)
	for test in $(cd "$SELFTESTS" && grep -rl --include='*.py' '^main(globals())' -- *); do
		[[ $test == host/* ]] || contains "$named" "$test"
	done
}

every_word_selects_a_case()
{
	"$SELFTESTS/host/selections.py" "$SELFTESTS" "$VM/check.sh" "$SELFTESTS"/host/{tree,patched}.sh
}

checks_can_fail()
{
	"$SELFTESTS/host/self_test.py"
}

run_tests checkpatch sparse_with_endian_checks layers only_main_ends_the_command kernel_doc \
	shell_scripts python_sources hns_layout netlink_spec manual alert_rules one_version \
	every_test_is_run every_word_selects_a_case checks_can_fail the_patch_for_ib_core
