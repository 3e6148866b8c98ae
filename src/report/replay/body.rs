//! Writes the ops of a function.

use crate::ir::{Bits, Scalar};
use itertools::Itertools;

#[derive(Default)]
pub struct Body {
    text: String,
    depth: usize,
    values: usize,
}

impl Body {
    /// `header` reads like `func.func @f()`.
    pub fn finish(self, header: &str) -> String {
        format!("{header} {{\n{}}}\n", self.text)
    }

    pub fn line(&mut self, op: impl AsRef<str>) {
        self.text += &format!("{}{}\n", "  ".repeat(self.depth + 1), op.as_ref());
    }

    /// Gives the name of the op's result.
    pub fn define(&mut self, op: impl AsRef<str>) -> String {
        self.define_all(1, op).remove(0)
    }

    pub fn define_all(&mut self, count: usize, op: impl AsRef<str>) -> Vec<String> {
        let names = Vec::from_iter((0..count).map(|_| self.name()));
        let equals = if names.is_empty() { "" } else { " = " };
        self.line(format!("{}{equals}{}", names.join(", "), op.as_ref()));
        names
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

    /// An op such as `return`, which lists its operands and then their types.
    pub fn terminate(&mut self, op: &str, values: &[String], types: &[String]) {
        match values {
            [] => self.line(op),
            _ => self.line(format!("{op} {} : {}", values.join(", "), types.join(", "))),
        }
    }

    /// A nest that visits each point of a box.
    pub fn for_each(&mut self, sizes: &[String], visit: impl FnOnce(&mut Body, &[String])) {
        let mut point = Vec::new();
        for size in sizes {
            let (zero, one, at) = (self.index(0), self.index(1), self.name());
            self.open(format!("scf.for {at} = {zero} to {size} step {one}"));
            point.push(at);
        }
        visit(self, &point);
        sizes.iter().for_each(|_| self.close());
    }

    pub fn index(&mut self, value: i64) -> String {
        self.define(format!("arith.constant {value} : index"))
    }

    pub fn indices(&mut self, values: &[i64]) -> Vec<String> {
        values.iter().map(|&value| self.index(value)).collect()
    }

    /// An op of `arith` on two indices.
    pub fn compute(&mut self, op: &str, left: &str, right: &str) -> String {
        self.define(format!("arith.{op} {left}, {right} : index"))
    }

    /// The number that has these digits, each with its base.
    pub fn linearize(&mut self, digits: &[String], bases: &[String]) -> String {
        let Some((first, rest)) = digits.split_first() else { return self.index(0) };
        rest.iter().zip(&bases[1..]).fold(first.clone(), |number, (digit, base)| {
            let shifted = self.compute("muli", &number, base);
            self.compute("addi", &shifted, digit)
        })
    }

    pub fn delinearize(&mut self, mut number: String, bases: &[String]) -> Vec<String> {
        let mut digits = Vec::new();
        for base in bases.iter().rev() {
            digits.insert(0, self.compute("remui", &number, base));
            number = self.compute("divui", &number, base);
        }
        digits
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

    /// The value with another type that is lowered to the same.
    pub fn recast(&mut self, value: &str, from: &str, to: &str) -> String {
        match from == to {
            true => value.into(),
            false => {
                self.define(format!("builtin.unrealized_conversion_cast {value} : {from} to {to}"))
            }
        }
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

pub fn literal(bits: &Bits, ty: Scalar) -> String {
    match ty {
        Scalar::BOOL => (bits.to_u64() == Some(1)).to_string(),
        Scalar::Float(format) => match format!("{:?}", bits.to_f64(format)) {
            decimal if decimal.contains('.') => decimal,
            _ => format!("{:#X}", bits.unsigned()),
        },
        _ => bits.signed(ty).to_string(),
    }
}
