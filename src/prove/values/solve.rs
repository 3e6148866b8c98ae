//! Decides a window: by samples, then in the e-graph, then with Z3.

use super::{
    Options, Pair,
    egraph::{Graph, Limits, show},
    samples::{Model, Samples},
    window::{Key, Window},
};
use crate::{
    ir::{Flags, FloatPredicate, Node, Op, Scalar, Term, Terms},
    limits::Deadline,
    prove::Statistics,
    solver::z3::refinement::{Budget, Encoding, Question, Reply, ask},
};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

/// Z3's budget for one question in each round. The first builds no large circuits.
const WORK: [u32; ROUNDS] = [200_000, 500_000, 5_000_000, 200_000_000];
pub const ROUNDS: usize = 4;

/// A proof gives the e-graph less room than `simplify` does, since Z3 comes after it.
const ITERATIONS: usize = 8;
const GROWTH: usize = 150;

/// Z3 decides nothing about more dividers than eight of 64 bits, and is slow to give up on them.
const MAX_DIVIDER_CELLS: u64 = 8 * 64 * 64;

pub struct Solver {
    options: Options,
    pub deadline: Deadline,
    pub statistics: Statistics,
    pub used: IndexSet<&'static str>,
    attempts: FxHashMap<Key, Attempt>,
}

#[derive(Clone)]
pub enum Decision {
    Proved,
    Model(Model),
    Unknown,
}

struct Attempt {
    decision: Decision,
    round: usize,
    /// The encodings that have not yet given a model.
    encodings: Vec<Encoding>,
}

impl Solver {
    pub fn new(options: Options, deadline: Deadline) -> Solver {
        let (statistics, used, attempts) = Default::default();
        Solver { options, deadline, statistics, used, attempts }
    }

    /// Rounds count from zero, and that one does without Z3.
    pub fn decide(&mut self, window: &Window, round: usize) -> Decision {
        let text = |root| show(&window.terms, root, &|term| format!("x{}", term.index()));
        tracing::debug!(round, source = text(window.source), target = text(window.target));
        let key = window.key();
        let mut attempt = self.attempts.remove(&key).unwrap_or_else(|| Attempt {
            decision: self.without_z3(window),
            round: 0,
            encodings: encodings(window),
        });
        if matches!(attempt.decision, Decision::Unknown) && attempt.round < round {
            attempt.decision = self.with_z3(window, &mut attempt.encodings, round);
            // A later deadline deserves another try.
            attempt.round = if self.deadline.passed() { attempt.round } else { round };
        }
        self.attempts.entry(key).or_insert(attempt).decision.clone()
    }

    fn budget(&self, encoding: Encoding, round: usize) -> Budget {
        let work = WORK[round - 1];
        match encoding {
            // Z3 undercounts its work on integers, most of all where they are multiplied.
            Encoding::Ranges => Budget { work: work / 10, deadline: self.deadline.share(0.3) },
            Encoding::Outline | Encoding::Exact => Budget { work, deadline: self.deadline },
        }
    }

    fn options(&self, window: &Window) -> Options {
        Options { nan_bits: self.options.nan_bits && window.shows_nan_bits(), ..self.options }
    }

    fn without_z3(&mut self, window: &Window) -> Decision {
        let (terms, (source, target)) = window.settled();
        // No solver regroups floats, so what differs as it is written has no proof here.
        let mut samples = Samples::new(Options { reassoc: false, ..self.options(window) });
        let any_zero = window.allows_any_zero();
        if let Some(input) = samples.refute(&terms, &window.facts, (source, target), any_zero) {
            let roots = [&[source, target], &window.facts[..]].concat();
            return Decision::Model(samples.model(&terms, &roots, input));
        }
        // The rules know no facts, so they cannot join what differs on a sample.
        if samples.fingerprint(&terms, source) != samples.fingerprint(&terms, target) {
            return Decision::Unknown;
        }
        let mut graph = Graph::new(&terms, &[source, target], self.options(window).nan_bits);
        let limits = Limits { iterations: ITERATIONS, growth: GROWTH, deadline: self.deadline };
        self.statistics.iterations += graph.saturate(limits, |graph| graph.same(source, target));
        self.statistics.classes += graph.classes();
        self.statistics.nodes += graph.nodes();
        if !graph.same(source, target) || !adds_no_poison(&terms, &graph, (source, target)) {
            return Decision::Unknown;
        }
        self.used.extend(graph.rules_used());
        Decision::Proved
    }

