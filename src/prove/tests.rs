//! Holds the prover alone to the pairs in `test/prove/Inputs`. In a whole check the interpreter
//! catches most wrong pairs first, which would hide a missing side condition.
//!
//! Each function named `"f: ..."` is a target for the source `f`. One named `"f: by RULE"` must be
//! proved with that rule. Any other must not be proved, and must have a counterexample unless its
//! name ends in "so unknown". If it ends in "so no RULE", that rule must not fire.

use super::{Effort, Search};
use crate::{
    check::Linked,
    limits::Deadline,
    mlir::Context,
    problem::Problem,
    refute::{self, refute},
};
use std::time::Duration;

fn check(file: &str) {
    let path = format!("{}/test/prove/Inputs/{file}.mlir", env!("CARGO_MANIFEST_DIR"));
    let context = Context::new(false);
    let module =
        context.parse(&path, &std::fs::read(&path).unwrap()).unwrap_or_else(|e| panic!("{e}"));
    assert!(module.is_valid(), "{}", context.take_diagnostics());
    let table = module.table();
    let (mut pairs, mut faults) = (0, Vec::new());
    for symbol in table.functions() {
        let Some((source, claim)) = symbol.name.split_once(": ") else { continue };
        let [source, target] =
            [&table.symbols[source], symbol].map(|f| Linked::new(f, &table).unwrap());
        let distinct = Problem::new(source.program(), target.program());
        let overlaps = distinct.possible_overlaps().unwrap();
        let problem = Problem { overlaps: &overlaps, ..distinct };
        let deadline = Deadline::after(Duration::from_secs(60));
        let fault = match (
            claim.strip_prefix("by "),
            Search::new(&problem, deadline).prove(Effort::Full, false, deadline),
        ) {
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
                let found =
                    refute(&problem, refute::Effort::Thorough { hints: &stuck.hints }, deadline);
                found.is_none().then(|| "no counterexample".into())
            }
        };
        faults.extend(fault.map(|fault| format!("{}: {fault}", symbol.name)));
        pairs += 1;
    }
    assert!(pairs > 0 && faults.is_empty(), "{}", faults.join("\n"));
}

macro_rules! files {
    ($($file:ident),*) => {
        $(#[test] fn $file() { check(stringify!($file)) })*
    };
}

files!(
    unrolling,
    tiling,
    restructuring,
    parallel,
    control,
    calls,
    definedness,
    lifetimes,
    memory,
    reductions,
    refusals
);
