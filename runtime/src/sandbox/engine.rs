//! Wasmtime's settings: what makes results repeat, and what makes a fresh instance cheap.

use crate::class::MAX_RAM;
use wasmtime::{Config, Enabled, Engine, PoolingAllocationConfig};

/// As pinned in `Cargo.toml`.
pub const WASMTIME: &str = "48.0.12";

pub const MAX_MEMORIES: u32 = 8;
pub const MAX_TABLES: u32 = 32;
pub const MAX_TABLE_ELEMENTS: usize = 1 << 20;

/// Large enough that deep jq recursion runs out of the engine's own 1 MiB stack first: the depth at
/// which the native one does differs between machines.
const WASM_STACK: usize = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Allocator {
    /// Reuses a few slots, at about 100 GiB of address space for each thread.
    Pooled,
    /// Maps only what a call uses. Several times slower for light agents.
    OnDemand,
}

/// What code is compiled for.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Target {
    pub allocator: Allocator,
    pub is_baseline: bool,
}

pub fn build(target: Target) -> wasmtime::Result<Engine> {
    let mut config = for_compiling(target);
    if target.allocator == Allocator::Pooled {
        config.allocation_strategy(pool());
    }
    Engine::new(&config)
}

/// All that shapes the machine code.
pub fn for_compiling(Target { allocator, is_baseline }: Target) -> Config {
    let mut config = Config::new();
    if is_baseline {
        // Told its target, wasmtime does not ask the CPU what else it can do.
        config.target(&target_lexicon::HOST.to_string()).expect("wasmtime runs on its host");
    }
    config
        .consume_fuel(true)
        .cranelift_nan_canonicalization(true)
        .relaxed_simd_deterministic(true)
        .wasm_memory64(false)
        .max_wasm_stack(WASM_STACK)
        .async_stack_size(WASM_STACK + (1 << 20))
        .generate_address_map(false)
        .wasm_backtrace_details(wasmtime::WasmBacktraceDetails::Disable);
    // Only Windows needs it, and elsewhere registering it is much of the cost of loading code.
    config.native_unwind_info(cfg!(windows));
    if allocator == Allocator::OnDemand {
        config
            .memory_reservation(0)
            .memory_reservation_for_growth(32 << 20)
            .memory_guard_size(1 << 16);
    }
    config
}

/// At most an agent and the jq engine are alive at once. The spare memory slots let each agent of a
/// match keep its own, already mapped. No limit here is tighter than those that both allocators apply.
fn pool() -> PoolingAllocationConfig {
    let mut pool = PoolingAllocationConfig::new();
    pool.total_memories(24)
        .max_memory_size(MAX_RAM as usize)
        .max_memories_per_module(MAX_MEMORIES)
        .total_tables(MAX_TABLES + 1)
        .max_tables_per_module(MAX_TABLES)
        .table_elements(MAX_TABLE_ELEMENTS)
        .total_stacks(4)
        .max_core_instance_size(1 << 30)
        .max_component_instance_size(1 << 30)
        // Resetting pages through the kernel is most of a fresh instance's cost, and stops threads
        // from scaling. Where Linux can say which pages are dirty, only those are rewritten.
        .linear_memory_keep_resident(if PoolingAllocationConfig::is_pagemap_scan_available() {
            32 << 20
        } else {
            2 << 20
        })
        .table_keep_resident(1 << 20)
        .pagemap_scan(Enabled::Auto);
    pool
}

#[test]
fn the_version_is_the_pinned_one() {
    assert!(
        include_str!("../../../Cargo.toml")
            .contains(&format!("wasmtime = {{ version = \"={WASMTIME}\""))
    );
}
