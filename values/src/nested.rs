//! Nested arrays into a tensor.

use crate::{Dtype, MAX_RANK, Node, Number, Result, Tensor};
use bytes::Bytes;

impl Node<'_> {
    /// A tensor, a number, or arrays of either, as one tensor. Without a `dtype` it gets the
    /// narrowest that loses nothing.
    pub fn to_tensor(self, dtype: Option<Dtype>) -> Result<Tensor> {
        if let Node::Tensor(tensor) = self {
            let tensor = tensor.unpack(Bytes::copy_from_slice)?;
            return tensor.cast(dtype.unwrap_or(tensor.dtype()));
        }
        let mut survey = Survey { shape: Vec::new(), complete: false, dtype: Dtype::Bool };
        survey.visit(self, 0)?;
        let dtype = dtype.unwrap_or(survey.dtype);
        let mut data = Vec::with_capacity(Tensor::count(&survey.shape)? * dtype.size());
        self.write(dtype, &mut data)?;
        Tensor::new(dtype, survey.shape, data)
    }

    fn write(self, dtype: Dtype, data: &mut Vec<u8>) -> Result<()> {
        let part = match self {
            Node::Bool(value) => return Number::Int(value.into()).write(dtype, data),
            Node::Number(number) => return number.write(dtype, data),
            Node::List(mut items) => return items.try_for_each(|item| item?.write(dtype, data)),
            Node::Ints(ints) | Node::Rows(crate::Rows { ints, .. }) => Tensor::new(
                Dtype::I32,
                vec![ints.len()],
                Bytes::copy_from_slice(ints.as_flattened()),
            )?,
            Node::Tensor(tensor) => tensor.unpack(Bytes::copy_from_slice)?,
            Node::Null | Node::Text(_) | Node::Object(_) => return Err(self.not_a_number()),
        };
        data.extend_from_slice(part.cast(dtype)?.data());
        Ok(())
    }

    fn not_a_number(self) -> String {
        format!("a tensor holds only numbers and booleans, but there is {}", self.kind())
    }
}

/// The shape and type seen so far.
struct Survey {
    shape: Vec<usize>,
    /// An element has been seen, so the number of axes is known.
    complete: bool,
    dtype: Dtype,
}

impl Survey {
    fn visit(&mut self, node: Node, depth: usize) -> Result<()> {
        match node {
            Node::Bool(_) => self.elements(depth, &[], Dtype::Bool),
            Node::Number(Number::Float(float)) if !float.is_finite() => {
                Err(format!("there is {float} among its numbers"))
            }
            Node::Number(number) => self.elements(depth, &[], number.dtype()),
            Node::Ints(ints) => self.elements(depth, &[ints.len()], narrowest(ints)),
            Node::Rows(rows) => self.elements(
                depth,
                &[rows.ints.len() / rows.width, rows.width],
                narrowest(rows.ints),
            ),
            Node::Tensor(tensor) => {
                let tensor = tensor.unpack(Bytes::copy_from_slice)?;
                self.elements(depth, tensor.shape(), tensor.dtype())
            }
            Node::List(mut items) => match items.count() {
                0 => self.elements(depth, &[0], Dtype::I8),
                count => {
                    self.axis(depth, count)?;
                    items.try_for_each(|item| self.visit(item?, depth + 1))
                }
            },
            Node::Null | Node::Text(_) | Node::Object(_) => Err(node.not_a_number()),
        }
    }

    fn axis(&mut self, depth: usize, length: usize) -> Result<()> {
        match self.shape.get(depth) {
            Some(&expected) if expected != length => Err(format!(
                "the arrays are ragged: on axis {depth}, one has {expected} entries and another {length}"
            )),
            Some(_) => Ok(()),
            None if self.complete => Err(uneven(depth)),
            None if depth == MAX_RANK => Err(format!("a tensor has at most {MAX_RANK} axes")),
            None => {
                self.shape.push(length);
                Ok(())
            }
        }
    }

    fn elements(&mut self, depth: usize, shape: &[usize], dtype: Dtype) -> Result<()> {
        (depth..).zip(shape).try_for_each(|(depth, &length)| self.axis(depth, length))?;
        self.complete = true;
        self.dtype = self.dtype.join(dtype);
        if depth + shape.len() == self.shape.len() {
            Ok(())
        } else {
            Err(uneven(depth + shape.len()))
        }
    }
}

fn narrowest(ints: &[[u8; 4]]) -> Dtype {
    let small = ints.iter().all(|&int| i8::try_from(i32::from_le_bytes(int)).is_ok());
    if small { Dtype::I8 } else { Dtype::I32 }
}

fn uneven(depth: usize) -> String {
    format!("the arrays are ragged: at depth {depth} there are both numbers and arrays")
}
