//! One turn, in three passes: sizes and all that is dense; then, backwards, which cells the rest
//! needs; then those cells.

use crate::field::{Field, Size};
use crate::view::{Taps, clamp};
use crate::{Blob, conv, pointwise};
use agon_agent::{Ports, Result};
use agon_plan::{FieldOp, Id, Op, Output, Plan, Step, TensorOp, WORST_CASE};
use agon_values::{Dtype, Tensor};

/// In the order of [`Dtype::ALL`].
const PORT_TYPES: [agon_agent::Dtype; 10] = {
    use agon_agent::Dtype::*;
    [Boolean, Int8, Uint8, Int16, Uint16, Int32, Uint32, Int64, Float32, Float64]
};

struct Run {
    blob: Blob,
    worst_case: bool,
    tensors: Vec<Option<Tensor>>,
    fields: Vec<Option<Field>>,
    /// How many steps and outputs have yet to read each value.
    readers: Vec<usize>,
}

pub fn run(plan: &Plan, blob: Blob, mut inputs: Ports) -> Result<Ports> {
    let mut run = Run {
        blob,
        worst_case: inputs.get(WORST_CASE).is_some(),
        tensors: vec![None; plan.values],
        fields: Vec::from_iter((0..plan.values).map(|_| None)),
        readers: vec![0; plan.values],
    };
    let kept = plan.outputs.iter().flat_map(|output| output.at.iter().chain([&output.value]));
    plan.steps
        .iter()
        .flat_map(|step| &step.inputs)
        .chain(kept)
        .for_each(|&id| run.readers[id] += 1);

    let mut later = Vec::new();
    for step in &plan.steps {
        let at_node = |why| format!("{}: {why}", step.node);
        match &step.op {
            Op::Tensor(op) => run.make_tensors(step, op, &mut inputs).map_err(at_node)?,
            Op::Field(op) => {
                let (size, taps) = run.measure(step, op).map_err(at_node)?;
                let field = run.fields[step.outputs[0]].insert(Field::new(size, step.dense));
                field.alike = taps.as_ref().map(Taps::alike).unwrap_or_default();
                if step.dense {
                    run.compute(step, op, taps.as_ref())?
                } else {
                    later.push((step, op, taps))
                }
            }
        }
    }
    // A field whose shape alone was read is gone by now.
    later.retain(|(step, ..)| run.fields[step.outputs[0]].is_some());
    let points: Vec<_> =
        plan.outputs.iter().map(|output| run.points(output)).collect::<Result<_>>()?;
    later.iter().rev().for_each(|(step, op, taps)| run.pass_back(step, op, taps.as_ref()));
    later.iter().try_for_each(|(step, op, taps)| run.compute(step, op, taps.as_ref()))?;
    plan.outputs.iter().zip(points).try_fold(Ports::default(), |ports, (output, points)| {
        let tensor =
            run.read(output, points).map_err(|why| format!("output `{}`: {why}", output.name))?;
        let (dtype, shape) = (
            PORT_TYPES[tensor.dtype() as usize],
            tensor.shape().iter().map(|&axis| axis as u32).collect(),
        );
        Ok(ports.with(
            &output.name,
            agon_agent::Value::Tensor(agon_agent::Tensor {
                dtype,
                shape,
                data: tensor.data().to_vec(),
            }),
        ))
    })
}

impl Run {
    fn tensor(&self, id: Id) -> &Tensor {
        self.tensors[id].as_ref().expect("the plan makes a tensor before reading it")
    }

    fn field(&self, id: Id) -> &Field {
        self.fields[id].as_ref().expect("the plan makes a field before reading it")
    }

    fn release(&mut self, step: &Step) {
        for &id in &step.inputs {
            self.readers[id] -= 1;
            if self.readers[id] == 0 {
                (self.tensors[id], self.fields[id]) = (None, None);
            }
        }
    }

