#!/usr/bin/env bash
# Tries the archive, and both ways of linking the library, outside the checkout. FetchContent gets the last commit.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
archive=$("$root/dev" package)
mkdir "$scratch/any where"
tar -xzf "$archive" -C "$scratch/any where" --strip-components 1
cp -r "$root"/testdata/*.exr "$root/docs/examples/library" "$scratch"
cd "$scratch"

glowtool() { env -i "$scratch/any where/bin/glowtool" "$@"; }
libraries=$(ldd "any where"/bin/glowtool "any where"/lib/*.so*)
if grep -F -e "$root" -e 'not found' <<<"$libraries"; then exit 1; fi
for format in exr png tif jpg webp hdr dpx tga; do
  glowtool -q beauty.exr mask.exr --look star -o "a.$format"
  glowtool -q "a.$format" -o "b.$format"
done
glowtool -q shot.exr --wedge strength=0,1 --view default -o sheet.png
glowtool diff -q a.exr a.exr --flip 0 --report report
echo 'info shot.exr' | glowtool batch - | grep -c neon_sign
glowtool farm slurm shot.exr --frames 1-2 -o 'f.#.exr' | grep -cF 'any where'
glowtool looks neon | cmp - "any where/share/glowtool/looks/neon.toml"
glowtool devices | grep -c cpu
grep -cF '\-\-strength' "any where/share/man/man1/glowtool.1"
test -s "any where/share/licenses/THIRD-PARTY.txt" -a -d "any where/share/licenses/openexr" -a -d "any where/share/licenses/halide"
# shellcheck source=/dev/null
source "any where/share/bash-completion/completions/glowtool"
COMP_WORDS=(glowtool diff --jun)
COMP_CWORD=2
PATH="$scratch/any where/bin:$PATH" _glowtool glowtool --jun diff
[[ ${COMPREPLY[0]} == --junit ]]

try_example() {
  local folder=$1
  shift
  "$root/dev" exec cmake -S library -B "$folder" -G Ninja "$@" >"$folder.log"
  "$root/dev" exec cmake --build "$folder" --target example >>"$folder.log" || { tail -n 40 "$folder.log" && exit 1; }
  rm -f out.png
  "$folder/example" | grep 'ten pixels away it is 0\.0[1-9]'
  test -s out.png
}
"$root/dev" exec cmake --install "$root/build" --prefix "$scratch/installed" >/dev/null
try_example found -DCMAKE_PREFIX_PATH="$scratch/installed"
try_example unpacked -DCMAKE_PREFIX_PATH="$scratch/any where"
fetching=(-DCMAKE_PREFIX_PATH="$root/.env" -DGLOWTOOL_REPOSITORY="file://$root" -DGLOWTOOL_TAG="$(git -C "$root" rev-parse HEAD)")
# The kernels take minutes and all have one rule, so one is compiled here and the rest come from the checkout.
"$root/dev" exec cmake -S library -B one_kernel -G Ninja "${fetching[@]}" >/dev/null
"$root/dev" exec cmake --build one_kernel --target glow_copy_cpu_kernel | tail -n 1
try_example fetched "${fetching[@]}" -DGLOW_KERNELS_FROM="$root/build"
echo "the archive and the library work"
