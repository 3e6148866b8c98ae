//! Abstracts a loop that is not affine as one uninterpreted function.
//!
//! Its text, with everything from outside as a parameter, names an unknown function of those
//! parameters and of the roots that it touches. Two loops with one text compute the same.

use crate::{
    ir::{Cond, Scalar},
    prove::{
        arena::{Arena, HANDLE, Variance},
        normal::{Action, Nature, Printer, Step, allocated, has_assert, terms_of, written},
        prover::{Attempt, Gap},
    },
    reason::{Construct, Reason},
};
use rustc_hash::FxHashSet;
use std::slice::from_ref;

pub fn abstract_loop(arena: &mut Arena, step: &Step) -> Attempt<Vec<Step>> {
    let changed = written(from_ref(step));
    // Such a loop may be endless and yet defined, and then nothing after it runs.
    if step.may_hang() && changed.contains(&arena.world()) || has_assert(from_ref(step)) {
        return Err(Gap::at(Reason::NoCounterpart(Construct::EndlessLoop), &step.origin));
    }
    let mut inner: FxHashSet<_> = step.walk().filter_map(Step::defines).collect();
    for term in terms_of(arena, from_ref(step)) {
        if arena.node(term).operands().iter().any(|operand| inner.contains(operand)) {
            inner.insert(term);
        }
    }
    let is_parameter = |term| !inner.contains(&term);
    let mut printer = Printer::new(arena, &is_parameter);
    printer.steps(from_ref(step));
    let private = allocated(from_ref(step));
    let roots: Vec<_> = printer.roots.into_iter().filter(|root| !private.contains(root)).collect();
    let (function, operands) = (printer.text.into(), printer.parameters);

    let chooses =
        |step: &Step| matches!(step.action, Action::Opaque { nature: Nature::Choice, .. });
    let nature = if step.walk().any(chooses) { Nature::Choice } else { Nature::Function };
    let var = arena.var(HANDLE, Variance::Data, false);
    let guard = Cond::truth(arena.apply("is defined", &[var], Scalar::BOOL, false));
    let mut actions = vec![
        Action::Opaque { var, function, nature, operands, roots },
        Action::Require { guard, failure: "undefined behavior in a loop that is not affine" },
    ];
    for (position, root) in changed.into_iter().enumerate() {
        let contents = arena.apply(&format!("memory{position}"), &[var], HANDLE, false);
        actions.push(Action::Fill { root, contents });
    }
    Ok(actions.into_iter().map(|action| step.doing(action)).collect())
}
