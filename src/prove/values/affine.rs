//! Exact integer expressions as ops on integers that are wide enough never to wrap.

use super::arena::Arena;
use crate::{
    ir::{Atom, BigInterval, Cond, Expr, Flags, IntPredicate, Op, Scalar, Term},
    limits::with_stack,
};
use itertools::Itertools;
use std::cmp::Ordering;

impl Arena {
    /// The low bits of an expression, or poison if a leaf is.
    pub(super) fn affine(&mut self, expr: &Expr<Term>, ty: Scalar) -> Term {
        let mut result = self.sum(expr, ty);
        if expr.terms().iter().all(|(atom, _)| matches!(atom, Atom::Leaf(_))) {
            return result;
        }
        // A `select` would hide the poison of the arm that it does not choose.
        let mut leaves = Vec::new();
        expr.visit(&mut |leaf| leaves.extend(self.traits(leaf).may_be_poison.then_some(leaf)));
        for leaf in leaves.into_iter().unique() {
            let operands = [self.resize(leaf, ty), self.int(0, ty)];
            let nothing = self.plain(Op::And, &operands, ty);
            result = self.plain(Op::Add, &[result, nothing], ty);
        }
        result
    }

    fn plain(&mut self, op: Op, operands: &[Term], ty: Scalar) -> Term {
        self.op(op, Flags::empty(), operands, ty)
    }

    /// Sums and products keep their low bits at any width.
    fn sum(&mut self, expr: &Expr<Term>, ty: Scalar) -> Term {
        let mut sum = None;
        for (atom, weight) in expr.terms() {
            let mut part = with_stack(|| self.atom(atom, ty));
            if *weight != 1 {
                let weight = self.int(*weight, ty);
                part = self.plain(Op::Mul, &[part, weight], ty);
            }
            sum = Some(sum.map_or(part, |sum| self.plain(Op::Add, &[sum, part], ty)));
        }
        let offset = self.int(expr.offset(), ty);
        match sum {
            Some(sum) if expr.offset() == 0 => sum,
            Some(sum) => self.plain(Op::Add, &[sum, offset], ty),
            None => offset,
        }
    }

    fn atom(&mut self, atom: &Atom<Term>, ty: Scalar) -> Term {
        let exact = match atom {
            Atom::Leaf(leaf) => *leaf,
            Atom::Product(factors) => self.combine(Op::Mul, factors, Self::atom, ty),
            Atom::Floor(quotient) => {
                let wide = self.room_for([&quotient.0, &quotient.1]);
                let [a, b] = [&quotient.0, &quotient.1].map(|expr| self.sum(expr, wide));
                let (floor, zero) = (self.plain(Op::FloorDivS, &[a, b], wide), self.int(0, wide));
                let positive = self.plain(Op::CmpI(IntPredicate::Sgt), &[b, zero], Scalar::BOOL);
                self.plain(Op::Select, &[positive, floor, zero], wide)
            }
            Atom::Min(options) => {
                self.combine(Op::MinS, options, Self::sum, self.room_for(&options[..]))
            }
            Atom::Select(choice) => {
                let [then, otherwise] = [&choice.1, &choice.2].map(|arm| self.sum(arm, ty));
                let cond = self.cond(&choice.0, Scalar::BOOL);
                self.plain(Op::Select, &[cond, then, otherwise], ty)
            }
        };
        self.resize(exact, ty)
    }

    fn cond(&mut self, cond: &Cond<Term>, ty: Scalar) -> Term {
        if let Some(truth) = cond.as_constant() {
            return self.int(truth.into(), ty);
        }
        let (predicate, expr) = match cond {
            Cond::All(parts) => return self.combine(Op::And, parts, Self::cond, ty),
            Cond::Any(parts) => return self.combine(Op::Or, parts, Self::cond, ty),
            Cond::NonNegative(expr) => (IntPredicate::Sge, expr),
            Cond::Zero(expr) => (IntPredicate::Eq, expr),
        };
        // With the negative atoms on the other side, most comparisons need no extra bit.
        let (left, right) = expr.sides();
        let (predicate, right) = match (predicate, right.offset()) {
            (IntPredicate::Sge, 1) => (IntPredicate::Sgt, right - 1),
            _ => (predicate, right),
        };
        let wide = self.room_for([&left, &right]);
        let sides = [self.sum(&left, wide), self.sum(&right, wide)];
        self.plain(Op::CmpI(predicate), &sides, ty)
    }

    fn combine<T>(
        &mut self,
        op: Op,
        parts: &[T],
        lower: fn(&mut Self, &T, Scalar) -> Term,
        ty: Scalar,
    ) -> Term {
        let parts = parts.iter().map(|part| lower(self, part, ty)).collect_vec();
        parts.into_iter().reduce(|a, b| self.plain(op, &[a, b], ty)).expect("there are parts")
    }

    fn resize(&mut self, term: Term, ty: Scalar) -> Term {
        match self.terms.type_of(term).width().cmp(&ty.width()) {
            Ordering::Less => self.plain(Op::ExtS, &[term], ty),
            Ordering::Equal => term,
            Ordering::Greater => self.plain(Op::Trunc, &[term], ty),
        }
    }

    /// The narrowest type that holds every value of the expressions.
    fn room_for<'a>(&self, exprs: impl IntoIterator<Item = &'a Expr<Term>>) -> Scalar {
        let of_leaf = |leaf| BigInterval::signed(self.terms.type_of(leaf).width());
        let ranges = exprs.into_iter().map(|expr| expr.range(&of_leaf));
        let digits = ranges.map(|range| range.high.max(!range.low).bits());
        Scalar::Int(digits.max().unwrap_or(0) as u32 + 1)
    }
}
