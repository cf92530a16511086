//! WASI preview 1, for core modules. With nothing granted there is little of it.
//!
//! The usual adapter to preview 2 keeps its state in the module's own memory, where Go's allocator
//! writes over it.

use super::meter::PER_HANDLE;
use super::store::{Guest, clock};
use super::wasi::{PROGRAM_NAME, check_polled, draw};
use wasmtime::error::Context;
use wasmtime::{AsContextMut, Caller, Extern, Linker, Module, Result, Val, ValType, ensure};
use wasmtime_wasi::I32Exit;

const MODULE: &str = "wasi_snapshot_preview1";

const SUCCESS: i32 = 0;
const BAD_FD: i32 = 8;
const NOT_SUPPORTED: i32 = 58;
const NOT_SEEKABLE: i32 = 70;

const MAX_BUFFERS: u32 = 1024;
/// A longer write is cut short, as a pipe's may be.
const MAX_WRITE: u32 = 1 << 20;

/// What a standard stream answers to each function that needs only a descriptor.
const INERT: [(i32, &str); 3] = [
    (SUCCESS, "fd_close fd_datasync fd_fdstat_set_flags fd_sync"),
    (NOT_SEEKABLE, "fd_advise fd_allocate fd_pread fd_pwrite fd_seek fd_tell"),
    (
        NOT_SUPPORTED,
        "fd_fdstat_set_rights fd_filestat_set_size fd_filestat_set_times fd_prestat_dir_name \
         fd_readdir fd_renumber path_create_directory path_filestat_get path_filestat_set_times \
         path_link path_open path_readlink path_remove_directory path_rename path_symlink \
         path_unlink_file proc_raise sock_accept sock_recv sock_send sock_shutdown",
    ),
];

type Call<'a> = Caller<'a, Guest>;

/// The module's memory. An address outside it is a trap.
struct Memory<'a>(&'a mut [u8]);

impl Memory<'_> {
    fn at(&mut self, address: u32, len: u64) -> Result<&mut [u8]> {
        let bytes =
            self.0.get_mut(address as usize..).and_then(|rest| rest.get_mut(..len as usize));
        bytes.context("it named bytes outside its memory")
    }

    fn put(&mut self, address: u32, bytes: &[u8]) -> Result<i32> {
        self.at(address, bytes.len() as u64)?.copy_from_slice(bytes);
        Ok(SUCCESS)
    }

    /// Gives `each` the buffers of a list, and stores the sum of what it returns at `total`.
    fn transfer(
        &mut self,
        [list, count, total]: [u32; 3],
        mut each: impl FnMut(&mut [u8]) -> usize,
    ) -> Result<i32> {
        ensure!(count <= MAX_BUFFERS, "it passed {count} buffers at once");
        let words = self.at(list, 8 * u64::from(count))?.as_chunks().0;
        let words = Vec::from_iter(words.iter().copied().map(u32::from_le_bytes));
        let mut done = 0;
        for &[address, len] in words.as_chunks().0 {
            done += each(self.at(address, len.into())?) as u32;
        }
        self.put(total, &done.to_le_bytes())
    }
}

fn open<'a>(call: &'a mut Call) -> Result<(Memory<'a>, &'a mut Guest)> {
    let memory = call.get_export("memory").and_then(Extern::into_memory);
    let (bytes, guest) = memory.context("it exports no `memory`")?.data_and_store_mut(call);
    Ok((Memory(bytes), guest))
}

