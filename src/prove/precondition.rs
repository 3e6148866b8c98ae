//! Finds a condition on the arguments under which a wrong pass is right.
//!
//! Each candidate is only a guess. The one that is reported has had a whole proof of its own.

use super::{Effort, normal::Input, strategy::Strategy};
use crate::{
    ir::{Cond, Expr, Function},
    limits::Deadline,
    problem::Problem,
};
use itertools::Itertools;

/// The lower bounds that are tried for all sizes at once.
const BOUNDS: [i128; 5] = [0, 1, 2, 3, 4];

/// A condition under which the pair is proved, such as `%n >= 1`.
pub fn precondition(problem: &Problem, deadline: Deadline) -> Option<String> {
    let function = problem.source.function;
    let holds = |bounds: &[(Input, i128)], effort| {
        let assumed =
            Cond::all(bounds.iter().map(|(input, bound)| Expr::leaf(*input).at_least(*bound)));
        Strategy::new(problem, &assumed, deadline).is_ok_and(|mut strategy| strategy.run(effort))
    };
    let sizes = sizes(problem, deadline)?;
    let ladder = [Effort::Quick, Effort::Full].into_iter().cartesian_product(BOUNDS);
    let (effort, mut bounds) = ladder
        .map(|(effort, bound)| (effort, sizes.iter().map(|input| (*input, bound)).collect_vec()))
        .find(|(effort, bounds)| holds(bounds, *effort))?;
    for at in (0..bounds.len()).rev() {
        let removed = bounds.remove(at);
        if bounds.is_empty() || !holds(&bounds, effort) {
            bounds.insert(at, removed);
        }
    }
    Some(
        bounds
            .iter()
            .map(|(input, bound)| format!("{} >= {bound}", input.describe(function)))
            .join(" and "),
    )
}

/// The inputs that control the target's loops, if there are any.
fn sizes(problem: &Problem, deadline: Deadline) -> Option<Vec<Input>> {
    let strategy = Strategy::new(problem, &true.into(), deadline).ok()?;
    let mut used = Vec::new();
    for step in strategy
        .steps
        .iter()
        .flat_map(|steps| super::normal::walk(steps))
        .filter(|step| step.blocks().next().is_some())
    {
        step.uses(&mut |term| used.push(term));
    }
    let used = strategy.prover.arena.terms().reachable(used);
    let is_size = |term| {
        strategy.prover.arena.is_narrow(term) && strategy.prover.arena.type_of(term).width() > 8
    };
    let sizes = strategy
        .inputs
        .iter()
        .filter(|(term, _)| is_size(*term) && used.contains(term))
        .map(|(_, input)| *input)
        .collect_vec();
    (!sizes.is_empty()).then_some(sizes)
}

impl Input {
    /// In the user's own names.
    fn describe(self, function: &Function) -> String {
        let names = &function.signature.argument_names;
        match self {
            Input::Argument(position) => names[position].to_string(),
            Input::Size { argument, axis } => format!("dim({}, {axis})", names[argument]),
        }
    }
}
