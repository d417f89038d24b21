#!/usr/bin/env bash
# usage: manual.sh GLOWTOOL markdown|man
# Prints the reference page or the man page, from the program's own descriptions of its options.
set -euo pipefail
glowtool=$1
style=$2

if [[ $style == man ]]; then
  printf '.TH GLOWTOOL 1 "" "%s"\n.SH NAME\nglowtool \\- add glow to rendered images\n' "$("$glowtool" --version)"
  heading='.SH GLOWTOOL %s\n'
else
  printf '# Reference\n\nEvery command and option. ./dev docs makes this page from the program, so change it there.\n'
  heading='\n## glowtool%s\n\n'
fi
for command in '' info looks devices tune fit batch farm diff; do
  # shellcheck disable=SC2059 # The heading is the format.
  printf "$heading" "${command:+ $command}"
  case $command in
    # Their other options are those of the main command.
    farm | info | tune | fit) "$glowtool" "$command" --help="$style" | sed -E '/^(\| |\.SS )(Strength and colour|Input)/,$d' ;;
    *) "$glowtool" ${command:+"$command"} --help="$style" ;;
  esac
done
