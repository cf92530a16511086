#!/usr/bin/env bash
# Builds the pinned guests into the folder given, the same bytes from any checkout.
set -euo pipefail
agents=(random forager raider scent turtle expander diplomat llm drifter reflex rogue)
if [[ $1 == --packages ]]; then
  echo "${agents[@]/#/--package=}"
  exit
fi
out=$(realpath "$1")
cd "$(dirname "$0")/.."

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
build --target wasm32-unknown-unknown -p agon-jq
cp "$built/wasm32-unknown-unknown/guest/agon_jq.wasm" "$out/jq.wasm"
build --target wasm32-wasip2 -p agon-runner
cp "$built/wasm32-wasip2/guest/agon_runner.wasm" "$out/runner.wasm"
build --target wasm32-wasip2 -p agon-runner --features engine
cp "$built/wasm32-wasip2/guest/agon_runner.wasm" "$out/runner-engine.wasm"
# Under fuel a call costs far more than natively. The guests above would only grow by this.
flags+=(-Cllvm-args=-inline-threshold=3000)
build --target wasm32-wasip2 "${agents[@]/#/--package=}"
for name in "${agents[@]}" rogue-main; do
  cp "$built/wasm32-wasip2/guest/$name.wasm" "$out/"
done

cd "$out"
chmod 644 ./*.wasm
LC_ALL=C shasum -a 256 -- *.wasm | LC_ALL=C sort -k 2 > SHA256SUMS
