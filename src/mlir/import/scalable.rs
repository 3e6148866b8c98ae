//! Scalable vectors. Each is a vector whose sizes are multiples of one unknown number, `vscale`.

use super::Importer;
use crate::{
    ir::{Expr, Flags, Op, Scalar, Type, Value},
    mlir::api::{self, Operation, prelude::*},
};

impl Importer {
    /// One more than an unknown number of 32 bits, which covers each value that LLVM allows.
    pub fn vscale(&mut self) -> Value {
        if let Some(known) = self.cache.vscale {
            return known;
        }
        let outer = (std::mem::take(&mut self.statements), self.speculatable.take());
        let unknown = self.pure("vscale", &[], Type::Scalar(Scalar::Int(32)));
        let (fewer, one) =
            (self.resize(unknown, Op::ExtU, Scalar::Index), self.integer(1, Scalar::Index));
        let vscale = self.binary(Op::Add, Flags::empty(), fewer, one);
        self.prologue.append(&mut self.statements);
        (self.statements, self.speculatable) = outer;
        *self.cache.vscale.insert(vscale)
    }

    /// The sizes of a scalable vector, once [`vscale`](Self::vscale) has been asked for.
    pub fn scaled_sizes(&self, ty: api::Type) -> Option<Vec<Expr>> {
        let vscale = Expr::leaf(self.cache.vscale?);
        let size = |(axis, least): (usize, Option<i64>)| match ty.scales(axis) {
            true => Some(vscale.clone() * i128::from(least?)),
            false => least.map(Expr::constant),
        };
        ty.is_scalable().then(|| ty.shape().into_iter().enumerate().map(size).collect())?
    }

    /// Says that a scalable vector has the sizes of its type, wherever it came from.
    pub fn note_scaled(&mut self, vector: Value, ty: api::Type) {
        if self.type_of(vector).is_value_buffer() && ty.is_scalable() {
            self.vscale();
            let (found, stated) = (self.sizes(vector), self.scaled_sizes(ty).expect("it scales"));
            self.require_same_sizes(&found, &stated);
            self.known.sizes.insert(vector, stated);
        }
    }

    /// Whether the rule for `op` takes vectors of any size.
    pub fn admits_scalable(&mut self, op: Operation) -> bool {
        let admits =
            ["arith.", "math.", "ub.", "vector."].iter().any(|it| op.name().starts_with(it));
        if admits {
            self.vscale();
        }
        admits
    }
}
