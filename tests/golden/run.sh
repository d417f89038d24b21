#!/usr/bin/env bash
# usage: run.sh GLOWTOOL CASE [--update]
# Runs the lines of CASE/commands in a scratch folder, and compares what they write with CASE/golden/.
set -euo pipefail
glowtool=$(realpath "$1")
case=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
ln -s "$case/../../../testdata" testdata
mkdir out
"$glowtool" batch --quiet "$case/commands"
"$glowtool" diff "$case/golden" out "${@:3}"
