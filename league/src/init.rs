//! A new league's folder.

use crate::store::Database;
use crate::{CONFIG_FILE, League, Refusal, Result, STORE, fresh_seed};
use agon_runtime::manifest::is_name;
use agon_runtime::{files, games};
use std::path::Path;

pub(crate) const EXAMPLE: &str = include_str!("../../manifests/league.yaml");

const SERIES: &str = include_str!("../../manifests/series.yaml");

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Preset {
    #[default]
    Contest,
    /// Little fuel, short matches, and nothing public.
    Classroom,
}

/// A `league.yaml` that is there already is kept. An organizer's own game is copied in.
pub fn init(folder: &Path, game_name: &Path, preset: Preset) -> Result<League> {
    if folder.join(STORE).exists() {
        return Err(Refusal::Conflict.of(
            folder.display(),
            "there is a league here already",
            "name a new folder",
        ));
    }
    let game = games::find(game_name)?;
    let (rules, file) = (game.rules(), folder.join(CONFIG_FILE));
    let (copy, component) =
        (folder.join(games::FILE), rules.component.map(|_| games::read(game_name)).transpose()?);
    if let Some(wasm) = component {
        if copy.exists() && games::read(&copy)? != wasm {
            return Err(Refusal::Conflict.of(
                copy.display(),
                "it is another game, and is never written over",
                "name a new folder",
            ));
        }
        files::write(&copy, &wasm[..])?;
    }
    let named = rules.component.map_or(rules.name, |_| games::FILE);
    let own_name =
        std::path::absolute(folder)?.file_name().map(|name| name.to_string_lossy().into_owned());
    let name =
        serde_json::json!(own_name.filter(|name| is_name(name)).as_deref().unwrap_or("league"));
    let mut changes =
        vec![("name: league", format!("name: {name}")), ("game: ants", format!("game: {named}"))];
    if preset == Preset::Classroom {
        let classroom = [
            ("classes: [open, middle, feather]", "classes: [open]"),
            ("# fuel: 2000000000", "fuel: 2000000000"),
            ("# deadline_ms: 1000", "deadline_ms: 1000"),
            ("match_fuel: 4000000000000", "match_fuel: 200000000000"),
            ("match_cpu_s: 900", "match_cpu_s: 60"),
            (
                "signup: invitation # or `open`; or `closed`,",
                "signup: closed # or `open` or `invitation`; `closed` is",
            ),
            ("pseudonyms: false", "pseudonyms: true"),
            ("members_only: false", "members_only: true"),
            ("entries: 3", "entries: 1"),
        ];
        changes.extend(classroom.map(|(old, new)| (old, new.to_owned())));
        let short = agon_games::Setup {
            turns: Some(300),
            ..agon_games::Setup::new(*rules.seats.start(), 0.into())
        };
        changes.extend(game.start(&short).ok().map(|_| ("# turns: 1000", "turns: 300".to_owned())));
    }
    if !file.exists() {
        let example = if SERIES.contains(&format!("game: {named}\n")) { SERIES } else { EXAMPLE };
        let text = changes
            .iter()
            .rev()
            .fold(example.to_owned(), |text, (old, new)| text.replacen(old, new, 1));
        files::write(&file, text.as_bytes())?;
    }
    Database::create(folder, |db| {
        let secret = fresh_seed()?.to_string();
        Ok(db
            .execute("INSERT INTO season (game, secret) VALUES (?, ?)", (rules.name, secret))
            .map(drop)?)
    })?;
    League::open(folder)
}
