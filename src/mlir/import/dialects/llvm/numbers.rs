//! Remembers how sizes, strides and offsets are computed.

use crate::mlir::import::dialects::prelude::*;

/// How many ops deep a number is written out.
const MAX_DEPTH: usize = 16;

/// The definition of a 64-bit integer.
#[derive(Clone)]
pub enum Number {
    /// The low bits of this.
    Affine(Expr),
    Sum([Value; 2], Flags),
    Product([Value; 2], Flags),
}

pub fn arithmetic(this: &mut Importer, op: Operation, scalar: Op, lanes: &[Value]) -> Imported {
    let (flags, operands) = (this.flags(op)?, [lanes[0], lanes[1]]);
    let ty = this.scalar_type(lanes[0]);
    let constants = operands.map(|it| this.expr(it).as_constant().filter(|it| *it >= 0));
    if let [Some(a), Some(b)] = constants {
        let exact = match scalar {
            Op::Add => a + b,
            Op::Sub => a - b,
            _ => a * b,
        };
        if exact >= 0 && Interval::of(ty).contains(Interval::point(exact)) {
            return Some(vec![this.integer(exact, ty)]);
        }
    }
    let result = this.lane(op, scalar, lanes)?;
    let number = match scalar {
        Op::Add => Some(Number::Sum(operands, flags)),
        Op::Mul => Some(Number::Product(operands, flags)),
        _ => None,
    };
    this.lowered.numbers.extend(number.filter(|_| ty.width() == 64).map(|it| (result[0], it)));
    Some(result)
}

impl Importer {
    /// An integer with the low bits of the expression.
    pub(super) fn number(&mut self, expr: &Expr) -> Value {
        let value = self.materialize(expr, Scalar::Index);
        if expr.as_constant().is_none() && expr.as_leaf() != Some(value) {
            self.lowered.numbers.insert(value, Number::Affine(expr.clone()));
        }
        value
    }

    /// The expression with its products written out. The two have the same low 64 bits, and the
    /// same poison unless a factor is zero.
    pub(super) fn polynomial(&self, expr: &Expr) -> Expr {
        expr.map(&mut |leaf| self.written_out(leaf, MAX_DEPTH))
    }

    /// Whether two expressions evidently have the same low 64 bits.
    pub(super) fn are_congruent(&self, left: &Expr, right: &Expr) -> bool {
        left == right || self.polynomial(left) == self.polynomial(right)
    }

    fn written_out(&self, value: Value, depth: usize) -> Expr {
        let inner = |value| self.written_out(value, depth - 1);
        let is_short = |expr: &Expr| {
            let mut weights = expr.terms().iter().map(|(_, weight)| *weight).chain([expr.offset()]);
            weights.all(|weight| weight.abs() < 1 << 48)
                && expr.terms().iter().map(|(atom, _)| atom.factors().len()).sum::<usize>() < 16
        };
        let written = match self.lowered.numbers.get(&value).filter(|_| depth > 0) {
            Some(Number::Affine(expr)) => Some(expr.map(&mut { inner })),
            Some(Number::Product([a, b], flags)) if flags.is_empty() => {
                let factors = [inner(*a), inner(*b)];
                let has_zero = factors.contains(&0.into());
                factors.into_iter().reduce(|a, b| a * b).filter(|_| !has_zero)
            }
            _ => None,
        };
        written.filter(is_short).unwrap_or_else(|| self.expr(value))
    }
}

/// The value of an integer that is made of constants alone. It need not be imported yet.
pub fn constant(value: api::Value) -> Option<i64> {
    let op = value.definition()?;
    match &*op.name() {
        "llvm.mlir.constant" | "arith.constant" => op.inherent("value")?.integer(),
        "llvm.sub" if op.operand(1).definition()?.operands().len() == 0 => {
            let [a, b] = [0, 1].map(|at| op.operand(at).definition()?.inherent("value")?.integer());
            a?.checked_sub(b?).filter(|difference| *difference >= 0)
        }
        _ => None,
    }
}

/// If `value` is `x + (a - 1) - (x + (a - 1)) % a` for a power of two, `x` and `a`.
pub fn rounded_up(value: api::Value) -> Option<(api::Value, i64)> {
    let plain = |value, name| made_by(value, name).filter(|op| !may_be_poison(*op));
    let difference = plain(value, "llvm.sub")?;
    let sum = plain(difference.operand(0), "llvm.add")?;
    let remainder = made_by(difference.operand(1), "llvm.urem")?;
    let multiple = constant(remainder.operand(1)).filter(|it| *it > 0 && it.count_ones() == 1)?;
    (remainder.operand(0) == difference.operand(0) && constant(sum.operand(1))? == multiple - 1)
        .then_some((sum.operand(0), multiple))
}

/// The op that defines a value, if it has this name.
pub fn made_by<'a>(value: api::Value<'a>, name: &str) -> Option<Operation<'a>> {
    value.definition().filter(|op| op.is(name))
}

fn may_be_poison(op: Operation) -> bool {
    op.properties().and_then(|it| it.entry("overflowFlags")?.integer()) != Some(0)
}
