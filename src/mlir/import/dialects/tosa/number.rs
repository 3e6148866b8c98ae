//! The arithmetic that the specification's ops share.

pub use super::super::arith::literal;

use super::{super::arith::float_comparison, *};

/// A step of an accumulation of floats. Its order and its precision are open, and so is the sign
/// of a sum of zeros.
pub const ACCUMULATES: Flags =
    Flags::ACCUMULATES.union(Flags::UNORDERED).union(Flags::UNSETTLED).union(Flags::NSZ);

pub fn plain(this: &mut Importer, op: Op, left: Value, right: Value) -> Value {
    this.binary(op, Flags::empty(), left, right)
}

/// An op on an integer and a constant.
pub fn with(this: &mut Importer, op: Op, left: Value, right: i128) -> Value {
    let right = this.integer(right, this.scalar_type(left));
    plain(this, op, left, right)
}

pub fn select(this: &mut Importer, cond: Value, then: Value, otherwise: Value) -> Value {
    this.scalar(Op::Select, Flags::empty(), &[cond, then, otherwise], this.scalar_type(then))
}

/// Compares two floats, with outcomes as for [`float_comparison`].
pub fn compare(this: &mut Importer, left: Value, outcomes: &str, right: Value) -> Value {
    this.scalar(float_comparison(outcomes), Flags::empty(), &[left, right], Scalar::BOOL)
}

/// That a float compares in this way with a constant.
pub fn holds(this: &mut Importer, left: Value, outcomes: &str, right: f64) -> Cond {
    let left = this.promoted(left);
    let right = literal(this, right, this.scalar_type(left));
    Cond::truth(compare(this, left, outcomes, right))
}

/// The least and the greatest signed value of an integer type.
pub fn limits(ty: Scalar) -> [i128; 2] {
    [-1 << (ty.width() - 1), !(-1 << (ty.width() - 1))]
}

pub fn between(value: Expr, [least, greatest]: [i128; 2]) -> Cond {
    (value - least).within(greatest - least + 1)
}

pub fn require_fit(this: &mut Importer, exact: Expr, ty: Scalar) {
    this.require(between(exact, limits(ty)), "an integer overflows");
}

/// `Add` or `Sub` of two numbers. Integers must not overflow.
pub fn checked(this: &mut Importer, op: Op, left: Value, right: Value) -> Value {
    let ty = this.scalar_type(left);
    if ty.is_float() {
        return plain(this, if op == Op::Add { Op::AddF } else { Op::SubF }, left, right);
    }
    let sign = if op == Op::Add { 1 } else { -1 };
    require_fit(this, this.expr(left) + this.expr(right) * sign, ty);
    // The flag tells the same to a method that sees values without the requirements round them.
    this.scalar(op, Flags::NSW, &[left, right], ty)
}

/// A product that goes into a sum. One of floats may be kept in a higher precision.
pub fn term(this: &mut Importer, left: Value, right: Value) -> Value {
    match this.scalar_type(left) {
        Scalar::Float(_) => this.binary(Op::MulF, Flags::UNSETTLED, left, right),
        _ => plain(this, Op::Mul, left, right),
    }
}

/// The next value of a running sum.
pub fn accumulate(this: &mut Importer, sum: Value, term: Value) -> Value {
    match this.scalar_type(sum) {
        Scalar::Float(_) => this.binary(Op::AddF, ACCUMULATES, sum, term),
        _ => checked(this, Op::Add, sum, term),
    }
}

/// A minimum or a maximum. TOSA does not tell the two zeros apart there.
pub fn extreme(this: &mut Importer, op: Op, left: Value, right: Value) -> Value {
    let flags = if this.scalar_type(left).is_float() { Flags::NSZ } else { Flags::empty() };
    this.binary(op, flags, left, right)
}

/// A signed integer, held to a range and then cut to a type.
pub fn saturate(this: &mut Importer, value: Value, range: [i128; 2], ty: Scalar) -> Value {
    let raised = with(this, Op::MaxS, value, range[0]);
    let clipped = with(this, Op::MinS, raised, range[1]);
    this.resize(clipped, Op::ExtS, ty)
}

/// A signed integer as another, or a float as another. `flags` go on a rounding.
pub fn convert(this: &mut Importer, value: Value, to: Scalar, flags: Flags) -> Option<Value> {
    let from = this.scalar_type(value);
    Some(match (from.is_float(), to.is_float()) {
        (false, false) => this.resize(value, Op::ExtS, to),
        _ if from == to => value,
        (true, true) if from.width() < to.width() => {
            this.scalar(Op::ExtF, Flags::empty(), &[value], to)
        }
        (true, true) => {
            // Of two formats with one width, neither holds all values of the other.
            let is_peer = from.width() == to.width();
            let wide =
                if is_peer { widen(this, value, Scalar::Float(FloatFormat::F32))? } else { value };
            this.scalar(Op::TruncF(Rounding::NearestEven), flags, &[wide], to)
        }
        _ => return None,
    })
}

/// A number in a type that holds all the values of its own.
pub fn widen(this: &mut Importer, value: Value, to: Scalar) -> Option<Value> {
    let from = this.scalar_type(value);
    (from == to || from.width() < to.width()).then_some(())?;
    convert(this, value, to, Flags::empty())
}

/// A number in a wider type, less its zero point.
pub fn centered(this: &mut Importer, value: Value, zero_point: Value, ty: Scalar) -> Option<Value> {
    let wide = widen(this, value, ty)?;
    let own = this.scalar_type(zero_point);
    if zero_point == this.integer(0, own) {
        return Some(wide);
    }
    // The difference then cannot overflow.
    (this.scalar_type(value).width().max(own.width()) < ty.width()).then_some(())?;
    let zero_point = widen(this, zero_point, ty)?;
    Some(plain(this, Op::Sub, wide, zero_point))
}
