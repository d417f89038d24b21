#!/usr/bin/env bash
# usage: make_docs.sh GLOWTOOL FOLDER
# Makes the pages and pictures of the docs that come from the program: the reference and the gallery.
# make_pictures.py makes the gallery's pictures.
set -euo pipefail
glowtool=$(realpath "$1")
root=$(realpath "$(dirname "$0")/..")
mkdir -p "$2/images"
cd "$2"
render=("$root/testdata/beauty.exr" "$root/testdata/mask.exr" --quiet)

"$root/tools/manual.sh" "$glowtool" markdown >reference.md

"$glowtool" "${render[@]}" --wedge strength=0,0.5 --compression jpeg:92 -o images/before-after.jpg
"$glowtool" "$root/testdata/shot.exr" --quiet --octaves 3 --show buffers --compression jpeg:80 -o images/buffers.jpg

group_of() {
  if [[ $("$glowtool" looks "$1") == *'space = "stored"'* ]]; then
    echo "Real-time classics"
    return
  fi
  case $1 in
    anamorphic | cinema | diffraction | flare | ghosts | prism | star) echo "Lenses" ;;
    eye | halation | haze | rays) echo "Air, film and the eye" ;;
    outline) echo "Sprites" ;;
    *) echo "Glows" ;;
  esac
}

{
  printf '# Gallery\n\nEach built-in look with no other option, beside a crop at full size. ./dev docs makes this page. The\n'
  printf 'classics, which are shaders, are given their render as 8-bit PNG, and outline has a tint and padding.\n'
  for group in "Glows" "Lenses" "Air, film and the eye" "Sprites" "Real-time classics"; do
    printf '\n## %s\n' "$group"
    "$glowtool" looks | while read -r name description; do
      if [[ $(group_of "$name") == "$group" ]]; then
        printf '\n### %s\n\n%s.\n\n![%s](images/looks/%s.jpg)\n' "$name" "$description" "$name" "$name"
      fi
    done
  done
} >gallery.md
