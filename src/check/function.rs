//! The check of one pair of functions, cheapest step first.

use super::{
    Advice, Callees, Finding, Options, Outcome, Refutation, Seconds, advice, assumed::Assumed,
    callees::Standing, caveats::Reach, fault, link::Sides, lowered, signature::Correspondence,
};
use crate::{
    ir::{Effects, Kind, Name, Overflow},
    limits::{Deadline, Limit, MAX_MEMORY_GIB, Watched, with_stack},
    mlir::{Symbol, Table},
    problem::Problem,
    prove::{
        self,
        Effort::{Affine, Full, Quick},
        Input, Search, Stuck,
    },
    reason::{Change, Reason},
    refute::{self, Counterexample, Refuter},
};
use std::{
    cell::LazyCell,
    panic::{AssertUnwindSafe, catch_unwind},
    time::Instant,
};

/// The share of the time left that a proof gets. The rest is for the search.
const PROOF_SHARE: f64 = 0.7;
/// That for the proof that comes before a long run.
const HASTY_SHARE: f64 = 0.2;
/// The share of the time left for a precondition or for advice, which are only notes on a verdict.
const NOTE_SHARE: f64 = 0.2;
const STALE_READ: &str = "a read of a tensor whose buffer was overwritten";

/// The prover and the refuter take turns, since each would spend long on a pair that the other
/// settles at once.
const TURNS: [Turn; 4] = [Turn::With(Quick), Turn::With(Affine), Turn::LongRun, Turn::With(Full)];

#[derive(Clone, Copy)]
enum Turn {
    With(prove::Effort),
    /// For a model. Z3 settles a right layer at once and spends seconds on a wrong one, and a run
    /// takes seconds either way. So the prover gets a moment, and then the run comes first.
    LongRun,
}

/// Two symbols to compare, and the tables in which they find others.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub source: &'a Symbol<'a>,
    pub target: &'a Symbol<'a>,
    pub tables: [&'a Table<'a>; 2],
    pub callees: &'a Callees,
    pub options: &'a Options,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Everything,
    /// A counterexample would not be reported, so none is looked for at length.
    Proof,
}

impl Pair<'_> {
    /// Both symbols must be functions.
    pub fn decide(self, wanted: Wanted) -> Finding {
        if !self.target.is_op_of(self.source) {
            let [old, new] = [self.source, self.target].map(Symbol::op_name);
            return self.finding(Outcome::uncovered(Change::Op { old, new }));
        }
        let _span = tracing::info_span!("check", function = &*self.source.name).entered();
        let mut check = Check {
            pair: self,
            wanted,
            deadline: Deadline::after(self.options.timeout),
            seconds: Seconds::default(),
            relies_on: Vec::new(),
            indirect: Vec::new(),
            assumed: Vec::new(),
            standing: Standing::Never,
            signature: Vec::new(),
        };
        let run = || check.deadline.watch(MAX_MEMORY_GIB << 30, || with_stack(|| check.run()));
        let outcome = match catch_unwind(AssertUnwindSafe(run)) {
            Ok(Watched { result: None | Some(Outcome::Unknown(..)), out_of_memory: true }) => {
                Outcome::unknown(Reason::Limit(Limit::Memory))
            }
            Ok(Watched { result: Some(outcome), .. }) => outcome,
            Ok(_) => Outcome::Unknown(Stuck::timeout(), vec![Advice::Timeout]),
            Err(panic) if panic.is::<Overflow>() => Outcome::unknown(Reason::Limit(Limit::Weight)),
            Err(panic) => Outcome::Fault(fault(panic)),
        };
        tracing::info!(proved = outcome.is_equivalent(), seconds = ?check.seconds);
        let Check { seconds, relies_on, indirect, assumed, standing, signature, .. } = check;
        if !outcome.is_equivalent() {
            return Finding { seconds, signature, ..self.finding(outcome) };
        }
        Finding {
            seconds,
            relies_on,
            indirect,
            assumed,
            standing,
            signature,
            ..self.finding(outcome)
        }
    }

    pub fn finding(self, outcome: Outcome) -> Finding {
        let keep = self.options.report_dir.is_some() && !outcome.is_equivalent();
        let sides = [(self.source, self.tables[0]), (self.target, self.tables[1])];
        let excerpts =
            keep.then(|| sides.map(|(symbol, table)| (symbol.name.clone(), table.extract(symbol))));
        Finding { excerpts, ..Finding::new(self.source, outcome) }
    }
}

