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

# _pmactr_after_select COUNT WORDS: what SELECT still allows after a command's words.
_pmactr_after_select()
{
	(($1 > 1)) || _pmactr_ports
	[[ " $2 " =~ \ (local|peer|lid|guid|name|hosts)\  ]] || echo local peer lid guid name hosts
	echo ports
}

_pmactr_marks()
{
	pmactr mark 2>/dev/null | cut -d ' ' -f 1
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
	local -A own=([show]='sum since' [links]='all since until limits' [check]=limits
		[ack]='list undo rate note' [log]='since until follow' [stat]=--
		[top]='interval count sort' [metrics]=brief [congestion]='interval since until')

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
	*' hosts' | 'cabling '*) ;;
	cabling) choices='against accept' ;;
	*' since' | *' until' | 'mark del') choices=$(_pmactr_marks) ;;
	*' with') choices='details fec details,fec' ;;
	*' sort') choices='rx tx rxpkt txpkt wait use errors port' ;;
	ack*' note'*) ;;
	record) choices=once ;;
	report) choices=contexts ;;
	qp | cq | mr) choices="id pid raw diff sum $(_pmactr_ports | cut -d/ -f1 | uniq)" ;;
	[qcm][pqr]*' id' | [qcm][pqr]*' pid' | [qcm][pqr]*' diff') ;;
	[qcm][pqr]' '*) choices='id pid raw diff sum' ;;
	mark) choices=del ;;
	discover) choices="from part adapters clear interval sl with $(_pmactr_ports)" ;;
	'discover '*) choices='from part adapters clear interval sl with' ;;
	watch*) choices=$(_pmactr_watch "${said[*]}") ;;
	*)
		choices=${own[${said[0]}]}
		choices+=${choices:+ $(_pmactr_after_select ${#said[@]} "${said[*]}")}
		;;
	esac
	[[ $current != -* || ${said[0]} == stat ]] || choices='--json --help --version'
	mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$current")
}

complete -F _pmactr pmactr