    fn with_z3(
        &mut self,
        window: &Window,
        encodings: &mut Vec<Encoding>,
        round: usize,
    ) -> Decision {
        let (mut terms, (source, target)) = window.settled();
        let mut sources = tie_breaks(&mut terms, source);
        if source != window.source && target == window.target && has_license(&terms, target) {
            sources.push(window.source);
        }
        let question = Question {
            terms: &terms,
            facts: &window.facts,
            sources: &sources,
            target,
            nan_bits: self.options(window).nan_bits,
            any_zero: window.allows_any_zero(),
        };
        for encoding in encodings.clone() {
            if round == 1
                && encoding == Encoding::Exact
                && self::encodings(window).contains(&Encoding::Outline)
            {
                continue;
            }
            self.statistics.z3_queries += 1;
            let _span = tracing::debug_span!("z3", ?encoding, round).entered();
            match ask(&question, encoding, self.budget(encoding, round)) {
                Reply::Proved => {
                    self.used.insert("z3");
                    return Decision::Proved;
                }
                Reply::Model(model) => {
                    let model = Model::from_iter(model);
                    let mut run = Samples::pinned(self.options(window), model.clone());
                    let pair = (window.source, window.target);
                    if encoding == Encoding::Exact
                        || run.refute(&window.terms, &window.facts, pair, false).is_some()
                    {
                        return Decision::Model(model);
                    }
                    encodings.retain(|other| *other != encoding);
                }
                Reply::Unknown => {}
            }
        }
        if encodings.is_empty() { Decision::Model(Model::default()) } else { Decision::Unknown }
    }
}

/// The encodings that are worth a try, the cheapest first.
fn encodings(window: &Window) -> Vec<Encoding> {
    let terms = &window.terms;
    let (mut multiplies, mut rounds, mut cells) = (false, false, 0);
    for term in terms.reachable(window.roots()) {
        if let Node::Op { op, .. } = terms.node(term) {
            multiplies |= op.divides() || *op == Op::Mul;
            rounds |= op.makes_nan() || matches!(op, Op::SToF | Op::UToF);
            let is_divider = op.divides() || matches!(op, Op::DivF | Op::Sqrt);
            cells += if is_divider { u64::from(terms.type_of(term).width()).pow(2) } else { 0 };
        }
    }
    let counts = window.facts.iter().any(|&fact| terms.constant(fact).is_none());
    let wanted = [
        (Encoding::Ranges, multiplies || counts),
        (Encoding::Outline, multiplies || rounds),
        (Encoding::Exact, cells <= MAX_DIVIDER_CELLS),
    ];
    wanted.into_iter().filter_map(|(encoding, wanted)| wanted.then_some(encoding)).collect()
}

/// A source, and if it is `minnumf` or `maxnumf`, its choice of either of two equal operands.
fn tie_breaks(terms: &mut Terms, source: Term) -> Vec<Term> {
    let Node::Op { op: Op::MinNumF | Op::MaxNumF, operands, .. } = terms.node(source).clone()
    else {
        return vec![source];
    };
    let equal = FloatPredicate { less: false, equal: true, greater: false, unordered: false };
    let (tie, ty) = (terms.op(Op::CmpF(equal), &operands, Scalar::BOOL), terms.type_of(source));
    operands.iter().map(|&chosen| terms.op(Op::Select, &[tie, chosen, source], ty)).collect()
}

fn has_license(terms: &Terms, root: Term) -> bool {
    terms.reachable([root]).into_iter().any(|term| {
        matches!(terms.node(term), Node::Op { flags, .. } if flags.intersects(Flags::LICENSES))
    })
}

/// Whether each cause of poison in the target is also one that poisons the source: the same op on
/// the same values with at least the same flags, and not in an arm of a `select`.
fn adds_no_poison(terms: &Terms, graph: &Graph, (source, target): Pair) -> bool {
    let (mut strict, mut stack) = (FxHashSet::default(), vec![source]);
    while let Some(term) = stack.pop() {
        let node = terms.node(term);
        let count = if matches!(node, Node::Op { op: Op::Select, .. }) { 1 } else { usize::MAX };
        if strict.insert(term) {
            stack.extend(node.operands().into_iter().take(count));
        }
    }
    let mut causes = FxHashMap::<_, Vec<Flags>>::default();
    let flags = |term| match terms.node(term) {
        Node::Op { flags, .. } => *flags,
        _ => Flags::empty(),
    };
    for &term in strict.iter().filter(|&&term| terms.makes_poison(term)) {
        causes.entry(graph.node(term)).or_default().push(flags(term));
    }
    terms.reachable([target]).into_iter().filter(|&term| terms.makes_poison(term)).all(|term| {
        let known = causes.get(&graph.node(term));
        known.is_some_and(|known| known.iter().any(|known| known.contains(flags(term))))
    })
}
