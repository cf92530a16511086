//! What a trainer answers for a whole batch, and each row's part of it without the padding.

use crate::array::View;
use crate::layout::{self, Layout};
use agon_runtime::manifest::{Manifest, Shape};
use agon_runtime::{Fault, Label, Prompt, Response, Stage, Value};
use agon_values::{Dtype, Tensor};

#[derive(Default)]
pub struct Actions<'a> {
    pub outputs: Vec<(&'a str, Given<'a>)>,
    /// In place of the orders adapter's: JSON, or the numbers of the game's moves.
    pub orders: Option<Given<'a>>,
}

/// A value for each row.
pub enum Given<'a> {
    Stacked(View<'a>),
    Listed(Vec<Item<'a>>),
}

#[derive(Clone, Copy)]
pub enum Item<'a> {
    Array(View<'a>),
    Json(&'a str),
    /// Neither, and why.
    Unusable(&'a str),
}

/// All that decides how one row is cut out.
pub(crate) struct Cutter<'a> {
    pub layout: &'a Layout,
    pub padding: &'a Padding,
    pub moves: &'a [&'a str],
    pub prompt: &'a Prompt,
    pub ants: usize,
}

/// The lengths of the arrays that the trainer was last given.
#[derive(Default)]
pub(crate) struct Padding {
    /// In the order of [`Layout::axes`].
    pub axes: Vec<usize>,
    pub ants: usize,
}

impl<'a> Given<'a> {
    fn rows(&self) -> usize {
        match self {
            Given::Stacked(view) => view.shape.first().copied().unwrap_or(0),
            Given::Listed(items) => items.len(),
        }
    }

    fn row(&self, index: usize) -> Item<'a> {
        match self {
            Given::Stacked(view) => Item::Array(view.row(index)),
            Given::Listed(items) => items[index],
        }
    }
}

impl Actions<'_> {
    /// If a value lacks a row or has one too many: the nearest row, and the fault.
    pub(crate) fn check_rows(&self, rows: usize) -> Result<(), (usize, Fault)> {
        let outputs = self.outputs.iter().map(|(name, given)| (*name, given));
        let mut all = outputs.chain(self.orders.iter().map(|given| ("orders", given)));
        all.find(|(_, given)| given.rows() != rows).map_or(Ok(()), |(name, given)| {
            let cause = format!(
                "`{name}` has {} rows, but the batch has {rows}; give one for each of the trainer's seats in each environment",
                given.rows()
            );
            Err((given.rows().min(rows - 1), Fault::new(Label::BadOutput, Stage::Agent, cause)))
        })
    }

    pub(crate) fn response(&self, row: usize, cutter: &Cutter) -> Result<Response, Fault> {
        let output = |(name, given): &(&str, Given)| {
            let value = cutter.output(name, given.row(row)).map_err(|why| {
                Fault::new(Label::BadOutput, Stage::Agent, format!("output `{name}`: {why}"))
            })?;
            Ok(((*name).to_owned(), value))
        };
        let outputs = self.outputs.iter().map(output);
        let orders = self.orders.as_ref().map(|given| cutter.orders(given.row(row))).transpose();
        Ok(Response {
            outputs: outputs.collect::<Result<_, _>>()?,
            orders: orders.map_err(|why| Fault::new(Label::IllegalOrders, Stage::Referee, why))?,
        })
    }
}

