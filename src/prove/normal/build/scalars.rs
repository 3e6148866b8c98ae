//! Scalar ops, and the expressions that control a program.

use super::Builder;
use crate::{
    ir::{Cond, Expr, Flags, IntPredicate, Interval, Node, Op, Scalar, Term, Value},
    prove::arena::{Guard, Index, Variance},
};
use smallvec::SmallVec;

const POISON: &str = "a branch, bound or subscript is poison";

impl Builder<'_> {
    pub(super) fn op(&mut self, op: Op, flags: Flags, operands: &[Value], ty: Scalar) -> Term {
        let operands: SmallVec<[Term; 3]> =
            operands.iter().map(|&value| self.term(value)).collect();
        if flags.contains(Flags::ESTIMATES) {
            return self.arena.apply(&format!("estimated {ty}"), &operands[3..], ty, false);
        }
        self.note_masking(op, &operands);
        if let Some(outcome) = self.compare_addresses(op, &operands) {
            return outcome;
        }
        if op.divides() {
            self.require_division(op, operands[0], operands[1]);
            if let Some(quotient) = self.symbolic_quotient(op, flags, operands[0], operands[1]) {
                return self.arena.affine(quotient, ty);
            }
        }
        self.arena.op(op, flags, &operands, ty)
    }

    pub(super) fn affine(&mut self, expr: &Expr, ty: Scalar) -> Term {
        let mut leaves = Vec::new();
        let expr = expr.map(&mut |value| {
            leaves.push(self.term(value));
            self.arena.leaf_value(self.term(value))
        });
        self.arena.affine_of(expr, &leaves, ty)
    }

    pub(super) fn index(&mut self, expr: &Expr) -> Index {
        expr.map(&mut |value| self.control_value(self.term(value)))
    }

    pub(super) fn indices(&mut self, exprs: &[Expr]) -> Vec<Index> {
        exprs.iter().map(|expr| self.index(expr)).collect()
    }

    pub(super) fn guard(&mut self, cond: &Cond) -> Guard {
        let mut terms = Vec::new();
        cond.visit(&mut |value| terms.push((value, self.term(value))));
        match terms[..] {
            // An `i1` gives back the comparison that made it.
            [(value, term)] if self.arena.type_of(term) == Scalar::BOOL => {
                self.control_value(term);
                let truth = self.arena.truth_of(term);
                let at = |value_of_leaf| {
                    cond.evaluate(&mut |leaf| (leaf == value).then_some(value_of_leaf))
                };
                match (at(-1), at(0)) {
                    (Some(true), Some(false)) => truth,
                    (Some(false), Some(true)) => !truth,
                    (always, _) => (always == Some(true)).into(),
                }
            }
            _ => cond.map_exprs(&mut |expr| self.index(expr)),
        }
    }

    /// The value of a term that must not be poison.
    pub(super) fn control_value(&mut self, term: Term) -> Index {
        let (value, defined) = self.arena.signed_value(term);
        self.require(defined, POISON);
        value
    }

    /// Only a fixed term is the same in both programs, and only a leaf needs a range of its own.
    pub(super) fn assume_size(&mut self, term: Term) {
        let is_leaf = matches!(self.arena.node(term), Node::Var { .. } | Node::Apply { .. });
        if is_leaf && self.arena.variance(term) == Variance::Fixed {
            self.arena.narrow(term, Interval::SIZES);
        }
    }

    fn require_division(&mut self, op: Op, dividend: Term, divisor: Term) {
        if self.arena.as_int(divisor).is_some_and(|divisor| divisor > 0) {
            return;
        }
        let ty = self.arena.type_of(divisor);
        let zero = self.arena.int(0, ty);
        let nonzero = self.arena.compare(IntPredicate::Ne, divisor, zero);
        let guard = self.arena.is_true(nonzero);
        self.require(guard, "a division by zero");
        if op.divides_signed() {
            let (minus_one, yes) = (self.arena.int(-1, ty), self.arena.int(1, Scalar::BOOL));
            let top_bit = num_bigint::BigUint::from(1u8) << ty.width().saturating_sub(1);
            let minimum = self.arena.add(Node::Const(top_bit.into()), ty);
            let negates = self.arena.compare(IntPredicate::Eq, divisor, minus_one);
            let has_negation = self.arena.compare(IntPredicate::Ne, dividend, minimum);
            let safe = self.arena.select(negates, has_negation, yes);
            let guard = self.arena.is_true(safe);
            self.require(self.arena.settle(&guard), "a division that overflows");
        }
    }

    /// The quotient of an induction variable by a symbol that is known to be positive here.
    fn symbolic_quotient(
        &mut self,
        op: Op,
        flags: Flags,
        dividend: Term,
        divisor: Term,
    ) -> Option<Index> {
        let narrow = self.arena.type_of(divisor).width() <= 64;
        let symbolic = self.arena.as_int(divisor).is_none();
        if !(narrow
            && symbolic
            && flags.is_empty()
            && self.arena.variance(dividend) == Variance::Iteration)
        {
            return None;
        }
        let (x, d) = (self.arena.leaf_value(dividend), self.arena.leaf_value(divisor));
        let unclear = |leaf| self.arena.may_be_poison(leaf);
        let positive = self.scope.required.state(&d.clone().at_least(1))
            || self.arena.range(&d).low >= 0 && self.scope.required.state(&!d.clone().equals(0));
        if !positive || x.any(unclear) || d.any(unclear) {
            return None;
        }
        let natural = self.arena.range(&x).low >= 0;
        match op {
            Op::DivU if natural => Some(x.floor_div(d)),
            Op::RemU if natural => Some(x.modulo(d)),
            _ => self.arena.quotient(op, x, d),
        }
    }
}
