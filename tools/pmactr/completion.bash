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

# _pmactr_keywords COMMAND SAID: the keywords in that command's help which may follow those words.
_pmactr_keywords()
{
	local word nodes='local|peer|lid|guid|name|hosts'

	for word in $(pmactr help "$1" 2>/dev/null |
		sed -nE 's/^(Usage:| {6}) pmactr \w+|^(SELECT|OPTION):|^ {8}//p' | tr '][|' '   '); do
		[[ $word =~ ^([a-z]+|--)$ && " $2 " != *" $word "* ]] || continue
		[[ $word =~ ^($nodes)$ && " $2 " =~ \ ($nodes)\  ]] || echo "$word"
	done
}

_pmactr_watch()
{
	local options='clear interval sl with'

	case $1 in
	watch) echo add del list flush load ;;
	'watch add' | 'watch del') echo all && _pmactr_ports ;;
	'watch list' | 'watch flush') _pmactr_ports ;;
	*' replace') ;;
	'watch load '*) echo replace ;;
	'watch add '*' peer'* | 'watch add '*' ports '*) echo "$options" ;;
	'watch add '*' lid '*) echo "ports $options" ;;
	'watch add '*' guid '*) echo "lid ports $options" ;;
	'watch del '*' peer' | 'watch del '*' ports '*) ;;
	'watch del '*' lid '* | 'watch del '*' guid '*) echo ports ;;
	'watch add '* | 'watch del '*) echo peer guid lid ;;
	esac
}

_pmactr()
{
	local current=${COMP_WORDS[COMP_CWORD]} word choices
	local -a said=()

	for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
		[[ $word == -* && $word != -- ]] || said+=("$word")
	done

	case "${said[*]}" in
	'' | help)
		choices='show links check ack expect log stat mark top metrics discover watch'
		choices+=' cabling congestion record suspend resume qp cq mr report help'
		;;
	stat*' --')
		mapfile -t COMPREPLY < <(compgen -c -- "$current")
		return
		;;
	'watch load' | *' limits' | *' from' | *' against' | stat*' -- '*)
		compopt -o filenames 2>/dev/null
		mapfile -t COMPREPLY < <(compgen -f -- "$current")
		return
		;;
	*' lid' | *' guid' | *' name' | *' ports' | *' interval' | *' sl' | *' count' | *' part') ;;
	*' hosts' | *' id' | *' pid' | *' diff' | 'cabling '* | ack*' note'*) ;;
	*' since' | *' until' | 'mark del') choices=$(pmactr mark 2>/dev/null | cut -d ' ' -f 1) ;;
	'mark '*) ;;
	*' with') choices='details fec details,fec' ;;
	*' sort') choices='rx tx rxpkt txpkt wait use errors port' ;;
	watch*) choices=$(_pmactr_watch "${said[*]}") ;;
	*) choices=$(_pmactr_keywords "${said[0]}" "${said[*]}") ;;&
	qp | cq | mr) choices+=" $(_pmactr_ports | cut -d/ -f1 | uniq)" ;;
	links | check | log | ack | stat | show | top | metrics | discover | congestion)
		choices+=" $(_pmactr_ports)"
		;;
	esac
	[[ $current != -* || ${said[0]} == stat ]] || choices='--json --help --version'
	mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$current")
}

complete -F _pmactr pmactr
