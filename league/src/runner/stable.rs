//! The agents that are loaded. The least recently used go first, so memory does not follow the field's size.

use crate::Result;
use crate::store::Shelf;
use agon_runtime::{Agent, Package, Sandbox};
use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

/// Of bundles. With what loading leaves in the allocator, the process holds up to twice this.
const MAX_BYTES: u64 = 192 << 20;
/// About what its adapters' snapshot may take.
const OVERHEAD: u64 = 256 << 10;

pub struct Stable<'a> {
    pub sandbox: &'a Sandbox,
    pub shelf: &'a dyn Shelf,
    /// By bundle, and a count of the uses so far.
    stalls: Mutex<(HashMap<String, Stall>, u64)>,
}

struct Stall {
    agent: Arc<Agent>,
    bytes: u64,
    last_use: u64,
}

impl<'a> Stable<'a> {
    pub fn new(sandbox: &'a Sandbox, shelf: &'a dyn Shelf) -> Stable<'a> {
        Stable { sandbox, shelf, stalls: Mutex::default() }
    }

    pub fn load(&self, bundle: &str) -> Result<Arc<Agent>> {
        let lock = || self.stalls.lock().unwrap_or_else(PoisonError::into_inner);
        {
            let (stalls, uses) = &mut *lock();
            *uses += 1;
            if let Some(stall) = stalls.get_mut(bundle) {
                stall.last_use = *uses;
                return Ok(stall.agent.clone());
            }
        }
        // It was admitted, so its size is known to be within its class's.
        let package = Package::from_bundle(
            &self.shelf.get(bundle)?,
            Path::new(bundle),
            u64::MAX,
            &mut Vec::new(),
        )?;
        let bytes = package.size() + OVERHEAD;
        let agent = Arc::new(Agent::compile(self.sandbox, package, u64::MAX)?);
        let (stalls, uses) = &mut *lock();
        stalls.insert(bundle.to_owned(), Stall { agent: agent.clone(), bytes, last_use: *uses });
        while stalls.values().map(|stall| stall.bytes).sum::<u64>() > MAX_BYTES {
            let oldest = stalls.values().map(|stall| stall.last_use).min();
            stalls.retain(|_, stall| Some(stall.last_use) != oldest);
        }
        Ok(agent)
    }
}
