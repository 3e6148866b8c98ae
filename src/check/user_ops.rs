//! Gives the user's own ops the meaning that a trusted pipeline lowers them to.
//!
//! A verdict that was reached without that meaning holds with any, so only an unknown is tried again.

use super::{Finding, Outcome, Verdict};
use crate::{
    mlir::{Owned, Symbol, Table},
    reason::Reason,
};

/// Runs the pipeline on a module. The error is what it said.
pub type Lower<'a> = &'a dyn Fn(Owned) -> Result<Owned, String>;

/// The user's pipeline, if there is one.
#[derive(Clone, Copy)]
pub struct Lowering<'a>(pub Option<Lower<'a>>);

/// Compares two modules.
type Compare<'a> = &'a dyn Fn([&Symbol; 2]) -> Vec<Finding>;

impl Lowering<'_> {
    /// Settles the unknowns among the findings on two modules.
    pub fn modules(
        self,
        findings: Vec<Finding>,
        sides: [&Symbol; 2],
        compare: Compare,
    ) -> Vec<Finding> {
        self.settle(findings, sides, &|side| side.copy(), compare)
    }

    /// Settles the finding on one op of a module, if it is unknown.
    pub fn symbol(
        self,
        finding: Option<Finding>,
        sides: [&Symbol; 2],
        siblings: &Table,
        compare: Compare,
    ) -> Vec<Finding> {
        let copy = |side: &Symbol| {
            let mut module = siblings.extract(side);
            // Its callers are not there to answer for it, and the pipeline must not delete it.
            if sides.iter().all(|side| side.is_private()) {
                module.publish(&side.name);
            }
            module
        };
        self.settle(Vec::from_iter(finding), sides, &copy, compare)
    }

    fn settle(
        self,
        mut findings: Vec<Finding>,
        sides: [&Symbol; 2],
        copy: &dyn Fn(&Symbol) -> Owned,
        compare: Compare,
    ) -> Vec<Finding> {
        let is_open = |finding: &Finding| finding.outcome.verdict() == Verdict::Unknown;
        let Some(lower) = self.0.filter(|_| findings.iter().any(is_open)) else { return findings };
        let lower = |side: &Symbol| {
            let mut module = copy(side);
            module.inherit(side);
            lower(module)
        };
        let modules = match lower(sides[0]).and_then(|source| Ok([source, lower(sides[1])?])) {
            Ok(modules) => modules,
            Err(message) => {
                for finding in findings.iter_mut().filter(|it| is_open(it)) {
                    finding.outcome = Outcome::unknown(Reason::NotLowered(message.clone()));
                }
                return findings;
            }
        };
        let mut lowered = compare(modules.each_ref().map(Owned::symbol).each_ref());
        let all_proved = lowered.iter().all(|it| it.outcome.is_equivalent());
        for finding in &mut findings {
            let same = lowered.iter().position(|it| it.name == finding.name);
            match same.map(|at| lowered.remove(at)) {
                _ if !is_open(finding) => {}
                Some(Finding { outcome: Outcome::Unchanged, .. }) => {
                    finding.outcome = Outcome::Lowered
                }
                Some(new) => *finding = Finding { unlowered: finding.excerpts.take(), ..new },
                // The pipeline made it a part of others, which answer for it.
                None if all_proved => finding.outcome = Outcome::Lowered,
                None => {}
            }
        }
        findings.extend(lowered.into_iter().filter(|it| !it.outcome.is_equivalent()));
        findings
    }
}
