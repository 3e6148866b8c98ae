//! The static rules, in files by topic. A test has Z3 prove every one, so a new rule is one line.
//!
//! A rule reads `"name": "left" => "right" if "guard";`. Its parts are s-expressions over MLIR's
//! op names, and it applies at each type at which its right side is well typed.
//!
//! - A small letter matches anything, and a capital only a constant.
//! - A guard is an `i1` expression of the constants.
//! - `(not x)` is `(xori x -1)`. `min` and `max` are the extreme signed integers.
//! - `{a,b}` makes one rule for each choice. All braces of a rule choose together.
//!
//! The two sides must have the same value, and neither may make poison.

macro_rules! rules {
    ($($name:literal: $left:literal => $right:literal $(if $guard:literal)?;)*) => {
        $(inventory::submit! {
            super::Rule { name: $name, left: $left, right: $right, guard: concat!("", $($guard)?) }
        })*
    };
}

mod algebra;
mod boolean;
mod casts;
mod comparisons;
mod floats;
mod identities;
mod min_max;
mod prefixes;
mod ranges;
mod select;
mod strength;
#[cfg(test)]
mod tests;

use super::egraph::{
    EGraph,
    pattern::{Bindings, Pattern, Typing},
};
use crate::ir::Scalar;
use egg::Id;
use itertools::Itertools;
use std::sync::LazyLock;

/// Every choice of every rule, those that do not grow the graph first.
pub static REWRITES: LazyLock<Vec<Rewrite>> = LazyLock::new(|| {
    let rewrites = inventory::iter::<Rule>().flat_map(Rule::rewrites);
    rewrites.sorted_by_key(|rewrite| (rewrite.grows, rewrite.name)).collect()
});

/// A rule as it is written.
struct Rule {
    name: &'static str,
    left: &'static str,
    right: &'static str,
    /// Empty if there is none.
    guard: &'static str,
}

inventory::collect!(Rule);

pub struct Rewrite {
    pub name: &'static str,
    pub left: Pattern,
    right: Pattern,
    guard: Pattern,
    /// Whether it adds more than one node that is no constant.
    pub grows: bool,
    /// Whether it has float arithmetic, so that the two sides may be different NaNs.
    pub makes_nan: bool,
}

impl Rule {
    fn rewrites(&self) -> Vec<Rewrite> {
        let guard = if self.guard.is_empty() { "true" } else { self.guard };
        // The choices are the odd pieces.
        let parts = [self.left, self.right, guard].map(|text| text.split(['{', '}']).collect_vec());
        let choices = parts.iter().flat_map(|pieces| pieces.iter().skip(1).step_by(2));
        let counts = choices.map(|choices| choices.split(',').count()).dedup();
        let count = counts.at_most_one().unwrap_or_else(|_| panic!("uneven braces: {}", self.name));
        let rewrite = |choice| {
            let [left, right, guard] = parts.each_ref().map(|pieces| {
                let chosen = |piece: &&'static str| piece.split(',').nth(choice).unwrap_or(piece);
                Pattern::parse(&pieces.iter().map(chosen).join(""))
            });
            Rewrite::new(self.name, left, right, guard)
        };
        (0..count.unwrap_or(1)).map(rewrite).collect()
    }
}

impl Rewrite {
    fn new(name: &'static str, left: Pattern, right: Pattern, guard: Pattern) -> Rewrite {
        let is_open = |part: &&Pattern| matches!(part, Pattern::Variable('a'..='z'));
        let is_new =
            |part: &&Pattern| matches!(part, Pattern::Op(..)) && part.parts().iter().any(is_open);
        let grows = right.parts().into_iter().filter(is_new).count() > 1;
        let makes_nan = ([left.parts(), right.parts()].concat().iter())
            .any(|part| matches!(part, Pattern::Op(op, _) if op.makes_nan()));
        Rewrite { name, left, right, guard, grows, makes_nan }
    }

    /// Adds the right side for a match in `class`, if the types and the guard allow.
    pub fn apply(&self, egraph: &mut EGraph, class: Id, bindings: &Bindings) -> Option<Id> {
        let variable = |name| egraph[bindings.get(name).expect("the left side binds it")].data.ty;
        let typing = Typing { variable: &variable, free: None };
        if self.guard.typed(Scalar::BOOL, &typing)?.fold(egraph, bindings).0 != Some(1.into()) {
            return None;
        }
        let right = self.right.typed(egraph[class].data.ty, &typing)?;
        Some(right.add(egraph, bindings))
    }
}
