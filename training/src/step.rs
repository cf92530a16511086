//! What a trainer is given: every row's values, stacked into arrays.

use crate::array::{Array, Spares, copy_corner};
use crate::crew::Crew;
use crate::layout::{self, Layout};
use crate::row::{Change, Sight};
use crate::{Error, Result};
use agon_runtime::manifest::Shape;
use agon_runtime::{Fault, Replay, Value};
use agon_values::Tensor;
use std::iter::repeat;
use std::sync::Arc;

/// Fewer bytes are copied before another thread has woken.
const WORTH_SHARING: usize = 1 << 20;

pub struct Step {
    pub seen: Seen,
    /// The change in each row's score.
    pub rewards: Array,
    pub terminated: Array,
    pub truncated: Array,
    pub scores: Array,
    pub ranks: Array,
    /// In the order of the game's events.
    pub events: Vec<Array>,
    /// What the rows whose episodes ended would have been shown next.
    pub last: Option<Seen>,
    /// By row.
    pub fallbacks: Vec<(usize, Fault)>,
    /// The matches that ended, by environment.
    pub replays: Vec<(usize, Arc<Replay>)>,
}

pub struct Seen {
    pub inputs: Vec<(String, Column)>,
    /// Each named axis's length, without the padding.
    pub lengths: Vec<(String, Array)>,
    /// `row`, `env`, `seat`, `turn`, `active`, `mask`, `ids` and `previous`.
    pub facts: [(&'static str, Array); 8],
}

/// One input. A row that has none is zeros, or `None`.
pub enum Column {
    Array(Array),
    Json(Vec<Option<String>>),
}

pub(crate) struct Stacker {
    pub layout: Layout,
    pub crew: Crew,
    pub spares: Arc<Spares>,
}

impl Stacker {
    pub fn step(
        &self,
        sights: &[&Sight],
        changes: &[&Change],
        events: usize,
        replays: Vec<(usize, Arc<Replay>)>,
    ) -> Result<Step> {
        let (rows, each) = (&[changes.len()], || changes.iter());
        let last = Vec::from_iter(each().filter_map(|change| change.last.as_ref()));
        let event = |index| {
            Array::ints(rows, each().map(|change| change.events.get(index).copied().unwrap_or(0)))
        };
        let scores = each().flat_map(|change| change.scores.iter().copied());
        Ok(Step {
            seen: self.seen(sights)?,
            rewards: Array::floats(rows, each().map(|change| change.reward as f32)),
            terminated: Array::flags(
                rows,
                each().map(|change| change.last.is_some() && !change.truncated),
            ),
            truncated: Array::flags(rows, each().map(|change| change.truncated)),
            scores: Array::ints(&[changes.len(), changes[0].scores.len()], scores),
            ranks: Array::ints(rows, each().map(|change| change.rank as i64)),
            events: (0..events).map(event).collect(),
            last: (!last.is_empty()).then(|| self.seen(&last)).transpose()?,
            fallbacks: (0..)
                .zip(each())
                .filter_map(|(row, change)| Some((row, change.fallback.clone()?)))
                .collect(),
            replays,
        })
    }

    fn seen(&self, sights: &[&Sight]) -> Result<Seen> {
        let (rows, each) = (&[sights.len()], || sights.iter());
        let ants = each().map(|sight| sight.ids().len()).max().unwrap_or(0);
        let table = &[sights.len(), ants];
        let number =
            |of: fn(&Sight) -> usize| Array::ints(rows, each().map(|sight| of(sight) as i64));
        let ids = each()
            .flat_map(|sight| sight.ids().iter().map(|&id| id.into()).chain(repeat(-1)).take(ants));
        let previous = each().flat_map(|sight| {
            sight.previous[..sight.ids().len()].iter().copied().chain(repeat(-1)).take(ants)
        });
        let mask = each().flat_map(|sight| (0..ants).map(|ant| ant < sight.ids().len()));
        let lengths = self.layout.axes.iter().map(|axis| {
            let lengths =
                each().map(|sight| sight.inputs().map_or(0, |prompt| axis.length(prompt) as i64));
            (axis.name.clone(), Array::ints(rows, lengths))
        });
        let inputs = self.layout.inputs.iter().map(|(name, shape)| {
            let column = match shape {
                Some(shape) => Column::Array(self.stack(sights, name, shape)?),
                None => Column::Json(each().map(|sight| json(sight, name)).collect()),
            };
            Ok((name.clone(), column))
        });
        Ok(Seen {
            inputs: inputs.collect::<Result<_>>()?,
            lengths: lengths.collect(),
            facts: [
                ("row", number(|sight| sight.row)),
                ("env", number(|sight| sight.environment)),
                ("seat", number(|sight| sight.seat)),
                ("turn", number(|sight| sight.round as usize)),
                ("active", Array::flags(rows, each().map(|sight| sight.inputs().is_some()))),
                ("mask", Array::flags(table, mask)),
                ("ids", Array::ints(table, ids)),
                ("previous", Array::ints(table, previous)),
            ],
        })
    }

    /// Pads each axis to its longest, with zeros. The rows take the place of a leading 1.
    fn stack(&self, sights: &[&Sight], name: &str, declared: &Shape) -> Result<Array> {
        let tensors =
            Vec::from_iter(sights.iter().map(|sight| layout::tensor(sight.inputs()?, name)));
        let lengths = declared.lengths();
        let longest =
            |axis: usize| tensors.iter().flatten().map(|tensor| tensor.shape()[axis]).max();
        let padded = Vec::from_iter(
            (0..lengths.len()).map(|axis| lengths[axis].or_else(|| longest(axis)).unwrap_or(0)),
        );
        let kept = &padded[usize::from(lengths.first() == Some(&Some(1)))..];
        let shape = [&[sights.len()], kept].concat();
        let mut array = self.spares.array(declared.dtype, shape).map_err(Error::Usage)?;

        let size = array.data.len();
        let mut rows =
            Vec::from_iter(array.data.chunks_mut((size / sights.len()).max(1)).zip(tensors));
        let fill = |(row, tensor): &mut (&mut [u8], Option<&Tensor>)| {
            if tensor.is_none_or(|tensor| tensor.shape() != padded) {
                row.fill(0);
            }
            if let Some(tensor) = tensor {
                copy_corner((tensor.data(), tensor.shape()), (row, &padded));
            }
            Ok(())
        };
        if size < WORTH_SHARING {
            rows.iter_mut().try_for_each(fill)?;
        } else {
            self.crew.each(&mut rows, &mut || false, |row, _| fill(row))?;
        }
        Ok(array)
    }
}

fn json(sight: &Sight, name: &str) -> Option<String> {
    match layout::input(sight.inputs()?, name)? {
        Value::Json(json) => Some(json.clone()),
        Value::Tensor(_) => None,
    }
}
