# SPDX-License-Identifier: GPL-2.0
#
# Uses no distribution's own macros, so that any rpmbuild makes the same packages.

%global debug_package %{nil}
%global _build_id_links none
%global units pmactr-watch.service pmactr-record.service pmactr-log.service pmactr-metrics.timer
%global all_units %{units} pmactr.service

Name:		pmactr
Version:	0.3.0
Release:	1%{?dist}
Summary:	Free-running 64-bit InfiniBand port counters
License:	GPL-2.0-only
Source0:	pmactr-%{version}.tar.gz
BuildRequires:	gcc, make, pkgconfig(libmnl), pkgconfig(json-c) >= 0.13, pkgconfig(libibnetdisc)
BuildRequires:	pkgconfig(glib-2.0) >= 2.56, pkgconfig(sqlite3) >= 3.26

%global about %{expand:InfiniBand port counters are narrow, stop when full, and can be cleared by
anyone on the fabric. The pmactr module polls them and publishes 64-bit totals
that never fall.}

%description
%{about}

%package dkms
Summary:	Free-running 64-bit InfiniBand port counters - kernel module
BuildArch:	noarch
Requires:	dkms, gcc, kmod, make
Requires(preun): dkms
Recommends:	pmactr-tools

%description dkms
%{about}

This package has the module's source, which DKMS builds for each kernel.

%package tools
Summary:	Free-running 64-bit InfiniBand port counters - tools
Requires:	gzip, tar
Suggests:	infiniband-diags, pmactr-dkms

%description tools
%{about}

This package has the pmactr command, a hardware check, systemd units for
node_exporter and for the watch list, Prometheus alert rules, a Grafana
dashboard, and scripts for Slurm and Kubernetes.

%prep
%setup -q

%build
make -C tools/pmactr %{?_smp_mflags} CFLAGS='%{optflags}' LDFLAGS='%{?build_ldflags}'

%install
make dkms-source DESTDIR=%{buildroot}
make -C tools/pmactr install DESTDIR=%{buildroot} prefix=/usr

# An upgrade runs the old package's preun after the new one's post, and both may have the
# same version. So the module is built only once the whole transaction is over.
%posttrans dkms
dkms status pmactr/%{version} | grep -q . || dkms add pmactr/%{version} || exit
status=0
for build in /lib/modules/*/build; do
	[ -e "$build/Makefile" ] || continue
	# 77: that kernel has no InfiniBand.
	dkms install pmactr/%{version} -k "$(basename "${build%%/build}")" ||
		[ $? = 77 ] || status=1
done
! systemctl -q is-enabled pmactr.service || systemctl start pmactr.service || :
exit $status

# A failure here would leave a package that cannot be removed.
%preun dkms
dkms remove pmactr/%{version} --all || :

# The operator enables the metrics timer. systemd need not be running, or installed.
%post tools
[ "$1" != 1 ] || systemctl enable pmactr-watch.service || :
[ "$1" != 1 ] || systemctl enable --now pmactr-record.service || :
[ "$1" != 1 ] || systemctl enable pmactr.service || :
/usr/libexec/pmactr/openibd-hook install || :

# Before version 0.3, no unit loaded the module.
%triggerun tools -- pmactr-tools < 0.3.0
systemctl enable pmactr.service || :

# Version 0.1 had no recorder. rpm would run only one of two triggers of the same kind.
%triggerpostun tools -- pmactr-tools < 0.2.0
systemctl enable --now pmactr-record.service || :

%preun tools
if [ "$1" = 0 ]; then
	systemctl disable %{all_units} || :
	systemctl stop %{all_units} || :
	/usr/libexec/pmactr/openibd-hook remove || :
fi

%postun tools
systemctl daemon-reload || :
[ "$1" = 0 ] || systemctl try-restart pmactr-record.service || :
# Totals that no longer move must not go on being scraped.
if [ "$1" = 0 ]; then
	TEXTFILE_DIR=/var/lib/prometheus/node-exporter
	eval "$(grep -s '^TEXTFILE_DIR=' /etc/default/pmactr)"
	rm -f "$TEXTFILE_DIR/pmactr.prom"
fi

%files dkms
%license LICENSE
/usr/src/pmactr-%{version}

%files tools
%license LICENSE
%doc README.md CHANGELOG.md Documentation/infiniband/pmactr/*.rst
%dir /etc/pmactr
%config(noreplace) /etc/pmactr/watches
/usr/bin/pmactr*
/usr/lib/modprobe.d/pmactr-resume.conf
/usr/lib/systemd/system/pmactr*
/usr/lib/udev/rules.d/90-pmactr.rules
/usr/libexec/pmactr
/usr/share/bash-completion/completions/pmactr
/usr/share/man/man8/pmactr*
/usr/share/pmactr
