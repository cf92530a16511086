//! Compiling is not metered, and crafted code can make it take any time and memory. So an agent is
//! compiled by a child process, which caps itself before it reads a byte.

use super::engine::{self, Target};
use super::vetting::{Unfit, invalid};
use super::{Refusal, Sandbox};
use crate::Error;
use crate::error::Topic;
use bytesize::ByteSize;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Output, Stdio};
use std::sync::OnceLock;
use wasmtime::Engine;

/// Each takes memory, so without a bound the verdict would depend on the machine's cores.
const MAX_THREADS: usize = 4;
/// The parent holds this much while it stores it.
const MAX_CODE: usize = 512 << 20;

static REGISTERED: OnceLock<Compiler> = OnceLock::new();

/// A command that calls [`Compiler::serve`], and what it may use.
#[derive(Clone, Debug)]
pub struct Compiler {
    pub command: Vec<OsString>,
    /// On all its threads together. A Python agent takes about 10.
    pub cpu_seconds: u64,
    /// A Python agent takes about 350 MiB.
    pub ram: u64,
}

/// The first line that the child reads. The wasm follows.
#[derive(Serialize, Deserialize)]
struct Request {
    target: Target,
    cpu_seconds: u64,
    ram: u64,
}

/// The child's last byte, which says what the others are.
const CODE: u8 = 0;
const MESSAGE: u8 = 1;

impl Compiler {
    pub fn new(command: Vec<OsString>) -> Compiler {
        Compiler { command, cpu_seconds: 120, ram: 2 << 30 }
    }

    /// Makes it that of [`Settings::default`](super::Settings). The first to be registered stays.
    pub fn register(self) {
        _ = REGISTERED.set(self);
    }

    pub(super) fn registered() -> Option<Compiler> {
        REGISTERED.get().cloned()
    }

    /// The child's side: a request on stdin, and the reply on stdout.
    pub fn serve() -> io::Result<()> {
        let (mut line, mut wasm) = (String::new(), Vec::new());
        io::stdin().read_line(&mut line)?;
        let request: Request = serde_json::from_str(&line)?;
        let engine = Engine::new(&engine::for_compiling(request.target));
        let engine = engine.map_err(io::Error::other)?;
        let threads = std::thread::available_parallelism()?.get().min(MAX_THREADS);
        confine(&request)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        io::stdin().read_to_end(&mut wasm)?;
        let (reply, kind) = match pool
            .map_err(io::Error::other)?
            .install(|| translate(&engine, &wasm))
        {
            Ok(code) if code.len() <= MAX_CODE => (code, CODE),
            Ok(_) => (format!("it compiles to over {}", ByteSize(MAX_CODE as u64)).into(), MESSAGE),
            Err(error) => (format!("{error:#}").into(), MESSAGE),
        };
        let mut stdout = io::stdout().lock();
        stdout.write_all(&reply)?;
        stdout.write_all(&[kind])?;
        stdout.flush()
    }

    pub(super) fn run(&self, target: Target, wasm: &[u8]) -> Result<Vec<u8>, Refusal> {
        let &Compiler { cpu_seconds, ram, .. } = self;
        let ask = || {
            let (program, arguments) = self.command.split_first().ok_or(io::ErrorKind::NotFound)?;
            let mut child = Command::new(program)
                .args(arguments)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()?;
            let request = serde_json::to_string(&Request { target, cpu_seconds, ram })? + "\n";
            // If it stops reading, how it ended says why.
            _ = io::copy(
                &mut request.as_bytes().chain(wasm),
                &mut child.stdin.take().expect("it is piped"),
            );
            child.wait_with_output()
        };
        let Output { status, mut stdout, stderr } =
            ask().map_err(|why| Error::host(format!("the compiler did not start: {why}")))?;
        let too_costly = |cause| Unfit {
            topic: Topic::Compile,
            cause,
            help: "build with optimisation, and split very large functions".to_owned(),
        };
        let said = String::from_utf8_lossy(&stderr);
        match (stdout.pop().filter(|_| status.success()), ending(status)) {
            (Some(CODE), _) => Ok(stdout),
            (Some(MESSAGE), _) => Err(invalid(String::from_utf8_lossy(&stdout)).into()),
            (_, Ending::OutOfTime) => {
                Err(too_costly(format!("compiling it takes over {cpu_seconds} s of CPU time"))
                    .into())
            }
            (_, Ending::Crashed) => Err(too_costly(format!(
                "compiling it takes over {} of RAM, or crashes the compiler",
                ByteSize(ram)
            ))
            .into()),
            (_, Ending::Other) => {
                Err(Error::host(format!("the compiler ended with {status}: {:.400}", said.trim()))
                    .into())
            }
        }
    }
}

enum Ending {
    OutOfTime,
    Crashed,
    /// Not the component's doing, as when the machine shuts down.
    Other,
}

/// What a Rust program exits with after a panic.
const PANICKED: i32 = 101;

#[cfg(unix)]
fn ending(status: ExitStatus) -> Ending {
    use rustix::process::Signal;
    use std::os::unix::process::ExitStatusExt;
    match status.signal().and_then(Signal::from_named_raw) {
        Some(Signal::XCPU) => Ending::OutOfTime,
        Some(Signal::ABORT | Signal::SEGV) => Ending::Crashed,
        _ if status.code() == Some(PANICKED) => Ending::Crashed,
        _ => Ending::Other,
    }
}

#[cfg(not(unix))]
fn ending(status: ExitStatus) -> Ending {
    if status.code() == Some(PANICKED) { Ending::Crashed } else { Ending::Other }
}

#[cfg(unix)]
fn confine(request: &Request) -> io::Result<()> {
    use rustix::process::{Resource, Rlimit, getrlimit, nice, setrlimit};
    let caps =
        [(Resource::Cpu, request.cpu_seconds), (Resource::Data, request.ram), (Resource::Core, 0)];
    for (resource, cap) in caps {
        let Rlimit { maximum, .. } = getrlimit(resource);
        setrlimit(resource, Rlimit { current: Some(cap.min(maximum.unwrap_or(cap))), maximum })?;
    }
    #[cfg(target_os = "linux")]
    rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
    // Matches that are under way come first.
    Ok(nice(5).map(drop)?)
}

#[cfg(not(unix))]
fn confine(_: &Request) -> io::Result<()> {
    Ok(())
}

fn translate(engine: &Engine, wasm: &[u8]) -> wasmtime::Result<Vec<u8>> {
    match wasmparser::Parser::is_component(wasm) {
        true => engine.precompile_component(wasm),
        false => engine.precompile_module(wasm),
    }
}

/// In this process, for code that is trusted.
pub fn compile(engine: &Engine, wasm: &[u8]) -> Result<Vec<u8>, Unfit> {
    translate(engine, wasm).map_err(invalid)
}

impl Sandbox {
    pub(super) fn compile(&self, engine: &Engine, wasm: &[u8]) -> Result<Vec<u8>, Refusal> {
        match &self.compiler {
            Some(child) => child.run(self.target, wasm),
            None => Ok(compile(engine, wasm)?),
        }
    }
}
