//! The order in which the methods are tried on one region, cheapest first.

use super::{
    Effort, Proof, Rewrite, Stuck,
    accumulations::Accumulations,
    arena::Arena,
    dataflow,
    facts::Facts,
    hints::hint,
    lockstep::{self, Start},
    normal::{self, Action, Input, Nature, Step, walk},
    prover::{Gap, Prover},
    rules::{self, Loops},
    values::{self, Values},
};
use crate::{
    ir::Term,
    limits::Deadline,
    problem::Side,
    reason::{Construct, Equality, Occasion, Reason},
};

use indexmap::IndexMap;
use itertools::Itertools;

/// The share of the time left that one method gets, so that none starves those after it.
const METHOD_SHARE: f64 = 0.5;

/// That of a quick attempt on unrolled ops, which is only sometimes quick.
const LANES_SHARE: f64 = 0.15;

/// The longest program that is also kept as it was before the loop rules.
const MAX_KEPT_STEPS: usize = 10_000;

/// The attempts at a proof, in order. The first that succeeds ends the search.
#[rustfmt::skip]
const ATTEMPTS: [(Effort, Method, Form, Compare); 11] = [
    (Effort::Quick,  Method::Lockstep, Form::Current,      Compare::Cheaply),
    (Effort::Quick,  Method::Lockstep, Form::Lanes,        Compare::Cheaply),
    (Effort::Quick,  Method::Lockstep, Form::Simplified,   Compare::Cheaply),
    (Effort::Affine, Method::Dataflow, Form::Current,      Compare::Cheaply),
    (Effort::Full,   Method::Lockstep, Form::Current,      Compare::WithZ3),
    (Effort::Full,   Method::Lockstep, Form::Unsimplified, Compare::WithZ3),
    (Effort::Full,   Method::Lockstep, Form::Lanes,        Compare::WithZ3),
    (Effort::Full,   Method::Lockstep, Form::Unrolled,     Compare::WithZ3),
    (Effort::Full,   Method::Dataflow, Form::Current,      Compare::WithZ3),
    (Effort::Full,   Method::Dataflow, Form::Unsimplified, Compare::Cheaply),
    (Effort::Full,   Method::Lockstep, Form::Fused,        Compare::WithZ3),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    Lockstep,
    Dataflow,
}

/// The programs that a method is given. An attempt is skipped if its rewrite changes nothing.
#[derive(Clone, Copy)]
enum Form {
    Current,
    /// After the loop rules. It is the current form from then on.
    Simplified,
    /// Before them, since a rule may have fired on one side only and so have hidden a likeness.
    Unsimplified,
    /// With each op on a small vector or tensor written out.
    Lanes,
    Unrolled,
    Fused,
}

/// How far a question about two values may go.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Compare {
    Cheaply,
    WithZ3,
}

/// One try at a pair of programs.
pub struct Strategy {
    pub prover: Prover,
    pub steps: [Vec<Step>; 2],
    pub inputs: Vec<(Term, Input)>,
    /// The steps before the loop rules, if any fired.
    unsimplified: Option<[Vec<Step>; 2]>,
    /// The effort that has been spent.
    effort: Option<Effort>,
    pub facts: Facts,
    deadline: Deadline,
    /// Each method that failed, and where.
    gaps: Vec<(&'static str, Box<Gap>)>,
}

impl Strategy {
    pub fn new(
        arena: Arena,
        steps: [Vec<Step>; 2],
        inputs: Vec<(Term, Input)>,
        facts: Facts,
        floats: values::Options,
        deadline: Deadline,
    ) -> Strategy {
        let prover = Prover::new(arena, floats, deadline);
        let (unsimplified, effort, gaps) = Default::default();
        Strategy { prover, steps, inputs, unsimplified, effort, facts, deadline, gaps }
    }

    /// Whether some method proves the pair. Those that an earlier call has tried are skipped.
    pub fn run(&mut self, effort: Effort, deadline: Deadline) -> bool {
        let tried = self.effort;
        self.effort = tried.max(Some(effort));
        self.deadline = deadline;
        let mut due = ATTEMPTS.into_iter().filter(|row| tried < Some(row.0) && row.0 <= effort);
        due.any(|(_, method, form, compare)| self.attempt(method, form, compare))
    }

