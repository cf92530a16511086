#!/bin/bash
# Compiles other people's crates without coverage or debug assertions. Instrumented, Cranelift is
# slow to build and to run, and its branches drown out ours.
[[ ${CARGO_PKG_NAME:-agon} == agon* ]] && exec "$@"
for argument; do
  shift
  [[ $argument == *sancov* || $argument == *sanitizer-coverage* || $argument == -Cdebug-assertions ]] ||
    set -- "$@" "$argument"
done
exec "$@" -Cdebuginfo=0
