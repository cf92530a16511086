//! `agon call`.

use crate::options::{self, Limits, MAX_FILE, When};
use crate::venue::GameChoice;
use crate::{Output, Status, npy, planes};
use agon_games::Seed;
use agon_runtime::{
    Call, Fault, Label, Problem, Sandbox, Seat, Settings, Stage, Value, files, games, printable,
    suggest,
};
use agon_values::Tensor;
use anyhow::{Context, Result};
use indicatif::HumanCount;
use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};
use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  agon call bot --obs seen.json --draw\n  \
                        agon call bot --obs seen.json --npy tensors --repeat 100")]
pub struct Arguments {
    agent: PathBuf,
    /// An observation, as `agon inspect --seat N --turn N` prints it. It may hold `memory` and `ant_memory`
    #[arg(long, value_name = "FILE")]
    obs: PathBuf,
    /// Run the turn N times and add timings
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    repeat: Option<u32>,
    /// Draw the planes of these tensors, or with no name of all
    #[arg(long, value_name = "NAME", num_args = 0.., value_delimiter = ',')]
    draw: Option<Vec<String>>,
    /// Write each tensor to DIR/NAME.npy
    #[arg(long, value_name = "DIR")]
    npy: Option<PathBuf>,
    /// The match's seed. With the seat and the turn, it decides the agent's randomness
    #[arg(long, value_name = "N", default_value = "0")]
    seed: Seed,
    #[arg(long, value_name = "N", default_value_t = 0)]
    seat: u8,
    #[command(flatten)]
    when: When,
    #[command(flatten)]
    game: GameChoice,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(serialize_with = "by_name")]
    inputs: &'a [(String, Value)],
    #[serde(serialize_with = "by_name")]
    outputs: &'a [(String, Value)],
    orders: Option<&'a RawValue>,
    label: Option<Label>,
    stage: Option<Stage>,
    cause: Option<&'a str>,
    fuel: Option<u64>,
    /// Null for a stage that did not finish.
    fuel_by_stage: Stages,
    backtrace: Vec<&'a str>,
    log: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    timings: Option<Timings>,
}

#[derive(Serialize)]
struct Stages {
    input_adapter: Option<u64>,
    agent: Option<u64>,
    orders_adapter: Option<u64>,
}

/// Wall time for the whole turn, adapters included.
#[derive(Serialize)]
struct Timings {
    runs: usize,
    min_us: f64,
    median_us: f64,
    mean_us: f64,
    max_us: f64,
}

pub fn run(arguments: Arguments, out: &mut Output) -> Result<Status> {
    let (terms, file) = (arguments.limits.terms()?, arguments.obs.display().to_string());
    let text = files::read_text(&arguments.obs, MAX_FILE)?;
    let sandbox = Sandbox::new(Settings::default())?;
    let agent =
        options::load_agents(&sandbox, std::slice::from_ref(&arguments.agent), terms.class.size.0)?
            .remove(0);
    let game = arguments.game.of_agent(&arguments.agent)?.ok_or_else(|| {
        let (cause, help) = games::unknown(&agent.manifest.game);
        Problem::new(arguments.agent.display(), cause, help)
    })?;
    agent.check_game(game.rules().name)?;
    let mut view = game.read_observation(text).context(file.clone())?;
    let mut seat =
        Seat::new(agent, arguments.seat.into(), arguments.seed, terms.limits(view.cells));
    seat.recall(&mut view, &file)?;

    let round = arguments.when.round(&game.rules()).unwrap_or(1);
    let once = || seat.call(&sandbox, &view, round);
    let call: Call = once()?;
    let timings = arguments.repeat.map(|runs| time(runs, once)).transpose()?;
    if let Some(folder) = &arguments.npy {
        npy::write_all(&call, folder)?;
    }
    let fault = match &call.answer {
        Ok(answer) => game
            .check_alone(&view, &answer.orders)?
            .err()
            .map(|rejection| Fault::illegal(&rejection)),
        Err(fault) => Some(fault.clone()),
    };
    let answer = call.answer.as_ref().ok();
    let reached =
        call.answer.as_ref().map_or_else(|fault| fault.stage, |_| Stage::Referee) as usize;
    let [input_adapter, agent, orders_adapter] =
        std::array::from_fn(|stage| (stage < reached).then_some(call.usage.fuel[stage]));
    let report = Report {
        inputs: &call.inputs,
        outputs: &call.outputs,
        orders: answer.map(|answer| serde_json::from_str(&answer.orders)).transpose()?,
        label: fault.as_ref().map(|fault| fault.label),
        stage: fault.as_ref().map(|fault| fault.stage),
        cause: fault.as_ref().map(|fault| fault.cause.as_str()),
        fuel: answer.map(|answer| answer.fuel),
        fuel_by_stage: Stages { input_adapter, agent, orders_adapter },
        backtrace: fault.as_ref().map(|fault| fault.backtrace().1).unwrap_or_default(),
        log: &call.log,
        timings,
    };
    if out.json {
        out.value(&report)?;
    } else {
        arguments.draw.map(|names| draw(&call, &names, out)).transpose()?;
        report.print(fault.as_ref(), out)?;
    }
    Ok(Status::Done)
}

