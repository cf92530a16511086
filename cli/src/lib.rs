//! The `agon` command: arguments and printing.

pub mod board;
mod build;
mod call;
mod check;
mod demo;
mod eval;
mod game;
mod hide;
mod inspect;
mod league;
mod logs;
mod map;
mod new;
mod npy;
mod options;
mod output;
mod pack;
mod planes;
mod play;
mod progress;
mod report;
mod rerun;
mod schema;
mod script;
mod serve;
mod submit;
pub mod summary;
mod table;
mod venue;
mod verify;
mod view;
mod worker;

pub use options::{MAX_MAP, load_agents};

use agon_runtime::{Compiler, Error, Problem, printable};
use clap::{CommandFactory, Parser, Subcommand};
use output::Output;
use std::ffi::OsString;
use std::io::{ErrorKind, Write};

/// An arena for untrusted game-playing agents.
#[derive(Parser)]
#[command(
    name = "agon",
    version,
    after_help = "An AGENT is a manifest, a folder that holds agent.yaml, a bundle, or builtin:NAME.\n\
                  Ants has random, forager, raider and scent. Land Wars has turtle, expander, \
                  diplomat and llm=MODEL.\nStart with `agon demo`, and then:\n  \
                  agon new bot --game ants --lang python\n  agon build bot\n  agon check bot\n  \
                  agon eval ants bot builtin:forager"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON value
    #[arg(long, global = true)]
    json: bool,
    /// Threads for matches, and for seats that think slowly [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Play both games between built-in agents and show the outcomes
    Demo(demo::Arguments),
    /// Start an agent in Rust, Python, JavaScript, C or C++
    New(new::Arguments),
    /// Turn the source of an agent or a game into its component
    Build(build::Arguments),
    /// Say whether a league would admit an agent, and all that is wrong with it
    Check(check::Arguments),
    /// Write an agent or a network as one bundle, and say which class it fits
    Pack(pack::Arguments),
    /// Play one match
    Match(play::Arguments),
    /// Find out whether one agent is better than another
    Eval(eval::Arguments),
    /// Play one seat of a replay again, with its logs, and show where an agent departs from it
    Rerun(rerun::Arguments),
    /// Watch a replay in the browser through any seat's eyes, or write it as one HTML file
    View(view::Arguments),
    /// Check a replay against the rules, and against its agents if they are given
    Verify(verify::Arguments),
    /// Print a replay's states, or one seat's observations, as JSON lines
    Inspect(inspect::Arguments),
    /// Print the research record of one Land Wars game or many
    Report(report::Arguments),
    /// Copy a replay without the texts that a filter matches
    Hide(hide::Arguments),
    /// Play scripted moves and print each state
    Script(script::Arguments),
    /// Run one turn of an agent and show its inputs, outputs and log
    Call(call::Arguments),
    /// Make and manage a league in a folder
    #[command(subcommand)]
    League(league::Arguments),
    /// Host a league: take uploads, play its matches and serve the results
    Serve(serve::Arguments),
    /// Play a league's matches and try its uploads, for a server elsewhere
    Worker(worker::Arguments),
    /// Join a league, and print your token
    Signup(submit::SignUp),
    /// Upload an agent to a league, and wait for its verdict
    Submit(submit::Submit),
    /// Make, check or show an Ants map
    #[command(
        subcommand,
        after_help = "Examples:\n  agon map new --players 4 --out m.map\n  agon map show m.map"
    )]
    Map(map::Arguments),
    /// Start, check or describe a game of your own
    #[command(subcommand)]
    Game(game::Arguments),
    /// Print a JSON Schema for editors
    Schema(schema::Arguments),
    /// Print a script that completes commands in your shell
    #[command(after_help = "Examples:\n  source <(agon completions bash)\n  \
                            agon completions fish > ~/.config/fish/completions/agon.fish")]
    Completions { shell: clap_complete::Shell },
    /// The child process that compiles an agent
    #[command(hide = true)]
    Compiler,
}

/// How a command ended, if nothing stopped it.
#[derive(Clone, Copy, PartialEq)]
enum Status {
    Done,
    CheckFailed,
}

