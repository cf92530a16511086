//! ONNX in, a component out. This runs on the author's machine; the graph itself runs only in wasm.

mod constants;
mod link;
mod lower;
mod onnx;
mod recognise;
mod split;
mod weights;

use agon_values::Dtype;
use prost::Message;
use std::collections::BTreeSet;

static RUNNER: &[u8] = include_bytes!("../../guests/runner.wasm");
static RUNNER_WITH_ENGINE: &[u8] = include_bytes!("../../guests/runner-engine.wasm");

/// Why a network cannot be packed.
#[derive(Debug)]
pub struct Flaw {
    pub cause: String,
    pub help: String,
}

impl Flaw {
    fn damaged(why: impl std::fmt::Display) -> Flaw {
        Flaw {
            cause: format!("this is no whole ONNX model: {why}"),
            help: "export it again, as with `torch.onnx.export`, and copy it as a binary file"
                .to_owned(),
        }
    }
}

/// One of a network's inputs or outputs.
#[derive(Debug)]
pub struct Port {
    pub name: String,
    /// `f32` for half precision, which is computed as that.
    pub dtype: Dtype,
    /// `None` for what is not fixed.
    pub shape: Option<Vec<Option<usize>>>,
}

/// An output to compute.
pub struct Wanted {
    pub name: String,
    pub dtype: Dtype,
    /// The input that holds the only points to compute it at, as `i32[N, 2 or more]`.
    pub at: Option<String>,
}

pub struct Network {
    model: onnx::Model,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
}

pub struct Packed {
    pub component: Vec<u8>,
    /// The operators that need the general engine. With none, it is left out.
    pub engine_ops: BTreeSet<String>,
}

impl Network {
    pub fn read(bytes: &[u8]) -> Result<Network, Flaw> {
        let model = onnx::Model::decode(bytes).map_err(Flaw::damaged)?;
        let graph = model
            .graph
            .as_ref()
            .filter(|graph| !graph.outputs.is_empty())
            .ok_or_else(|| Flaw::damaged("it has no graph"))?;
        if let Some(tensor) = graph.initializers.iter().find(|tensor| tensor.is_external) {
            return Err(Flaw {
                cause: format!("the weights `{:.80}` are kept in another file", tensor.name),
                help:
                    "export with `external_data=False`, or run `onnx.save(onnx.load(PATH), PATH)`"
                        .to_owned(),
            });
        }
        let is_fed = |info: &&onnx::ValueInfo| {
            graph.initializers.iter().all(|tensor| tensor.name != info.name)
        };
        let inputs = graph.inputs.iter().filter(is_fed).map(port).collect::<Result<_, _>>()?;
        let outputs = graph.outputs.iter().map(port).collect::<Result<_, _>>()?;
        Ok(Network { model, inputs, outputs })
    }

    /// The same network and outputs always give the same bytes.
    pub fn pack(&self, wanted: &[Wanted]) -> Result<Packed, Flaw> {
        let graph = self.model.graph.as_ref().expect("`read` found it");
        let lower::Lowered { plan, blob, engine_ops } =
            lower::lower(&self.model, graph, &self.inputs, wanted)?;
        let runner = if engine_ops.is_empty() { RUNNER } else { RUNNER_WITH_ENGINE };
        let plan = postcard::to_stdvec(&plan).expect("a plan is plain data");
        Ok(Packed { component: link::link(runner, &plan, &blob), engine_ops })
    }
}

fn port(info: &onnx::ValueInfo) -> Result<Port, Flaw> {
    use Dtype::*;
    let kind = info.kind.as_ref().and_then(|kind| kind.tensor.as_ref());
    let codes = [
        (1, F32),
        (2, U8),
        (3, I8),
        (4, U16),
        (5, I16),
        (6, I32),
        (7, I64),
        (9, Bool),
        (10, F32),
        (11, F64),
        (12, U32),
    ];
    let (_, dtype) = codes
        .into_iter()
        .find(|&(code, _)| kind.is_some_and(|kind| kind.dtype == code))
        .ok_or_else(|| Flaw {
            cause: format!("`{:.80}` is not a tensor of a type that Agon has", info.name),
            help: "cast it to float32 in the network".to_owned(),
        })?;
    let lengths =
        |shape: &onnx::Shape| shape.dims.iter().map(|dim| dim.length?.try_into().ok()).collect();
    Ok(Port {
        name: info.name.clone(),
        dtype,
        shape: kind.and_then(|kind| kind.shape.as_ref()).map(lengths),
    })
}

/// The same engine as the runner's, so what loads here loads there.
fn load(onnx: Vec<u8>) -> Result<rten::Model, Flaw> {
    rten::ModelOptions::with_all_ops().enable_optimization(false).load(onnx).map_err(|error| Flaw {
        cause: format!("the network cannot be run: {:.400}", error.to_string()),
        help: "write that layer with other operators, or export with another opset; docs/networks.md says what runs".to_owned(),
    })
}
