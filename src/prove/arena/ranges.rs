//! The ranges of terms, which settle most questions about overflow without a solver.

use super::{Arena, Guard, Index};
use crate::ir::{Atom, Cond, Expr, Interval, KnownRanges, Node, Op, SIZE_LIMIT, Term};
use itertools::Itertools;
use num_integer::Integer;

/// How many times larger than a total trip count one of its monomials may be.
const MAX_SLACK: i128 = 128;

impl Arena {
    /// Assumes that `term` lies in `range`. A contradiction is ignored, as it would prove anything.
    pub fn narrow(&mut self, term: Term, range: Interval) {
        if let Some(narrower) = self.leaf(term).meet(range) {
            self.ranges.insert(term, narrower);
        }
    }

    /// Assumes that the product of these trip counts of the source is a size, and notes the
    /// monomials that are then small too.
    pub fn assume_trip_count(&mut self, factors: &[Index]) {
        let is_shifted_size =
            |factor: &Index| matches!(factor.terms(), [(atom, 1..)] if atom.range(self).low >= 0);
        // Where `n - 2` is positive, `n` is at most three times as much.
        let slack = factors
            .iter()
            .fold(1, |slack: i128, factor| slack.saturating_mul(1 - factor.offset().min(0)));
        // Where it is zero, the total says nothing about a product of the others.
        let may_hide_product = |factor: &Index| {
            factor.offset() < 0 && factors.iter().filter(|other| *other != factor).count() > 1
        };
        if slack <= MAX_SLACK && factors.iter().all(|f| is_shifted_size(f) && !may_hide_product(f))
        {
            let total =
                factors.iter().fold(Expr::constant(1), |total, factor| total * factor.clone());
            let products = total.terms().iter().filter(|(atom, _)| atom.factors().len() > 1);
            self.small_products.extend(products.map(|(atom, _)| atom.clone()));
        }
    }

    pub fn range(&self, expr: &Index) -> Interval {
        expr.range(self)
    }

    /// A simpler form of a quotient, if ranges give one. A flat address is taken apart that way.
    pub fn shorten(&self, quotient: &Atom<Term>) -> Option<Index> {
        if let Some(value) = quotient.range(self).only_value() {
            return Some(value.into());
        }
        let Atom::Floor(parts) = quotient else { return None };
        let (dividend, divisor) = (&parts.0, parts.1.as_constant()?);
        // floor((high * base + low) / (base * d)) = floor(high / d), if low lies below the base.
        let weights = dividend.terms().iter().map(|(_, weight)| weight.gcd(&divisor));
        weights.filter(|base| *base > 1).sorted().dedup().collect_vec().into_iter().rev().find_map(
            |base| {
                let (high, low) = dividend.split(&base.into());
                let carry = self.range(&low.floor_div(base.into())).only_value()?;
                Some((high + carry).floor_div((divisor / base).into()))
            },
        )
    }

    /// The guard without the comparisons that ranges settle.
    pub fn settle(&self, guard: &Guard) -> Guard {
        match guard {
            Cond::All(parts) => Cond::all(parts.iter().map(|part| self.settle(part))),
            Cond::Any(parts) => Cond::any(parts.iter().map(|part| self.settle(part))),
            _ => guard.range(self).only_value().map_or_else(|| guard.clone(), |t| (t != 0).into()),
        }
    }
}

/// The expression with what `shorten` gives for each quotient, inner ones first.
pub fn shorten_quotients(expr: Index, shorten: &impl Fn(&Atom<Term>) -> Option<Index>) -> Index {
    if expr.terms().iter().all(|(atom, _)| matches!(atom, Atom::Leaf(_))) {
        return expr;
    }
    expr.rebuild(&mut Expr::leaf, &|dividend, divisor| {
        let quotient = dividend.floor_div(divisor);
        quotient.terms().iter().fold(quotient.offset().into(), |sum: Index, (atom, weight)| {
            let shorter = matches!(atom, Atom::Floor(_)).then(|| shorten(atom)).flatten();
            sum + shorter.unwrap_or_else(|| atom.clone().into()) * *weight
        })
    })
}

impl KnownRanges<Term> for Arena {
    fn leaf(&self, leaf: Term) -> Interval {
        let ty = self.type_of(leaf);
        match (self.ranges.get(&leaf), self.node(leaf)) {
            (Some(&range), _) => range,
            // A mask often has no exact form, and so stays a leaf.
            (_, Node::Op { op: op @ (Op::And | Op::MinU), flags, operands }) if ty.is_narrow() => {
                let range =
                    |at| self.as_int(operands[at]).map_or(Interval::of(ty), Interval::point);
                Interval::of_op(*op, *flags, &[(range(0), ty), (range(1), ty)], ty)
            }
            _ => Interval::of(ty),
        }
    }

    /// Adding the ranges of the atoms misses that `x - floor(x / d) * d` is below `d`.
    fn sum(&self, expr: &Index, found: Interval) -> Interval {
        let with_remainder = expr.terms().iter().find_map(|(atom, weight)| {
            let Atom::Floor(quotient) = atom else { return None };
            let d = quotient.1.as_constant().filter(|d| weight % d == 0)?;
            let remainder = quotient.0.clone() - Expr::from(atom.clone()) * d;
            let rest = expr.clone() - remainder * (-weight / d);
            (rest.terms().len() + 1 < expr.terms().len())
                .then(|| self.range(&rest) + Interval::new(0, d - 1) * Interval::point(-weight / d))
        });
        with_remainder.and_then(|range| range.meet(found)).unwrap_or(found)
    }

    fn product(&self, atom: &Atom<Term>, found: Interval) -> Interval {
        let small = Interval::new(0, SIZE_LIMIT * MAX_SLACK);
        found.meet(small).filter(|_| self.small_products.contains(atom)).unwrap_or(found)
    }
}