/// Has agents compiled by a child process. `agon` is a command line that leads to [`run`].
pub fn compile_through(agon: impl IntoIterator<Item = OsString>) {
    Compiler::new(agon.into_iter().chain(["compiler".into()]).collect()).register();
}

/// Runs the command line, and returns its exit status. The first argument is the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments = Arguments::parse_from(arguments);
    trace_if_asked();
    let error = match dispatch(arguments) {
        Ok(Status::Done) => return 0,
        Ok(Status::CheckFailed) => return 1,
        Err(error) => error,
    };
    let error = match error.downcast() {
        Ok(agon_league::Error::Refused(_, problem)) => anyhow::Error::new(*problem),
        Ok(agon_league::Error::Runtime(error)) => error.into(),
        Err(other) => other,
    };
    let code = match (error.downcast_ref(), error.downcast_ref::<std::io::Error>()) {
        // As in `agon inspect REPLAY | head`.
        (_, Some(io)) if io.kind() == ErrorKind::BrokenPipe => return 0,
        (Some(Error::Difference(_)), _) => 1,
        (Some(Error::Host(_)), _) | (_, Some(_)) => 3,
        _ => 2,
    };
    // A problem has several lines, and has made each of them safe itself.
    let is_problem = error.is::<Problem>() || matches!(error.downcast_ref(), Some(Error::Input(_)));
    let message =
        if is_problem { error.root_cause().to_string() } else { printable(&format!("{error:#}")) };
    _ = writeln!(std::io::stderr(), "error: {message}");
    code
}

fn dispatch(arguments: Arguments) -> anyhow::Result<Status> {
    if let Some(threads) = arguments.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
    }
    let mut out = Output::new(arguments.json);
    let status = match arguments.command {
        Command::Demo(arguments) => demo::run(arguments, &mut out),
        Command::New(arguments) => new::run(arguments, &mut out),
        Command::Build(arguments) => build::run(arguments, &mut out),
        Command::Match(arguments) => play::run(arguments, &mut out),
        Command::Verify(arguments) => verify::run(arguments, &mut out),
        Command::View(arguments) => view::run(arguments, &mut out),
        Command::Inspect(arguments) => inspect::run(arguments, &mut out),
        Command::Report(arguments) => report::run(arguments, &mut out),
        Command::Hide(arguments) => hide::run(arguments, &mut out),
        Command::Script(arguments) => script::run(arguments, &mut out),
        Command::Call(arguments) => call::run(arguments, &mut out),
        Command::Pack(arguments) => pack::run(arguments, &mut out),
        Command::Check(arguments) => check::run(arguments, &mut out),
        Command::Eval(arguments) => eval::run(arguments, &mut out),
        Command::Rerun(arguments) => rerun::run(arguments, &mut out),
        Command::League(arguments) => league::run(arguments, &mut out),
        Command::Serve(arguments) => serve::run(arguments, &mut out),
        Command::Worker(arguments) => worker::run(arguments),
        Command::Signup(arguments) => submit::sign_up(arguments, &mut out),
        Command::Submit(arguments) => submit::submit(arguments, &mut out),
        Command::Map(arguments) => map::run(arguments, &mut out),
        Command::Game(arguments) => game::run(arguments, &mut out),
        Command::Schema(arguments) => schema::run(arguments, &mut out),
        Command::Completions { shell } => {
            // The generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "agon", &mut script);
            Ok(out.write_all(&script).map(|()| Status::Done)?)
        }
        Command::Compiler => Ok(Compiler::serve().map(|()| Status::Done)?),
    }?;
    out.flush()?;
    Ok(status)
}

/// `AGON_TRACE=info`, `debug` or `trace` prints each span's time on stderr.
fn trace_if_asked() {
    if let Some(level) =
        std::env::var("AGON_TRACE").ok().and_then(|level| level.parse::<tracing::Level>().ok())
    {
        use tracing_subscriber::prelude::*;
        let spans = tracing_subscriber::fmt::layer()
            .with_span_events(tracing_subscriber::fmt::format::FmtSpan::CLOSE);
        let ours = tracing_subscriber::filter::Targets::new().with_target("agon", level);
        _ = tracing_subscriber::registry()
            .with(spans.with_writer(std::io::stderr))
            .with(ours)
            .try_init();
    }
}