    fn make_tensors(&mut self, step: &Step, op: &TensorOp, ports: &mut Ports) -> Result<()> {
        let made = match op {
            TensorOp::Input(name) => match ports
                .0
                .extract_if(.., |port| port.name == *name)
                .next()
                .map(|port| port.value)
            {
                Some(agon_agent::Value::Tensor(agon_agent::Tensor { dtype, shape, data })) => {
                    vec![Tensor::new(
                        Dtype::ALL[dtype as usize],
                        shape.iter().map(|&axis| axis as usize).collect(),
                        data,
                    )?]
                }
                _ => return Err("it is not given as a tensor".to_owned()),
            },
            TensorOp::Constant { shape, is_float, data } => {
                vec![Tensor::new(
                    if *is_float { Dtype::F32 } else { Dtype::I32 },
                    shape.clone(),
                    self.blob.bytes(*data),
                )?]
            }
            #[cfg(feature = "engine")]
            TensorOp::Engine(onnx) => crate::engine::run(
                self.blob.bytes(*onnx),
                &Vec::from_iter(step.inputs.iter().map(|&id| self.tensor(id))),
            )?,
            #[cfg(not(feature = "engine"))]
            TensorOp::Engine(_) => return Err("this runner has no general engine".to_owned()),
            TensorOp::Gather => vec![self.field(step.inputs[0]).gather()?],
            TensorOp::Shape(start, end) => {
                let lengths =
                    self.field(step.inputs[0]).size.shape().map(|axis| (axis as i32).to_le_bytes());
                vec![Tensor::new(Dtype::I32, vec![end - start], lengths[*start..*end].concat())?]
            }
        };
        step.outputs.iter().zip(made).for_each(|(&id, tensor)| self.tensors[id] = Some(tensor));
        self.release(step);
        Ok(())
    }

    fn measure(&self, step: &Step, op: &FieldOp) -> Result<(Size, Option<Taps>)> {
        let input = |index: usize| self.field(step.inputs[index]).size;
        let bound = |id: Id, entry: usize| {
            let bounds = self.tensor(id).to_vec::<i64>();
            bounds.get(entry).copied().ok_or_else(|| "a slice has fewer ends than axes".to_owned())
        };
        let size = match op {
            FieldOp::View(view) => {
                return Taps::new(self.field(step.inputs[0]), view, [[1; 2]; 3], &bound)
                    .map(|taps| (taps.size, Some(taps)));
            }
            FieldOp::Conv(conv) => {
                let ([wanted, channels], given) = (conv.channels, input(0).channels);
                let taps = Taps::new(
                    self.field(step.inputs[0]),
                    &conv.view,
                    [conv.kernel, conv.strides, conv.dilations],
                    &bound,
                )?;
                return if given != wanted {
                    Err(format!("it takes {wanted} channels, but is given {given}"))
                } else if taps.size.area() == 0 {
                    Err(format!("its input {:?} is smaller than its kernel", input(0).shape()))
                } else {
                    Ok((Size { channels, ..taps.size }, Some(taps)))
                };
            }
            FieldOp::Spread => Size::of(self.tensor(step.inputs[0]).shape())?,
            FieldOp::Unary(_) | FieldOp::Softmax { .. } => input(0),
            FieldOp::Binary(_) => pointwise::broadcast(input(0), input(1))?,
            FieldOp::Channels(start, end) => {
                Size { channels: clamp(*start, *end, input(0).channels).len(), ..input(0) }
            }
            FieldOp::Pool { .. } => Size { rows: 1, cols: 1, ..input(0) },
            FieldOp::Concat => {
                (1..step.inputs.len()).map(input).try_fold(input(0), |joined, part| {
                    let fits = part == Size { channels: part.channels, ..joined };
                    let misfit =
                        || format!("{:?} cannot be joined to {:?}", part.shape(), joined.shape());
                    fits.then_some(Size { channels: joined.channels + part.channels, ..joined })
                        .ok_or_else(misfit)
                })?
            }
        };
        Ok((size, None))
    }

