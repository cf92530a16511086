//! What `league.yaml` names: the game, the classes and the boards, read and checked.

use crate::config::Config;
use crate::{Refusal, Result};
use agon_games::{Game, Options, Seed, Setup};
use agon_runtime::manifest::Located;
use agon_runtime::yaml::Source;
use agon_runtime::{Classes, Problem, Terms, files, games, suggest};
use std::path::{Component, Path, PathBuf};

const USUAL_CLASSES: [&str; 3] = ["open", "middle", "feather"];
const MOST_USUAL_SEATS: usize = 4;
const MAX_MAP: u64 = 8 << 20;

pub struct Venue {
    pub game: &'static dyn Game,
    /// Its bytes, unless it is built in.
    pub component: Option<Vec<u8>>,
    pub options: Options,
    /// The first is the default.
    pub classes: Vec<Terms>,
    pub boards: Vec<Board>,
    /// Those that were read, within the league's folder.
    pub files: Vec<PathBuf>,
}

pub struct Board {
    pub seats: usize,
    /// A map's name and text. `None` is a board from the seed.
    pub map: Option<(String, String)>,
}

impl Venue {
    pub fn load(folder: &Path, config: &Config, source: &Source) -> Result<Venue> {
        // Otherwise a backup would not be whole.
        let inside = |path: &Located<String>| {
            let within = PathBuf::from(path.replace('\\', "/"));
            let stays = within
                .components()
                .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
            stays.then_some(within).ok_or_else(|| {
                source.problem_at(
                    path,
                    "this path leaves the league's folder",
                    "copy it in, and name it from there",
                )
            })
        };
        let file = config
            .game
            .to_lowercase()
            .ends_with(".wasm")
            .then(|| inside(&config.game))
            .transpose()?;
        let component = file.as_ref().map(|file| games::read(&folder.join(file))).transpose()?;
        let game = match &component {
            Some(wasm) => games::load(wasm, folder.join(&*config.game).display())?,
            None => agon_games::find(&config.game).map_err(|why| {
                source.problem_at(
                    &config.game,
                    why,
                    "correct the name, or name your game's .wasm file",
                )
            })?,
        };
        let files = config.class_file.as_ref().map(inside).transpose()?.into_iter().collect();
        let options = config.options.as_deref().cloned().unwrap_or_default();
        let mut venue =
            Venue { game, component, options, classes: Vec::new(), boards: Vec::new(), files };
        venue.load_classes(folder, config, source)?;
        venue.files.extend(file);
        let usual = Setup {
            options: venue.options.clone(),
            ..Setup::new(*game.rules().seats.start(), Seed::from(0))
        };
        if let Some(options) = &config.options {
            games::check_options(&game.rules(), options)
                .map_err(|problem| source.problem_at(options, problem.cause, problem.help))?;
            game.start(&usual).map_err(|why| {
                source.problem_at(options, why, "correct them, or leave them out")
            })?;
        }
        if let Some(turns) = &config.turns {
            game.start(&Setup { turns: Some(**turns), ..usual })
                .map_err(|why| source.problem_at(turns, why, "correct it, or leave it out"))?;
        }
        for listed in &config.maps {
            let maps = list(folder, inside(listed)?);
            if maps.is_empty() {
                return Err(source
                    .problem_at(
                        listed,
                        "this folder holds no .map or .json file",
                        "`agon map new` makes one",
                    )
                    .into());
            }
            maps.into_iter().try_for_each(|path| venue.load_map(folder, path))?;
        }
        let allowed = game.rules().seats;
        let seats = match &config.seats {
            Some(seats) if !config.maps.is_empty() => {
                return Err(source
                    .problem_at(
                        seats,
                        "each map has its own number of seats",
                        "keep `maps` or `seats`",
                    )
                    .into());
            }
            Some(seats)
                if seats.is_empty() || !seats.iter().all(|count| allowed.contains(count)) =>
            {
                let help = format!("list numbers from {} to {}", allowed.start(), allowed.end());
                return Err(source.problem_at(seats, "the game cannot be played so", help).into());
            }
            Some(seats) => seats.value.clone(),
            None if !config.maps.is_empty() => Vec::new(),
            None => allowed
                .clone()
                .filter(|count| count == allowed.start() || *count <= MOST_USUAL_SEATS)
                .collect(),
        };
        venue.boards.extend(seats.into_iter().map(|seats| Board { seats, map: None }));
        Ok(venue)
    }

    fn load_classes(
        &mut self,
        folder: &Path,
        config: &Config,
        source: &Source,
    ) -> Result<(), Problem> {
        let known = self.files.first().map(|file| Classes::read(&folder.join(file))).transpose()?;
        let (is_own, known) = (known.is_some(), known.unwrap_or_default());
        let named = |name: &Located<String>| {
            known.get(name).map_err(|problem| source.problem_at(name, problem.cause, problem.help))
        };
        let classes: Vec<_> = match &config.classes {
            Some(names) => names.iter().map(named).collect::<Result<_, _>>()?,
            None if is_own => known.all().collect(),
            None => USUAL_CLASSES.iter().map(|name| known.get(name)).collect::<Result<_, _>>()?,
        };
        if classes.is_empty() {
            return Err(Problem::new(
                &source.name,
                "there is no class to play in",
                "list one under `classes`",
            ));
        }
        let limits = &config.limits;
        self.classes.extend(classes.into_iter().map(|class| Terms {
            fuel: limits.fuel.map(Into::into),
            deadline_ms: limits.deadline_ms.map(Into::into),
            match_fuel: Some(limits.match_fuel.get()),
            match_cpu_ms: Some(1000 * u64::from(limits.match_cpu_s.get())),
            ..Terms::of(class)
        }));
        Ok(())
    }

    fn load_map(&mut self, folder: &Path, path: PathBuf) -> Result<(), Problem> {
        let file = folder.join(&path);
        let text = files::read_text(&file, MAX_MAP)?;
        let seats = self.game.seats_on(&text).map_err(|why| {
            Problem::new(file.display(), why, "correct it, or take it out of `maps`")
        })?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.boards.push(Board { seats, map: Some((name, text)) });
        self.files.push(path);
        Ok(())
    }

    /// `None` is the default class.
    pub fn terms(&self, class: Option<&str>) -> Result<&Terms> {
        let names = || self.classes.iter().map(|terms| terms.class.name.as_str());
        let Some(class) = class else { return Ok(&self.classes[0]) };
        let found = names().position(|name| name.eq_ignore_ascii_case(class));
        let unknown = || {
            Refusal::Invalid.of(
                format!("{class:.64}"),
                "this league has no such class",
                suggest(class, names()),
            )
        };
        Ok(&self.classes[found.ok_or_else(unknown)?])
    }

    /// Each board's number of seats.
    pub fn tables(&self) -> Vec<usize> {
        self.boards.iter().map(|board| board.seats).collect()
    }
}

/// A folder's maps in the order of their names, or else the path itself.
fn list(folder: &Path, path: PathBuf) -> Vec<PathBuf> {
    let Ok(entries) = folder.join(&path).read_dir() else { return vec![path] };
    let is_map = |name: &String| {
        !name.starts_with('.')
            && [".map", ".json"].iter().any(|end| name.to_lowercase().ends_with(end))
    };
    let names =
        entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).filter(is_map);
    std::collections::BTreeSet::from_iter(names).into_iter().map(|name| path.join(name)).collect()
}
