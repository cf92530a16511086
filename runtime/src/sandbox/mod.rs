//! Running untrusted wasm: a fresh instance for each call, under fuel, a deadline and a RAM cap.

mod cache;
mod compiler;
mod console;
mod engine;
mod game;
mod instance;
mod jq;
mod meter;
mod nesting;
mod ports;
mod preview1;
mod program;
mod ram;
mod store;
mod vetting;
mod wasi;

pub use compiler::Compiler;
pub use console::Log;
pub use engine::Allocator;
pub use game::{GameCode, GameInstance};
pub use jq::{Adapters, Snapshot};
pub use meter::{Budget, Stop};
pub use ports::Value;
pub use program::{Program, Refusal};
pub use vetting::Unfit;

use crate::{Error, Result, guests};
use cache::{Cache, Spare};
use engine::Target;
use std::cell::{OnceCell, Ref, RefCell};
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};
use store::Guest;
use thread_local::ThreadLocal;
use wasmtime::Engine;
use wasmtime::component::Linker;

/// How many agents' code each thread keeps mapped.
const KEPT_AGENTS: usize = 32;
/// A pool's slot keeps the pages of the greediest agent that it ever held, so pools are replaced.
const POOL_LIFE: Duration = Duration::from_secs(20);

/// None of these changes a result.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Where compiled code is kept between runs. It is run as it is, so only its owner may write there.
    pub cache: Option<PathBuf>,
    pub allocator: Allocator,
    /// Compiles for the architecture's oldest CPUs, such as those with only SSE2, and not for this one.
    pub is_baseline: bool,
    /// Compiles agents in a process of its own. Without one, nothing bounds what compiling takes.
    pub compiler: Option<Compiler>,
}

impl Default for Settings {
    /// The cache is `AGON_CACHE`, or `agon` in the user's cache folder.
    fn default() -> Self {
        let chosen =
            std::env::var_os("AGON_CACHE").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        Settings {
            cache: chosen.or_else(|| Some(dirs::cache_dir()?.join("agon"))),
            allocator: Allocator::Pooled,
            is_baseline: false,
            compiler: Compiler::registered(),
        }
    }
}

/// One serves a whole process, from any number of threads.
pub struct Sandbox {
    cache: Cache,
    compiler: Option<Compiler>,
    spare_jq: Spare,
    target: Target,
    /// Threads that share an engine or a pool slow each other down, so each has its own.
    workers: ThreadLocal<RefCell<Worker>>,
}

struct Worker {
    engine: Engine,
    linker: Linker<Guest>,
    /// The most recently linked first.
    agents: RefCell<VecDeque<([u8; 32], Arc<program::Linked>)>>,
    jq: OnceCell<jq::Linked>,
    born: Instant,
}

impl Worker {
    fn new(target: Target) -> wasmtime::Result<Worker> {
        let engine = engine::build(target)?;
        Ok(Worker {
            linker: wasi::linker(&engine)?,
            engine,
            agents: RefCell::default(),
            jq: OnceCell::new(),
            born: Instant::now(),
        })
    }
}

impl Sandbox {
    /// Where address space is too short for a pool, as under `ulimit -v`, it allocates on demand.
    pub fn new(settings: Settings) -> Result<Sandbox> {
        // Once a large block has been freed, glibc stops handing smaller ones back to the kernel
        // (see `M_MMAP_THRESHOLD` in mallopt(3)). That would double the cost of a turn with tensors.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(16 << 20)));
        // Each thread holds a file open for each agent that it keeps, and many cores pass the usual 1,024.
        #[cfg(unix)]
        {
            use rustix::process::{Resource::Nofile, Rlimit, getrlimit, setrlimit};
            let maximum = getrlimit(Nofile).maximum;
            // macOS reports no maximum, and refuses that as a limit.
            _ = setrlimit(Nofile, Rlimit { current: maximum.or(Some(10_240)), maximum });
        }
        let start = |allocator| {
            let target = Target { allocator, is_baseline: settings.is_baseline };
            Worker::new(target).map(|worker| (target, worker))
        };
        let (target, worker) = start(settings.allocator)
            .or_else(|_| start(Allocator::OnDemand))
            .map_err(Error::host)?;
        let sandbox = Sandbox {
            cache: Cache::new(settings.cache, &worker.engine),
            compiler: settings.compiler,
            spare_jq: Spare::new(),
            target,
            workers: ThreadLocal::new(),
        };
        sandbox.workers.get_or(|| worker.into());
        Ok(sandbox)
    }

    /// Names everything that decides how much fuel a call burns.
    pub fn metering_id() -> String {
        format!(
            "wasmtime-{}/costs-{}/jq-{:.16}",
            engine::WASMTIME,
            meter::COSTS_VERSION,
            hex::encode(guests::JQ.hash())
        )
    }

    fn worker(&self) -> Result<Ref<'_, Worker>> {
        let worker = self.workers.get_or_try(|| Worker::new(self.target).map(RefCell::new));
        Ok(worker.map_err(Error::host)?.borrow())
    }

    /// For between calls. Where there is no room for a second pool, the old one stays.
    pub(crate) fn tidy(&self) {
        if let Some(mut worker) = self.workers.get().and_then(|worker| worker.try_borrow_mut().ok())
            && worker.born.elapsed() > POOL_LIFE
        {
            match Worker::new(self.target) {
                Ok(fresh) => *worker = fresh,
                Err(_) => worker.born = Instant::now(),
            }
        }
    }
}
