//! The uses of the dynamic rules, as `--explain` lists them.

use crate::{
    ir::{Expr, Origin, Term},
    problem::Side,
    prove::{
        Input, Rewrite,
        arena::{Arena, Guard},
        facts::{Facts, Solver},
    },
};
use indexmap::IndexMap;
use itertools::Itertools;

pub struct Applied {
    pub rule: &'static str,
    pub side: Side,
    pub origin: Origin,
    pub conditions: Vec<Condition>,
}

pub enum Condition {
    Arithmetic {
        #[cfg_attr(not(test), expect(dead_code, reason = "a test has Z3 confirm the answer"))]
        facts: Facts,
        goal: Guard,
        by: Solver,
    },
    /// The new steps do what the old ones did.
    SameSteps,
}

impl Applied {
    pub fn describe(&self, arena: &Arena, inputs: &[(Term, Input)]) -> Rewrite {
        let ground = |condition: &Condition| match condition {
            Condition::SameSteps => ("the new steps do what the old ones did".into(), "lockstep"),
            Condition::Arithmetic { goal, by, .. } => (
                in_words(goal, arena, inputs),
                match by {
                    Solver::Ranges => "ranges",
                    Solver::Isl => "isl",
                    Solver::Z3 => "Z3",
                },
            ),
        };
        let at =
            [Side::Source, Side::Target].map(|it| (it == self.side).then(|| self.origin.clone()));
        Rewrite {
            rule: self.rule,
            at,
            grounds: self.conditions.iter().map(ground).unique().collect(),
        }
    }
}

/// A counter goes by `i` and a number, and any other value that is no input by `x` and a number.
fn in_words(goal: &Guard, arena: &Arena, inputs: &[(Term, Input)]) -> String {
    let mut names = IndexMap::new();
    goal.visit(&mut |leaf| {
        let name = match inputs.iter().find(|(term, _)| *term == leaf) {
            Some((_, input)) => input.to_string(),
            None if arena.is_induction_variable(leaf) => format!("i{}", names.len()),
            None => format!("x{}", names.len()),
        };
        names.entry(leaf).or_insert(name);
    });
    goal.map(&mut |leaf| Expr::leaf(names[&leaf].as_str())).to_string()
}
