//! Finds a condition on the arguments under which a wrong pass is right.
//!
//! It assumes a strong conjunction of simple conditions, and drops each that the proof can do
//! without. These are only guesses: the one that is reported has had a whole proof of its own.

use super::{
    Effort, Search,
    normal::{Input, walk},
    search::whole,
};
use crate::{
    ir::{Cond, Expr, Function, Kind},
    limits::Deadline,
    problem::Problem,
};
use itertools::Itertools;

/// The most statements that all tries together may look at. The condition is only a note.
const MAX_WORK: usize = 20_000;

/// The greatest lower bound that is tried.
const MAX_BOUND: i128 = 4;

#[derive(Clone, Copy)]
enum Condition {
    AtLeast(Input, i128),
    Multiple(Input, i128),
    Ordered(Input, Input),
}

/// A condition under which a pair is proved.
pub struct Precondition {
    /// Reads like `%n >= 1`.
    pub text: String,
    /// It asks only that some inputs are not negative.
    pub is_about_signs: bool,
}

/// `wrong` gives the integers of a counterexample, so that no proof is tried for a condition that
/// they meet.
pub fn precondition(
    problem: &Problem,
    wrong: impl Fn(Input) -> Option<i128>,
    deadline: Deadline,
) -> Option<Precondition> {
    let (mut length, mut steps) = (1, Vec::new());
    problem.target.function.body.walk(&mut |statement| {
        length += 1;
        if let Kind::For(counted) = &statement.kind {
            steps.extend(constant_step(problem.target.function, &counted.step));
        }
    });
    let mut tries = (MAX_WORK / length).max(1);
    let mut holds = |conditions: &[Condition], effort| {
        let assumed = Cond::all(conditions.iter().map(|condition| condition.cond()));
        if tries == 0 || assumed.evaluate(&mut &wrong) == Some(true) {
            return false;
        }
        tries -= 1;
        let proof = Search::assuming(problem, &assumed, deadline).prove(effort, false, deadline);
        // A recursive call need not meet the condition.
        proof.is_ok_and(|proof| proof.relies_on.is_empty())
    };

    let sizes = sizes(problem, deadline)?;
    let at_least = |bound| sizes.iter().map(move |size| Condition::AtLeast(*size, bound));
    // Conditions are dropped from the end, so the plainest come first.
    let mut strongest = (0..=MAX_BOUND).flat_map(at_least).collect_vec();
    for (&a, &b) in sizes.iter().tuple_combinations() {
        strongest.extend([Condition::Ordered(a, b), Condition::Ordered(b, a)]);
    }
    let steps = steps.into_iter().filter(|step| *step > 1).sorted().dedup();
    strongest.extend(
        steps.cartesian_product(&sizes).map(|(step, size)| Condition::Multiple(*size, step)),
    );
    let guesses = [
        (at_least(0).collect(), Effort::Quick),
        (at_least(1).collect(), Effort::Quick),
        (strongest, Effort::Affine),
    ];
    let (mut conditions, effort) =
        guesses.into_iter().find(|(conditions, effort)| holds(conditions, *effort))?;

    let mut chunk = conditions.len().div_ceil(2);
    while chunk > 0 {
        for start in (0..conditions.len()).step_by(chunk).rev() {
            let fewer = [&conditions[..start], conditions.get(start + chunk..).unwrap_or_default()]
                .concat();
            if !fewer.is_empty() && holds(&fewer, effort) {
                conditions = fewer;
            }
        }
        chunk /= 2;
    }
    Some(Precondition {
        text: conditions.iter().map(|it| it.describe(problem.source.function)).join(" and "),
        is_about_signs: conditions.iter().all(|it| matches!(it, Condition::AtLeast(_, 0))),
    })
}

/// The inputs that control the source's loops, if there are any.
fn sizes(problem: &Problem, deadline: Deadline) -> Option<Vec<Input>> {
    let alone = Problem { target: problem.source, ..*problem };
    let (strategy, _) = whole(&alone, &true.into(), deadline).ok()?;
    let (arena, mut used) = (&strategy.prover.arena, Vec::new());
    walk(&strategy.steps[0])
        .filter(|step| step.as_loop().is_some())
        .for_each(|step| step.uses(&mut |term| used.push(term)));
    let used = arena.terms().reachable(used);
    let is_size =
        |term| arena.is_narrow(term) && arena.type_of(term).width() >= 8 && used.contains(&term);
    let sizes = strategy.inputs.iter().filter(|(term, _)| is_size(*term));
    let sizes = sizes.map(|(_, input)| *input).collect_vec();
    (!sizes.is_empty()).then_some(sizes)
}

fn constant_step(function: &Function, step: &Expr) -> Option<i128> {
    let Some(value) = step.as_leaf() else { return step.as_constant() };
    let definition =
        function.body.statements.iter().find(|statement| statement.results.contains(&value))?;
    let Kind::Const(bits) = &definition.kind else { return None };
    bits.to_i64(function.type_of(value).scalar()?).map(i128::from)
}

impl Condition {
    fn cond(self) -> Cond<Input> {
        match self {
            Condition::AtLeast(size, bound) => Expr::leaf(size).at_least(bound),
            Condition::Multiple(size, step) => Expr::leaf(size).modulo(step.into()).equals(0),
            Condition::Ordered(larger, smaller) => Expr::leaf(larger).at_least(Expr::leaf(smaller)),
        }
    }

    /// In the user's own names.
    fn describe(self, function: &Function) -> String {
        let names = &function.argument_names;
        let name = |input| match input {
            Input::Argument(position) => names[position].to_string(),
            Input::Size { argument, axis } => format!("dim({}, {axis})", names[argument]),
        };
        match self {
            Condition::AtLeast(size, bound) => format!("{} >= {bound}", name(size)),
            Condition::Multiple(size, step) => format!("{} mod {step} == 0", name(size)),
            Condition::Ordered(larger, smaller) => format!("{} >= {}", name(larger), name(smaller)),
        }
    }
}
