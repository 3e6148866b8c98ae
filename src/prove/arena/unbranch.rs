//! Finds the one formula behind a choice between several.
//!
//! `floordiv`, `ceildiv` and `mod` are lowered to selects round a truncating division, and later
//! passes reshape those. The formula of one case is guessed to hold in all, and isl checks that.

use super::{Arena, Index};
use crate::{
    ir::{Atom, Expr, Term},
    prove::facts::{Facts, has_large_number},
    solver::isl::is_affine,
};

/// The value of every leaf in the cases that are tried.
const SAMPLES: [i128; 2] = [1 << 20, -(1 << 20)];

/// The share of the time left that one guess gets.
const TIME_SHARE: f64 = 0.02;

impl Arena {
    /// An equal expression, without selects if one is found.
    pub(super) fn unbranch(&self, choice: Index) -> Index {
        if !is_affine(&choice) || has_large_number(&choice.clone().at_least(0)) {
            return choice;
        }
        let is_quotient =
            |case: &Index| case.terms().iter().any(|(atom, _)| matches!(atom, Atom::Floor(_)));
        let always_holds = |case: &Index| {
            Facts::default().imply(
                &choice.clone().equals(case.clone()),
                self,
                self.deadline.share(TIME_SHARE),
            )
        };
        let cases = SAMPLES.into_iter().filter_map(|sample| case_at(&choice, sample));
        cases.filter(is_quotient).find(always_holds).unwrap_or(choice)
    }
}

/// The expression with each select replaced by the arm that it takes at a sample.
fn case_at(expr: &Index, sample: i128) -> Option<Index> {
    let case = |atom: &Atom<Term>| match atom {
        Atom::Select(choice) => {
            let holds = choice.0.evaluate(&mut |_| Some(sample))?;
            case_at(if holds { &choice.1 } else { &choice.2 }, sample)
        }
        Atom::Floor(quotient) => Some(case_at(&quotient.0, sample)?.floor_div(quotient.1.clone())),
        _ => Some(atom.clone().into()),
    };
    let mut terms = expr.terms().iter();
    terms.try_fold(Expr::constant(expr.offset()), |sum, (atom, weight)| {
        Some(sum + case(atom)? * *weight)
    })
}
