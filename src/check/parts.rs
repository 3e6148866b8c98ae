//! Proves a function apart from its callees, and for its callers.
//!
//! Suppose that the target of a callee refines its source for each call that meets some conditions.
//! If two callers agree whatever that call does, and meet the conditions, then the target caller
//! with the target callee refines the source caller with the source callee. `docs/proofs.md` lists
//! the conditions. Nothing here finds fault with a pair: what it cannot prove is inlined.

use super::{
    Outcome,
    callees::Standing,
    caveats::Reach,
    function::{Check, Pair, never_defined, timed},
    link::{Sides, indirect},
    summary::{Summary, Traits},
};
use crate::{
    ir::{Block, Conditions, Function, Kind, Name, Outside, Statement},
    mlir::SymbolKind,
    problem::{Problem, Program},
    prove::{Effort, Proof, Search},
};
use std::sync::Arc;

/// A try at a proof of a [`Part`].
#[derive(Clone, Copy)]
struct Attempt {
    for_callers: bool,
    effort: Effort,
    /// Of the time left.
    share: f64,
}

/// A proof for callers is one for inputs too, so most functions need only this one.
const FIRST: Attempt = Attempt { for_callers: true, effort: Effort::Affine, share: 0.05 };
const FOR_INPUTS: Attempt = Attempt { for_callers: false, effort: Effort::Full, share: 0.5 };
/// For a function that has its verdict.
const LAST: Attempt = Attempt { for_callers: true, effort: Effort::Full, share: 0.25 };

/// A pair without the callees whose proofs stand.
struct Part<'a> {
    sides: Sides,
    reach: Reach<'a>,
    summary: Arc<Summary>,
}

impl Check<'_> {
    pub(super) fn run(&mut self) -> Outcome {
        let Pair { source, target, tables, callees, .. } = self.pair;
        let is_called = callees.calls.contains_key(&source.name);
        let is_part = |name: &Name| {
            callees.affected.contains_key(name)
                || tables[0].symbols.get(name).is_some_and(|it| it.kind == SymbolKind::Function)
        };
        if !is_called && !source.references().iter().any(is_part) || target.lowers(source) {
            return self.inlined();
        }
        let summary =
            timed(&mut self.seconds.import, || callees.summary_of([source, target], tables));
        let (Ok(function), true) = (source.function(), summary.has_parts()) else {
            return self.inlined();
        };
        if self.pair.is_congruent(function, &summary) {
            self.standing = Standing::Always;
            self.assumed = summary.assumed.names(function, self.pair.options.assume_reassoc);
            return Outcome::Congruent;
        }
        // A cheap callee is inlined, unless it can spare its callers a proof.
        let is_useful = summary.is_costly() || !takes_memrefs(function);
        let for_callers = is_called && is_useful && summary.is_like_event();
        let has_stubs = summary.traits.contains(Traits::CALLS_COSTLY);
        let part = (for_callers || has_stubs).then(|| self.part(summary));
        part.flatten()
            .map(|part| self.by_parts(&part, for_callers))
            .unwrap_or_else(|| self.inlined())
    }

    fn by_parts(&mut self, part: &Part, for_callers: bool) -> Outcome {
        let has_stubs = !part.sides.source.program().module.stubs.is_empty();
        let attempts = [for_callers.then_some(FIRST), has_stubs.then_some(FOR_INPUTS)];
        let proof = attempts.into_iter().flatten().find_map(|attempt| self.attempt(part, attempt));
        let outcome = match proof {
            Some(mut proof) => {
                let function = part.sides.source.program().function;
                proof.rules.extend(has_stubs.then_some("callees"));
                self.indirect = part.sides.indirect();
                self.relies_on = part.reach.relies_on();
                self.assumed =
                    part.summary.assumed.names(function, self.pair.options.assume_reassoc);
                Outcome::Proved(proof)
            }
            None => self.inlined(),
        };
        if for_callers && outcome.is_equivalent() && matches!(self.standing, Standing::Never) {
            self.attempt(part, LAST);
        }
        outcome
    }

    /// A proof for callers also sets the standing.
    fn attempt(&mut self, part: &Part, attempt: Attempt) -> Option<Proof> {
        let Attempt { for_callers, effort, share } = attempt;
        let shows_nan_bits = part.summary.traits.contains(Traits::NAN_BITS)
            || for_callers && self.pair.callees.shows_nan_bits;
        let problem = Problem { for_callers, shows_nan_bits, ..part.sides.problem() };
        let (explain, until) = (self.pair.options.explain, self.deadline.share(share));
        let proof = timed(&mut self.seconds.prove, || {
            let mut search = Search::new(&problem, until);
            let is_vacuous = never_defined(&search, &problem, part.sides.runnable, until).is_some();
            (!is_vacuous).then(|| search.prove(effort, explain, until).ok())?
        })?;
        if for_callers {
            self.standing = standing(problem.source, &part.summary).unwrap_or_default();
        }
        Some(proof)
    }
}

