//! Reads machine arithmetic as exact arithmetic.
//!
//! Nothing here is an approximation. Where ranges cannot rule out an overflow, the expression
//! wraps as the machine does, and an op that has no exact form stays a leaf.

use super::{Arena, Guard, Index, Variance};
use crate::{
    ir::{Atom, Cond, Expr, Flags, IntPredicate, Interval, Node, Op, Scalar, Term},
    limits::with_stack,
    prove::facts::has_large_number,
};
use itertools::Itertools;

/// The most atoms and the largest weight of a lifted expression. Past them it is a hash, not an
/// index, and stays a leaf.
const MAX_ATOMS: usize = 48;
const MAX_WEIGHT: i128 = 1 << 65;

/// An integer term as an expression.
#[derive(Clone)]
pub struct Lifted {
    /// Has the term's bits as its low bits, when the term is not poison.
    pub value: Index,
    /// Whether `value` is the signed value itself.
    pub exact: bool,
    /// Holds exactly when the term is not poison.
    pub defined: Guard,
}

impl Arena {
    /// Whether a term is an integer that an expression can stand for.
    pub fn is_narrow(&self, term: Term) -> bool {
        self.type_of(term).is_narrow()
    }

    /// The signed value of an integer term of at most 64 bits, and when it is not poison.
    pub fn signed_value(&mut self, term: Term) -> (Index, Guard) {
        let Lifted { value, exact, defined } = self.lift(term);
        (if exact { value } else { self.wrap(value, self.type_of(term)) }, defined)
    }

    /// That an `i1` is true and not poison.
    pub fn is_true(&mut self, term: Term) -> Guard {
        let (value, defined) = self.signed_value(term);
        Cond::all([defined, as_guard(value)])
    }

    /// That an `i1` is true, given that it is not poison.
    pub fn truth_of(&mut self, term: Term) -> Guard {
        as_guard(self.signed_value(term).0)
    }

    /// An expression that can stand for `term` as a leaf, as it has the same value and poison.
    pub fn leaf_value(&mut self, term: Term) -> Index {
        match self.signed_value(term) {
            (value, defined) if defined.as_constant() == Some(true) => value,
            _ => Expr::leaf(term),
        }
    }

    /// Like [`leaf_value`](Self::leaf_value), but right only in the term's own bits.
    pub fn ring_value(&mut self, term: Term) -> Index {
        match (self.lift(term), self.node(term)) {
            (_, Node::Affine(expr)) => Expr::clone(expr),
            (lifted, _) if lifted.defined.as_constant() == Some(true) => lifted.value,
            _ => Expr::leaf(term),
        }
    }

    /// That an integer term is not poison. A term equals itself exactly then.
    pub fn defined(&mut self, term: Term) -> Guard {
        if !self.may_be_poison(term) {
            return true.into();
        }
        let op = Op::CmpI(IntPredicate::Eq);
        let operands = [term, term][..].into();
        Cond::truth(self.add(Node::Op { op, flags: Flags::empty(), operands }, Scalar::BOOL))
    }

    /// A signed division whose divisor is positive.
    pub fn quotient(&self, op: Op, x: Index, d: Index) -> Option<Index> {
        let truncated = || {
            let natural = self.settle(&x.clone().at_least(0));
            Expr::select(natural, x.clone().floor_div(d.clone()), x.clone().ceil_div(d.clone()))
        };
        match op {
            Op::FloorDivS => Some(x.floor_div(d)),
            Op::CeilDivS => Some(x.ceil_div(d)),
            Op::Mod => Some(x.modulo(d)),
            Op::DivS => Some(truncated()),
            Op::RemS => Some(x.clone() - truncated() * d.clone()),
            _ => None,
        }
    }

    /// The value, if it is never poison and is made of induction variables and fixed terms alone.
    /// One that wraps is easier to reason about as the ops that made it.
    pub(super) fn plain(&self, lifted: Lifted) -> Option<Index> {
        let opaque =
            |leaf| self.variance(leaf) != Variance::Fixed && !self.is_induction_variable(leaf);
        let wraps = has_large_number(&lifted.value.clone().at_least(0));
        (lifted.defined.as_constant() == Some(true) && !wraps && !lifted.value.any(opaque))
            .then_some(lifted.value)
    }

    fn lift(&mut self, term: Term) -> Lifted {
        if let Some(known) = self.lifted.get(&term) {
            return known.clone();
        }
        let ty = self.type_of(term);
        let lifted = match self.node(term).clone() {
            Node::Const(_) => {
                self.as_int(term).map(|value| Lifted::exact(value.into(), true.into()))
            }
            Node::Affine(value) => {
                let leaves = self.node(term).operands();
                let defined = Cond::all(leaves.into_iter().map(|leaf| self.defined(leaf)));
                Some(Lifted {
                    exact: Interval::of(ty).contains(self.range(&value)),
                    value: Expr::clone(&value),
                    defined,
                })
            }
            Node::Op { op, flags, operands } => {
                with_stack(|| self.lift_op(op, flags, &operands, ty))
            }
            _ => None,
        };
        let lifted = lifted.unwrap_or_else(|| Lifted::exact(Expr::leaf(term), self.defined(term)));
        self.lifted.insert(term, lifted.clone());
        lifted
    }