pub fn linker(module: &Module) -> Result<Linker<Guest>> {
    let mut linker = Linker::new(module.engine());
    linker.allow_shadowing(true);
    macro_rules! define {
        ($($name:literal $body:expr;)*) => { $(linker.func_wrap(MODULE, $name, $body)?;)* };
    }
    define! {
        "args_sizes_get" |call: Call, count, size| sizes(call, [(count, 1), (size, PROGRAM_NAME.len() + 1)]);
        "args_get" arguments;
        "environ_sizes_get" |call: Call, count, size| sizes(call, [(count, 0), (size, 0)]);
        "environ_get" |_: u32, _: u32| SUCCESS;
        "clock_res_get" |mut call: Call, _: u32, out| open(&mut call)?.0.put(out, &1_u64.to_le_bytes());
        "clock_time_get" now;
        "fd_fdstat_get" |call: Call, fd, out| describe(call, fd, out, &FD_STAT);
        "fd_filestat_get" |call: Call, fd, out| describe(call, fd, out, &[0; 64]);
        "fd_prestat_get" |_: u32, _: u32| BAD_FD;
        "fd_read" read;
        "fd_write" write;
        "poll_oneoff" poll;
        "proc_exit" |code: i32| Result::<()>::Err(I32Exit(code).into());
        "random_get" random;
        "sched_yield" || SUCCESS;
    }
    for import in module.imports() {
        let inert =
            INERT.iter().find(|(_, names)| names.split(' ').any(|name| name == import.name()));
        if let (Some(&(errno, _)), Some(kind)) = (inert, import.ty().func())
            && matches!(Vec::from_iter(kind.results())[..], [ValType::I32])
        {
            linker.func_new(
                MODULE,
                import.name(),
                kind.clone(),
                move |_, arguments, results| {
                    let is_standard = matches!(arguments, [Val::I32(0..=2), ..]);
                    results[0] = Val::I32(if is_standard { errno } else { BAD_FD });
                    Ok(())
                },
            )?;
        }
    }
    Ok(linker)
}

/// An unknown kind of file, with the rights to read and write.
const FD_STAT: [u8; 24] = {
    let mut stat = [0; 24];
    stat[8] = 1 << 1 | 1 << 6;
    stat
};

fn describe(mut call: Call, fd: u32, out: u32, stat: &[u8]) -> Result<i32> {
    if fd <= 2 { open(&mut call)?.0.put(out, stat) } else { Ok(BAD_FD) }
}

fn sizes(mut call: Call, [(count_at, count), (size_at, size)]: [(u32, usize); 2]) -> Result<i32> {
    let (mut memory, _) = open(&mut call)?;
    memory.put(count_at, &(count as u32).to_le_bytes())?;
    memory.put(size_at, &(size as u32).to_le_bytes())
}

fn arguments(mut call: Call, list: u32, text: u32) -> Result<i32> {
    let (mut memory, _) = open(&mut call)?;
    memory.put(list, &text.to_le_bytes())?;
    memory.put(text, format!("{PROGRAM_NAME}\0").as_bytes())
}

fn now(mut call: Call, _clock: u32, _precision: u64, out: u32) -> Result<i32> {
    let nanoseconds = clock(&call.as_context_mut());
    open(&mut call)?.0.put(out, &nanoseconds.to_le_bytes())
}

fn random(mut call: Call, address: u32, len: u32) -> Result<i32> {
    let (mut memory, guest) = open(&mut call)?;
    memory.put(address, &draw(guest, len.into())?)
}

fn read(mut call: Call, fd: u32, list: u32, count: u32, total: u32) -> Result<i32> {
    if fd != 0 {
        return Ok(BAD_FD);
    }
    let (mut memory, Guest { console, .. }) = open(&mut call)?;
    memory.transfer([list, count, total], |buffer| {
        let bytes = console.read(buffer.len()).unwrap_or_default();
        buffer[..bytes.len()].copy_from_slice(&bytes);
        bytes.len()
    })
}

fn write(mut call: Call, fd: u32, list: u32, count: u32, total: u32) -> Result<i32> {
    if !matches!(fd, 1 | 2) {
        return Ok(BAD_FD);
    }
    let (mut memory, Guest { console, .. }) = open(&mut call)?;
    let mut room = MAX_WRITE as usize;
    memory.transfer([list, count, total], |buffer| {
        let taken = &buffer[..buffer.len().min(room)];
        if fd == 1 {
            console.print(taken)
        } else {
            console.log(taken)
        }
        room -= taken.len();
        taken.len()
    })
}

/// Every subscription is ready at once.
fn poll(mut call: Call, subscriptions: u32, events: u32, count: u32, total: u32) -> Result<i32> {
    check_polled(count as usize)?;
    let (mut memory, guest) = open(&mut call)?;
    guest.console.charge(PER_HANDLE * u64::from(count));
    let event = |subscription: &[u8; 48]| {
        // The caller's own tag, no error, the kind of event, and one byte to read or write.
        let mut event = [0; 32];
        event[..8].copy_from_slice(&subscription[..8]);
        (event[10], event[16]) = (subscription[8], 1);
        event
    };
    let ready = Vec::from_iter(
        memory.at(subscriptions, 48 * u64::from(count))?.as_chunks().0.iter().map(event),
    );
    memory.put(events, ready.as_flattened())?;
    memory.put(total, &count.to_le_bytes())
}
