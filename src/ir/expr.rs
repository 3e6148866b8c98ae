//! Exact integer expressions, always in a normal form.

use super::{Cond, Value};
use num_integer::Integer;
use smallvec::SmallVec;
use std::{
    fmt,
    hash::Hash,
    ops::{Add, Mul, Neg, Sub},
    sync::Arc,
};

/// What an expression can be over.
pub trait Leaf: Copy + Ord + Hash {}
impl<V: Copy + Ord + Hash> Leaf for V {}

/// A constant plus a weighted sum of atoms, over the mathematical integers.
///
/// The atoms are sorted, distinct and have non-zero weights, so `i + 1 + j` equals `j + i + 1`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Expr<V: Leaf = Value> {
    terms: SmallVec<[(Atom<V>, i128); 1]>,
    constant: i128,
}

/// A part of an expression that is not a sum. Its pointers are thin, as its size sets that of most data.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Atom<V: Leaf = Value> {
    Leaf(V),
    /// Two or more sorted factors, none of them a product.
    Product(Arc<Vec<Atom<V>>>),
    /// The floor of a quotient, or zero if the divisor is not positive.
    Floor(Arc<(Expr<V>, Expr<V>)>),
    /// The least of two or more sorted expressions.
    Min(Arc<Vec<Expr<V>>>),
    Select(Arc<(Cond<V>, Expr<V>, Expr<V>)>),
}

/// What arithmetic on expressions unwinds with if a weight needs more than 128 bits. No real program
/// gets there, so this spares each sum and product a `Result`.
pub struct Overflow;

fn fitting(weight: Option<i128>) -> i128 {
    let negatable = weight.filter(|weight| *weight != i128::MIN);
    negatable.unwrap_or_else(|| std::panic::resume_unwind(Box::new(Overflow)))
}

impl<V: Leaf> Expr<V> {
    pub fn constant(constant: impl Into<i128>) -> Self {
        Expr { terms: SmallVec::new(), constant: constant.into() }
    }

    pub fn leaf(leaf: V) -> Self {
        Atom::Leaf(leaf).into()
    }

    /// The weighted atoms, without the constant.
    pub fn terms(&self) -> &[(Atom<V>, i128)] {
        &self.terms
    }

