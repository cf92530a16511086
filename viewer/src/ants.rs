//! Frames of Ants. A cell is its row-major index. What happened in a turn is read off the engine's
//! positions before and after it, through the ants' ids.

use crate::film::Projector;
use agon_games::ants::map::Map;
use agon_games::ants::{Ants, Cell, Order, State};
use agon_games::{Game, Observation};
use agon_runtime::replay::{Header, Slot, Step};
use agon_runtime::{Error, Label, Match, Result, Stage};
use serde::Serialize;
use serde_json::{Value, json};

pub fn projector(header: &Header, game: &dyn Game) -> Result<Option<Box<dyn Projector>>> {
    if header.game_id() != Ants.rules().name {
        return Ok(None);
    }
    let map = Map::parse(header.setup.map.as_deref().unwrap_or_default())?;
    let kills = game.events().iter().position(|&event| event == "kills").unwrap_or_default();
    let colonies = Vec::from_iter(header.entrants.iter().map(|_| Colony::default()));
    Ok(Some(Box::new(Colonies {
        map,
        kills,
        colonies,
        hills: Vec::new(),
        view: Observation::default(),
    })))
}

struct Colonies {
    map: Map,
    /// Its place among a tally's events.
    kills: usize,
    colonies: Vec<Colony>,
    hills: Vec<(usize, usize)>,
    view: Observation,
}

/// As it was in the last position.
#[derive(Default)]
struct Colony {
    /// In order of id.
    ants: Vec<(u32, Cell)>,
    kills: i64,
}

#[derive(Serialize)]
struct Frame {
    seats: Vec<SeatFrame>,
    food: Vec<usize>,
    /// Cell and owner.
    hills: Vec<(usize, usize)>,
    /// Cell, owner, and the seat that stands there now.
    razed: Vec<(usize, usize, Option<usize>)>,
}

#[derive(Default, Serialize)]
struct SeatFrame {
    /// Five times the cell, plus the step that led there: north, east, south, west or none.
    ants: Vec<usize>,
    /// Where the ants that died in this turn had started it.
    fallen: Vec<usize>,
    /// Foes that fell in battle within its ants' range.
    kills: i64,
    hive: usize,
    score: i64,
    fuel: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fallback: Option<(Label, Stage)>,
}

impl Projector for Colonies {
    fn scenery(&self) -> Value {
        let mut water = Vec::new();
        self.map.water.each_run(|member, count| water.extend([u32::from(member), count]));
        json!({ "rows": self.map.size.rows, "cols": self.map.size.cols, "water": water })
    }

    fn lookback(&self) -> u32 {
        1
    }

    fn frame(&mut self, referee: &mut Match, slots: &Step) -> Result<String> {
        let state: State = serde_json::from_str(&referee.state(&[])?).map_err(Error::host)?;
        let size = self.map.size;
        let index = |Cell { row, col }| usize::from(row) * size.cols + usize::from(col);
        let owned = |&(row, col, owner): &(u8, u8, usize)| (index(Cell { row, col }), owner);
        let mut seats = Vec::new();
        for (seat, before) in self.colonies.iter_mut().enumerate() {
            referee.glance(seat, &mut self.view)?;
            let cells = state
                .ants
                .iter()
                .filter(|ant| ant.2 == seat)
                .map(|&(row, col, _)| Cell { row, col });
            let mut now = Colony {
                ants: self.view.ids.iter().copied().zip(cells).collect(),
                kills: referee.tally(seat)?.events[self.kills],
            };
            let step = |&(id, at): &(u32, Cell)| {
                let led_here = |order: &Order| {
                    before.find(id).is_some_and(|from| size.step(from, order.offset()) == at)
                };
                5 * index(at)
                    + Order::ALL.into_iter().find(led_here).unwrap_or(Order::Stay) as usize
            };
            let ants = now.ants.iter().map(step).collect();
            now.ants.sort_unstable();
            let fallen = before.ants.iter().filter(|ant| now.find(ant.0).is_none());
            seats.push(SeatFrame {
                ants,
                fallen: fallen.map(|ant| index(ant.1)).collect(),
                kills: now.kills - before.kills,
                hive: state.hive[seat],
                score: referee.tally(seat)?.score,
                ..SeatFrame::default()
            });
            *before = now;
        }
        for &(seat, slot) in slots {
            match slot {
                Slot::Orders { fuel, .. } => seats[seat].fuel = Some(fuel),
                Slot::Fallback { label, stage, .. } => seats[seat].fallback = Some((label, stage)),
            }
        }
        let hills = Vec::from_iter(state.hills.iter().map(owned));
        let visitor =
            |cell| state.ants.iter().map(owned).find(|ant| ant.0 == cell).map(|ant| ant.1);
        let gone = self.hills.iter().filter(|hill| !hills.contains(hill));
        let razed = gone.map(|&(cell, owner)| (cell, owner, visitor(cell))).collect();
        self.hills.clone_from(&hills);
        let food = state.food.iter().copied().map(index).collect();
        serde_json::to_string(&Frame { seats, food, hills, razed }).map_err(Error::host)
    }
}

impl Colony {
    fn find(&self, id: u32) -> Option<Cell> {
        self.ants.binary_search_by_key(&id, |ant| ant.0).ok().map(|found| self.ants[found].1)
    }
}
