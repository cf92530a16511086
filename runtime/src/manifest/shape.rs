//! Declared tensor types, such as `i8[1, 3, H, W]`.

use agon_values::{Dtype, MAX_RANK, Tensor};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(inline, extend("pattern" = r"^\s*\w+\s*\[[\w\s,]*\]\s*$"))]
pub struct Shape {
    pub dtype: Dtype,
    axes: Vec<Axis>,
}

#[derive(Clone, Debug, PartialEq)]
enum Axis {
    Fixed(usize),
    Named(String),
}

/// The lengths that names have taken in one call.
#[derive(Clone, Debug, Default)]
pub struct Bindings<'a>(Vec<(&'a str, usize)>);

impl Bindings<'_> {
    fn length(&self, axis: &Axis) -> Option<usize> {
        match axis {
            Axis::Fixed(length) => Some(*length),
            Axis::Named(name) => self.0.iter().find(|bound| bound.0 == name).map(|bound| bound.1),
        }
    }
}

impl Shape {
    pub fn is_scalar(&self) -> bool {
        self.axes.is_empty()
    }

    /// `None` for an axis with a name.
    pub fn lengths(&self) -> Vec<Option<usize>> {
        self.axes.iter().map(|axis| Bindings::default().length(axis)).collect()
    }

    /// `[1, C, H, W]` as `[count, C]`.
    pub fn at_points(&self, count: &str) -> Shape {
        let axes = [Axis::Named(count.to_owned())].into_iter().chain(self.axes.get(1).cloned());
        Shape { dtype: self.dtype, axes: axes.collect() }
    }

    /// Checks a tensor's type and exact shape, and binds names that are new.
    pub fn check<'a>(&'a self, tensor: &Tensor, bindings: &mut Bindings<'a>) -> Result<(), String> {
        if tensor.dtype() == self.dtype && self.bind(tensor.shape(), bindings) {
            return Ok(());
        }
        let named = |bound: &&(&str, usize)| {
            self.axes.iter().any(|axis| matches!(axis, Axis::Named(name) if name == bound.0))
        };
        let known: String = bindings
            .0
            .iter()
            .filter(named)
            .map(|(name, length)| format!(", {name} = {length}"))
            .collect();
        Err(format!("it is {tensor}, but the manifest declares {self}{known}"))
    }

    /// Adds the leading axes of length 1 that an input lacks.
    pub fn widen(&self, tensor: Tensor) -> Result<Tensor, String> {
        match self.axes.len().checked_sub(tensor.shape().len()) {
            None | Some(0) => Ok(tensor),
            Some(missing) => tensor.reshape([&vec![1; missing], tensor.shape()].concat()),
        }
    }

    /// `[]` does not say what its rows would look like, so an empty tensor takes the axes that the
    /// declaration has around its own.
    pub fn complete_empty(&self, tensor: Tensor, bindings: &Bindings) -> Tensor {
        let given = tensor.shape();
        let spare = self.axes.len().saturating_sub(given.len());
        if given.last() != Some(&0) || spare == 0 {
            return tensor;
        }
        let candidate = |leading: usize| {
            let inner = self.axes[leading + given.len()..]
                .iter()
                .map(|axis| bindings.length(axis).unwrap_or(0));
            Vec::from_iter(
                std::iter::repeat_n(1, leading).chain(given.iter().copied()).chain(inner),
            )
        };
        let fitting =
            (0..=spare).map(candidate).find(|shape| self.bind(shape, &mut bindings.clone()));
        fitting.and_then(|shape| tensor.reshape(shape).ok()).unwrap_or(tensor)
    }

    /// Binds nothing unless the whole shape fits.
    fn bind<'a>(&'a self, shape: &[usize], bindings: &mut Bindings<'a>) -> bool {
        let before = bindings.0.len();
        let mut agrees = |(axis, &length): (&'a Axis, &usize)| {
            if let (Axis::Named(name), None) = (axis, bindings.length(axis)) {
                bindings.0.push((name, length));
            }
            bindings.length(axis) == Some(length)
        };
        let fits = shape.len() == self.axes.len() && self.axes.iter().zip(shape).all(&mut agrees);
        if !fits {
            bindings.0.truncate(before);
        }
        fits
    }
}

impl TryFrom<String> for Shape {
    type Error = String;

    fn try_from(text: String) -> Result<Shape, String> {
        let parts = text.trim().strip_suffix(']').and_then(|text| text.split_once('['));
        let (dtype, axes) = parts.ok_or_else(|| {
            format!("`{text:.40}` is no tensor type; write one such as `f32[1, 5, H, W]`")
        })?;
        let axis = |text: &str| {
            let text = text.trim();
            let is_name = text.starts_with(char::is_alphabetic)
                && text.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
            match text.parse() {
                Ok(length) => Ok(Axis::Fixed(length)),
                Err(_) if is_name => Ok(Axis::Named(text.to_owned())),
                Err(_) => Err(format!(
                    "`{text:.20}` is no axis; write a length such as 5, or a name such as H"
                )),
            }
        };
        let axes: Vec<_> = axes
            .trim()
            .split_terminator(',')
            .take(MAX_RANK + 1)
            .map(axis)
            .collect::<Result<_, _>>()?;
        Tensor::count(&Vec::from_iter(
            axes.iter().map(|axis| Bindings::default().length(axis).unwrap_or(1)),
        ))?;
        Ok(Shape { dtype: dtype.trim().parse()?, axes })
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let axis = |axis: &Axis| match axis {
            Axis::Fixed(length) => length.to_string(),
            Axis::Named(name) => name.clone(),
        };
        write!(f, "{}[{}]", self.dtype, Vec::from_iter(self.axes.iter().map(axis)).join(", "))
    }
}

impl From<Shape> for String {
    fn from(shape: Shape) -> String {
        shape.to_string()
    }
}
