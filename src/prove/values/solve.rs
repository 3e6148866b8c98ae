//! Decides a window: by samples, then in the e-graph, then with Z3.

use super::{
    Options, Pair,
    arena::makes_poison,
    constant,
    egraph::{Graph, Limits},
    samples::{Model, Samples},
    window::{Key, Window},
};
use crate::{
    ir::{Flags, Node, Op, Term, Terms},
    limits::Deadline,
    prove::Statistics,
    solver::z3::refinement::{Budget, Encoding, Question, Reply, ask},
};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

/// Z3's budget for one question in each round.
pub const WORK: [u32; 3] = [300_000, 5_000_000, 200_000_000];

/// A proof gives the e-graph less room than `simplify` does, since Z3 comes after it.
const ITERATIONS: usize = 8;
const GROWTH: usize = 150;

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
    work: u32,
    /// The encodings that have not yet given a model.
    encodings: Vec<Encoding>,
}

impl Solver {
    pub fn new(options: Options, deadline: Deadline) -> Solver {
        let (statistics, used, attempts) = Default::default();
        Solver { options, deadline, statistics, used, attempts }
    }

    pub fn decide(&mut self, window: &Window, work: u32) -> Decision {
        let key = window.key();
        let mut attempt = self.attempts.remove(&key).unwrap_or_else(|| Attempt {
            decision: self.without_z3(window),
            work: 0,
            encodings: encodings(window),
        });
        if matches!(attempt.decision, Decision::Unknown) && attempt.work < work {
            attempt.decision = self.with_z3(window, &mut attempt.encodings, work);
            // A later deadline deserves another try.
            attempt.work = if self.deadline.passed() { attempt.work } else { work };
        }
        self.attempts.entry(key).or_insert(attempt).decision.clone()
    }

    fn options(&self, window: &Window) -> Options {
        Options { nan_bits: self.options.nan_bits && window.shows_nan_bits(), ..self.options }
    }

    fn without_z3(&mut self, window: &Window) -> Decision {
        let mut samples = Samples::new(self.options(window));
        let pair = (window.source, window.target);
        if let Some(input) = samples.refute(&window.terms, &window.facts, pair) {
            return Decision::Model(samples.model(&window.terms, &window.roots(), input));
        }
        let (terms, (source, target)) = window.settled();
        // The rules know no facts, so they cannot join what differs on a sample.
        let mut samples = Samples::new(self.options(window));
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

    fn with_z3(&mut self, window: &Window, encodings: &mut Vec<Encoding>, work: u32) -> Decision {
        let (terms, (source, target)) = window.settled();
        let mut sources = vec![source];
        if source != window.source && target == window.target && has_license(&terms, target) {
            sources.push(window.source);
        }
        let question = Question {
            terms: &terms,
            facts: &window.facts,
            sources: &sources,
            target,
            nan_bits: self.options(window).nan_bits,
            any_zero: matches!(terms.node(window.source),
                Node::Op { flags, .. } if flags.contains(Flags::NSZ)),
        };
        let exact = encodings.last().copied();
        for encoding in encodings.clone() {
            self.statistics.z3_queries += 1;
            let _span = tracing::debug_span!("z3", ?encoding, work).entered();
            match ask(&question, encoding, Budget { work, deadline: self.deadline }) {
                Reply::Proved => {
                    self.used.insert("z3");
                    return Decision::Proved;
                }
                Reply::Model(model) if Some(encoding) == exact => {
                    return Decision::Model(model.into_iter().collect());
                }
                Reply::Model(_) => encodings.retain(|other| *other != encoding),
                Reply::Unknown => {}
            }
        }
        Decision::Unknown
    }
}

/// The encodings that are worth a try. The last is exact.
fn encodings(window: &Window) -> Vec<Encoding> {
    let terms = &window.terms;
    let (mut multiplies, mut rounds) = (false, false);
    for term in terms.reachable(window.roots()) {
        if let Node::Op { op, .. } = terms.node(term) {
            multiplies |= op.divides() || *op == Op::Mul;
            rounds |= op.makes_nan() || matches!(op, Op::SToF | Op::UToF | Op::FToS | Op::FToU);
        }
    }
    let counts = window.facts.iter().any(|&fact| constant(terms, fact).is_none());
    let wanted = [
        (Encoding::Ranges, multiplies || counts),
        (Encoding::Outline, multiplies || rounds),
        (Encoding::Exact, true),
    ];
    wanted.into_iter().filter_map(|(encoding, wanted)| wanted.then_some(encoding)).collect()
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
    for &term in strict.iter().filter(|&&term| makes_poison(terms, term)) {
        causes.entry(graph.node(term)).or_default().push(flags(term));
    }
    terms.reachable([target]).into_iter().filter(|&term| makes_poison(terms, term)).all(|term| {
        let known = causes.get(&graph.node(term));
        known.is_some_and(|known| known.iter().any(|known| known.contains(flags(term))))
    })
}
