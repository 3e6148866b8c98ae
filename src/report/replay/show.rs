//! Prints what differs.

use super::{
    body::{Body, quoted},
    types::Typed,
};
use crate::ir::{Bits, Scalar};
use itertools::Itertools;

impl Body {
    pub fn say(&mut self, text: &str) {
        self.line(format!("vector.print str {}", quoted(text)));
    }

    /// Prints a scalar, a cell of a buffer, or else the buffer's sizes.
    pub fn show(&mut self, label: &str, value: &Typed, at: Option<&[i64]>) {
        let is_scalar = value.1.as_plain().shape.is_empty();
        let Some(point) = at.or(is_scalar.then_some(&[])) else {
            for (axis, size) in self.holder_sizes(value).iter().enumerate() {
                self.show_scalar(&format!("{label}, size #{axis}"), size, Scalar::Index);
            }
            return;
        };
        let subscripts = self.indices(point);
        let cell = self.read(value, &subscripts);
        let subscripts = at.iter().map(|at| format!("[{}]", at.iter().join(", "))).join("");
        self.show_scalar(&format!("{label}{subscripts}"), &cell, value.1.scalar);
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
