#!/usr/bin/env bash
# Writes target/dist/agon-VERSION-HOST.tar.gz: the command, its manual and the licences.
set -euo pipefail
cd "$(dirname "$0")/.."
built=${CARGO_TARGET_DIR:-target}
cargo build --locked --release -p agon
name=$("$built/release/agon" --version | tr ' ' -)-$(rustc --print host-tuple)
folder=$built/dist/$name
rm -rf "$folder"
mkdir -p "$folder/licences"

cp "$built/release/agon" "$folder"
strip "$folder/agon"
cp -R ./*.md LICENSE deploy docs manifests wit "$folder"
rm "$folder/deploy/dist.sh"

# The crates in the command and in the guests that it embeds ask that their notices go with it.
cargo fetch --locked
cargo tree --locked --edges normal,no-proc-macro --prefix none --format '{p} {l}' --all-features \
  -p agon -p agon-jq -p agon-runner -p agon-agent | grep -v " ($PWD" | sed 's/ (\*)$//; /^$/d' | sort -u \
  > "$folder/licences/INDEX"
while read -r crate version _; do
  find "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$crate-${version#v}" -maxdepth 1 -type f \
    \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) -exec cat {} + > "$folder/licences/$crate-${version#v}"
done < "$folder/licences/INDEX"
find "$folder/licences" -empty -delete

tar -czf "$folder.tar.gz" -C "$built/dist" "$name"
rm -r "$folder"
echo "$folder.tar.gz"