    /// The constant of the sum.
    pub fn offset(&self) -> i128 {
        self.constant
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn as_leaf(&self) -> Option<V> {
        match (&self.terms[..], self.constant) {
            ([(Atom::Leaf(leaf), 1)], 0) => Some(*leaf),
            _ => None,
        }
    }

    /// Two sums whose difference this is, and in which every atom is positive.
    pub fn sides(&self) -> (Self, Self) {
        let positive = self.terms.iter().filter(|(_, weight)| *weight > 0);
        let left = Expr { terms: positive.cloned().collect(), constant: 0 };
        (left.clone(), left - self.clone())
    }

    /// The floor of the quotient, or zero if the divisor is not positive.
    pub fn floor_div(self, divisor: Self) -> Self {
        let Some(d) = divisor.as_constant() else {
            return Atom::Floor(Arc::new((self, divisor))).into();
        };
        if d <= 0 {
            return Expr::constant(0);
        }
        let (whole, rest) = self.terms.into_iter().partition(|(_, weight)| weight % d == 0);
        let whole = Expr { terms: whole, constant: self.constant }.divide_weights(d);
        let rest = Expr { terms: rest, constant: self.constant.rem_euclid(d) };
        let common = rest.terms.iter().fold(d, |common, (_, weight)| common.gcd(weight));
        let (rest, d) = (rest.divide_weights(common), d / common);
        match &rest.terms[..] {
            [] => whole,
            // floor((floor(x / a) + c) / d) = floor((x + c * a) / (a * d))
            [(Atom::Floor(inner), 1)]
                if inner.1.as_constant().is_some_and(|a| a.max(d) < 1 << 32) =>
            {
                whole
                    + (inner.0.clone() + inner.1.clone() * rest.constant)
                        .floor_div(inner.1.clone() * d)
            }
            _ => whole + Expr::from(Atom::Floor(Arc::new((rest, Expr::constant(d))))),
        }
    }

    /// The ceiling of the quotient, for a positive divisor.
    pub fn ceil_div(self, divisor: Self) -> Self {
        (self - 1).floor_div(divisor) + 1
    }

    /// The remainder of [`floor_div`](Self::floor_div).
    pub fn modulo(self, divisor: Self) -> Self {
        self.clone() - self.floor_div(divisor.clone()) * divisor
    }

    pub fn minimum(self, other: Self) -> Self {
        let mut options: Vec<Self> = [self, other].iter().flat_map(Expr::min_options).collect();
        // Options that differ only in the constant end up adjacent, the least first.
        options.sort();
        options.dedup_by(|later, earlier| later.terms == earlier.terms);
        match options.len() {
            1 => options.remove(0),
            _ => Atom::Min(options.into()).into(),
        }
    }

    pub fn maximum(self, other: Self) -> Self {
        -(-self).minimum(-other)
    }

    /// The expressions of which this is the least: itself alone, unless it adds one minimum.
    pub fn min_options(&self) -> Vec<Self> {
        let mut minima = self.terms.iter().filter(|(atom, _)| matches!(atom, Atom::Min(_)));
        match (minima.next(), minima.next()) {
            (Some((atom @ Atom::Min(options), weight @ 1..)), None) => {
                let rest = self.clone() - Expr::from(atom.clone()) * *weight;
                options.iter().map(|option| option.clone() * *weight + rest.clone()).collect()
            }
            _ => vec![self.clone()],
        }
    }

    pub fn select(cond: Cond<V>, then: Self, otherwise: Self) -> Self {
        match cond.as_constant() {
            Some(false) => otherwise,
            None if then != otherwise => Atom::Select(Arc::new((cond, then, otherwise))).into(),
            _ => then,
        }
    }

    /// The unsigned reading of a signed value of `width` bits, at most 64.
    pub fn unsigned(self, width: u32) -> Self {
        let sign = self.clone().at_least(0);
        Expr::select(sign, self.clone(), self + (1 << width))
    }

    /// Calls `visit` on each occurrence of a leaf.
    pub fn visit(&self, visit: &mut impl FnMut(V)) {
        self.terms.iter().for_each(|(atom, _)| atom.visit(visit));
    }

    pub fn any(&self, mut test: impl FnMut(V) -> bool) -> bool {
        let mut found = false;
        self.visit(&mut |leaf| found = found || test(leaf));
        found
    }

    /// Replaces each leaf.
    pub fn map<W: Leaf>(&self, replace: &mut impl FnMut(V) -> Expr<W>) -> Expr<W> {
        self.rebuild(replace, &Expr::floor_div)
    }

    /// Replaces each leaf, and makes each quotient anew with `divide`.
    pub fn rebuild<W: Leaf>(
        &self,
        replace: &mut impl FnMut(V) -> Expr<W>,
        divide: &impl Fn(Expr<W>, Expr<W>) -> Expr<W>,
    ) -> Expr<W> {
        let terms = self.terms.iter().map(|(atom, weight)| atom.rebuild(replace, divide) * *weight);
        terms.fold(Expr::constant(self.constant), Add::add)
    }

    /// The polynomial that gives this one when multiplied by `divisor`, if long division finds it.
    pub fn exact_div(&self, divisor: &Self) -> Option<Self> {
        let degree = |term: &&(Atom<V>, i128)| (term.0.factors().len(), term.0.factors().to_vec());
        let Some((lead, lead_weight)) = divisor.terms.iter().max_by_key(degree) else {
            let d = divisor.constant;
            let divides =
                d != 0 && self.constant % d == 0 && self.terms.iter().all(|t| t.1 % d == 0);
            return divides.then(|| self.clone().divide_weights(d));
        };
        let (mut rest, mut quotient) = (self.clone(), Expr::constant(0));
        while let Some((atom, weight)) = rest.terms.iter().max_by_key(degree) {
            let mut factors = atom.factors().to_vec();
            for factor in lead.factors() {
                factors.remove(factors.iter().position(|f| f == factor)?);
            }
            let weight = (weight % lead_weight == 0).then(|| weight / lead_weight)?;
            let part = factors.into_iter().fold(Expr::constant(weight), |p, f| p * Expr::from(f));
            (rest, quotient) = (rest - part.clone() * divisor.clone(), quotient + part);
        }
        (rest.constant == 0).then_some(quotient)
    }

    /// The `a` and `b` for which this is `a * base + b`, where `b` has the constant and the terms that
    /// `base` does not divide.
    pub fn split(&self, base: &Self) -> (Self, Self) {
        let terms = self.terms.iter().map(|(atom, weight)| Expr::from(atom.clone()) * *weight);
        let multiple =
            terms.filter_map(|term| term.exact_div(base)).fold(Expr::constant(0), Add::add);
        (multiple.clone(), self.clone() - multiple * base.clone())
    }

    /// The value, or `None` if a leaf has none or 128 bits do not hold it.
    pub fn evaluate(&self, leaf: &mut impl FnMut(V) -> Option<i128>) -> Option<i128> {
        self.terms.iter().try_fold(self.constant, |sum, (atom, weight)| {
            sum.checked_add(atom.evaluate(leaf)?.checked_mul(*weight)?)
        })
    }

    /// Divides the weights, which must be multiples of `divisor`, and rounds the constant down.
    pub(super) fn divide_weights(mut self, divisor: i128) -> Self {
        self.terms.iter_mut().for_each(|(_, weight)| *weight /= divisor);
        self.constant = self.constant.div_euclid(divisor);
        self
    }
}

impl<V: Leaf> Atom<V> {
    pub fn factors(&self) -> &[Atom<V>] {
        match self {
            Atom::Product(factors) => factors,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn visit(&self, visit: &mut impl FnMut(V)) {
        match self {
            Atom::Leaf(leaf) => visit(*leaf),
            Atom::Product(factors) => factors.iter().for_each(|factor| factor.visit(visit)),
            Atom::Floor(quotient) => [&quotient.0, &quotient.1].iter().for_each(|e| e.visit(visit)),
            Atom::Min(options) => options.iter().for_each(|option| option.visit(visit)),
            Atom::Select(choice) => {
                choice.0.visit(visit);
                [&choice.1, &choice.2].iter().for_each(|arm| arm.visit(visit));
            }
        }
    }

    fn rebuild<W: Leaf>(
        &self,
        replace: &mut impl FnMut(V) -> Expr<W>,
        divide: &impl Fn(Expr<W>, Expr<W>) -> Expr<W>,
    ) -> Expr<W> {
        let mut inner = |expr: &Expr<V>| expr.rebuild(replace, divide);
        match self {
            Atom::Leaf(leaf) => replace(*leaf),
            Atom::Product(factors) => factors
                .iter()
                .fold(Expr::constant(1), |product, f| product * f.rebuild(replace, divide)),
            Atom::Floor(quotient) => divide(inner(&quotient.0), inner(&quotient.1)),
            Atom::Min(options) => {
                let first = inner(&options[0]);
                options[1..].iter().fold(first, |least, option| least.minimum(inner(option)))
            }
            Atom::Select(choice) => {
                Expr::select(choice.0.map_exprs(&mut inner), inner(&choice.1), inner(&choice.2))
            }
        }
    }

    fn evaluate(&self, leaf: &mut impl FnMut(V) -> Option<i128>) -> Option<i128> {
        match self {
            Atom::Leaf(value) => leaf(*value),
            Atom::Product(factors) => {
                factors.iter().try_fold(1i128, |product, f| product.checked_mul(f.evaluate(leaf)?))
            }
            Atom::Floor(quotient) => {
                let (dividend, divisor) = (quotient.0.evaluate(leaf)?, quotient.1.evaluate(leaf)?);
                Some(if divisor > 0 { dividend.div_euclid(divisor) } else { 0 })
            }
            Atom::Min(options) => {
                options.iter().try_fold(i128::MAX, |least, e| Some(least.min(e.evaluate(leaf)?)))
            }
            Atom::Select(choice) => {
                if choice.0.evaluate(leaf)? { &choice.1 } else { &choice.2 }.evaluate(leaf)
            }
        }
    }
}

impl<V: Leaf> From<Atom<V>> for Expr<V> {
    fn from(atom: Atom<V>) -> Self {
        Expr { terms: smallvec::smallvec![(atom, 1)], constant: 0 }
    }
}

impl From<Value> for Expr {
    fn from(value: Value) -> Self {
        Expr::leaf(value)
    }
}

impl<V: Leaf> From<i128> for Expr<V> {
    fn from(constant: i128) -> Self {
        Expr::constant(constant)
    }
}

impl<V: Leaf, R: Into<Expr<V>>> Add<R> for Expr<V> {
    type Output = Self;
    fn add(mut self, other: R) -> Self {
        let other = other.into();
        self.constant = fitting(self.constant.checked_add(other.constant));
        for (atom, weight) in other.terms {
            match self.terms.binary_search_by(|(known, _)| known.cmp(&atom)) {
                Ok(at) if self.terms[at].1 == -weight => drop(self.terms.remove(at)),
                Ok(at) => self.terms[at].1 = fitting(self.terms[at].1.checked_add(weight)),
                Err(at) => self.terms.insert(at, (atom, weight)),
            }
        }
        self
    }
}

impl<V: Leaf, R: Into<Expr<V>>> Sub<R> for Expr<V> {
    type Output = Self;
    fn sub(self, other: R) -> Self {
        self.add(-other.into())
    }
}

impl<V: Leaf> Neg for Expr<V> {
    type Output = Self;
    fn neg(self) -> Self {
        self * -1
    }
}

impl<V: Leaf> Mul<i128> for Expr<V> {
    type Output = Self;
    fn mul(mut self, factor: i128) -> Self {
        if factor == 0 {
            return Expr::constant(0);
        }
        let weights = self.terms.iter_mut().map(|(_, weight)| weight).chain([&mut self.constant]);
        weights.for_each(|weight| *weight = fitting(weight.checked_mul(factor)));
        self
    }
}

impl<V: Leaf> Mul for Expr<V> {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let mut product = other.clone() * self.constant;
        for (left, weight) in &self.terms {
            product = product + Expr::from(left.clone()) * *weight * other.constant;
            for (right, other_weight) in &other.terms {
                let mut factors = [left.factors(), right.factors()].concat();
                factors.sort();
                product =
                    product + Expr::from(Atom::Product(factors.into())) * *weight * *other_weight;
            }
        }
        product
    }
}

impl<V: Leaf + fmt::Display> fmt::Display for Expr<V> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (position, (atom, weight)) in self.terms.iter().enumerate() {
            let signs = if position == 0 { ["", "-"] } else { [" + ", " - "] };
            write!(f, "{}{atom}", signs[usize::from(*weight < 0)])?;
            if weight.abs() != 1 {
                write!(f, " * {}", weight.abs())?;
            }
        }
        match self.constant {
            constant if self.terms.is_empty() => write!(f, "{constant}"),
            0 => Ok(()),
            constant => write!(f, " {} {}", if constant < 0 { '-' } else { '+' }, constant.abs()),
        }
    }
}

impl<V: Leaf + fmt::Display> fmt::Display for Atom<V> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        use itertools::Itertools;
        match self {
            Atom::Leaf(leaf) => write!(f, "{leaf}"),
            Atom::Product(factors) => write!(f, "{}", factors.iter().format(" * ")),
            Atom::Floor(quotient) => write!(f, "floordiv({}, {})", quotient.0, quotient.1),
            Atom::Min(options) => write!(f, "min({})", options.iter().format(", ")),
            Atom::Select(choice) => write!(f, "({} ? {} : {})", choice.0, choice.1, choice.2),
        }
    }
}
