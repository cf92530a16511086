//! What a game returns is checked where it comes in, so that its slip is never taken for a seat's.
//! An error is the mismatch.

use super::wit::{Colour, Description, Ending, Picture, Point, Shape, Standing, View};
use crate::seat::compact;
use agon_games::{Observation, Outcome, Rejection};
use serde::de::IgnoredAny;
use std::collections::BTreeMap;

const MAX_SEATS: u32 = 32;
const MAX_REPAIRS: u32 = 3;
const MAX_TURNS: u32 = 100_000;
const MAX_CELLS: u32 = 1 << 20;
const MAX_WORD: usize = 40;
const MAX_SHAPES: usize = 100_000;
/// What Agon adds to an observation.
const RESERVED: [&str; 5] = ["memory", "ant_memory", "rejected", "reply", "rejected_reply"];

type Checked<T = ()> = Result<T, String>;

fn within(field: &str, value: u32, least: u32, most: u32) -> Checked {
    match (least..=most).contains(&value) {
        true => Ok(()),
        false => Err(format!("`{field}` is {value}, but must be from {least} to {most}")),
    }
}

fn one_each(what: &str, count: usize, wanted: usize, of: &str) -> Checked {
    if count == wanted { Ok(()) } else { Err(format!("it gave {count} {what} for {wanted} {of}")) }
}

/// Words reach file names, terminals and manifests as they are.
fn word(field: &str, text: &str) -> Checked {
    let is_plain = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_');
    if text.len() <= MAX_WORD && text.starts_with(char::is_alphabetic) && text.bytes().all(is_plain)
    {
        return Ok(());
    }
    Err(format!(
        "`{field}` has \"{text:.60}\", but takes up to {MAX_WORD} of a-z, 0-9, - and _, with a letter first"
    ))
}

pub fn json(field: &str, text: String) -> Checked<String> {
    compact(text).map_err(|why| format!("{field}: {why}"))
}

pub fn description(given: &Description) -> Checked {
    word("name", &given.name)?;
    within("fewest-seats", given.fewest_seats, 2, MAX_SEATS)?;
    within("most-seats", given.most_seats, given.fewest_seats, MAX_SEATS)?;
    within("repairs", given.repairs, 0, MAX_REPAIRS)?;
    within("strikes", given.strikes.unwrap_or(1), 1, u32::MAX)?;
    within("cells", given.cells, 0, MAX_CELLS)?;
    given.options.iter().try_for_each(|option| word("options", option))?;
    given.events.iter().try_for_each(|event| word("events", event))
}

pub fn opening(turns: u32, cells: u32, asked: Option<u32>) -> Checked {
    within("turns", turns, 1, MAX_TURNS)?;
    within("cells", cells, 0, MAX_CELLS)?;
    match asked {
        Some(asked) if asked != turns => Err(format!(
            "`turns` is {turns}, but the setup has {asked}; use that, or return an error"
        )),
        _ => Ok(()),
    }
}

pub fn view(View { json: text, ids }: View, cells: usize) -> Checked<Observation> {
    let json = json("the observation", text)?;
    if !json.starts_with('{') {
        return Err(format!("the observation is {json:.40}, but must be a JSON object"));
    }
    // Parsing again would be a fifth of a turn, so it waits for a sign.
    if ["memory\":", "rejected\":", "reply\":"].iter().any(|sign| json.contains(sign)) {
        let fields: BTreeMap<String, IgnoredAny> = serde_json::from_str(&json).unwrap_or_default();
        if let Some(key) = RESERVED.iter().find(|key| fields.contains_key(**key)) {
            return Err(format!("the observation has the key `{key}`, which is Agon's to add"));
        }
    }
    Ok(Observation { json, cells, ids })
}

pub fn rejection(mut faults: Vec<String>) -> Checked<Rejection> {
    if faults.is_empty() {
        return Err("it refused orders and gave no reason".to_owned());
    }
    faults.truncate(20);
    faults.iter_mut().for_each(|fault| fault.truncate(fault.floor_char_boundary(400)));
    Ok(Rejection(faults))
}

pub fn standings(given: &[Standing], seats: usize, events: usize) -> Checked {
    one_each("standings", given.len(), seats, "seats")?;
    given.iter().try_for_each(|seat| one_each("counts", seat.events.len(), events, "events"))
}

pub fn ending(Ending { reason, scores, ranks }: Ending, seats: usize) -> Checked<Outcome> {
    word("reason", &reason)?;
    one_each("scores", scores.len(), seats, "seats")?;
    one_each("ranks", ranks.len(), seats, "seats")?;
    ranks.iter().try_for_each(|&rank| within("ranks", rank, 1, seats as u32))?;
    let ranks = ranks.into_iter().map(|rank| rank as usize).collect();
    Ok(Outcome { end: reason, scores, ranks, details: Default::default() })
}

pub fn picture(picture: &Picture, seats: usize) -> Checked {
    let Picture { width, height, shapes, .. } = picture;
    if ![width, height].iter().all(|side| side.is_finite() && **side > 0.0) {
        return Err(format!("it is {width} by {height}, but both must be above 0"));
    } else if shapes.len() > MAX_SHAPES {
        return Err(format!("it has {} shapes, past the limit of {MAX_SHAPES}", shapes.len()));
    }
    for (index, shape) in shapes.iter().enumerate() {
        let one = std::slice::from_ref;
        let (points, sizes, colour): (&[Point], _, _) = match shape {
            Shape::Rectangle(it) => (one(&it.corner), [it.width, it.height], it.colour),
            Shape::Circle(it) => (one(&it.centre), [it.radius; 2], it.colour),
            Shape::Line(it) => (&it.points, [it.width; 2], it.colour),
            Shape::Polygon(it) => (&it.points, [0.0; 2], it.colour),
            Shape::Label(it) => (one(&it.centre), [it.height; 2], it.colour),
        };
        let numbers = points.iter().flat_map(|point| [point.x, point.y]);
        let checked = match colour {
            _ if !numbers.chain(sizes).all(f32::is_finite) => {
                Err("a number is not finite".to_owned())
            }
            _ if sizes.iter().any(|size| *size < 0.0) => Err("a size is below 0".to_owned()),
            Colour::Seat(seat) => within("seat", seat, 0, seats as u32 - 1),
            Colour::Rgb(rgb) => within("rgb", rgb, 0, 0xff_ffff),
            Colour::Ink | Colour::Faint => Ok(()),
        };
        checked.map_err(|why| format!("shape {index}: {why}"))?;
    }
    Ok(())
}
