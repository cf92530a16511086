//! Finding a game: a built-in one by its name, or an organizer's own by its file or its hash.

mod checks;
mod component;
mod line;
mod position;
mod wit;

use crate::replay::Header;
use crate::sandbox::{GameCode, Refusal};
use crate::{Error, Package, Problem, Result, Settings, files, suggest};
use agon_games::{GAMES, Game, Options, Rules};
use component::Component;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// What a game's folder holds.
pub const FILE: &str = "game.wasm";
pub const MAX_SIZE: u64 = 64 << 20;

/// By hash. Each is loaded once, and stays.
static LOADED: Mutex<BTreeMap<String, &'static Component>> = Mutex::new(BTreeMap::new());

/// `name` is a built-in game's, a component, or a folder that holds one.
pub fn find(name: &Path) -> Result<&'static dyn Game> {
    match name.to_str().and_then(|name| agon_games::find(name).ok()) {
        Some(game) => Ok(game),
        None => load(&read(name)?, locate(name).display()),
    }
}

fn locate(name: &Path) -> PathBuf {
    if name.is_dir() { name.join(FILE) } else { name.to_owned() }
}

/// The component that `name` stands for.
pub fn read(name: &Path) -> Result<Vec<u8>, Problem> {
    let file = locate(name);
    if file.exists() {
        return files::read(&file, MAX_SIZE);
    } else if name.is_dir() {
        return Err(Problem::new(
            name.display(),
            format!("it holds no {FILE}"),
            "run `agon build` on it",
        ));
    }
    let known = suggest(&name.to_string_lossy(), GAMES.iter().map(|game| game.rules().name));
    Err(Problem::new(
        name.display(),
        "there is no such game",
        format!("{known} (or name a game's folder or .wasm file)"),
    ))
}

/// `place` is for messages. The cache keeps a copy, so that its replays open with no more said.
pub fn load(wasm: &[u8], place: impl Display) -> Result<&'static dyn Game> {
    let (digest, settings) = (Sha256::digest(wasm), Settings::default());
    let (hash, mut loaded) =
        (hex::encode(digest), LOADED.lock().unwrap_or_else(PoisonError::into_inner));
    if let Some(&game) = loaded.get(&hash) {
        return Ok(game);
    }
    let help = "build it with `agon build`, or for the world in wit/game.wit";
    let code = GameCode::link(settings, wasm, &digest.into()).map_err(|refusal| match refusal {
        Refusal::Host(error) => error,
        Refusal::Unfit(unfit) => Problem::new(&place, unfit.cause, help).into(),
    })?;
    let game = Component::describe(code, &hash)
        .map_err(|why| Problem::new(&place, why, "correct the game, by wit/game.wit"))?;
    if let Some(copy) = cached(&hash).filter(|copy| !copy.exists()) {
        _ = files::write(&copy, wasm)
            .inspect_err(|error| tracing::warn!(%error, "the game is not cached"));
    }
    Ok(*loaded.entry(hash).or_insert(Box::leak(Box::new(game))))
}

/// Whether a game's [id](agon_games::Rules::id) is a component's hash. No name is that long.
pub fn is_hash(id: &str) -> bool {
    id.len() == 64 && id.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn cached(hash: &str) -> Option<PathBuf> {
    Some(Settings::default().cache?.join("games").join(format!("{hash}.wasm")))
}

/// The game with this [id](agon_games::Rules::id). `fetch` gives a component that is not loaded yet.
pub fn by_id<E: From<Error>>(
    id: &str,
    fetch: impl FnOnce() -> Result<Vec<u8>, E>,
) -> Result<&'static dyn Game, E> {
    if !is_hash(id) {
        return Ok(agon_games::find(id).map_err(Error::from)?);
    }
    let loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner).get(id).copied();
    match loaded {
        Some(game) => Ok(game),
        None => Ok(load(&fetch()?, format_args!("the game {id:.12}"))?),
    }
}

/// The game that an agent's manifest names: a built-in one, or else the one in its folder or in the
/// folder above. `None` if there is neither, or the manifest is unreadable.
pub fn of_agent(agent: &Path) -> Result<Option<&'static dyn Game>> {
    let Some(name) = Package::game_of(agent) else { return Ok(None) };
    if let Ok(game) = agon_games::find(&name) {
        return Ok(Some(game));
    }
    let manifest = Package::locate(agent)?.canonicalize().unwrap_or_default();
    let mut near = manifest.ancestors().skip(1).take(2).map(|folder| folder.join(FILE));
    near.find(|file| file.is_file()).map(|file| find(&file)).transpose()
}

/// Why an agent's game is not known, and what to do.
pub fn unknown(name: &str) -> (String, String) {
    let known = suggest(name, GAMES.iter().map(|game| game.rules().name));
    (
        format!("there is no game {:?}", format!("{name:.40}")),
        format!(
            "{known} (for an organizer's own, put its {FILE} beside the manifest, or pass --game)"
        ),
    )
}

/// The game that a replay was played with, if it is built in or has been used on this machine.
/// `file` is for messages.
pub fn of_replay(header: &Header, file: impl Display) -> Result<&'static dyn Game> {
    let id = header.game_id();
    let found = by_id(id, || {
        let copy = cached(id).and_then(|copy| files::read(&copy, MAX_SIZE).ok());
        copy.filter(|wasm| hex::encode(Sha256::digest(wasm)) == id).ok_or_else(|| {
            let cause = format!(
                "it is a match of {}, which this machine has not seen",
                title(&header.game, Some(id))
            );
            let help = "name that game's file with --game; a league serves it at /api/v1/game";
            Error::from(Problem::new(&file, cause, help))
        })
    });
    found.map_err(|error| match error {
        Error::Game(_) => {
            Problem::new(file, format!("there is no game `{id:.40}`"), "upgrade Agon").into()
        }
        error => error,
    })
}

pub fn check_options(rules: &Rules, options: &Options) -> Result<(), Problem> {
    let Some(key) = options.keys().find(|key| !rules.options.contains(&key.as_str())) else {
        return Ok(());
    };
    let help = match rules.options {
        [] => "it has none".to_owned(),
        known => suggest(key, known.iter().copied()),
    };
    Err(Problem::new(rules.name, format!("it has no option `{key:.40}`"), help))
}

/// A game as messages name it.
pub(crate) fn title(name: &str, component: Option<&str>) -> String {
    format!(
        "{name:.40} ({})",
        component.map_or("built in".to_owned(), |hash| format!("{hash:.12}"))
    )
}
