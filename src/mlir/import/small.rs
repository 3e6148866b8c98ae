//! Arithmetic on the floats of 8 bits and fewer, which the core language only converts.
//!
//! `f32` has more than twice their digits, so a sum, a product, a quotient or a root that is
//! rounded to it first is still rounded as if once. For `fma` that takes `f64`.

use super::{Importer, dialects::float_comparison};
use crate::ir::{Bits, Flags, FloatFormat, Kind, Op, Rounding, Scalar, Type, Value};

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
            return self.rounded(op, flags, x, ty);
        }
        let own = operands;
        let mut operands = Vec::from_iter(own.iter().map(|x| self.promoted(*x)));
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
        let (nearest, promises) = (Op::TruncF(Rounding::NearestEven), flags & Flags::PROMISES);
        if !matches!(op, Op::NegF | Op::AbsF | Op::CopySign) {
            return self.rounded(nearest, promises, result, ty);
        }
        let number = self.converted(nearest, promises, result, ty);
        if !format.has_signed_nans() {
            return number;
        }
        // A conversion may change the bits of a NaN, and these ops change only its sign.
        let ends = [operands[0], operands[operands.len() - 1]];
        let has_nan = self.scalar(float_comparison("?"), promises, &ends, Scalar::BOOL);
        let nan = self.with_sign_bit(op, own, ty);
        self.scalar(Op::Select, Flags::empty(), &[has_nan, nan, number], ty)
    }

    fn with_sign_bit(&mut self, op: Op, operands: &[Value], ty: Scalar) -> Value {
        let (word, plain, top) = (Scalar::Int(ty.width()), Flags::empty(), 1 << (ty.width() - 1));
        let [sign, rest] = [top, top - 1].map(|mask| self.integer(mask, word));
        let bits = Vec::from_iter(operands.iter().map(|x| self.resize(*x, Op::Bitcast, word)));
        let mut result = match op {
            Op::NegF => self.binary(Op::Xor, plain, bits[0], sign),
            _ => self.binary(Op::And, plain, bits[0], rest),
        };
        if let Some(&other) = bits.get(1) {
            let sign = self.binary(Op::And, plain, other, sign);
            result = self.binary(Op::Or, plain, result, sign);
        }
        self.resize(result, Op::Bitcast, ty)
    }

    /// A conversion. It is an unknown function where MLIR's folders and lowerings disagree: of a
    /// value that a scale lacks, and of one that is not finite to a format with only numbers.
    fn rounded(&mut self, op: Op, flags: Flags, x: Value, ty: Scalar) -> Value {
        let (usual, from) = (self.converted(op, flags, x, ty), self.scalar_type(x));
        let (Some(small), Scalar::Float(format)) = (ty.small(), from) else { return usual };
        let (outcomes, operands) = if small.is_scale() {
            let back = self.converted(Op::ExtF, Flags::empty(), usual, SINGLE);
            ("=", [self.resize(back, Op::ExtF, from), x])
        } else if !small.has_nan() {
            let infinity = self.constant(Bits::from_f64(f64::INFINITY, format), from);
            ("<", [self.scalar(Op::AbsF, flags & Flags::PROMISES, &[x], from), infinity])
        } else {
            return usual;
        };
        let is_settled =
            self.scalar(float_comparison(outcomes), Flags::empty(), &operands, Scalar::BOOL);
        let unsettled = self.converted(op, Flags::UNSETTLED, x, ty);
        let open = self.estimated(&format!("{op:?} of {from}"), &[x], unsettled);
        self.scalar(Op::Select, Flags::empty(), &[is_settled, usual, open], ty)
    }

    fn converted(&mut self, op: Op, flags: Flags, x: Value, ty: Scalar) -> Value {
        self.define(Kind::Scalar { op, flags, operands: [x][..].into() }, Type::Scalar(ty))
    }
}
