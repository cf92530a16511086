//! Frames of an organizer's own game, which draws itself.

use crate::film::Projector;
use agon_games::record;
use agon_runtime::replay::{Slot, Step};
use agon_runtime::{Match, Result};
use serde_json::{Value, json};

/// So much of a seat's orders is shown.
const ORDERS: usize = 200;

pub struct Shapes;

impl Projector for Shapes {
    fn scenery(&self) -> Value {
        Value::Null
    }

    fn lookback(&self) -> u32 {
        0
    }

    fn frame(&mut self, referee: &mut Match, slots: &Step) -> Result<String> {
        let describe = |seat| {
            let (orders, fallback) = match slots.iter().find(|slot| slot.0 == seat) {
                Some((_, Slot::Orders { orders, .. })) => {
                    (Some(format!("{:.ORDERS$}", record::play(orders))), None)
                }
                Some((_, Slot::Fallback { label, stage, .. })) => (None, Some((label, stage))),
                None => (None, None),
            };
            let tally = referee.tally(seat)?;
            Ok(
                json!({"score": tally.score, "is_out": tally.is_out, "orders": orders, "fallback": fallback}),
            )
        };
        let seats: Value =
            (0..referee.header().entrants.len()).map(describe).collect::<Result<_>>()?;
        Ok(format!(
            r#"{{"seats":{seats},"sketch":{}}}"#,
            referee.picture(None)?.unwrap_or_default()
        ))
    }

    fn seat_frame(&self, referee: &mut Match, seat: usize) -> Result<String> {
        // Compact JSON has no tab.
        Ok(format!("\t{}", referee.picture(Some(seat))?.unwrap_or_default()))
    }
}