    pub(super) fn lift_op(
        &mut self,
        op: Op,
        flags: Flags,
        operands: &[Term],
        ty: Scalar,
    ) -> Option<Lifted> {
        if !ty.is_narrow() || !operands.iter().all(|&operand| self.is_narrow(operand)) {
            return None;
        }
        let ring = matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Shl | Op::Trunc | Op::Bitcast);
        let mut lifted = if ring {
            self.lift_ring(op, flags, operands, ty)?
        } else {
            self.lift_ordered(op, flags, operands, ty)?
        };
        lifted.defined = self.settle(&lifted.defined);
        let (mut size, mut guard_size) = (lifted.defined.conjuncts().len(), 0);
        lifted.value.visit(&mut |_| size += 1);
        lifted.defined.visit(&mut |_| guard_size += 1);
        let is_small = size <= MAX_ATOMS && guard_size <= MAX_ATOMS * MAX_ATOMS;
        (is_small && weight(&lifted.value) <= MAX_WEIGHT).then_some(lifted)
    }

    /// The ops whose low bits depend only on the operands' low bits.
    fn lift_ring(&mut self, op: Op, flags: Flags, operands: &[Term], ty: Scalar) -> Option<Lifted> {
        let (values, mut defined): (Vec<_>, Vec<_>) = (operands.iter())
            .map(|&operand| match self.lift(operand) {
                lifted if flags.is_empty() => (lifted.value, lifted.defined),
                _ => self.signed_value(operand),
            })
            .unzip();
        let natural = |arena: &Arena, value: &Index| arena.range(value).low >= 0;
        let value = match (op, &values[..]) {
            (Op::Add, [a, b]) => a.clone() + b.clone(),
            (Op::Sub, [a, b]) => a.clone() - b.clone(),
            (Op::Mul, [a, b]) => {
                weight(a).checked_mul(weight(b)).filter(|product| *product <= MAX_WEIGHT)?;
                a.clone() * b.clone()
            }
            (Op::Shl, [a, _]) => {
                let factor = 1 << self.shift_amount(operands[1])?;
                weight(a).checked_mul(factor).filter(|product| *product <= MAX_WEIGHT)?;
                a.clone() * factor
            }
            _ => values[0].clone(),
        };
        let fits = Interval::of(ty).contains(self.range(&value));
        if flags.contains(Flags::NUW)
            && !(fits && values.iter().chain([&value]).all(|v| natural(self, v)))
        {
            flags.contains(Flags::NSW).then_some(())?;
            defined.push(no_unsigned_wrap(op, &values)?);
        }
        if flags.contains(Flags::NSW) && !fits {
            defined.push(Interval::of(ty).holds(&value));
        }
        let exact = fits || flags.contains(Flags::NSW);
        Some(Lifted { value, exact, defined: Cond::all(defined) })
    }

    /// The ops that need the signed or unsigned values of their operands.
    fn lift_ordered(
        &mut self,
        op: Op,
        flags: Flags,
        operands: &[Term],
        ty: Scalar,
    ) -> Option<Lifted> {
        use Op::*;
        let is_bool = ty == Scalar::BOOL;
        let has_form = op.divides()
            || matches!(
                op,
                And | ShrS | ShrU | MinS | MaxS | MinU | MaxU | CmpI(_) | Select | ExtS | ExtU
            )
            || is_bool && matches!(op, Or | Xor);
        // `defined` is made of such comparisons, and they must stay leaves.
        let asks_for_poison = op == CmpI(IntPredicate::Eq) && operands[0] == operands[1];
        if !has_form || asks_for_poison || !flags.is_empty() {
            return None;
        }
        let (values, mut defined): (Vec<_>, Vec<_>) =
            operands.iter().map(|&o| self.signed_value(o)).unzip();
        let width = self.type_of(operands[0]).width();
        let unsigned = |at: usize| {
            let value = || values[at].clone();
            Expr::select(self.settle(&value().at_least(0)), value(), value() + (1 << width))
        };
        let (a, b) = (values[0].clone(), values[values.len() - 1].clone());
        let mut exact = true;
        let value = match op {
            And if is_bool => Cond::all([as_guard(a), as_guard(b)]).value(),
            Or => Cond::any([as_guard(a), as_guard(b)]).value(),
            Xor => {
                let (a, b) = (as_guard(a), as_guard(b));
                Cond::any([Cond::all([a.clone(), !b.clone()]), Cond::all([!a, b])]).value()
            }
            And => {
                let mask = b.as_constant().filter(|mask| *mask >= 0 && mask & (mask + 1) == 0)?;
                a.modulo(Expr::constant(mask + 1))
            }
            ShrS => a.floor_div(Expr::constant(1i128 << self.shift_amount(operands[1])?)),
            ShrU => {
                exact = false;
                unsigned(0).floor_div(Expr::constant(1i128 << self.shift_amount(operands[1])?))
            }
            MinS | MaxS => match self.settle(&a.clone().below(b.clone() + 1)).as_constant() {
                Some(is_less) if is_less == (op == MinS) => a,
                Some(_) => b,
                None if op == MinS => a.minimum(b),
                None => a.maximum(b),
            },
            MinU => Expr::select(unsigned(0).below(unsigned(1)), a, b),
            MaxU => Expr::select(unsigned(0).below(unsigned(1)), b, a),
            ExtS => a,
            ExtU => unsigned(0),
            CmpI(predicate) => {
                use IntPredicate::*;
                let (a, b) =
                    if predicate.is_unsigned() { (unsigned(0), unsigned(1)) } else { (a, b) };
                let holds = match predicate {
                    Eq => a.equals(b),
                    Ne => !a.equals(b),
                    Slt | Ult => a.below(b),
                    Sle | Ule => b.at_least(a),
                    Sgt | Ugt => b.below(a),
                    Sge | Uge => a.at_least(b),
                };
                self.settle(&holds).value()
            }
            Select => {
                // An expression is poison if any leaf is, but an arm that is not chosen may be.
                let is_clean = |at: usize| {
                    defined[at].all_leaves(|leaf| !self.may_be_poison(leaf))
                        && !values[at].any(|leaf| self.may_be_poison(leaf))
                };
                if !is_clean(1) || !is_clean(2) {
                    return None;
                }
                let cond = as_guard(a);
                let [own, then, otherwise] = defined.into_iter().collect_array()?;
                defined = vec![own, cond.clone().implies(then), (!cond.clone()).implies(otherwise)];
                match is_bool {
                    true => Cond::any([
                        Cond::all([cond.clone(), as_guard(values[1].clone())]),
                        Cond::all([!cond, as_guard(b)]),
                    ])
                    .value(),
                    false => self.unbranch(Expr::select(cond, values[1].clone(), b)),
                }
            }
            _ if b.as_constant() == Some(1) => match op {
                RemS | RemU | Mod => Expr::constant(0),
                _ => a,
            },
            _ if self.range(&b).low < 0
                || weight(&a).saturating_mul(weight(&b)) > MAX_WEIGHT << 32 =>
            {
                return None;
            }
            _ => {
                defined.push(b.clone().at_least(1));
                exact = op.divides_signed();
                match op {
                    DivU => unsigned(0).floor_div(b),
                    CeilDivU => unsigned(0).ceil_div(b),
                    RemU => unsigned(0).modulo(b),
                    _ => self.quotient(op, a, b)?,
                }
            }
        };
        Some(Lifted { value, exact, defined: Cond::all(defined) })
    }

    fn shift_amount(&self, amount: Term) -> Option<i128> {
        self.as_int(amount).filter(|value| (0..self.type_of(amount).width().into()).contains(value))
    }

    /// The signed value of the low bits of `value`.
    fn wrap(&self, value: Index, ty: Scalar) -> Index {
        let range = Interval::of(ty);
        if range.contains(self.range(&value)) {
            return value;
        }
        (value - range.low).modulo(Expr::constant(1i128 << ty.width())) + range.low
    }
}

