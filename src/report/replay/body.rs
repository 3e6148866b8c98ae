//! Writes the ops of a function: those that make values, and those that print them.

use crate::{
    ir::{Bits, Scalar},
    mlir::{Container, StatedType},
    refute::{Filling, PATTERN_BASE, points},
};
use itertools::Itertools;

/// A buffer with more cells would take too long to fill.
const CELL_LIMIT: i64 = 1 << 30;

#[derive(Default)]
pub struct Body {
    text: String,
    depth: usize,
    values: usize,
}

/// The name of a value, and its type.
pub type Typed = (String, StatedType);

/// What the cells of a buffer are to hold.
#[derive(Clone, Copy)]
pub enum Cells<'a> {
    Of(&'a Filling),
    /// The name of a value.
    All(&'a str),
}

impl Body {
    pub fn finish(self, header: &str) -> String {
        format!("func.func private {header} {{\n{}}}\n", self.text)
    }

    pub fn line(&mut self, op: impl AsRef<str>) {
        self.text += &format!("{}{}\n", "  ".repeat(self.depth + 1), op.as_ref());
    }

    /// Gives the name of the op's result.
    pub fn define(&mut self, op: impl AsRef<str>) -> String {
        let name = self.name();
        self.line(format!("{name} = {}", op.as_ref()));
        name
    }

    pub fn name(&mut self) -> String {
        self.values += 1;
        format!("%{}", self.values)
    }

    pub fn open(&mut self, op: impl AsRef<str>) {
        self.line(format!("{} {{", op.as_ref()));
        self.depth += 1;
    }

    pub fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    pub fn index(&mut self, value: i64) -> String {
        self.define(format!("arith.constant {value} : index"))
    }

    pub fn constant(&mut self, bits: &Bits, ty: Scalar) -> String {
        let suffix = if ty == Scalar::BOOL { String::new() } else { format!(" : {ty}") };
        self.define(format!("arith.constant {}{suffix}", literal(bits, ty)))
    }

    /// Whether an `i64` has a value.
    pub fn equals(&mut self, number: &str, value: i64) -> String {
        let value = self.define(format!("arith.constant {value} : i64"));
        self.define(format!("arith.cmpi eq, {number}, {value} : i64"))
    }

    /// An `i64` as a scalar of any type.
    pub fn convert(&mut self, number: &str, ty: Scalar) -> String {
        let op = match ty {
            Scalar::Int(64) => return number.into(),
            Scalar::Int(..64) => "trunci",
            Scalar::Int(_) => "extsi",
            Scalar::Index => "index_cast",
            Scalar::Float(_) => "sitofp",
        };
        self.define(format!("arith.{op} {number} : i64 to {ty}"))
    }

    /// A new memref, tensor or vector.
    pub fn buffer(&mut self, ty: &StatedType, shape: &[i64], cells: Cells) -> Option<String> {
        let element = ty.scalar?;
        let dynamic = ty.shape.iter().copied().zip(shape).filter(|(stated, _)| stated.is_none());
        let sizes = dynamic.map(|(_, &size)| self.index(size)).join(", ");
        let count = shape.iter().try_fold(1i64, |cells, &size| cells.checked_mul(size))?;
        (count < CELL_LIMIT).then_some(())?;
        match (ty.container?, cells) {
            (Container::Vector, Cells::All(value)) => {
                Some(self.define(format!("vector.broadcast {value} : {element} to {ty}")))
            }
            (Container::Vector, Cells::Of(filling)) => {
                let element = |at| self.constant(&filling.at(&at), element);
                let elements = points(shape.into()).map(element).join(", ");
                Some(self.define(format!("vector.from_elements {elements} : {ty}")))
            }
            (Container::Tensor, _) => {
                let axis = |size: &Option<i64>| size.map_or("?x".into(), |size| format!("{size}x"));
                let plain = format!("memref<{}{element}>", ty.shape.iter().map(axis).join(""));
                let memref = self.define(format!("memref.alloc({sizes}) : {plain}"));
                self.fill(&memref, &plain, shape.len(), element, cells);
                let op = format!("bufferization.to_tensor {memref} restrict : {plain} to {ty}");
                Some(self.define(op))
            }
            (Container::MemRef, _) => {
                let memref = match ty.has_identity_layout {
                    true => self.define(format!("memref.alloc({sizes}) : {ty}")),
                    false => self.strided(ty, shape, element)?,
                };
                self.fill(&memref, &ty.to_string(), shape.len(), element, cells);
                Some(memref)
            }
        }
    }

    /// Each stride that the type leaves open goes past all the cells that the others reach.
    fn strided(&mut self, ty: &StatedType, shape: &[i64], element: Scalar) -> Option<String> {
        let (mut strides, offset) = ty.strides.clone()?;
        let reach = |strides: &[Option<i64>]| {
            strides.iter().zip(shape).try_fold(1i64, |reach, (stride, size)| {
                let along = stride.unwrap_or(0).checked_mul((size - 1).max(0))?;
                reach.checked_add(along).filter(|_| along >= 0)
            })
        };
        let mut spelled = vec![String::new(); shape.len()];
        for axis in (0..shape.len()).rev() {
            let past = reach(&strides)?;
            spelled[axis] = self.maybe_static(strides[axis], past);
            strides[axis].get_or_insert(past);
        }
        let cells = reach(&strides)?.checked_add(offset.unwrap_or(0))?;
        (0..CELL_LIMIT).contains(&cells).then_some(())?;
        let flat = format!("memref<{cells}x{element}>");
        let memory = self.define(format!("memref.alloc() : {flat}"));
        let axes = ty.shape.iter().zip(shape);
        let sizes = axes.map(|(&stated, &size)| self.maybe_static(stated, size)).join(", ");
        let (offset, strides) = (self.maybe_static(offset, 0), spelled.join(", "));
        let layout = format!("offset: [{offset}], sizes: [{sizes}], strides: [{strides}]");
        Some(self.define(format!("memref.reinterpret_cast {memory} to {layout} : {flat} to {ty}")))
    }

    fn maybe_static(&mut self, stated: Option<i64>, otherwise: i64) -> String {
        stated.map_or_else(|| self.index(otherwise), |stated| stated.to_string())
    }

    pub fn fill(&mut self, memref: &str, ty: &str, rank: usize, element: Scalar, cells: Cells) {
        let [zero, one, base] = [0, 1, PATTERN_BASE as i64].map(|value| self.index(value));
        let mut subscripts = Vec::new();
        for axis in 0..rank {
            let (size, at) = (self.size(memref, ty, axis), self.name());
            self.open(format!("scf.for {at} = {zero} to {size} step {one}"));
            subscripts.push(at);
        }
        let value = match cells {
            Cells::All(value) => value.into(),
            Cells::Of(filling) if filling.pattern.len() == 1 => {
                self.constant(&filling.pattern[0], element)
            }
            Cells::Of(Filling { pattern, .. }) => {
                let number = subscripts.iter().fold(zero, |number, at| {
                    let shifted = self.define(format!("arith.muli {number}, {base} : index"));
                    self.define(format!("arith.addi {shifted}, {at} : index"))
                });
                let length = self.index(pattern.len() as i64);
                let ty = format!("vector<{}x{element}>", pattern.len());
                let position = self.define(format!("arith.remui {number}, {length} : index"));
                let values = pattern.iter().map(|bits| literal(bits, element)).join(", ");
                let values = self.define(format!("arith.constant dense<[{values}]> : {ty}"));
                self.define(format!("vector.extract {values}[{position}] : {element} from {ty}"))
            }
        };
        self.line(format!("memref.store {value}, {memref}[{}] : {ty}", subscripts.join(", ")));
        (0..rank).for_each(|_| self.close());
        let Cells::Of(filling) = cells else { return };
        for (point, bits) in &filling.cells {
            let (value, at) = (self.constant(bits, element), self.subscripts(point));
            self.line(format!("memref.store {value}, {memref}[{at}] : {ty}"));
        }
    }

    fn subscripts(&mut self, point: &[i64]) -> String {
        point.iter().map(|&at| self.index(at)).join(", ")
    }

    fn size(&mut self, buffer: &str, ty: &str, axis: usize) -> String {
        let (axis, dialect) =
            (self.index(axis as i64), if ty.starts_with("tensor") { "tensor" } else { "memref" });
        self.define(format!("{dialect}.dim {buffer}, {axis} : {ty}"))
    }

    pub fn say(&mut self, text: &str) {
        self.line(format!("vector.print str {}", quoted(text)));
    }

    /// Prints a scalar, a cell of a buffer, or else the buffer's sizes.
    pub fn show(&mut self, label: &str, (value, ty): &Typed, at: Option<&[i64]>) -> Option<()> {
        match (ty.container, at) {
            (None, _) => self.show_scalar(label, value, ty.scalar?),
            (Some(Container::Vector), None) => {}
            (Some(_), None) => (0..ty.shape.len()).for_each(|axis| {
                let size = self.size(value, &ty.to_string(), axis);
                self.show_scalar(&format!("{label}, size #{axis}"), &size, Scalar::Index);
            }),
            (Some(container), Some(at)) => {
                let (element, subscripts) = (ty.scalar?, at.iter().join(", "));
                let op = match container {
                    Container::Vector => {
                        format!("vector.extract {value}[{subscripts}] : {element} from {ty}")
                    }
                    Container::Tensor => {
                        format!("tensor.extract {value}[{}] : {ty}", self.subscripts(at))
                    }
                    Container::MemRef => {
                        format!("memref.load {value}[{}] : {ty}", self.subscripts(at))
                    }
                };
                let cell = self.define(op);
                self.show_scalar(&format!("{label}[{subscripts}]"), &cell, element);
            }
        }
        Some(())
    }

    fn show_scalar(&mut self, label: &str, value: &str, ty: Scalar) {
        self.say(&format!("{label} = "));
        match (ty, ty.width()) {
            // Six digits may hide the difference.
            (Scalar::Float(_), width) => {
                self.print(value, ty);
                self.say(", bits ");
                let bits = self.define(format!("arith.bitcast {value} : {ty} to i{width}"));
                self.print(&bits, Scalar::Int(width));
            }
            (Scalar::Index, _) => {
                let signed = self.define(format!("arith.index_cast {value} : index to i64"));
                self.print(&signed, Scalar::Int(64));
            }
            (_, ..=64) => self.print(value, ty),
            (_, width) => (0..width.div_ceil(64)).rev().for_each(|word| {
                let shift = self.constant(&Bits::from(u64::from(word) * 64), ty);
                let shifted = self.define(format!("arith.shrsi {value}, {shift} : {ty}"));
                let low = self.define(format!("arith.trunci {shifted} : {ty} to i64"));
                self.print(&low, Scalar::Int(64));
                self.say(if word > 0 { " : " } else { " in words of 64 bits" });
            }),
        }
        self.say("\n");
    }

    fn print(&mut self, value: &str, ty: Scalar) {
        self.line(format!("vector.print {value} : {ty} punctuation <no_punctuation>"));
    }
}

/// A string literal that holds any text.
pub fn quoted(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    };
    format!("\"{}\"", text.bytes().map(escape).join(""))
}

fn literal(bits: &Bits, ty: Scalar) -> String {
    match ty {
        Scalar::BOOL => (bits.to_u64() == Some(1)).to_string(),
        Scalar::Float(format) => match format!("{:?}", bits.to_f64(format)) {
            decimal if decimal.contains('.') => decimal,
            _ => format!("{:#X}", bits.unsigned()),
        },
        _ => bits.signed(ty).to_string(),
    }
}
