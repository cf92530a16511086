//! An allocator for an instance that lives for one turn: a free list for each size, in front of a
//! pointer that only rises. jaq allocates for nearly every step, so this decides its speed.

use std::alloc::{GlobalAlloc, Layout};
use std::arch::wasm32::{memory_grow, memory_size};
use std::cell::Cell;
use std::ptr::null_mut;

const GRAIN: usize = 16;
/// Sizes up to this have a class for each grain; larger ones have four for each doubling.
const SMALL: usize = 512;
const CLASSES: usize = SMALL / GRAIN + 1 + 4 * (usize::BITS - SMALL.ilog2()) as usize;
const PAGE: usize = 1 << 16;

struct Heap {
    /// Each free block starts with the address of the next.
    free: [Cell<*mut u8>; CLASSES],
    /// Everything from here up has never been used, and so is zero.
    top: Cell<usize>,
}

// SAFETY: this wasm target has one thread.
unsafe impl Sync for Heap {}

#[global_allocator]
static HEAP: Heap = Heap { free: [const { Cell::new(null_mut()) }; CLASSES], top: Cell::new(0) };

unsafe extern "C" {
    /// Where the linker ended the module's own data.
    static __heap_base: u8;
}

#[inline]
fn class_of(size: usize) -> usize {
    if size <= SMALL {
        return size.div_ceil(GRAIN);
    }
    let doublings = (size - 1).ilog2() - SMALL.ilog2();
    let quarter = ((size - 1) >> (doublings + SMALL.ilog2() - 2)) - 4;
    SMALL / GRAIN + 1 + 4 * doublings as usize + quarter
}

fn size_of(class: usize) -> usize {
    match class.checked_sub(SMALL / GRAIN + 1) {
        None => class * GRAIN,
        Some(large) => (SMALL / 4 * (5 + large % 4)) << (large / 4),
    }
}

impl Heap {
    #[inline(never)]
    fn fresh(&self, class: usize) -> *mut u8 {
        let start = self.top.get().max((&raw const __heap_base).addr().next_multiple_of(GRAIN));
        let Some(end) = start.checked_add(size_of(class)) else { return null_mut() };
        let missing = end.div_ceil(PAGE).saturating_sub(memory_size::<0>());
        if missing > 0 && memory_grow::<0>(missing) == usize::MAX {
            return null_mut();
        }
        self.top.set(end);
        std::ptr::with_exposed_provenance_mut(start)
    }
}

// SAFETY: a block is handed out once until it is freed, is at least as large as asked for, and is
// aligned to `GRAIN`; stricter alignments are refused.
unsafe impl GlobalAlloc for Heap {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let class = class_of(layout.size());
        let block = self.free[class].get();
        if layout.align() > GRAIN {
            null_mut()
        } else if block.is_null() {
            self.fresh(class)
        } else {
            // SAFETY: `dealloc` wrote this link.
            self.free[class].set(unsafe { block.cast::<*mut u8>().read() });
            block
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block is ours again, and no smaller than a grain.
        unsafe { block.cast::<*mut u8>().write(self.free[class_of(layout.size())].replace(block)) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        let used = self.top.get();
        // SAFETY: the caller's promises carry over, and a block holds `layout.size()` bytes.
        unsafe {
            let block = self.alloc(layout);
            if !block.is_null() && block.addr() < used {
                block.write_bytes(0, layout.size());
            }
            block
        }
    }
}

/// Zeroes and forgets every free block, so that a snapshot holds only what is alive.
pub fn tidy() {
    for (class, list) in HEAP.free.iter().enumerate() {
        let mut block = list.replace(null_mut());
        while !block.is_null() {
            // SAFETY: nothing else refers to a free block.
            unsafe {
                let next = block.cast::<*mut u8>().read();
                block.write_bytes(0, size_of(class));
                block = next;
            }
        }
    }
}
