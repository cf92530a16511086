#!/usr/bin/env bash
# Serves the GGUF file $1 on loopback, seats it against five scripted agents, and reports into the folder $2.
set -euo pipefail
out=$2 port=${PORT:-8089} agon=${AGON:-target/release/agon}
mkdir -p "$out"
# conda-forge builds for any x86-64, on which half-precision floats are several times slower.
llama-server --model "$1" --alias SmolLM2-135M-Instruct --ctx-size 8192 --parallel 1 \
  --threads "$(getconf _NPROCESSORS_ONLN)" --flash-attn off --cache-type-k f32 --cache-type-v f32 \
  --host 127.0.0.1 --port "$port" > "$out/server.log" 2>&1 &
trap 'kill $!' EXIT
curl --silent --fail --retry 60 --retry-delay 1 --retry-all-errors "http://127.0.0.1:$port/health" > /dev/null

cat > "$out/llms.yaml" <<YAML
smol:
  url: http://127.0.0.1:$port/v1
  model: SmolLM2-135M-Instruct
  tokens_per_reply: 1200
  sampling: { temperature: 0.7, seed: 1 }
YAML
agents=(builtin:llm=smol builtin:{diplomat,expander,expander,turtle,turtle})
"$agon" match land-wars "${agents[@]}" --seed 1 --llms "$out/llms.yaml" --logs "$out" --out "$out/game.replay"
"$agon" verify "$out/game.replay" "${agents[@]}" --logs "$out" | tail -n 1
"$agon" report "$out/game.replay" --table models
