//! The parts of ONNX's protobuf messages that a network needs, with their field numbers.

use prost::Message;

pub const FLOAT: i32 = 1;
pub const FLOAT16: i32 = 10;
pub const DOUBLE: i32 = 11;

#[derive(Clone, PartialEq, Message)]
pub struct Model {
    #[prost(int64, optional, tag = 1)]
    pub ir_version: Option<i64>,
    #[prost(message, optional, tag = 7)]
    pub graph: Option<Graph>,
    #[prost(message, repeated, tag = 8)]
    pub opsets: Vec<Opset>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Opset {
    #[prost(string, optional, tag = 1)]
    pub domain: Option<String>,
    #[prost(int64, tag = 2)]
    pub version: i64,
}

#[derive(Clone, PartialEq, Message)]
pub struct Graph {
    #[prost(message, repeated, tag = 1)]
    pub nodes: Vec<Node>,
    #[prost(message, repeated, tag = 5)]
    pub initializers: Vec<Tensor>,
    #[prost(message, repeated, tag = 11)]
    pub inputs: Vec<ValueInfo>,
    #[prost(message, repeated, tag = 12)]
    pub outputs: Vec<ValueInfo>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Node {
    /// An empty name is an optional input or output that is left out.
    #[prost(string, repeated, tag = 1)]
    pub inputs: Vec<String>,
    #[prost(string, repeated, tag = 2)]
    pub outputs: Vec<String>,
    #[prost(string, tag = 3)]
    pub name: String,
    #[prost(string, tag = 4)]
    pub op: String,
    #[prost(message, repeated, tag = 5)]
    pub attributes: Vec<Attribute>,
    #[prost(string, tag = 7)]
    pub domain: String,
}

#[derive(Clone, PartialEq, Message)]
pub struct Attribute {
    #[prost(string, tag = 1)]
    pub name: String,
    #[prost(float, optional, tag = 2)]
    pub float: Option<f32>,
    #[prost(int64, optional, tag = 3)]
    pub int: Option<i64>,
    #[prost(bytes = "vec", optional, tag = 4)]
    pub text: Option<Vec<u8>>,
    #[prost(message, optional, tag = 5)]
    pub tensor: Option<Tensor>,
    #[prost(message, optional, tag = 6)]
    pub graph: Option<Graph>,
    #[prost(float, repeated, packed = false, tag = 7)]
    pub floats: Vec<f32>,
    #[prost(int64, repeated, packed = false, tag = 8)]
    pub ints: Vec<i64>,
    #[prost(bytes = "vec", repeated, tag = 9)]
    pub texts: Vec<Vec<u8>>,
    #[prost(int32, optional, tag = 20)]
    pub kind: Option<i32>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Tensor {
    #[prost(int64, repeated, packed = false, tag = 1)]
    pub dims: Vec<i64>,
    #[prost(int32, tag = 2)]
    pub dtype: i32,
    #[prost(float, repeated, tag = 4)]
    pub floats: Vec<f32>,
    #[prost(int32, repeated, tag = 5)]
    pub ints: Vec<i32>,
    #[prost(int64, repeated, tag = 7)]
    pub longs: Vec<i64>,
    #[prost(string, tag = 8)]
    pub name: String,
    #[prost(bytes = "vec", optional, tag = 9)]
    pub raw: Option<Vec<u8>>,
    #[prost(double, repeated, tag = 10)]
    pub doubles: Vec<f64>,
    #[prost(bool, tag = 14)]
    pub is_external: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct ValueInfo {
    #[prost(string, tag = 1)]
    pub name: String,
    #[prost(message, optional, tag = 2)]
    pub kind: Option<Type>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Type {
    #[prost(message, optional, tag = 1)]
    pub tensor: Option<TensorType>,
}

#[derive(Clone, PartialEq, Message)]
pub struct TensorType {
    #[prost(int32, tag = 1)]
    pub dtype: i32,
    #[prost(message, optional, tag = 2)]
    pub shape: Option<Shape>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Shape {
    #[prost(message, repeated, tag = 1)]
    pub dims: Vec<Dim>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Dim {
    #[prost(int64, optional, tag = 1)]
    pub length: Option<i64>,
    #[prost(string, optional, tag = 2)]
    pub name: Option<String>,
}

impl Model {
    /// A model of these nodes, with the initializers that they read.
    pub fn part(&self, nodes: Vec<Node>, inputs: &[&str], outputs: &[&str]) -> Vec<u8> {
        let read = std::collections::BTreeSet::from_iter(
            nodes.iter().flat_map(Node::reads).chain(outputs.iter().copied()),
        );
        let all = self.graph.iter().flat_map(|graph| &graph.initializers);
        let initializers =
            all.filter(|tensor| read.contains(tensor.name.as_str())).cloned().collect();
        let [inputs, outputs] = [inputs, outputs].map(|names| {
            names.iter().map(|&name| ValueInfo { name: name.to_owned(), kind: None }).collect()
        });
        let graph = Some(Graph { nodes, initializers, inputs, outputs });
        Model { graph, ir_version: self.ir_version, opsets: self.opsets.clone() }.encode_to_vec()
    }
}

impl Node {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    pub fn int(&self, name: &str, default: i64) -> i64 {
        self.attribute(name).and_then(|attribute| attribute.int).unwrap_or(default)
    }

    pub fn float(&self, name: &str, default: f32) -> f32 {
        self.attribute(name).and_then(|attribute| attribute.float).unwrap_or(default)
    }

    pub fn text(&self, name: &str) -> Option<&[u8]> {
        self.attribute(name)?.text.as_deref()
    }

    pub fn input(&self, index: usize) -> Option<&str> {
        self.inputs.get(index).map(String::as_str).filter(|name| !name.is_empty())
    }

    /// Its inputs, and whatever the bodies of a branch or a loop name.
    pub fn reads(&self) -> Vec<&str> {
        let bodies = self.attributes.iter().flat_map(|attribute| &attribute.graph);
        let inner = bodies.flat_map(|body| {
            body.nodes
                .iter()
                .flat_map(Node::reads)
                .chain(body.outputs.iter().map(|output| output.name.as_str()))
        });
        self.inputs
            .iter()
            .map(String::as_str)
            .filter(|name| !name.is_empty())
            .chain(inner)
            .collect()
    }

    /// How a message names it.
    pub fn title(&self) -> String {
        let name = if self.name.is_empty() {
            self.outputs.first().unwrap_or(&self.name)
        } else {
            &self.name
        };
        format!("the {:.40} node `{name:.80}`", self.op)
    }
}