    /// Makes the one attempt that is cheap on a long function too.
    pub fn run_on_lanes(&mut self, deadline: Deadline) -> bool {
        self.deadline = deadline;
        self.attempt(Method::Lockstep, Form::Lanes, Compare::Cheaply)
    }

    fn attempt(&mut self, method: Method, form: Form, compare: Compare) -> bool {
        let is_first = self.gaps.is_empty();
        if is_first {
            self.prover.accumulations = Accumulations::of(&self.prover.arena, &self.steps);
        }
        let keeps_loops = method == Method::Lockstep && matches!(form, Form::Current);
        let needs_loops =
            method == Method::Dataflow || matches!(form, Form::Unrolled | Form::Fused);
        let share = match (form, compare) {
            (_, Compare::WithZ3) => METHOD_SHARE,
            (Form::Lanes, _) => LANES_SHARE,
            _ => 1.0 - METHOD_SHARE / 2.0,
        };
        let prove = |this: &mut Self| this.prove(method, compare == Compare::WithZ3, share);
        match form {
            _ if needs_loops && !self.has_loops() => false,
            _ if self.prover.accumulations.need_their_loops && !keeps_loops => false,
            Form::Current => prove(self),
            Form::Simplified => self.simplify() && prove(self),
            Form::Unsimplified => self.unsimplified.clone().is_some_and(|old| self.on(old, prove)),
            Form::Lanes => {
                let steps = self.unsimplified.as_ref().unwrap_or(&self.steps);
                let steps = rules::has_few_lanes(steps).then(|| steps.clone());
                steps.is_some_and(|it| {
                    self.on(it, |this| this.unroll(Loops::OfOneOp) && prove(this))
                })
            }
            Form::Unrolled => {
                self.on(self.steps.clone(), |this| this.unroll(Loops::All) && prove(this))
            }
            Form::Fused => self.rewrite(rules::FUSE) && prove(self),
        }
    }

    fn has_loops(&self) -> bool {
        self.steps.iter().any(|steps| walk(steps).any(|step| step.as_loop().is_some()))
    }

    /// Applies the rules that simplify loops, and says whether any fired.
    pub fn simplify(&mut self) -> bool {
        let is_short = self.steps.iter().all(|steps| walk(steps).nth(MAX_KEPT_STEPS).is_none());
        let before = is_short.then(|| self.steps.clone());
        let fired = self.rewrite(rules::SIMPLIFY);
        self.unsimplified = before.filter(|_| fired);
        fired
    }

    /// Only after a run that succeeded.
    pub fn proof(&self) -> Proof {
        let Prover { arena, values, rules, applied, explain, .. } = &self.prover;
        let mut rewrites =
            Vec::from_iter(applied.iter().map(|it| it.describe(arena, &self.inputs)));
        if *explain {
            let by = match (rules.last().copied(), values.rules_used().contains(&"z3")) {
                (Some("dataflow"), false) => "dataflow on isl",
                (Some("dataflow"), true) => "dataflow on isl, and Z3",
                (_, false) => "lockstep",
                (_, true) => "lockstep and Z3",
            };
            let grounds = vec![("the target refines the source".into(), by)];
            rewrites.push(Rewrite { rule: "join", at: [None, None], grounds });
        }
        let rules = rules.iter().copied().chain(values.rules_used()).collect();
        Proof { rules, rewrites, statistics: values.statistics(), ..Proof::empty() }
    }

    /// Both programs after the loop rules, with each value in its cheapest form.
    pub fn cheapest_forms(&mut self) -> [String; 2] {
        if self.effort.is_none() {
            self.simplify();
        }
        self.forms(Some(&self.prover.values))
    }

    /// The failure that tells most, with the hints of all.
    pub fn stuck(&self) -> Stuck {
        let hints = self
            .gaps
            .iter()
            .rev()
            .filter_map(|(_, gap)| hint(&self.prover.arena, &self.inputs, &gap.model));
        let mut tried = Vec::from_iter(self.prover.rules.iter().copied());
        tried.extend(self.gaps.iter().map(|(method, _)| *method).unique());
        let telling = |gap: &Gap| (rank(&gap.stuck.reason), gap.stuck.at.is_some());
        let stuck = match self.gaps.iter().map(|(_, gap)| gap).max_by_key(|gap| telling(gap)) {
            Some(gap) if !self.deadline.passed() => gap.stuck.clone(),
            _ => Stuck::timeout(),
        };
        Stuck { hints: hints.collect(), tried: tried.into(), ..stuck }
    }