impl Cutter<'_> {
    /// Only what is recognisably padded is cut. The seat's own checks refuse anything else.
    fn output(&self, name: &str, item: Item) -> Result<Value, String> {
        let view = match item {
            Item::Array(view) => view,
            Item::Json(json) => return Ok(Value::Json(json.to_owned())),
            Item::Unusable(why) => return Err(why.to_owned()),
        };
        let Some((_, axes)) = self.layout.outputs.iter().find(|output| output.0 == name) else {
            return view.crop(view.shape.to_vec()).map(Value::Tensor);
        };
        if let [channels, rows, cols] | [1, channels, rows, cols] = *view.shape
            && let Some(points) = layout::tensor(self.prompt, &Manifest::points_of(name))
            && points.shape().len() == 2
        {
            return self.at(points, view, [channels, rows, cols]).map(Value::Tensor);
        }
        // The batch's axis has taken the place of a leading 1.
        let lacks_one = axes.len() == view.shape.len() + 1 && axes[0].is_none();
        let padded = [&[1][..usize::from(lacks_one)], view.shape].concat();
        let mut shape = padded.clone();
        for (length, name) in shape.iter_mut().zip(axes) {
            let Some(name) = name else { continue };
            match self.layout.axis(name) {
                Some(axis) if *length == self.padding.axes[axis] => {
                    *length = self.layout.axes[axis].length(self.prompt)
                }
                None if *name == self.layout.ants => *length = self.without_padded_ants(*length),
                _ => {}
            }
        }
        View { shape: &padded, ..view }.crop(shape).map(Value::Tensor)
    }

    fn without_padded_ants(&self, length: usize) -> usize {
        if length == self.padding.ants { self.ants } else { length }
    }

    /// A whole board at the points of `at`, as a packed network gives it.
    fn at(
        &self,
        points: &Tensor,
        view: View,
        [channels, rows, cols]: [usize; 3],
    ) -> Result<Tensor, String> {
        let is_board = |(name, declared): &(String, Option<_>)| {
            let own = layout::tensor(self.prompt, name).map(Tensor::shape);
            own.is_some_and(|shape| shape.ends_with(&[rows, cols]))
                || declared
                    .as_ref()
                    .is_some_and(|shape| self.padded(shape).ends_with(&[rows, cols]))
        };
        if !self.layout.inputs.iter().any(is_board) {
            return Err(format!(
                "it is {}{:?}, but no input has a board of {rows}x{cols}",
                view.dtype, view.shape
            ));
        }
        let (size, count) = (view.dtype.size(), points.shape()[0]);
        let mut data = Vec::with_capacity(count * channels * size);
        for point in points.to_vec::<i64>().chunks(points.shape()[1].max(1)) {
            let within = |index: usize, side| {
                usize::try_from(*point.get(index)?).ok().filter(|&at| at < side)
            };
            let (row, col) = within(0, rows)
                .zip(within(1, cols))
                .ok_or_else(|| format!("{point:?} is not a point on its board of {rows}x{cols}"))?;
            for channel in 0..channels {
                data.extend_from_slice(
                    &view.data[((channel * rows + row) * cols + col) * size..][..size],
                );
            }
        }
        Tensor::new(view.dtype, vec![count, channels], data)
    }

    fn padded(&self, shape: &Shape) -> Vec<usize> {
        let longest = |name: String| Some(self.padding.axes[self.layout.axis(&name)?]);
        let axes = shape.lengths().into_iter().zip(layout::axis_names(shape));
        axes.map(|(fixed, name)| fixed.or_else(|| longest(name?)).unwrap_or(0)).collect()
    }

    fn orders(&self, item: Item) -> Result<String, String> {
        let view = match item {
            Item::Array(view) => view,
            Item::Json(json) => return Ok(json.to_owned()),
            Item::Unusable(why) => return Err(format!("orders: {why}")),
        };
        let (dtype, last) = (view.dtype, self.moves.len().wrapping_sub(1));
        if self.moves.is_empty() {
            let help = "give them as JSON, or give the manifest's outputs";
            return Err(format!("this game's orders are no array of moves; {help}"));
        } else if view.shape.len() > 1
            || view.shape.is_empty() && self.ants > 0
            || dtype.is_float()
            || dtype == Dtype::Bool
        {
            let shape = view.shape;
            return Err(format!(
                "orders are {dtype}{shape:?}, but must be an integer from 0 to {last} for each ant"
            ));
        }
        // A seat without pieces makes one move.
        let (shape, [open, close]) = match *view.shape {
            [ants] => (vec![self.without_padded_ants(ants)], ["[", "]"]),
            _ => (Vec::new(), [""; 2]),
        };
        let numbers = view.crop(shape)?.to_vec::<i64>();
        let mut json = String::with_capacity(4 * numbers.len() + 2) + open;
        for (ant, number) in numbers.into_iter().enumerate() {
            let chosen = usize::try_from(number).ok().and_then(|number| self.moves.get(number));
            json += if ant == 0 { "" } else { "," };
            json += chosen.ok_or_else(|| {
                format!("orders[{ant}] is {number}, but must be from 0 to {last}")
            })?;
        }
        Ok(json + close)
    }
}
