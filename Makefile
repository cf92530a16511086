# `make test` is all that CI runs. AGON_ANTS_DATA and AGON_BENCH_DATA name outside data: see
# CONTRIBUTING.md.

VENV := target/venv
NODE := target/node

ifneq ($(wildcard ../shared/ants),)
export AGON_ANTS_DATA ?= $(abspath ../shared/ants)
export AGON_BENCH_DATA ?= $(abspath ../shared/bench)
endif

# Lays out the Python package in target/python/PROFILE. Maturin would compile everything again.
package = rm -rf target/python/$(1) && mkdir -p target/python/$(1) && cp -RL python/agon target/python/$(1) && \
  cp target/$(1)/libagon_python.[ds][yo]* target/python/$(1)/agon/_native.abi3.so

# Debian keeps nats-server there.
export PATH := $(PATH):/usr/sbin
PYTEST := $(VENV)/bin/python -B -m pytest -q -rs -p no:cacheprovider
# Installing waits for the network and many tests wait for a clock, so something else runs meanwhile.
BOTH := -j2 $(if $(filter output-sync,$(.FEATURES)),--output-sync=target)
# Or cargo would take its jobs from those two.
export CARGO_MAKEFLAGS :=

.PHONY: test build tools programs test-rust test-networks test-starters test-python test-web lint bench \
  soak dist wheel local-model guests fresh-guests schemas wasm-targets

test:
	$(MAKE) $(BOTH) tools build
	$(MAKE) lint fresh-guests
	$(MAKE) $(BOTH) test-starters test-rust test-web test-networks test-python

tools: wasm-targets $(VENV)/tools $(NODE)/tools programs

# With --tests, every dependency has the features that `cargo test` builds it with.
build:
	cargo build --locked --workspace --lib --tests

test-rust: build programs
	cargo test --locked --workspace

test-networks: build $(VENV)/tools
	$(PYTEST) tests/networks

test-starters: build wasm-targets $(VENV)/tools $(NODE)/tools
	$(PYTEST) tests/starters

