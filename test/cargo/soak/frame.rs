//! The memory of one native run: a slot for each argument, then one for each result.
//!
//! A driver in the llvm dialect calls a function on a frame. So it calls a program alike before and
//! after bufferization or a conversion to llvm.

use crate::{
    input::Input,
    types::{Container, Datum, Element, Signature, Type},
};
use itertools::Itertools;

/// What a run leaves: its results, then the buffers that are arguments of the source.
pub type Observed = Vec<Datum>;

pub struct Frame<'a> {
    signature: &'a Signature,
    input: &'a Input,
    /// Where each slot starts, and the last one ends.
    offsets: Vec<usize>,
}

impl<'a> Frame<'a> {
    pub fn new(signature: &'a Signature, input: &'a Input) -> Frame<'a> {
        let mut offsets = vec![0];
        for ty in input.arguments.iter().map(|datum| &datum.ty).chain(&signature.results) {
            offsets.push(offsets[offsets.len() - 1] + bytes(ty).next_multiple_of(16));
        }
        Frame { signature, input, offsets }
    }

    pub fn size(&self) -> usize {
        self.offsets[self.offsets.len() - 1]
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.size()];
        for (Datum { ty, cells }, offset) in self.input.arguments.iter().zip(&self.offsets) {
            for (bits, position) in cells.iter().zip(positions(ty)) {
                let cell =
                    &mut bytes[offset + position / 8..][..ty.element.width().div_ceil(8) as usize];
                let shifted = (bits << (position % 8)).to_le_bytes();
                cell.iter_mut().zip(shifted).for_each(|(byte, part)| *byte |= part);
            }
        }
        bytes
    }

    pub fn observe(&self, bytes: &[u8]) -> Observed {
        let Input { arguments, buffers } = self.input;
        let results = self.signature.results.iter().zip(&self.offsets[arguments.len()..]);
        let buffers = arguments.iter().zip(buffers).map(|(it, at)| (&it.ty, &self.offsets[*at]));
        let datum = |(ty, offset): (&Type, &usize)| {
            let cell = |position: usize| {
                let cell =
                    &bytes[offset + position / 8..][..ty.element.width().div_ceil(8) as usize];
                let bits = cell.iter().rfold(0, |bits, byte| bits << 8 | u64::from(*byte));
                ty.element.observed(bits >> (position % 8))
            };
            Datum { ty: ty.clone(), cells: positions(ty).map(cell).collect() }
        };
        results.chain(buffers.filter(|(ty, _)| ty.is_buffer())).map(datum).collect()
    }

    /// The body of a function of `%f` and `%frame`.
    pub fn driver(&self) -> String {
        let slot = |(at, offset)| {
            format!(
                "%slot{at} = llvm.getelementptr %frame[{offset}] : (!llvm.ptr) -> !llvm.ptr, i8"
            )
        };
        let mut lines = self.offsets.iter().enumerate().map(slot).collect_vec();
        let (mut operands, mut numbers) = (Vec::new(), Vec::new());
        for (Datum { ty, .. }, at) in self.input.arguments.iter().zip(&self.input.buffers) {
            if has_descriptor(ty) {
                let sizes = ty.sizes();
                let strides = (1..=sizes.len()).map(|axis| sizes[axis..].iter().product());
                let fields = [vec![0], sizes.clone(), strides.collect()].concat();
                operands.extend(vec![(format!("%slot{at}"), "!llvm.ptr".to_owned()); 2]);
                operands.extend(fields.iter().map(|it| (format!("%n{it}"), "i64".to_owned())));
                numbers.extend(fields);
            } else {
                let ty = lowered(ty);
                lines.push(format!("%v{at} = llvm.load %slot{at} {UNALIGNED} : !llvm.ptr -> {ty}"));
                operands.push((format!("%v{at}"), ty));
            }
        }
        let results = &self.signature.results;
        let (name, returned) = match &results[..] {
            [] => ("", "()".to_owned()),
            [only] => ("%r0 =", lowered(only)),
            _ => ("%all =", format!("!llvm.struct<({})>", results.iter().map(lowered).join(", "))),
        };
        let (names, types): (Vec<_>, Vec<_>) = operands.into_iter().unzip();
        let (names, types) = (names.join(", "), types.join(", "));
        lines.push(format!("{name} llvm.call %f({names}) : !llvm.ptr, ({types}) -> {returned}"));
        for (at, result) in results.iter().enumerate() {
            let (ty, slot) = (lowered(result), self.input.arguments.len() + at);
            if results.len() > 1 {
                lines.push(format!("%r{at} = llvm.extractvalue %all[{at}] : {returned}"));
            }
            if has_descriptor(result) {
                numbers.push(bytes(result));
                lines.push(format!(
                    "%cells{at} = llvm.extractvalue %r{at}[1] : {ty}
                     \"llvm.intr.memcpy\"(%slot{slot}, %cells{at}, %n{}) <{{isVolatile = false}}>
                         : (!llvm.ptr, !llvm.ptr, i64) -> ()",
                    bytes(result)
                ));
            } else {
                lines.push(format!("llvm.store %r{at}, %slot{slot} {UNALIGNED} : {ty}, !llvm.ptr"));
            }
        }
        lines.push(format!("llvm.return %slot{} : !llvm.ptr", self.offsets.len() - 1));
        let number = |it| format!("%n{it} = llvm.mlir.constant({it} : i64) : i64");
        numbers.into_iter().unique().map(number).chain(lines).join("\n")
    }
}

const UNALIGNED: &str = "{alignment = 1 : i64}";

fn has_descriptor(ty: &Type) -> bool {
    matches!(ty.container, Container::Tensor | Container::Memref)
}

fn lowered(ty: &Type) -> String {
    let element = if ty.element == Element::Index { Element::Integer(64) } else { ty.element };
    let sizes = ty.sizes();
    match (ty.container, sizes.len()) {
        (Container::Scalar, _) => element.to_string(),
        (Container::Complex, _) => format!("!llvm.struct<({element}, {element})>"),
        (Container::Vector, _) => {
            let (lanes, rows) = sizes.split_last().unwrap_or((&1, &[]));
            let row = format!("vector<{lanes}x{element}>");
            rows.iter().rfold(row, |row, size| format!("!llvm.array<{size} x {row}>"))
        }
        (_, 0) => "!llvm.struct<(ptr, ptr, i64)>".into(),
        (_, rank) => {
            format!("!llvm.struct<(ptr, ptr, i64, array<{rank} x i64>, array<{rank} x i64>)>")
        }
    }
}

/// The cells in a row, and the bits from one cell and from one row to the next. The rows of a
/// vector are packed, and then padded to a power of two.
fn layout(ty: &Type) -> (usize, usize, usize) {
    let width = ty.element.width() as usize;
    if ty.container != Container::Vector {
        return (1, 0, width.max(8));
    }
    let lanes = ty.sizes().pop().unwrap_or(1);
    (lanes, width, (lanes * width).max(8).next_power_of_two())
}

/// The first bit of each cell.
fn positions(ty: &Type) -> impl Iterator<Item = usize> {
    let (lanes, lane, row) = layout(ty);
    (0..ty.cells()).map(move |cell| cell / lanes * row + cell % lanes * lane)
}

fn bytes(ty: &Type) -> usize {
    let (lanes, _, row) = layout(ty);
    ty.cells() / lanes * row / 8
}
