//! What is checked about a component before it is called, the same under either allocator.

use super::engine::{MAX_MEMORIES, MAX_TABLE_ELEMENTS, MAX_TABLES};
use super::nesting::Nesting;
use super::wasi;
use crate::error::Topic;
use wasmparser::{Parser, Payload};
use wasmtime::ResourcesRequired;

const MAX_INSTANCES: usize = 256;
/// Each function, global and import takes host memory in each instance, outside the RAM cap.
const MAX_ENTITIES: usize = 4_000_000;
/// The wiring between modules, counted again for each instance of an inner component.
const MAX_WIRING: usize = 8 << 20;

const HOW_TO_BUILD: &str = "build for WASI, as with `--target wasm32-wasip2`, with a `main` or the `step` of wit/agent.wit";

/// Why a component cannot be an agent.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Unfit {
    pub topic: Topic,
    pub cause: String,
    pub help: String,
}

pub fn invalid(error: impl std::fmt::Display) -> Unfit {
    let cause = format!("{error:#}").split_whitespace().collect::<Vec<_>>().join(" ");
    Unfit {
        topic: Topic::Component,
        cause: format!("the component cannot be used: {cause:.400}"),
        help: HOW_TO_BUILD.to_owned(),
    }
}

/// Reads the sections' headings. Returns how many core instances the component may make.
pub fn survey(wasm: &[u8]) -> Result<usize, Unfit> {
    let is_module = Parser::is_core_wasm(wasm);
    if !is_module && !Parser::is_component(wasm) {
        return Err(invalid("it is not WebAssembly"));
    }
    let (mut entities, mut most) = (0, 1);
    let mut nesting = Nesting::default();
    for payload in Parser::new(0).parse_all(wasm) {
        let payload = payload.map_err(invalid)?;
        if !is_module {
            nesting.read(&payload).map_err(invalid)?;
        }
        match payload {
            Payload::Version { .. } => entities = 0,
            Payload::FunctionSection(section) => entities += section.count() as usize,
            Payload::GlobalSection(section) => entities += section.count() as usize,
            Payload::ImportSection(section) => {
                entities += section.into_imports().map_while(Result::ok).count()
            }
            _ => {}
        }
        most = most.max(entities);
    }
    let (allowed, total) = (MAX_INSTANCES.min(MAX_ENTITIES / most), nesting.total());
    if total.core_instances > allowed || total.bytes > MAX_WIRING {
        return Err(Unfit {
            topic: Topic::Component,
            cause: format!(
                "the component makes more than {allowed} core instances, has over {} of wiring \
                 between them, or instantiates a component that it was passed",
                bytesize::ByteSize(MAX_WIRING as u64)
            ),
            help: "link it into fewer modules".to_owned(),
        });
    }
    Ok(allowed)
}

pub fn check_resources(needs: Option<ResourcesRequired>) -> Result<(), Unfit> {
    let fits = needs.is_some_and(|needs| {
        needs.num_memories <= MAX_MEMORIES
            && needs.num_tables <= MAX_TABLES
            && needs.max_initial_table_size <= Some(MAX_TABLE_ELEMENTS as u64)
    });
    if fits { Ok(()) } else { Err(too_many_resources()) }
}

/// A pool applies the same limits as it loads the code, in words of its own.
pub fn unloadable(error: wasmtime::Error) -> Unfit {
    let is_pool = error.to_string().contains("pooling allocator");
    if is_pool { too_many_resources() } else { invalid(error) }
}

fn too_many_resources() -> Unfit {
    Unfit {
        topic: Topic::Component,
        cause: format!(
            "a component may have {MAX_MEMORIES} memories and {MAX_TABLES} tables of {MAX_TABLE_ELEMENTS} elements, and this one needs more"
        ),
        help: "link it into fewer modules".to_owned(),
    }
}

/// Names the import that linking failed on, and the others that are from outside WASI.
pub fn unlinkable(imports: impl Iterator<Item = String>, error: &wasmtime::Error) -> Unfit {
    let message = error.to_string();
    let is_lacking = |name: &String| {
        message.contains(&format!("`{name}`"))
            || name.starts_with("wasi:http")
            || !name.starts_with("wasi") && !name.starts_with("agon:agent/")
    };
    let lacking = Vec::from_iter(imports.filter(is_lacking).take(12));
    let help = match lacking.first() {
        None => return invalid(error),
        Some(first) if first.starts_with("wasi:http") => {
            "agents have no network; with jco, add `--disable http --disable fetch-event`"
                .to_owned()
        }
        Some(_) => format!(
            "import only WASI: preview 1, or cli, clocks, filesystem, io, random and sockets from 0.2.0 to {}",
            wasi::VERSION
        ),
    };
    let names = Vec::from_iter(lacking.iter().map(|name| format!("`{name:.200}`"))).join(", ");
    let cause = format!("the component imports {names}, which Agon does not provide");
    Unfit { topic: Topic::Import, cause, help }
}