impl Lifted {
    fn exact(value: Index, defined: Guard) -> Lifted {
        Lifted { value, exact: true, defined }
    }
}

/// When an op that does not wrap as signed does not as unsigned either. A lowering marks each step
/// to an address with both flags, also where a subscript comes from data and has no range.
fn no_unsigned_wrap(op: Op, operands: &[Index]) -> Option<Guard> {
    let natural = |value: &Index| value.clone().at_least(0);
    match (op, operands) {
        // As unsigned, a negative operand lies so far below the top as it does below zero.
        (Op::Add, [a, b]) => {
            let stays_below = Cond::any([natural(a), natural(b)]);
            let stays_below = Cond::all([stays_below, (a.clone() + b.clone()).below(0)]);
            Some(Cond::any([Cond::all([natural(a), natural(b)]), stays_below]))
        }
        // And in the upper half, so no multiple of it fits.
        (Op::Mul, [a, b]) => {
            let is_multiple = |factor: &Index| factor.as_constant().is_some_and(|it| it >= 2);
            is_multiple(b).then(|| natural(a)).or_else(|| is_multiple(a).then(|| natural(b)))
        }
        _ => None,
    }
}

/// The largest magnitude of a weight or the constant, and at least one.
fn weight(expr: &Index) -> i128 {
    expr.terms().iter().fold(expr.offset().abs().max(1), |most, (_, weight)| most.max(weight.abs()))
}

/// That the signed value of an `i1` is that of true.
fn as_guard(value: Index) -> Guard {
    match value.terms() {
        [(Atom::Select(choice), 1)] if value == choice.0.clone().value() => choice.0.clone(),
        _ => value.below(0),
    }
}