    /// An op without semantics that only one side has is the likeliest cause of any failure.
    pub fn unshared_op(&self) -> Option<Stuck> {
        let [source, target] = self.steps.each_ref().map(|steps| {
            let calls = walk(steps).filter_map(|step| match &step.action {
                Action::Opaque { nature: Nature::Overlap, .. } => None,
                Action::Opaque { function, .. } => Some((function, &step.origin)),
                _ => None,
            });
            calls.collect::<IndexMap<_, _>>()
        });
        let (name, origin) = target
            .iter()
            .chain(&source)
            .find(|(name, _)| source.contains_key(*name) != target.contains_key(*name))?;
        let reason = match &***name {
            rules::STORED => Reason::MayBeUndefined(rules::RACE),
            _ => Reason::NoSemantics(origin.op.clone(), Occasion::Unmatched),
        };
        Some(Stuck::new(reason, Some(origin)))
    }

    fn forms(&self, values: Option<&Values>) -> [String; 2] {
        self.steps
            .each_ref()
            .map(|steps| normal::print(&self.prover.arena, &self.inputs, steps, values))
    }

    fn prove(&mut self, method: Method, thorough: bool, share: f64) -> bool {
        let name = if method == Method::Lockstep { "lockstep" } else { "dataflow" };
        let _span = tracing::debug_span!("attempt", name, thorough).entered();
        tracing::trace!("\n{}", self.forms(None).join("against\n"));
        self.prover.thorough = thorough;
        self.prover.set_deadline(self.deadline.share(share));
        let (prover, steps) = (&mut self.prover, self.steps.each_ref().map(Vec::as_slice));
        let outcome = match method {
            Method::Lockstep => lockstep::refines(prover, &self.facts, steps, Start::Function),
            Method::Dataflow => dataflow::refines(prover, &self.facts, steps),
        };
        let stuck = outcome.as_ref().err().map(|gap| &gap.stuck);
        tracing::debug!(gap = ?stuck.map(|stuck| (&stuck.reason, &stuck.at)));
        self.prover.rules.extend(outcome.is_ok().then_some(name));
        outcome.map_err(|gap| self.gaps.push((name, gap))).is_ok()
    }

    /// Runs `work` on other steps, which stay only if it succeeds.
    fn on(&mut self, steps: [Vec<Step>; 2], work: impl FnOnce(&mut Self) -> bool) -> bool {
        let before = (std::mem::replace(&mut self.steps, steps), self.prover.rules.clone());
        let proved = work(self);
        if !proved {
            (self.steps, self.prover.rules) = before;
        }
        proved
    }

    pub fn rewrite(&mut self, set: &[rules::Rule]) -> bool {
        self.prover.thorough = false;
        self.prover.set_deadline(self.deadline);
        let sides = [Side::Source, Side::Target].into_iter().zip(&mut self.steps);
        sides.fold(false, |any, (side, steps)| {
            rules::apply(&mut self.prover, set, side, &self.facts, steps) | any
        })
    }

    fn unroll(&mut self, loops: Loops) -> bool {
        let changed = self
            .steps
            .iter_mut()
            .fold(false, |any, steps| rules::unroll(&mut self.prover.arena, steps, loops) | any);
        self.prover.rules.extend(changed.then_some("unroll"));
        changed
    }
}

/// How much a reason tells a user. One that names an op tells most, and a difference in control
/// flow least, since it only says that a method does not apply.
fn rank(reason: &Reason) -> u8 {
    match reason {
        Reason::NoCounterpart(Construct::Effect(_)) | Reason::Unproved(Equality::Operands(_)) => 4,
        Reason::NoCounterpart(Construct::Exit(_)) | Reason::NoSemantics(..) => 3,
        Reason::Limit(_) => 2,
        Reason::NoCounterpart(_) => 0,
        _ => 1,
    }
}
