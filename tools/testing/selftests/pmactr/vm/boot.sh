#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# boot.sh [-1is] [-d DISK] [-r ROOT] DIR COMMAND...: run a command in a guest that build.sh
# prepared in DIR, and exit with its status. The kernel's log goes to
# $PMACTR_CONSOLE or DIR/console.log, and a warning there is a failure.
#
#   -1       one CPU rather than two, which is much cheaper to emulate
#   -s       start systemd, and run the command once it is up
#   -i       give the command the terminal
#   -d DISK  an image that the guest gets as /dev/vda, and that keeps what is written
#   -r ROOT  the guest's root directory, with modules of its own
set -euo pipefail
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

interactive='' systemd='' root=/ cpus=2 disk=()
while getopts 1isd:r: option; do
	case $option in
	1) cpus=1 ;;
	s) systemd=1 ;;
	i) interactive=1 ;;
	d) disk=(-drive "file=$OPTARG,format=raw,if=virtio") ;;
	r) root=$OPTARG ;;
	*) exit 2 ;;
	esac
done
shift $((OPTIND - 1))
dir=$(realpath "$1")
shift

console=${PMACTR_CONSOLE:-$dir/console.log}
job=$(mktemp -d)
trap 'rm -rf "$job"' EXIT
{
	echo 'export PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/root LANG=C.UTF-8'
	if [[ $root == / ]]; then
		# The host's modules, and its options for them, are not for this kernel.
		printf 'mkdir -p /lib/modules /etc/modprobe.d && mount --bind %q /lib/modules\n' \
			"$dir/lib/modules"
		echo 'mount -t tmpfs tmpfs /etc/modprobe.d'
		printf 'PATH=%q:%s; cd %q\n' "$TOP/tools/pmactr" "\$PATH" "$PWD"
	fi
	[[ -n $interactive ]] || echo 'stty -onlcr; exec </dev/null'
	printf 'TERM=%q ' "${TERM:-dumb}"
	printf '%q ' "$@"
	# Setting a mode waits until the output has left the serial port.
	printf '\nstatus=$?; stty onlcr </dev/ttyS0; exit %s\n' "\$status"
} >"$job/script"
[[ -z $systemd ]] || touch "$job/systemd"

# QEMU 7.2's cmpxchg16b, which the slab allocator uses, can leave junk in EFLAGS. If an
# interrupt keeps that junk, the direction flag may be set, and the next copy runs backwards.
accel=(-accel "tcg,thread=multi" -cpu "qemu64,cx16=off")
# For maxcpus, see init. With lpj, a CPU that starts late skips its delay calibration.
late_cpus=(maxcpus=1 lpj=4000000)
((cpus > 1)) || accel[1]=tcg,thread=single late_cpus=()
# /dev/kvm can exist, open, and then hang the guest.
if grep -qwE 'vmx|svm' /proc/cpuinfo && [[ -w /dev/kvm ]]; then
	accel=(-accel kvm -cpu host) late_cpus=()
fi

# On a busy host, a guest fails to measure its TSC, and then loses time. It is the host's TSC.
tsc_khz=$(awk '$1 == "bogomips" { print int($3 * 500); exit }' /proc/cpuinfo)

# Emulated, ACPI's interrupt routing can take so long that it gives up.
options=(console=ttyS1 panic=-1 oops=panic loglevel=6 log_buf_len=4M mitigations=off
	tsc=reliable "tsc_early_khz=${tsc_khz:-0}" no_timer_check acpi=noirq no_debug_objects
	"${late_cpus[@]}" "${PMACTR_APPEND:-}")

qemu=(qemu-system-x86_64 "${accel[@]}" -smp "$cpus,sockets=$cpus" -m 3G -nodefaults -display none -no-reboot
	-kernel "$dir/vmlinuz" -initrd "$dir/initrd"
	-append "${options[*]}" "${disk[@]}"
	-chardev "stdio,id=tty,signal=off" -serial chardev:tty -serial "file:$console"
	-virtfs "local,path=$root,mount_tag=root,security_model=none,readonly=on,multidevs=remap"
	-virtfs "local,path=$job,mount_tag=job,security_model=none")

if [[ -n $interactive ]]; then
	"${qemu[@]}"
else
	timeout --foreground "${PMACTR_TIMEOUT:-3000}" "${qemu[@]}" </dev/null ||
		say "the guest did not finish"
fi

if grep -aE -m3 -A45 'WARNING:|BUG:|UBSAN:|Oops|Kernel panic|INFO: task|Call Trace' \
	"$console" >&2; then
	die "the kernel complained; its log is in $console"
fi
[[ -s $job/status ]] || die "the guest died; its log is in $console"
exit "$(<"$job/status")"
