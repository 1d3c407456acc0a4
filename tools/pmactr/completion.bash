# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

_pmactr_ports()
{
	local path

	for path in /sys/class/infiniband/*/ports/*; do
		[[ -d $path && ! -e $path/../../ibdev ]] || continue
		path=${path#/sys/class/infiniband/}
		echo "${path/\/ports/}"
	done
}

_pmactr()
{
	local current=${COMP_WORDS[COMP_CWORD]} word choices
	local -a said=()

	for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
		[[ $word == -* ]] || said+=("$word")
	done

	case "${said[*]}" in
	'') choices='show top log metrics watch' ;;
	watch) choices='add del list flush load' ;;
	'watch load')
		compopt -o filenames 2>/dev/null
		mapfile -t COMPREPLY < <(compgen -f -- "$current")
		return
		;;
	show) choices="sum $(_pmactr_ports)" ;;
	log) choices="since follow $(_pmactr_ports)" ;;
	top) choices="interval count $(_pmactr_ports)" ;;
	'watch add' | 'watch del') choices="all $(_pmactr_ports)" ;;
	metrics | 'watch list' | 'watch flush') choices=$(_pmactr_ports) ;;
	*' lid' | *' guid' | *' ports' | *' interval' | *' sl' | *' count') ;;
	*' sum' | *' replace') ;;
	'watch load '*) choices=replace ;;
	'show '*) choices=sum ;;
	'top '*) choices='interval count' ;;
	'watch add '*' peer'* | 'watch add '*' ports '*) choices='clear interval sl' ;;
	'watch add '*' lid '*) choices='ports clear interval sl' ;;
	'watch add '*' guid '*) choices='lid ports clear interval sl' ;;
	'watch del '*' peer' | 'watch del '*' ports '*) ;;
	'watch del '*' lid '* | 'watch del '*' guid '*) choices=ports ;;
	'watch add '* | 'watch del '*) choices='peer guid lid' ;;
	esac
	[[ $current != -* ]] || choices='--json --help --version'
	mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$current")
}

complete -F _pmactr pmactr
