//! Runs the network that the packer has put just past this module's own memory: the lengths of a
//! plan and of a blob, then the blob, then the plan.

#![cfg(target_arch = "wasm32")]
#![expect(unsafe_code, reason = "the packed data, and the kernel's loads")]

mod conv;
#[cfg(feature = "engine")]
mod engine;
mod field;
mod kernel;
mod nonzero;
mod pointwise;
mod repeats;
mod run;
mod view;

use agon_agent::{Ports, Result};
use agon_plan::Span;

unsafe extern "C" {
    /// Where the linker ended the module's initial memory. The allocator stays clear of what the
    /// packer adds after it.
    static __heap_end: u8;
}

#[derive(Clone, Copy)]
pub struct Blob(&'static [u8]);

impl Blob {
    fn bytes(self, span: Span) -> &'static [u8] {
        &self.0[span.start..][..span.len]
    }

    fn floats(self, span: Span) -> &'static [f32] {
        // SAFETY: any bits are a float.
        unsafe { self.bytes(span).align_to().1 }
    }
}

fn step(inputs: Ports) -> Result<Ports> {
    let start: *const u8 =
        std::ptr::with_exposed_provenance(std::hint::black_box((&raw const __heap_end).addr()));
    // SAFETY: the packer wrote all this, and nothing writes to it.
    let (blob, plan) = unsafe {
        let [plan, blob] = start.cast::<[usize; 2]>().read();
        std::slice::from_raw_parts(start.add(16), blob + plan).split_at(blob)
    };
    run::run(&postcard::from_bytes(plan).map_err(|error| error.to_string())?, Blob(blob), inputs)
}

agon_agent::agent!(step);