    /// Marks the cells that an output is read at.
    fn points(&mut self, output: &Output) -> Result<Option<Vec<i32>>> {
        let Some(points) = output.at.map(|id| self.tensor(id)) else { return Ok(None) };
        let size = self.field(output.value).size;
        let cell = |point: &[i64]| match *point {
            [row, col, ..]
                if size.boards == 1
                    && (0..size.rows as i64).contains(&row)
                    && (0..size.cols as i64).contains(&col) =>
            {
                Ok((row * size.cols as i64 + col) as i32)
            }
            _ => Err(format!(
                "output `{}`: {point:?} is not a point on one board of shape {:?}",
                output.name,
                size.shape()
            )),
        };
        let cells: Vec<_> =
            points.to_vec().chunks(points.shape()[1].max(1)).map(cell).collect::<Result<_>>()?;
        let all = 0..if self.worst_case { size.cells() as i32 } else { 0 };
        if let Some(field) = &mut self.fields[output.value] {
            field.need(|need| all.chain(cells.iter().copied()).for_each(|cell| need.add(cell)));
        }
        Ok(Some(cells))
    }

    /// Marks the cells of a step's inputs that its own cells read.
    fn pass_back(&mut self, step: &Step, op: &FieldOp, taps: Option<&Taps>) {
        let out = self.fields[step.outputs[0]].take().expect("it was measured");
        for &id in step.inputs.iter().filter(|_| !matches!(op, FieldOp::Pool { .. })) {
            let Some(input) = &mut self.fields[id] else { continue };
            let size = input.size;
            input.need(|need| match taps {
                Some(taps) => {
                    for &cell in &out.cells {
                        taps.each(
                            cell,
                            #[inline(always)]
                            |source| need.add(source),
                        );
                    }
                }
                None => out
                    .cells
                    .iter()
                    .for_each(|&cell| need.add(pointwise::source(size, out.size, cell))),
            });
        }
        self.fields[step.outputs[0]] = Some(out);
    }

    fn compute(&mut self, step: &Step, op: &FieldOp, taps: Option<&Taps>) -> Result<()> {
        let mut field = self.fields[step.outputs[0]].take().expect("it was measured");
        if let (FieldOp::Conv(_), Some(input)) = (op, &mut self.fields[step.inputs[0]]) {
            input.share_equals(self.worst_case);
        }
        let (out, input) = (&mut field, |index: usize| self.field(step.inputs[index]));
        match (op, taps) {
            (FieldOp::Conv(conv), Some(taps)) => {
                conv::convolve(conv, taps, self.blob, input(0), out, self.worst_case)
            }
            (_, Some(taps)) => out.open().for_each(|(cell, floats)| {
                taps.each(cell, |source| floats.copy_from_slice(input(0).at(source)))
            }),
            (FieldOp::Spread, _) => out.spread(self.tensor(step.inputs[0]))?,
            (FieldOp::Unary(op), _) => pointwise::unary(*op, input(0), out),
            (FieldOp::Binary(op), _) => pointwise::binary(*op, input(0), input(1), out),
            (FieldOp::Concat, _) => {
                pointwise::channels(&Vec::from_iter((0..step.inputs.len()).map(input)), 0, out)
            }
            (FieldOp::Channels(start, end), _) => pointwise::channels(
                &[input(0)],
                clamp(*start, *end, input(0).size.channels).start,
                out,
            ),
            (FieldOp::Softmax { log }, _) => pointwise::softmax(*log, input(0), out),
            (FieldOp::Pool { max }, _) => pointwise::pool(*max, input(0), out),
            (FieldOp::Conv(_) | FieldOp::View(_), None) => unreachable!("these have taps"),
        }
        self.fields[step.outputs[0]] = Some(field);
        self.release(step);
        Ok(())
    }

    fn read(&self, output: &Output, points: Option<Vec<i32>>) -> Result<Tensor> {
        let Some(cells) = points else {
            return self.tensor(output.value).cast(output.dtype.parse()?);
        };
        let field = self.field(output.value);
        let floats = cells.iter().flat_map(|&cell| &field.at(cell)[..field.size.channels]);
        let data = Vec::from_iter(floats.flat_map(|float| float.to_le_bytes()));
        Tensor::new(Dtype::F32, vec![cells.len(), field.size.channels], data)?
            .cast(output.dtype.parse()?)
    }
}