impl<'a> Check<'a> {
    /// `None` if no proof of it would count, or if the sides do not make the same calls.
    fn part(&mut self, summary: Arc<Summary>) -> Option<Part<'a>> {
        let (pair, deadline) = (self.pair, self.deadline);
        pair.source.agrees_on(pair.target, "function_type").then_some(())?;
        let stub = |name: &Name| pair.callees.stub(name, pair.tables);
        let sides = timed(&mut self.seconds.import, || Sides::new(pair, &stub, deadline)).ok()?;
        let [stubs, in_target] =
            [&sides.source, &sides.target].map(|it| &it.program().module.stubs);
        // Whether a promise is kept may depend on any callee.
        let promises = summary.traits.contains(Traits::PROMISES);
        let reach = Reach::without(pair, |name| !promises && stubs.contains_key(name));
        (stubs.keys().eq(in_target.keys()) && reach.allows_proof()).then_some(Part {
            sides,
            reach,
            summary,
        })
    }
}

impl Pair<'_> {
    /// Whether the two are the same text round callees that stand for any call, so that there is
    /// nothing left to prove.
    ///
    /// A new callee may still return its argument where the old one made a copy, which shows if
    /// memory is shared, and may make more accesses, which shows in a parallel loop.
    fn is_congruent(self, function: &Function, summary: &Summary) -> bool {
        let Pair { source, callees, .. } = self;
        let is_affected = |name: &Name| callees.affected.contains_key(name);
        let stands = |name| matches!(callees.standing(name), Standing::Always);
        let calls =
            |it: &Statement| matches!(&it.kind, Kind::Call { callee, .. } if is_affected(callee));
        let races = |it: &Statement| matches!(&it.kind, Kind::For(it) if it.parallel && any(&it.body, calls));
        is_affected(&source.name)
            && !callees.changed.contains(&source.name)
            && !summary.traits.intersects(Traits::SHARES | Traits::PROMISES)
            && source.references().iter().all(stands)
            && !indirect(source, function).iter().any(is_affected)
            && !any(&function.body, races)
    }
}

/// That of a function which has a proof for callers.
fn standing(source: Program, summary: &Summary) -> Option<Standing> {
    if !takes_memrefs(source.function) {
        return Some(Standing::Always);
    }
    let unaliased =
        source.aliasing().ok()?.unaliased().into_iter().filter_map(|input| match input {
            Outside::Argument(position) => Some(position),
            // No call passes a global, and the function that the calls start from assumes the same.
            Outside::Global(_) => None,
        });
    let takes_whole = summary.traits.contains(Traits::TAKES_WHOLE);
    Some(Standing::Under(Conditions { unaliased: unaliased.collect(), takes_whole }))
}

fn takes_memrefs(function: &Function) -> bool {
    function.body.parameters.iter().any(|&argument| function.type_of(argument).is_memref())
}

fn any(block: &Block, test: impl Fn(&Statement) -> bool) -> bool {
    let mut found = false;
    block.walk(&mut |statement| found = found || test(statement));
    found
}
