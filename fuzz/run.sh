#!/bin/bash
# fuzz/run.sh SECONDS [TARGET...] runs each target, or all of them, for that long, and stops at the
# first finding. It needs `cargo install --locked cargo-fuzz`. AGON names a built `agon`.
set -euo pipefail
seconds=${1:?say how many seconds each target is to run}
shift
cd "$(dirname "$0")"

agon() {
  if [[ ${AGON-} ]]; then "$AGON" "$@"; else (cd .. && cargo run -q -- "$@"); fi
}

# Writes each block of SPEC.md whose heading matches.
examples() {
  awk -v wanted="^\`\`\`$1" -v to="$2/spec-" '/^```/ { keep = $0 ~ wanted; n++; next } keep { print > (to n) }' ../SPEC.md
}

# Writes a short game of Ants and one of Land Wars.
play() {
  agon map new --rows 16 --cols 32 --seed 1 > "$1/map"
  agon match ants builtin:forager builtin:random --map "$1/map" --turns 12 --seed 1 --out "$1/ants"
  agon match land-wars builtin:{diplomat,expander,turtle}{,} --seed 1 --out "$1/land-wars"
} > /dev/null

seed() {
  case $1 in
    maps)
      examples 'json (map|script)$' "$2"
      for players in 2 4; do agon map new --players $players --rows 32 --cols 32 --seed 1 --out "$2/$players.json"; done
      { printf 'rows 16\ncols 16\nplayers 2\n' && printf 'm ...%s....%%.......\n' 0 . . . . . . . 1 . . . . . . .; } > "$2/text"
      ;;
    sheets)
      examples 'json land-wars-sheet' "$2" && play "$2" && echo '["N","e","-"]' > "$2/moves"
      agon inspect "$2/land-wars" --round 1 | python3 -c 'if True:
        import json, sys
        for slot in json.load(sys.stdin)["slots"]:
            json.dump(slot["sheet"], open(sys.argv[1] + str(slot["seat"]), "w"))' "$2/sheet-"
      rm "$2"/{map,ants,land-wars}
      ;;
    replays)
      play "$2"
      python3 -c 'if True:
        import sys, zlib
        for path in sys.argv[1:]:
            open(path + "-body", "wb").write(zlib.decompress(open(path, "rb").read()[22:-32], -15))' "$2"/{ants,land-wars}
      ;;
    manifests)
      for file in ../manifests/{classes,*/*}.yaml; do
        sed -E 's/^component:.*/component: agent.wasm/' "$file" > "$2/${file##*/}"
      done
      ;;
    bundles)
      mkdir -p "$2/bot" && touch "$2/bot/agent.wasm"
      printf 'agon: 1\nname: a\ngame: ants\ncomponent: agent.wasm\n' > "$2/bot/agent.yaml"
      python3 -m zipfile -c "$2/folder.zip" "$2/bot"
      { echo bot/agent.yaml && cat "$2/bot/agent.yaml" && printf '\0%s\n' 'bot\Agent.wasm' __MACOSX/agent.yaml; } > "$2/files"
      rm -r "$2/bot"
      ;;
    stdout)
      printf 'a log\n{"orders": [[0.5, 1], [2, 3]],\n "memory": [[[1, 2]]], "ant_memory": [7, 8]}\n' > "$2/answer"
      examples 'json ask' "$2" && echo "{\"ask\": $(cat "$2"/spec-*)}" > "$2/ask"
      ;;
    onnx) cp ../tests/networks/exports/*.onnx "$2" ;;
    tensors | wasm) head -c 16384 /dev/urandom | split -b 1024 - "$2/random-" ;;
  esac
}

(($#)) || mapfile -t all < <(cargo fuzz list)
for target in "$@" "${all[@]}"; do
  mkdir -p "corpus/$target" && seed "$target" "$PWD/corpus/$target"
  RUSTC_WRAPPER=$PWD/rustc.sh cargo fuzz run --sanitizer none --codegen-units 16 "$target" -- \
    -max_total_time="$seconds" -timeout=30 -print_final_stats=1
done
