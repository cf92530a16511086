//! A convolution's settings, and its weights in the kernel's order.

use crate::constants::Constants;
use crate::onnx::Node;
use agon_plan::LANES;

pub struct Filter {
    pub kernel: [usize; 2],
    pub strides: [usize; 2],
    pub dilations: [usize; 2],
    /// By rows and columns, before and after.
    pub pads: [[i64; 2]; 2],
    pub channels: [usize; 2],
    pub groups: usize,
    pub weights: Vec<f32>,
    pub bias: Vec<f32>,
}

impl Filter {
    pub fn of(node: &Node, constants: &Constants) -> Option<Filter> {
        let given = constants.get(node.input(1)?)?;
        let [outputs, each, height, width] = given.shape[..] else { return None };
        let pair = |name: &str| match node
            .attribute(name)
            .map_or(&[1, 1][..], |attribute| &attribute.ints)
        {
            &[rows @ 1..=4096, cols @ 1..=4096] => Some([rows as usize, cols as usize]),
            _ => None,
        };
        let (kernel, strides, dilations) = ([height, width], pair("strides")?, pair("dilations")?);
        let groups = usize::try_from(node.int("group", 1))
            .ok()
            .filter(|&groups| groups > 0 && outputs.is_multiple_of(groups))?;
        let mut bias = node
            .input(2)
            .map_or(Some(vec![0.0; outputs]), |name| Some(constants.get(name)?.numbers))?;
        let inputs = each * groups;
        if given.numbers.is_empty()
            || bias.len() != outputs
            || inputs * height * width > u16::MAX.into()
        {
            return None;
        }
        bias.resize(outputs.next_multiple_of(LANES), 0.0);

        let reach = [0, 1].map(|axis| ((kernel[axis] - 1) * dilations[axis]) as i64);
        let pads = match (
            node.text("auto_pad").unwrap_or(b"NOTSET"),
            node.attribute("pads").map_or(&[0; 4][..], |pads| &pads.ints),
        ) {
            (b"NOTSET", pads @ &[top, left, bottom, right])
                if pads.iter().all(|pad| (0..4096).contains(pad)) =>
            {
                [[top, bottom], [left, right]]
            }
            (b"VALID", _) => [[0; 2]; 2],
            (b"SAME_UPPER", _) if strides == [1, 1] => {
                reach.map(|reach| [reach / 2, reach - reach / 2])
            }
            (b"SAME_LOWER", _) if strides == [1, 1] => {
                reach.map(|reach| [reach - reach / 2, reach / 2])
            }
            _ => return None,
        };

        // Groups whose outputs are not whole vectors become one, with zeros between them.
        let (taps, depthwise) = (height * width, groups > 1 && [inputs, outputs] == [groups; 2]);
        let kept = if depthwise || (outputs / groups).is_multiple_of(LANES) { groups } else { 1 };
        let (rows, row) = if depthwise {
            (1, bias.len())
        } else {
            (inputs / kept, (outputs / kept).next_multiple_of(LANES))
        };
        let mut weights = vec![0.0; if depthwise { 1 } else { kept } * taps * rows * row];
        for (index, &weight) in given.numbers.iter().enumerate() {
            let (output, tap) = (index / taps / each, index % taps);
            let input = output / (outputs / groups) * each + index / taps % each;
            let group = if depthwise { 0 } else { output / (outputs / kept) };
            weights[((group * taps + tap) * rows + input % rows) * row + output - group * row] =
                weight as f32;
        }
        let bias = bias.into_iter().map(|bias| bias as f32).collect();
        Some(Filter {
            kernel,
            strides,
            dilations,
            pads,
            channels: [inputs, outputs],
            groups: kept,
            weights,
            bias,
        })
    }
}
