//! The `math` dialect.

use super::{
    arith::{float_comparison, literal},
    prelude::*,
};
use MathFunction::*;

pub const OPS: Table = &[
    ("absi", Rule::Scalar(Op::AbsI)),
    ("ctlz", Rule::Scalar(Op::Ctlz)),
    ("cttz", Rule::Scalar(Op::Cttz)),
    ("ctpop", Rule::Scalar(Op::Ctpop)),
    ("absf", Rule::Scalar(Op::AbsF)),
    ("copysign", Rule::Scalar(Op::CopySign)),
    ("sqrt", Rule::Scalar(Op::Sqrt)),
    ("fma", Rule::Scalar(Op::Fma)),
    ("ceil", Rule::Scalar(Op::Round(Rounding::Up))),
    ("floor", Rule::Scalar(Op::Round(Rounding::Down))),
    ("round", Rule::Scalar(Op::Round(Rounding::NearestAway))),
    ("roundeven", Rule::Scalar(Op::Round(Rounding::NearestEven))),
    ("trunc", Rule::Scalar(Op::Round(Rounding::TowardZero))),
    ("isnan", Rule::Lanes(|this, op, x| Some(vec![compare(this, op, x[0], "?", INFINITY)?]))),
    ("isinf", Rule::Lanes(|this, op, x| Some(vec![compare(this, op, x[0], "=", INFINITY)?]))),
    ("isfinite", Rule::Lanes(|this, op, x| Some(vec![compare(this, op, x[0], "<", INFINITY)?]))),
    ("isnormal", Rule::Lanes(is_normal)),
    ("acos", Rule::Scalar(Op::Math(Acos))),
    ("acosh", Rule::Scalar(Op::Math(Acosh))),
    ("asin", Rule::Scalar(Op::Math(Asin))),
    ("asinh", Rule::Scalar(Op::Math(Asinh))),
    ("atan", Rule::Scalar(Op::Math(Atan))),
    ("atan2", Rule::Scalar(Op::Math(Atan2))),
    ("atanh", Rule::Scalar(Op::Math(Atanh))),
    ("cbrt", Rule::Scalar(Op::Math(Cbrt))),
    ("cos", Rule::Scalar(Op::Math(Cos))),
    ("cosh", Rule::Scalar(Op::Math(Cosh))),
    ("erf", Rule::Scalar(Op::Math(Erf))),
    ("erfc", Rule::Scalar(Op::Math(Erfc))),
    ("exp", Rule::Scalar(Op::Math(Exp))),
    ("exp2", Rule::Scalar(Op::Math(Exp2))),
    ("expm1", Rule::Scalar(Op::Math(ExpM1))),
    ("fpowi", Rule::Scalar(Op::Math(FPowI))),
    ("ipowi", Rule::Lanes(integer_power)),
    ("log", Rule::Scalar(Op::Math(Log))),
    ("log10", Rule::Scalar(Op::Math(Log10))),
    ("log1p", Rule::Scalar(Op::Math(Log1p))),
    ("log2", Rule::Scalar(Op::Math(Log2))),
    ("powf", Rule::Scalar(Op::Math(PowF))),
    ("rsqrt", Rule::Scalar(Op::Math(Rsqrt))),
    ("sin", Rule::Scalar(Op::Math(Sin))),
    ("sincos", Rule::Lanes(sincos)),
    ("sinh", Rule::Scalar(Op::Math(Sinh))),
    ("tan", Rule::Scalar(Op::Math(Tan))),
    ("tanh", Rule::Scalar(Op::Math(Tanh))),
];

const INFINITY: f64 = f64::INFINITY;

/// Compares the magnitude of `x` with a constant. Only the magnitude carries the flags of `op`,
/// since `ninf` on a comparison with infinity would always be poison.
fn compare(
    this: &mut Importer,
    op: Operation,
    x: Value,
    outcomes: &str,
    bound: f64,
) -> Option<Value> {
    let (flags, x) = (this.flags(op)?, this.promoted(x));
    let ty = this.scalar_type(x);
    let operands = [this.scalar(Op::AbsF, flags, &[x], ty), literal(this, bound, ty)];
    Some(this.scalar(float_comparison(outcomes), Flags::empty(), &operands, Scalar::BOOL))
}

fn is_normal(this: &mut Importer, op: Operation, lanes: &[Value]) -> Imported {
    let Scalar::Float(format) = this.scalar_type(lanes[0]) else { return None };
    let large = compare(this, op, lanes[0], ">=", format.least_normal())?;
    let finite = compare(this, op, lanes[0], "<", INFINITY)?;
    Some(vec![this.binary(Op::And, Flags::empty(), large, finite)])
}

/// Zero to a negative power is poison here, and one of upstream's lowerings divides by zero.
fn integer_power(this: &mut Importer, op: Operation, lanes: &[Value]) -> Imported {
    let zero = this.integer(0, this.scalar_type(lanes[0]));
    let tests = [(IntPredicate::Ne, lanes[0]), (IntPredicate::Sge, lanes[1])];
    let has_value = tests.map(|(predicate, x)| Cond::truth(this.compare(predicate, x, zero)));
    this.note_ambiguity(Ambiguity::Defined(Cond::any(has_value)));
    this.lane(op, Op::Math(IPowI), lanes)
}

fn sincos(this: &mut Importer, op: Operation, lanes: &[Value]) -> Imported {
    Some([this.lane(op, Op::Math(Sin), lanes)?, this.lane(op, Op::Math(Cos), lanes)?].concat())
}