/// It starts in [`parts`](super::parts), which falls back on inlining.
pub struct Check<'a> {
    pub pair: Pair<'a>,
    wanted: Wanted,
    pub deadline: Deadline,
    pub seconds: Seconds,
    pub relies_on: Vec<Name>,
    pub indirect: Vec<Name>,
    pub assumed: Vec<&'static str>,
    pub standing: Standing,
    signature: Vec<String>,
}

impl Check<'_> {
    /// The verdict on the two functions with all that they call.
    pub fn inlined(&mut self) -> Outcome {
        let reach = Reach::without(self.pair, |_| false);
        let outcome = reach.judge(|| self.bodies());
        self.relies_on.extend(reach.relies_on());
        outcome
    }

    fn bodies(&mut self) -> Outcome {
        let (pair, deadline) = (self.pair, self.deadline);
        // The callers of a private function answer for it, and its own proof could not stand for theirs.
        let is_answered =
            self.wanted == Wanted::Proof && pair.callees.calls.contains_key(&pair.source.name);
        if is_answered && !pair.source.agrees_on(pair.target, "function_type") {
            return Outcome::uncovered(Change::Signature);
        }
        let sides = match timed(&mut self.seconds.import, || Sides::new(pair, &|_| None, deadline))
        {
            Ok(sides) => sides,
            Err(stuck) if deadline.passed() => {
                return Outcome::Unknown(stuck, vec![Advice::Timeout]);
            }
            Err(stuck) => return Outcome::Unknown(stuck, Vec::new()),
        };
        let problem = sides.problem();
        self.indirect = sides.indirect();
        self.signature = sides.changes.iter().flat_map(Correspondence::describe).collect();
        self.signature.extend(lowered::describe(pair.source, pair.target));
        let outcome = self.solve(&problem, sides.runnable);
        if let Outcome::Proved(proof) = &outcome {
            // The memrefs of a new signature are taken for distinct too.
            let written =
                (!pair.target.is_lowered()).then(|| pair.target.function().ok()).flatten();
            let function = written.map_or(problem.source.function, |it| it);
            let reassoc = pair.options.assume_reassoc;
            self.relies_on = [&sides.hidden()[..], &proof.relies_on].concat();
            self.assumed = Assumed::in_problem(&problem).names(function, reassoc);
        }
        outcome
    }

    fn solve(&mut self, problem: &Problem, runnable: bool) -> Outcome {
        let (explain, deadline) = (self.pair.options.explain, self.deadline);
        let Seconds { prove: proving, refute: refuting, .. } = &mut self.seconds;
        let mut search = timed(proving, || Search::new(problem, deadline.share(PROOF_SHARE)));
        let vacuous = timed(proving, || never_defined(&search, problem, runnable, deadline));
        if let Some(stuck) = vacuous {
            return Outcome::Unknown(stuck, Vec::new());
        }
        let (mut stuck, mut out_of_time) = (Stuck::timeout(), false);
        let mut refuter = LazyCell::new(|| Refuter::new(problem, deadline));
        for turn in TURNS {
            // The prover may also give up on an assert, which a run can get past.
            let is_futile = |stuck: &Stuck| stuck.is_hopeless && lacks_semantics(problem);
            let proof = match turn {
                Turn::LongRun if !runnable || is_futile(&stuck) || !refuter.needs_long_run() => {
                    continue;
                }
                Turn::LongRun => {
                    timed(proving, || search.prove_in_haste(deadline.share(HASTY_SHARE)))
                }
                Turn::With(effort) => {
                    let until = deadline.share(PROOF_SHARE);
                    let outcome = timed(proving, || search.prove(effort, explain, until));
                    out_of_time |= until.passed();
                    outcome.map_err(|place| stuck = place).ok()
                }
            };
            if let Some(proof) = proof {
                return Outcome::Proved(proof);
            }
            let effort = match turn {
                _ if !runnable => continue,
                Turn::With(Quick) => refute::Effort::Quick,
                Turn::With(Affine) => refute::Effort::Modest { hints: &stuck.hints },
                Turn::LongRun => refute::Effort::LongRun,
                Turn::With(Full) if self.wanted == Wanted::Proof || is_futile(&stuck) => continue,
                Turn::With(Full) => refute::Effort::Thorough { hints: &stuck.hints },
            };
            if let Some(counterexample) = timed(refuting, || refuter.refute(effort)) {
                drop((search, refuter));
                return self.refuted(problem, counterexample);
            }
        }
        drop((search, refuter));
        if out_of_time || deadline.passed() {
            return Outcome::Unknown(stuck, vec![Advice::Timeout]);
        }
        let advice = self.advise(problem, |advice| advice.may_settle(problem, &stuck));
        if advice == [Advice::Distinct] {
            stuck.reason = Reason::NeedsDistinct;
        }
        Outcome::Unknown(stuck, advice)
    }

    fn refuted(&mut self, problem: &Problem, counterexample: Counterexample) -> Outcome {
        let until = self.deadline.share(NOTE_SHARE);
        let wrong = |input| match input {
            Input::Argument(position) => counterexample.input[position].value.parse().ok(),
            Input::Size { argument, axis } => {
                Some(counterexample.input[argument].shape.as_ref()?[axis].into())
            }
        };
        let has_notes = self.has_notes();
        let precondition = timed(&mut self.seconds.precondition, || {
            has_notes.then(|| prove::precondition(problem, wrong, until))?
        });
        let may_help = |advice: Advice| advice.rules_out(&counterexample);
        let advice = match &precondition {
            // That proof assumed no more than the flag does.
            Some(it) if it.is_about_signs && may_help(Advice::Nonnegative) => {
                vec![Advice::Nonnegative]
            }
            _ => self.advise(problem, may_help),
        };
        let precondition = precondition.map(|it| it.text);
        Outcome::Refuted(Box::new(Refutation { counterexample, precondition, advice }))
    }

    /// Whether to say when the pair is right. That is stated at once, so it cannot rest on the
    /// verdicts of other symbols.
    fn has_notes(&self) -> bool {
        self.pair.options.advise && self.wanted == Wanted::Everything && self.indirect.is_empty()
    }

    fn advise(&mut self, problem: &Problem, may_help: impl Fn(Advice) -> bool) -> Vec<Advice> {
        let (has_notes, until) = (self.has_notes(), self.deadline.share(NOTE_SHARE));
        timed(&mut self.seconds.precondition, || {
            advice::proved_with(problem, |advice| has_notes && may_help(advice), until)
        })
    }
}

/// The fault of a source that is undefined for every input, if it is plain or a short run meets it.
pub fn never_defined(
    search: &Search,
    problem: &Problem,
    runnable: bool,
    deadline: Deadline,
) -> Option<Stuck> {
    let by_run = || runnable.then(|| refute::never_defined(problem, deadline))?;
    let stale = || Some(Stuck::never_defined(STALE_READ, problem.source.certain_stale_read()?));
    search
        .vacuous()
        .or_else(stale)
        .or_else(|| by_run().map(|(fault, at)| Stuck::never_defined(&fault, &at)))
}

fn lacks_semantics(problem: &Problem) -> bool {
    let is_opaque = |kind: &Kind| matches!(kind, Kind::Opaque(op) if op.effects != Effects::Stops);
    [problem.source, problem.target].iter().any(|side| side.any(|_, it| is_opaque(&it.kind)))
}

pub fn timed<T>(seconds: &mut f64, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    *seconds += start.elapsed().as_secs_f64();
    result
}
