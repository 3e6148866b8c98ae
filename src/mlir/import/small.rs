//! Arithmetic on the floats of 8 bits and fewer, which the core language only converts.
//!
//! `f32` has more than twice their digits, so a sum, a product, a quotient or a root that is
//! rounded to it first is still rounded as if once. For `fma` that takes `f64`.

use super::Importer;
use crate::ir::{Flags, FloatFormat, Kind, Op, Rounding, Scalar, Type, Value};

const SINGLE: Scalar = Scalar::Float(FloatFormat::F32);

impl Importer {
    /// A small float as an `f32`. Any other scalar stays as it is.
    pub fn promoted(&mut self, x: Value) -> Value {
        match self.scalar_type(x).small() {
            Some(_) => self.converted(Op::ExtF, Flags::empty(), x, SINGLE),
            None => x,
        }
    }

    /// Whether an op must be done [by promotion](Self::by_promotion).
    pub fn needs_promotion(&self, op: Op, operands: &[Value], ty: Scalar) -> bool {
        let mut types = operands.iter().filter_map(|x| self.type_of(*x).scalar()).chain([ty]);
        !matches!(op, Op::Select | Op::Bitcast) && types.any(|ty| ty.small().is_some())
    }

    pub fn by_promotion(&mut self, op: Op, flags: Flags, operands: &[Value], ty: Scalar) -> Value {
        if op == Op::ExtF && ty == SINGLE {
            return self.converted(op, flags, operands[0], ty);
        }
        if matches!(op, Op::ExtF | Op::TruncF(_)) {
            let mut x = self.promoted(operands[0]);
            if self.scalar_type(x).width() < SINGLE.width() {
                x = self.converted(Op::ExtF, Flags::empty(), x, SINGLE);
            }
            // A format with more bits may have less range.
            let rounds = op == Op::ExtF && ty.width() < SINGLE.width();
            let op = if rounds { Op::TruncF(Rounding::NearestEven) } else { op };
            return self.converted(op, flags, x, ty);
        }
        let mut operands = Vec::from_iter(operands.iter().map(|x| self.promoted(*x)));
        let Some(format) = ty.small() else { return self.scalar(op, flags, &operands, ty) };
        if format.is_scale() {
            // It has no zero from which a sum could start.
            return self.unspecified(&format!("{op:?} {flags:?}"), &operands, Type::Scalar(ty));
        }
        let wide = if op == Op::Fma { Scalar::Float(FloatFormat::F64) } else { SINGLE };
        if op == Op::Fma {
            operands.iter_mut().for_each(|x| *x = self.resize(*x, Op::ExtF, wide));
        }
        let result = self.scalar(op, flags, &operands, wide);
        self.converted(Op::TruncF(Rounding::NearestEven), flags & Flags::PROMISES, result, ty)
    }

    fn converted(&mut self, op: Op, flags: Flags, x: Value, ty: Scalar) -> Value {
        self.define(Kind::Scalar { op, flags, operands: [x][..].into() }, Type::Scalar(ty))
    }
}