test-web: build $(NODE)/tools programs
	AGON_CACHE=$(abspath target/tmp/cache) NODE_PATH=$(NODE)/node_modules \
	  node --test --test-concurrency=2 --test-reporter=spec tests/web/*.test.mjs

test-python: build $(VENV)/tools
	$(call package,debug)
	cd target/python/debug && $(abspath $(VENV))/bin/python -m mypy.stubtest --mypy-config-file $(abspath python/pyproject.toml) agon._native
	PYTHONPATH=$(abspath target/python/debug) $(PYTEST) python/tests

programs:
	@missing=$$(for name in chromium nats-server openssl; do command -v $$name > /dev/null || echo $$name; done); \
	root=$$([ "$$(id -u)" = 0 ] || echo sudo); \
	[ -z "$$missing" ] || \
	  { $$root apt-get update -qq && $$root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $$missing > /dev/null; } || \
	  { echo "the tests need these on the PATH; install them:" $$missing; exit 1; }

lint: wasm-targets $(VENV)/tools $(NODE)/tools
	cargo fmt --all --check
	cargo fmt --manifest-path fuzz/Cargo.toml --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo clippy --locked --target wasm32-unknown-unknown -p agon-jq -- -D warnings
	cargo clippy --locked --target wasm32-wasip2 $$(bash guests/build.sh --packages) -- -D warnings
	cargo clippy --locked --target wasm32-wasip2 -p agon-runner --features engine -- -D warnings
	cargo clippy --locked --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings
	$(VENV)/bin/ruff format --check --no-cache .
	$(VENV)/bin/ruff check --no-cache .
	$(VENV)/bin/mypy --strict --allow-untyped-calls --ignore-missing-imports --cache-dir target/mypy bench python/agon python/examples
	$(NODE)/node_modules/.bin/eslint --config $(NODE)/eslint.config.js .
	$(NODE)/node_modules/.bin/tsc -p .ci
	$(VENV)/bin/shellcheck .ci/run guests/build.sh deploy/dist.sh bench/local_model/play.sh fuzz/*.sh

# `make bench ONLY="hosting threads"` runs some sections.
bench: $(VENV)/tools $(NODE)/tools programs target/rivals
	cargo build --locked --release -p agon -p agon-bench -p agon-python
	$(call package,release)
	PATH="$(abspath $(VENV))/bin:$$PATH" PYTHONPATH="$(abspath target/rivals):$(abspath target/python/release)" NODE_PATH=$(NODE)/node_modules \
	  target/release/agon-bench $(ONLY)

MINUTES ?= 30
soak:
	cargo build --locked --release
	python3 -B bench/soak.py target/release/agon $(MINUTES)

dist:
	bash deploy/dist.sh

wheel: | $(VENV)/bin/pip
	$(VENV)/bin/pip wheel -q --disable-pip-version-check --no-deps --wheel-dir target/dist ./python

# One game of Land Wars with a real model in one seat. It downloads 270 MB, and needs micromamba
# unless llama-server is on the PATH.
local-model: $(VENV)/local-model
	cargo build --locked --release
	command -v llama-server || [ -x target/llama/bin/llama-server ] || \
	  micromamba create -q -y -p $(abspath target/llama) -c conda-forge 'llama.cpp=*=cpu*'
	$(VENV)/bin/python bench/local_model/convert.py target/smol.gguf
	PATH="$$PATH:target/llama/bin" bash bench/local_model/play.sh target/smol.gguf target/local-model

guests: wasm-targets
	bash guests/build.sh guests

# Rebuilding takes minutes, so it is done only if the guests or their inputs have changed since
# `make guests`. The bytes depend on the compiler's release and host, so only CI insists.
fresh-guests: wasm-targets
	@if bash guests/build.sh --fingerprint | cmp -s - guests/FINGERPRINT; then \
	  echo "the guests are current"; \
	elif [ -z "$$CI" ] && [ "$$(rustc -vV | grep -cx 'release: 1.95.0\|host: x86_64-unknown-linux-gnu')" != 2 ]; then \
	  echo "SKIPPED: the pinned guests are compared only with Rust 1.95.0 on x86-64 Linux"; \
	else \
	  mkdir -p target/guests && bash guests/build.sh target/guests && \
	  diff -rq --exclude build.sh --exclude FINGERPRINT guests target/guests || \
	    { echo "the guests are stale; run: make guests"; exit 1; }; \
	  echo "the guests are current, but guests/FINGERPRINT is not; to save this rebuild, run: make guests"; \
	fi

schemas:
	for name in agent classes league llms land-wars-observation land-wars-sheet; do \
	  cargo run -q -- schema $$name > manifests/$$name.schema.json || exit; \
	done

wasm-targets:
	@for target in wasm32-wasip2 wasm32-unknown-unknown; do \
	  [ -d "$$(rustc --print target-libdir --target $$target)" ] || rustup target add $$target || exit; \
	done

$(VENV)/bin/pip:
	python3 -m venv $(VENV)

$(VENV)/tools: .ci/requirements.txt | $(VENV)/bin/pip
	$(VENV)/bin/pip install -q --disable-pip-version-check -r $< && touch $@

$(NODE)/tools: .ci/package.json .ci/package-lock.json .ci/eslint.config.js
	mkdir -p $(NODE) && cp $^ $(NODE) && npm ci --prefix $(NODE) --no-audit --no-fund && touch $@

target/rivals: bench/requirements.txt | $(VENV)/bin/pip
	rm -rf $@ && $(VENV)/bin/pip install -q --disable-pip-version-check --no-deps --target $@ -r $<

$(VENV)/local-model: bench/local_model/requirements.txt | $(VENV)/bin/pip
	$(VENV)/bin/pip install -q --disable-pip-version-check -r $< && touch $@
