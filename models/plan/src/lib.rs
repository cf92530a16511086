//! A network as the runner sees it.
//!
//! A value is a *tensor*, or a *field*: `[N, C, H, W]` floats that are computed cell by cell, and
//! only at the cells that something needs.

use serde::{Deserialize, Serialize};

/// An input that makes the runner compute every cell and skip no zero, to find its worst case.
pub const WORST_CASE: &str = "worst.case";
/// Floats in a vector. Each cell's channels are padded to a multiple of it.
pub const LANES: usize = 4;

/// A value's number.
pub type Id = usize;

/// Bytes of the blob that follows the plan, aligned for vectors.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Span {
    pub start: usize,
    pub len: usize,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Plan {
    pub values: usize,
    /// Each comes after those that make its inputs.
    pub steps: Vec<Step>,
    pub outputs: Vec<Output>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Step {
    /// The ONNX node, for messages.
    pub node: String,
    pub op: Op,
    pub inputs: Vec<Id>,
    pub outputs: Vec<Id>,
    /// Whether all of a field is needed.
    pub dense: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Output {
    pub name: String,
    /// A tensor; or with `at`, a field that is read at that tensor's points.
    pub value: Id,
    pub at: Option<Id>,
    pub dtype: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Op {
    Tensor(TensorOp),
    Field(FieldOp),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum TensorOp {
    Input(String),
    /// Of `f32`, or else of `i32`.
    Constant {
        shape: Vec<usize>,
        is_float: bool,
        data: Span,
    },
    /// An ONNX model, for the general engine.
    Engine(Span),
    /// A whole field.
    Gather,
    /// Some of a field's shape, which needs none of its cells.
    Shape(usize, usize),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum FieldOp {
    /// From a tensor of up to four axes.
    Spread,
    /// Further inputs are the tensors that the view's slices name.
    View([Axis; 2]),
    Conv(Conv),
    Unary(Unary),
    Binary(Binary),
    /// Along the channels.
    Concat,
    Channels(i64, i64),
    Softmax {
        log: bool,
    },
    /// Over the whole board: the maximum, or else the mean.
    Pool {
        max: bool,
    },
}

/// How the rows or the columns of a view come from those of a field. Wrapping costs no copy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Axis {
    Whole,
    /// Its ends are element `entry` of two tensors.
    Slice {
        of: Box<Axis>,
        start: Id,
        end: Id,
        entry: usize,
    },
    Concat(Vec<Axis>),
    Pad {
        of: Box<Axis>,
        before: i64,
        after: i64,
        mode: Padding,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Padding {
    Zero,
    Wrap,
    Edge,
    Reflect,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Conv {
    /// Its own zero padding is part of this.
    pub view: [Axis; 2],
    pub kernel: [usize; 2],
    pub strides: [usize; 2],
    pub dilations: [usize; 2],
    /// Input channels, then output channels.
    pub channels: [usize; 2],
    /// Either each group's outputs are whole vectors, or each group is one channel.
    pub groups: usize,
    /// `[group, tap, input, output]`; or for groups of one channel, `[tap, channel]`.
    pub weights: Span,
    pub bias: Span,
    pub relu: bool,
}

impl Conv {
    pub fn is_depthwise(&self) -> bool {
        self.groups > 1 && self.channels == [self.groups; 2]
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Unary {
    Clip(f32, f32),
    LeakyRelu(f32),
    Elu(f32),
    HardSigmoid(f32, f32),
    HardSwish,
    Gelu { tanh: bool },
    Sigmoid,
    Tanh,
    Softplus,
    Erf,
    Exp,
    Sqrt,
    Neg,
    Abs,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    PRelu,
}
