#!/usr/bin/env bash
# Builds the pinned guests into the folder given, the same bytes from any checkout.
# With --fingerprint, prints the hash that FINGERPRINT holds while guests/ is current.
set -euo pipefail
agents=(random forager raider scent turtle expander diplomat llm drifter reflex rogue)
games=(light-cycles ants-game rogue-game)
if [[ $1 == --packages ]]; then
  echo "${agents[@]/#/--package=}" "${games[@]/#/--package=}"
  exit
fi
[[ $1 == --fingerprint ]] || out=$(realpath "$1")
cd -P "$(dirname "$0")/.."
export LC_ALL=C

jq=(--target wasm32-unknown-unknown -p agon-jq)
runner=(--target wasm32-wasip2 -p agon-runner)
engine=("${runner[@]}" --features engine)
players=(--target wasm32-wasip2 "${agents[@]/#/--package=}")
rules=(--target wasm32-wasip2 "${games[@]/#/--package=}")

tree() {
  cargo tree --locked --edges normal,build --prefix depth --format '{p} [{f}]' "$@"
}

hash_files() {
  for path; do
    [[ ! -e $path ]] || find -L "$path" -type f -print0 | sort -z | xargs -0 shasum -a 256
  done
}

# One hash of the guests in a folder and of all that decides their bytes: this script, the profiles,
# each crate's version and features, and the sources of the crates that are ours.
fingerprint() {
  local crates
  crates=$(tree "${jq[@]}" && tree "${runner[@]}" && tree "${engine[@]}" && tree "${players[@]}" && tree "${rules[@]}")
  crates=${crates//"($PWD/"/(./}
  {
    echo "$crates"
    awk '/^\[/ { keep = /^\[(profile\.(guest|release)|workspace\.package|patch)/ } keep' Cargo.toml
    sed -n 's/.*(\(\.\/[^)]*\)).*/\1/p' <<< "$crates" | sort -u | while read -r crate; do
      hash_files "$crate"/{Cargo.toml,build.rs,src,RULES.md}
    done
    hash_files .cargo guests/build.sh wit
    (cd "$1" && shasum -a 256 SHA256SUMS ./*.wasm)
  } | shasum -a 256 | cut -d ' ' -f 1
}

if [[ $1 == --fingerprint ]]; then
  fingerprint guests
  exit
fi

rust=1.95.0
if [[ $(rustc --version) != "rustc $rust "* ]]; then
  echo "error: the guests are built with Rust $rust; run: rustup override set $rust" >&2
  exit 1
fi

cargo fetch --locked
# Room for a usual turn, since growing memory costs system calls.
flags=(-Ctarget-feature=+simd128 "-Clink-arg=--initial-memory=$((3 << 20))")
# Panic messages quote source paths, which must not depend on the machine.
for registry in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*; do
  flags+=("--remap-path-prefix=$registry=/crates")
done
flags+=("--remap-path-prefix=$PWD=/agon")
flags+=("--remap-path-prefix=$(rustc --print sysroot)/lib/rustlib/src/rust=/rustc/$(rustc -vV | sed -n 's/^commit-hash: //p')")

build() {
  CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f'; echo "${flags[*]}") cargo build --locked --profile guest "$@"
}

built=${CARGO_TARGET_DIR:-target}
build "${jq[@]}"
cp "$built/wasm32-unknown-unknown/guest/agon_jq.wasm" "$out/jq.wasm"
build "${runner[@]}"
cp "$built/wasm32-wasip2/guest/agon_runner.wasm" "$out/runner.wasm"
build "${engine[@]}"
cp "$built/wasm32-wasip2/guest/agon_runner.wasm" "$out/runner-engine.wasm"
# Under fuel a call costs far more than natively. The guests above would only grow by this.
flags+=(-Cllvm-args=-inline-threshold=3000)
build "${players[@]}"
for name in "${agents[@]}" rogue-main; do
  cp "$built/wasm32-wasip2/guest/$name.wasm" "$out/"
done
build "${rules[@]}"
for name in "${games[@]}"; do
  cp "$built/wasm32-wasip2/guest/${name//-/_}.wasm" "$out/$name.wasm"
done

chmod 644 "$out"/*.wasm
(cd "$out" && shasum -a 256 -- *.wasm | sort -k 2 > SHA256SUMS)
fingerprint "$out" > "$out/FINGERPRINT"
