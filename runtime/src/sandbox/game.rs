//! A game's wasm. Its instance lasts for a match and moves between threads, so it is in no thread's pool.

use super::cache::{Cache, Spare};
use super::engine::{self, Allocator, Target};
use super::store::{Enclosure, Guest};
use super::vetting::{self, Unfit, invalid};
use super::{Budget, Log, Refusal, Settings, Stop, compiler, wasi};
use crate::Error;
use agon_games::Seed;
use wasmtime::component::{
    Component, ComponentExportIndex, ComponentNamedList, Instance, InstancePre, Lift, Lower,
    TypedFunc,
};

const PACKAGE: &str = "agon:game/rules@";
const VERSION: &str = "1.0.0";

/// For each call.
const FUEL: u64 = 14_000_000_000;
const DEADLINE_MS: u64 = 20_000;
const RAM: u64 = 256 << 20;
const RESULT_BYTES: usize = 16 << 20;

pub struct GameCode {
    pre: InstancePre<Guest>,
    rules: ComponentExportIndex,
    max_instances: usize,
}

impl GameCode {
    pub fn link(settings: Settings, wasm: &[u8], hash: &[u8; 32]) -> Result<GameCode, Refusal> {
        let max_instances = vetting::survey(wasm)?;
        if !wasmparser::Parser::is_component(wasm) {
            return Err(invalid("it is a core module, not a component").into());
        }
        // A thousand matches may be under way at once, so none reserves address space.
        let target = Target { allocator: Allocator::OnDemand, is_baseline: settings.is_baseline };
        let engine = &engine::build(target).map_err(Error::host)?;
        let compile = || match &settings.compiler {
            Some(child) => child.run(target, wasm),
            None => Ok(compiler::compile(engine, wasm)?),
        };
        let cache = Cache::new(settings.cache.clone(), engine);
        let component: Component = cache.load(engine, hash, &Spare::new(), compile)?;
        vetting::check_resources(component.resources_required())?;
        let kind = component.component_type();
        let rules = component.get_export_index(None, format!("{PACKAGE}{VERSION}"));
        let rules = rules.ok_or_else(|| wrong_world(kind.exports(engine).map(|(name, _)| name)))?;
        let pre = wasi::linker(engine).map_err(Error::host)?.instantiate_pre(&component).map_err(
            |error| {
                vetting::unlinkable(kind.imports(engine).map(|(name, _)| name.to_owned()), &error)
            },
        )?;
        Ok(GameCode { pre, rules, max_instances })
    }

    /// `seed` is what WASI's randomness is derived from.
    pub fn instantiate(&self, seed: Seed) -> Result<GameInstance, Stop> {
        let budget = Budget::start(FUEL, DEADLINE_MS, RAM);
        let mut enclosure = Enclosure::new(self.pre.engine(), &budget, seed, self.max_instances);
        enclosure.store.data_mut().result_bytes = RESULT_BYTES;
        let instance = enclosure.start(async |store| self.pre.instantiate_async(store).await)?;
        Ok(GameInstance { enclosure, instance, rules: self.rules })
    }
}

fn wrong_world<'a>(exports: impl Iterator<Item = &'a str>) -> Unfit {
    let exports = Vec::from_iter(exports.take(12));
    let found = match exports.iter().find_map(|name| name.strip_prefix(PACKAGE)) {
        Some(version) => format!("its interface is version {version:.40}"),
        None if exports.iter().any(|name| *name == "step" || name.starts_with("wasi:cli/run")) => {
            "it is an agent".to_owned()
        }
        None => format!("it exports {exports:?}"),
    };
    invalid(format_args!("{found}, and a game must export `{PACKAGE}{VERSION}`"))
}

pub struct GameInstance {
    enclosure: Enclosure,
    instance: Instance,
    rules: ComponentExportIndex,
}

impl GameInstance {
    /// Or how it differs from the one that is wanted.
    pub fn function<P, R>(&mut self, name: &str) -> Result<TypedFunc<P, R>, String>
    where
        P: ComponentNamedList + Lower,
        R: ComponentNamedList + Lift,
    {
        let store = &mut self.enclosure.store;
        let index = self.instance.get_export_index(&mut *store, Some(&self.rules), name);
        let function = index.and_then(|index| self.instance.get_func(&mut *store, index));
        let function = function.ok_or_else(|| format!("it has no function `{name}`"))?;
        function.typed(&*store).map_err(|why| format!("its `{name}` has the wrong type: {why:#}"))
    }

    /// A fault's cause ends with what the call printed.
    pub fn call<P, R>(&mut self, function: TypedFunc<P, R>, arguments: P) -> Result<R, Stop>
    where
        P: ComponentNamedList + Lower,
        R: ComponentNamedList + Lift + 'static,
    {
        let (mut budget, mut log) = (Budget::start(FUEL, DEADLINE_MS, RAM), Log::default());
        let result = self
            .enclosure
            .call(&mut budget, async |store| function.call_async(store, arguments).await);
        self.enclosure.collect_log(&mut log);
        let log = log.into_text();
        match (result, log.trim()) {
            (result, "") => result,
            (Err(Stop::Fault(label, cause)), log) => {
                let end = &log[log.ceil_char_boundary(log.len().saturating_sub(600))..];
                let cause = cause.replacen("; see its log", "", 1);
                Err(Stop::Fault(label, format!("{cause}; it printed: {}", end.replace('\n', " "))))
            }
            (result, log) => result.inspect(|_| tracing::info!(log, "the game printed")),
        }
    }
}
