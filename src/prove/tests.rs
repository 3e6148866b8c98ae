//! Holds the prover alone to the pairs in `test/prove/Inputs`. In a whole check the interpreter
//! catches most wrong pairs first, which would hide a missing side condition.
//!
//! Each function named `"f: ..."` is a target for the source `f`. One named `"f: by RULE"` must be
//! proved with that rule. Any other must not be proved, and must have a counterexample unless its
//! name ends in "so unknown". If it ends in "so no RULE", that rule must not fire.

use super::{
    Effort, Search,
    facts::contradict,
    rules::{self, Condition},
    search,
};
use crate::{
    check::Linked,
    limits::Deadline,
    mlir::Context,
    problem::Problem,
    refute::{self, Refuter},
};
use std::{collections::BTreeSet, time::Duration};

/// The sources and the targets of a file, each with the rest of the target's name.
fn for_each_pair(file: &str, mut visit: impl FnMut(&Problem, &str, &str)) {
    let path = format!("{}/test/prove/Inputs/{file}.mlir", env!("CARGO_MANIFEST_DIR"));
    let context = Context::new(false);
    let module =
        context.parse(&path, &std::fs::read(&path).unwrap()).unwrap_or_else(|e| panic!("{e}"));
    assert!(module.is_valid(), "{}", context.take_diagnostics());
    let table = module.table();
    for symbol in table.functions() {
        let Some((source, claim)) = symbol.name.split_once(": ") else { continue };
        let [source, target] =
            [&table.symbols[source], symbol].map(|f| Linked::new(f, &table).unwrap());
        let distinct = Problem::new(source.program(), target.program());
        let overlaps = distinct.possible_overlaps().unwrap();
        visit(&Problem { overlaps: &overlaps, ..distinct }, &symbol.name, claim);
    }
}

fn check(file: &str) {
    let (mut pairs, mut faults) = (0, Vec::new());
    for_each_pair(file, |problem, name, claim| {
        let deadline = Deadline::after(Duration::from_secs(60));
        let mut outcome = Search::new(problem, deadline).prove(Effort::Full, false, deadline);
        // Congruence spares the methods many a pair, so they are given the whole of it too.
        if let Ok(proof) = &mut outcome
            && let Ok((mut whole, _)) = search::whole(problem, &true.into(), deadline)
            && whole.run(Effort::Full, deadline)
        {
            proof.rules.extend(whole.proof().rules);
        }
        let fault = match (claim.strip_prefix("by "), outcome) {
            (Some(rule), Ok(proof)) if proof.rules.iter().any(|used| rule.starts_with(used)) => {
                None
            }
            (_, Ok(proof)) => Some(format!("proved by {:?}", proof.rules)),
            (Some(_), Err(stuck)) => Some(stuck.reason.to_string()),
            (None, Err(stuck))
                if stuck.tried.iter().any(|rule| claim.ends_with(&format!("so no {rule}"))) =>
            {
                Some("the rule fired".into())
            }
            (None, Err(_)) if claim.ends_with("so unknown") => None,
            (None, Err(stuck)) => {
                let found = Refuter::new(problem, deadline)
                    .refute(refute::Effort::Thorough { hints: &stuck.hints });
                found.is_none().then(|| "no counterexample".into())
            }
        };
        faults.extend(fault.map(|fault| format!("{name}: {fault}")));
        pairs += 1;
    });
    assert!(pairs > 0 && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn z3_confirms_what_ranges_and_isl_tell_the_rules() {
    let mut confirmed = BTreeSet::new();
    for file in ["unrolling", "tiling", "restructuring"] {
        for_each_pair(file, |problem, name, _| {
            let deadline = Deadline::after(Duration::from_secs(60));
            let Ok((mut whole, _)) = search::whole(problem, &true.into(), deadline) else { return };
            whole.prover.explain = true;
            whole.simplify();
            whole.rewrite(rules::FUSE);
            for applied in &whole.prover.applied {
                for condition in &applied.conditions {
                    let Condition::Arithmetic { facts, goal, by } = condition else { continue };
                    let question = Vec::from_iter(facts.guards().chain([!goal.clone()]));
                    let holds = contradict(&question, true, &whole.prover.arena, deadline);
                    assert!(holds, "{name}: {} by {by:?}: {goal:?}", applied.rule);
                    confirmed.insert(applied.rule);
                }
            }
        });
    }
    let gated = ["fuse", "interchange", "merge", "re-roll", "untile"];
    assert!(confirmed.is_superset(&gated.into()), "{confirmed:?}");
}

macro_rules! files {
    ($($file:ident),*) => {
        $(#[test] fn $file() { check(stringify!($file)) })*
    };
}

files!(
    pieces,
    asserts,
    unrolling,
    tiling,
    restructuring,
    parallel,
    control,
    calls,
    definedness,
    lifetimes,
    relays,
    lowered,
    memory,
    reductions,
    refusals
);
