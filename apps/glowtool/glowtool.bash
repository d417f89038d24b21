# Completion for bash. Option names come from the program itself, and anything else is a file name.
# shellcheck shell=bash
_glowtool() {
  local commands='batch devices diff farm fit info looks tune' words='' command=()
  COMPREPLY=()
  [[ " $commands " == *" ${COMP_WORDS[1]} "* ]] && command=("${COMP_WORDS[1]}")
  if [[ $2 == -* ]]; then
    words=$("$1" "${command[@]}" --help=names)
  elif [[ $3 == --look || $3 == looks ]]; then
    words=$("$1" looks | cut -d' ' -f1)
  elif [[ $3 == farm ]]; then
    words='slurm openjd'
  elif ((COMP_CWORD == 1)); then
    words=$commands
    mapfile -t COMPREPLY < <(compgen -f -- "$2")
  fi
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$words" -- "$2")
}
complete -o default -o filenames -F _glowtool glowtool
