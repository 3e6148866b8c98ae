//! A fuzzer's dictionary: the numbers in the two programs. A pass tends to be wrong next to one.

use crate::{
    ir::{Atom, Bits, Cond, Expr, Kind, Scalar},
    problem::Problem,
};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Dictionary {
    /// The magnitudes of steps, divisors and the constants in bounds and guards.
    pub strides: BTreeSet<i64>,
    /// The magnitudes of the offsets in subscripts, of static sizes, and of other integers.
    pub offsets: BTreeSet<i64>,
    pub constants: BTreeMap<Scalar, BTreeSet<Bits>>,
}

impl Dictionary {
    pub fn of(problem: &Problem) -> Dictionary {
        let mut all = Dictionary::default();
        let Dictionary { strides, offsets, constants } = &mut all;
        for program in [problem.source, problem.target] {
            program.walk(&mut |function, statement| match &statement.kind {
                Kind::Const(bits) => {
                    let ty = function.type_of(statement.results[0]).scalar().expect("a scalar");
                    constants.entry(ty).or_default().insert(bits.clone());
                    let integer = bits.to_i64(ty).filter(|_| !ty.is_float());
                    offsets.extend(integer.map(i64::saturating_abs));
                }
                Kind::For(counted) => {
                    let bounds = [&counted.lower, &counted.upper, &counted.step];
                    bounds.iter().for_each(|bound| numbers(bound, strides));
                }
                Kind::If { cond, .. } | Kind::Require { cond, .. } => thresholds(cond, strides),
                Kind::While(open) => thresholds(&open.cond, strides),
                Kind::Affine(expr) => numbers(expr, offsets),
                Kind::Load { subscripts, .. } | Kind::Store { subscripts, .. } => {
                    subscripts.iter().for_each(|expr| numbers(expr, offsets))
                }
                Kind::View(view) => {
                    view.subscripts.iter().chain(&view.sizes).for_each(|e| numbers(e, offsets))
                }
                Kind::Alloc { sizes, .. } => sizes.iter().for_each(|expr| numbers(expr, offsets)),
                _ => {}
            });
        }
        all
    }
}

fn thresholds(cond: &Cond, found: &mut BTreeSet<i64>) {
    cond.visit_exprs(&mut |expr| numbers(expr, found));
}

fn numbers(expr: &Expr, found: &mut BTreeSet<i64>) {
    let weights = expr.terms().iter().map(|(_, weight)| *weight);
    found.extend(weights.chain([expr.offset()]).flat_map(|n| i64::try_from(n.unsigned_abs())));
    for atom in expr.terms().iter().flat_map(|(atom, _)| atom.factors()) {
        match atom {
            Atom::Leaf(_) | Atom::Product(_) => {}
            Atom::Floor(quotient) => {
                [&quotient.0, &quotient.1].iter().for_each(|e| numbers(e, found))
            }
            Atom::Min(options) => options.iter().for_each(|option| numbers(option, found)),
            Atom::Select(choice) => {
                thresholds(&choice.0, found);
                [&choice.1, &choice.2].iter().for_each(|arm| numbers(arm, found));
            }
        }
    }
}
