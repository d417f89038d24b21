#!/usr/bin/env bash
# usage: make_docs.sh GLOWTOOL FOLDER
# Makes the pages and pictures of the docs that come from the program: the reference and the gallery.
set -euo pipefail
glowtool=$(realpath "$1")
root=$(realpath "$(dirname "$0")/..")
mkdir -p "$2/images/looks"
cd "$2"
render=("$root/testdata/beauty.exr" "$root/testdata/mask.exr" --quiet)

"$root/tools/manual.sh" "$glowtool" markdown >reference.md

"$glowtool" "${render[@]}" --wedge strength=0,0.5 --compression jpeg:92 -o images/before-after.jpg
"$glowtool" "$root/testdata/shot.exr" --quiet --octaves 3 --show buffers --compression jpeg:80 -o images/buffers.jpg

# The classic looks are shaders for 8-bit frames.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$glowtool" "${render[@]}" --strength 0 -o "$scratch/beauty.png"
"$glowtool" "${render[@]}" --show source -o "$scratch/mask.png"

{
  printf '# Gallery\n\nThe built-in looks, on one render. ./dev docs makes this page. The classic looks, which are shaders,\n'
  printf 'are given the render as 8-bit PNG; the others get the EXR.\n'
  "$glowtool" looks | while read -r name description; do
    if [[ $name == outline ]]; then
      printf '\n## %s\n\n%s.\n\n![%s](images/recipes/folder.png)\n' "$name" "$description" "$name"
      continue
    fi
    inputs=("${render[@]}")
    [[ $("$glowtool" looks "$name") == *'space = "stored"'* ]] && inputs=("$scratch"/{beauty,mask}.png --quiet)
    "$glowtool" "${inputs[@]}" --look "$name" --compression jpeg:85 -o "images/looks/$name.jpg"
    printf '\n## %s\n\n%s.\n\n![%s](images/looks/%s.jpg)\n' "$name" "$description" "$name" "$name"
  done
} >gallery.md