fn draw(call: &Call, names: &[String], out: &mut Output) -> Result<()> {
    let tensors = call.inputs.iter().chain(&call.outputs).filter_map(|(name, value)| match value {
        Value::Tensor(tensor) => Some((name, tensor)),
        Value::Json(_) => None,
    });
    let known = || tensors.clone().map(|(name, _)| name.as_str());
    if known().next().is_none() {
        writeln!(out, "this turn has no tensor to draw")?;
    } else if let Some(name) = names.iter().find(|name| known().all(|known| known != *name)) {
        return Err(
            Problem::new(name, "this turn has no such tensor", suggest(name, known())).into()
        );
    }
    for (name, tensor) in tensors.filter(|(name, _)| names.is_empty() || names.contains(name)) {
        writeln!(out, "{}", planes::draw(name, tensor))?;
    }
    Ok(())
}

fn time(runs: u32, once: impl Fn() -> agon_runtime::Result<Call>) -> Result<Timings> {
    let timed = |_| {
        let start = Instant::now();
        once().map(|_| start.elapsed().as_nanos() as f64 / 1000.0)
    };
    let mut times: Vec<f64> = (0..runs).map(timed).collect::<Result<_, _>>()?;
    times.sort_by(f64::total_cmp);
    let runs = times.len();
    Ok(Timings {
        runs,
        min_us: times[0],
        median_us: times[runs / 2],
        mean_us: times.iter().sum::<f64>() / runs as f64,
        max_us: times[runs - 1],
    })
}

impl Report<'_> {
    fn print(&self, fault: Option<&Fault>, out: &mut Output) -> Result<()> {
        for (heading, ports) in [("inputs", self.inputs), ("outputs", self.outputs)] {
            writeln!(out, "{heading}")?;
            for (name, value) in ports {
                writeln!(out, "  {name}: {}", printable(&sketch(value)))?;
            }
        }
        if let Some(orders) = self.orders {
            writeln!(out, "orders\n  {}", printable(orders.get()))?;
        }
        let Stages { input_adapter, agent, orders_adapter } = self.fuel_by_stage;
        writeln!(out, "fuel")?;
        for (stage, fuel) in [
            ("input adapters", input_adapter),
            ("agent", agent),
            ("orders adapter", orders_adapter),
            ("in all", self.fuel),
        ] {
            let fuel = fuel.map_or("-".to_owned(), |fuel| HumanCount(fuel).to_string());
            writeln!(out, "  {stage:14} {fuel:>14}")?;
        }
        if !self.log.is_empty() {
            writeln!(out, "log")?;
            self.log.lines().try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
        }
        if let Some(Timings { runs, min_us, median_us, max_us, .. }) = self.timings {
            writeln!(
                out,
                "time\n  median {median_us:.1} µs, from {min_us:.1} to {max_us:.1}, in {runs} runs"
            )?;
        }
        match fault {
            Some(fault @ Fault { label, stage, .. }) => {
                writeln!(out, "fallback\n  {label} ({stage}): {}", printable(fault.backtrace().0))?;
                for (depth, function) in self.backtrace.iter().enumerate() {
                    writeln!(out, "    {depth:2}: {}", printable(function))?;
                }
                if *label == Label::Trap && *stage == Stage::Agent && self.backtrace.is_empty() {
                    writeln!(
                        out,
                        "  for a backtrace, build it without stripping the functions' names"
                    )?;
                }
            }
            None => writeln!(out, "the turn stands")?,
        }
        Ok(())
    }
}

fn sketch(value: &Value) -> String {
    const SHOWN: usize = 100;
    match value {
        Value::Json(json) if json.len() > SHOWN => {
            format!("{json:.SHOWN$}... ({} bytes)", json.len())
        }
        Value::Json(json) => json.clone(),
        Value::Tensor(tensor) if tensor.elements() == 0 => tensor.to_string(),
        Value::Tensor(tensor) => {
            let values: Vec<f64> = tensor.to_vec();
            let extreme =
                |pick: fn(f64, f64) -> f64| values.iter().copied().fold(f64::NAN, pick) as f32;
            let nonzero = values.iter().filter(|&&value| value != 0.0).count();
            format!(
                "{tensor}, from {} to {}, {nonzero} not zero",
                extreme(f64::min),
                extreme(f64::max)
            )
        }
    }
}

fn by_name<S: Serializer>(ports: &[(String, Value)], out: S) -> Result<S::Ok, S::Error> {
    let spelt = |value: &Value| match (to_raw_value(value), value) {
        (Err(_), Value::Tensor(tensor)) => {
            to_raw_value(&with_nulls(tensor, tensor.shape(), 0)).ok()
        }
        (json, _) => json.ok(),
    };
    out.collect_map(ports.iter().map(|(name, value)| (name, spelt(value))))
}

/// Nested arrays in which NaN and the infinities, which JSON lacks, are null.
fn with_nulls(tensor: &Tensor, shape: &[usize], index: usize) -> serde_json::Value {
    match shape {
        [] => tensor.get(index).as_f64().into(),
        [length, inner @ ..] => {
            (0..*length).map(|entry| with_nulls(tensor, inner, index * length + entry)).collect()
        }
    }
}
