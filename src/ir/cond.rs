//! Conditions on exact integer expressions.

use super::{Expr, Leaf, Value};
use itertools::Itertools;
use num_integer::Integer;
use std::{fmt, ops::Not};

/// A Boolean formula with negation pushed to the comparisons. Build it with the methods, which
/// fold constants and keep the parts sorted.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Cond<V: Leaf = Value> {
    NonNegative(Expr<V>),
    Zero(Expr<V>),
    All(Vec<Cond<V>>),
    Any(Vec<Cond<V>>),
}

impl<V: Leaf> Expr<V> {
    pub fn at_least(self, bound: impl Into<Self>) -> Cond<V> {
        let difference = self - bound;
        match difference.common_weight() {
            0 => (difference.offset() >= 0).into(),
            common => Cond::NonNegative(difference.divide_weights(common)),
        }
    }

    pub fn below(self, bound: impl Into<Self>) -> Cond<V> {
        bound.into().at_least(self + 1)
    }

    pub fn equals(self, other: impl Into<Self>) -> Cond<V> {
        let difference = self - other;
        match difference.common_weight() {
            0 => (difference.offset() == 0).into(),
            common if difference.offset() % common != 0 => false.into(),
            common => {
                let sign = difference.terms()[0].1.signum();
                Cond::Zero(difference.divide_weights(common) * sign)
            }
        }
    }

    /// Whether this is a valid subscript for an axis of `size`.
    pub fn within(self, size: impl Into<Self>) -> Cond<V> {
        Cond::all([self.clone().at_least(0), self.below(size)])
    }

    fn common_weight(&self) -> i128 {
        self.terms().iter().fold(0, |common, (_, weight)| common.gcd(weight))
    }
}

impl<V: Leaf> Cond<V> {
    /// Whether an `i1` is true. Its signed value is then -1.
    pub fn truth(leaf: V) -> Self {
        Expr::leaf(leaf).below(0)
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Cond::join(true, parts)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Cond::join(false, parts)
    }

    pub fn implies(self, conclusion: Self) -> Self {
        Cond::any([!self, conclusion])
    }

    /// The signed value of this as an `i1`.
    pub fn value(self) -> Expr<V> {
        Expr::select(self, Expr::constant(-1), Expr::constant(0))
    }

    pub fn as_constant(&self) -> Option<bool> {
        match self {
            Cond::All(parts) if parts.is_empty() => Some(true),
            Cond::Any(parts) if parts.is_empty() => Some(false),
            _ => None,
        }
    }

    /// The conditions that must all hold.
    pub fn conjuncts(&self) -> &[Self] {
        match self {
            Cond::All(parts) => parts,
            _ => std::slice::from_ref(self),
        }
    }

    /// Calls `visit` on the expression of each comparison.
    pub fn visit_exprs<'a>(&'a self, visit: &mut impl FnMut(&'a Expr<V>)) {
        match self {
            Cond::NonNegative(expr) | Cond::Zero(expr) => visit(expr),
            Cond::All(parts) | Cond::Any(parts) => parts.iter().for_each(|p| p.visit_exprs(visit)),
        }
    }

    /// Calls `visit` on each occurrence of a leaf.
    pub fn visit(&self, visit: &mut impl FnMut(V)) {
        self.visit_exprs(&mut |expr| expr.visit(visit));
    }

    pub fn all_leaves(&self, mut test: impl FnMut(V) -> bool) -> bool {
        let mut all = true;
        self.visit(&mut |leaf| all = all && test(leaf));
        all
    }

    /// Replaces the expression of each comparison.
    pub fn map_exprs<W: Leaf>(&self, replace: &mut impl FnMut(&Expr<V>) -> Expr<W>) -> Cond<W> {
        match self {
            Cond::NonNegative(expr) => replace(expr).at_least(0),
            Cond::Zero(expr) => replace(expr).equals(0),
            Cond::All(parts) => Cond::all(parts.iter().map(|p| p.map_exprs(replace)).collect_vec()),
            Cond::Any(parts) => Cond::any(parts.iter().map(|p| p.map_exprs(replace)).collect_vec()),
        }
    }

    /// Replaces each leaf.
    pub fn map<W: Leaf>(&self, replace: &mut impl FnMut(V) -> Expr<W>) -> Cond<W> {
        self.map_exprs(&mut |expr| expr.map(replace))
    }

    /// The truth value, or `None` if an expression has [no value](Expr::evaluate).
    pub fn evaluate(&self, leaf: &mut impl FnMut(V) -> Option<i128>) -> Option<bool> {
        match self {
            Cond::NonNegative(expr) => Some(expr.evaluate(leaf)? >= 0),
            Cond::Zero(expr) => Some(expr.evaluate(leaf)? == 0),
            Cond::All(parts) => parts.iter().try_fold(true, |all, p| Some(all & p.evaluate(leaf)?)),
            Cond::Any(parts) => {
                parts.iter().try_fold(false, |any, p| Some(any | p.evaluate(leaf)?))
            }
        }
    }

    fn join(all: bool, parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match (part, all) {
                (Cond::All(inner), true) | (Cond::Any(inner), false) => flat.extend(inner),
                (part, _) if part.as_constant().is_some() => return part,
                (part, _) => flat.push(part),
            }
        }
        flat.sort();
        flat.dedup();
        match flat.len() {
            1 => flat.remove(0),
            _ if all => Cond::All(flat),
            _ => Cond::Any(flat),
        }
    }
}

impl<V: Leaf> From<bool> for Cond<V> {
    fn from(truth: bool) -> Self {
        if truth { Cond::All(Vec::new()) } else { Cond::Any(Vec::new()) }
    }
}

impl<V: Leaf> Not for Cond<V> {
    type Output = Self;
    fn not(self) -> Self {
        match self {
            Cond::NonNegative(expr) => expr.below(0),
            Cond::Zero(expr) => Cond::any([expr.clone().below(0), expr.at_least(1)]),
            Cond::All(parts) => Cond::any(parts.into_iter().map(Not::not)),
            Cond::Any(parts) => Cond::all(parts.into_iter().map(Not::not)),
        }
    }
}

impl<V: Leaf + fmt::Display> fmt::Display for Cond<V> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let nested = |part: &Self| match part {
            Cond::All(_) | Cond::Any(_) => format!("({part})"),
            _ => part.to_string(),
        };
        match self {
            Cond::NonNegative(expr) => match expr.sides() {
                (left, right) if left.terms().is_empty() => {
                    write!(f, "{} <= {}", right.clone() - right.offset(), -right.offset())
                }
                (left, right) => write!(f, "{left} >= {right}"),
            },
            Cond::Zero(expr) => write!(f, "{} == {}", expr.sides().0, expr.sides().1),
            _ if self.as_constant().is_some() => write!(f, "{}", matches!(self, Cond::All(_))),
            Cond::All(parts) => write!(f, "{}", parts.iter().map(nested).format(" and ")),
            Cond::Any(parts) => write!(f, "{}", parts.iter().map(nested).format(" or ")),
        }
    }
}
