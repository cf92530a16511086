//! The cap on all of an instance's memories and tables together.

use super::engine::MAX_TABLE_ELEMENTS;
use wasmtime::{ResourceLimiter, Result};

/// What a table element counts as, whatever the host's pointers take.
const ELEMENT_BYTES: u64 = 8;

pub struct Ram {
    pub cap: u64,
    pub used: u64,
    max_instances: usize,
    /// Some growth went past the cap, which explains any later failure.
    pub refused: bool,
    pub host_failure: Option<wasmtime::Error>,
}

impl Ram {
    pub fn new(cap: u64, max_instances: usize) -> Ram {
        Ram { cap, used: 0, max_instances, refused: false, host_failure: None }
    }

    fn grow(&mut self, bytes: u64, within_own_maximum: bool) -> bool {
        let allowed = within_own_maximum && bytes <= self.cap - self.used;
        self.refused |= !allowed;
        self.used += if allowed { bytes } else { 0 };
        allowed
    }
}

impl ResourceLimiter for Ram {
    fn memory_growing(
        &mut self,
        current: usize,
        desired: usize,
        maximum: Option<usize>,
    ) -> Result<bool> {
        Ok(self.grow((desired - current) as u64, maximum.is_none_or(|maximum| desired <= maximum)))
    }

    fn table_growing(
        &mut self,
        current: usize,
        desired: usize,
        maximum: Option<usize>,
    ) -> Result<bool> {
        let bytes = ((desired - current) as u64).saturating_mul(ELEMENT_BYTES);
        Ok(self.grow(bytes, desired <= maximum.unwrap_or(usize::MAX).min(MAX_TABLE_ELEMENTS)))
    }

    fn memory_grow_failed(&mut self, error: wasmtime::Error) -> Result<()> {
        // Wasmtime refuses growth past what 32 bits can address without asking. Anything else that
        // fails was allowed above, and so is the host's failure.
        if error.to_string().contains("type's limits") {
            self.refused = true;
        } else {
            self.host_failure = Some(error);
        }
        Ok(())
    }

    fn instances(&self) -> usize {
        self.max_instances
    }
}
