//! The search for a proof: from the two programs to their pieces, with rising effort.

use super::{
    Proof, Stuck,
    arena::Arena,
    normal::{self, Forms, Input, Step, forward, prune, terms_of},
    pieces::{Memory, Picture, Pieces},
    rules,
    strategy::Strategy,
    vacuous::vacuous,
    values,
};
use crate::{
    ir::{Cond, Hazard, Name, Node, Op},
    limits::Deadline,
    problem::{Problem, Side},
    reason::Feature,
};

/// The most pieces of a function on which all methods are tried as one last region.
const MAX_WHOLE: usize = 40;

/// The share of the time left for the pieces. The rest is for that last region.
const PIECES_SHARE: f64 = 0.8;

/// That for a kernel in which only one side has some op without semantics.
const UNSHARED_SHARE: f64 = 0.05;

/// How much work an attempt may do. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// Only steps that cost less than a run of the interpreter.
    Quick,
    /// Also the dataflow analysis, but no question about values goes to Z3.
    Affine,
    Full,
}

/// A search for a proof that the target refines the source, which can be resumed with more effort.
pub struct Search(Result<Progress, Stuck>);

struct Progress {
    /// The largest region. Unlike any other, it sees what made each of its values.
    whole: Strategy,
    relies_on: Vec<Name>,
    /// Made when the first proof is tried.
    pieces: Option<Pieces>,
    memory: Memory,
    effort: Option<Effort>,
    /// Where the pieces were last stuck.
    stuck: Option<Stuck>,
}

impl Search {
    pub fn new(problem: &Problem, deadline: Deadline) -> Search {
        Search::assuming(problem, &true.into(), deadline)
    }

    /// A search for a proof on the inputs that meet `assumed`.
    pub(super) fn assuming(problem: &Problem, assumed: &Cond<Input>, deadline: Deadline) -> Search {
        let forms = rule_out_hazards(problem).and_then(|()| whole(problem, assumed, deadline));
        Search(forms.map(|(whole, relies_on)| {
            let memory = Memory::new(whole.prover.floats, whole.inputs.clone());
            Progress { whole, relies_on, pieces: None, memory, effort: None, stuck: None }
        }))
    }

    /// The fault of a source that is undefined for every input, if one is in plain sight.
    pub fn vacuous(&self) -> Option<Stuck> {
        let whole = &self.0.as_ref().ok()?.whole;
        vacuous(&whole.prover.arena, &whole.facts, &whole.steps[0])
    }

    pub fn prove(
        &mut self,
        effort: Effort,
        explain: bool,
        deadline: Deadline,
    ) -> Result<Proof, Stuck> {
        let progress = self.0.as_mut().map_err(|stuck| stuck.clone())?;
        (progress.whole.prover.explain, progress.memory.explain) = (explain, explain);
        let tried = progress.effort;
        let mut due = [Effort::Quick, Effort::Affine, Effort::Full].into_iter();
        let proof = due.find_map(|next| {
            (tried < Some(next) && next <= effort).then(|| progress.attempt(next, deadline))?
        });
        let proof = proof.ok_or_else(|| progress.stuck(deadline))?;
        Ok(progress.conclude(proof))
    }

    /// Tries all methods on the pieces of a long function, in far less time than they may need. So
    /// no failure is remembered, and [`prove`](Self::prove) may still succeed.
    pub fn prove_in_haste(&mut self, deadline: Deadline) -> Option<Proof> {
        let progress = self.0.as_mut().ok()?;
        let Progress { whole, pieces, memory, .. } = progress;
        let pieces =
            pieces.as_mut().filter(|it| !it.is_small() && whole.unshared_op().is_none())?;
        let proof =
            pieces.prove(&whole.prover, &mut memory.blank(), Effort::Full, deadline).ok()?;
        Some(progress.conclude(proof))
    }

    /// The e-graph of the pieces so far, if the programs were cut.
    pub fn picture(&mut self) -> Option<Picture> {
        let Progress { whole, pieces, .. } = self.0.as_mut().ok()?;
        Some(pieces.as_mut()?.picture(&whole.prover.arena, &whole.inputs))
    }
}

impl Progress {
    fn attempt(&mut self, effort: Effort, deadline: Deadline) -> Option<Proof> {
        let Progress { whole, pieces, memory, .. } = self;
        if self.effort.replace(effort).is_none() {
            *pieces = Pieces::new(&mut whole.prover, &whole.steps, &whole.facts);
        }
        let is_small = pieces.as_ref().is_none_or(Pieces::is_small);
        // No solver can equate an op without semantics with anything, so it gets no costly try.
        let most = if is_small { Effort::Affine } else { Effort::Quick };
        let deadline = match (is_small || effort > most) && whole.unshared_op().is_some() {
            true if effort > most => return None,
            true => deadline.share(UNSHARED_SHARE),
            false => deadline,
        };
        if let Some(pieces) = pieces {
            match pieces.prove(&whole.prover, memory, effort, deadline.share(PIECES_SHARE)) {
                Ok(proof) => return Some(proof),
                Err(stuck) => self.stuck = Some(stuck),
            }
        }
        let effort = match pieces.as_ref().map_or(0, Pieces::count) {
            _ if is_small => effort,
            // Vector code has a piece for each op, and too many once those are taken apart.
            _ if effort == Effort::Quick => {
                return whole.run_on_lanes(deadline).then(|| whole.proof());
            }
            _ if effort < Effort::Full => return None,
            ..=MAX_WHOLE => Effort::Full,
            _ => Effort::Quick,
        };
        whole.run(effort, deadline).then(|| whole.proof())
    }

    fn conclude(&mut self, mut proof: Proof) -> Proof {
        self.pieces.iter_mut().for_each(|pieces| pieces.conclude(&mut proof));
        proof.relies_on = self.relies_on.clone();
        proof.forms = self.memory.explain.then(|| self.whole.cheapest_forms());
        proof
    }

    fn stuck(&self, deadline: Deadline) -> Stuck {
        let (whole, pieces) = (self.whole.stuck(), self.stuck.clone());
        let is_small = self.pieces.as_ref().is_none_or(Pieces::is_small);
        let mut stuck = match pieces {
            Some(pieces) if !is_small => pieces,
            pieces => Stuck { pieces: pieces.and_then(|stuck| stuck.pieces), ..whole },
        };
        if let Some(op) = self.whole.unshared_op().filter(|_| !deadline.passed()) {
            (stuck.reason, stuck.at, stuck.is_hopeless) = (op.reason, op.at, true);
        }
        stuck
    }
}

/// Both programs in normal form, and the defined functions whose calls were left as events.
pub(super) fn whole(
    problem: &Problem,
    assumed: &Cond<Input>,
    deadline: Deadline,
) -> Result<(Strategy, Vec<Name>), Stuck> {
    let Forms { arena, steps, inputs, facts, relies_on, shows_bits } =
        normal::build(problem, assumed, deadline)?;
    let floats = values::Options {
        reassoc: problem.assumptions.reassoc,
        nan_bits: shows_bits || steps.iter().any(|steps| shows_nan_bits(&arena, steps)),
    };
    let mut whole = Strategy::new(arena, steps, inputs, facts, floats, deadline);
    // A load that nothing uses can still race, so it is pruned only afterward.
    rules::sequentialize(&mut whole.prover, &whole.facts, &mut whole.steps)?;
    for (side, steps) in [Side::Source, Side::Target].into_iter().zip(&mut whole.steps) {
        forward(&mut whole.prover.arena, side, steps);
        prune(&whole.prover.arena, steps);
    }
    Ok((whole, relies_on))
}

/// The checks for what the normal form leaves out.
fn rule_out_hazards(problem: &Problem) -> Result<(), Stuck> {
    let Problem { source, target, overlaps, .. } = *problem;
    let hazard =
        source.hazard(Hazard::Visible, overlaps)?.or(target.hazard(Hazard::Any, overlaps)?);
    if let Some(at) = hazard {
        return Err(Stuck::unsupported(Feature::SharedMemory(at.op.clone()), at));
    }
    match target.broken_promise(overlaps)? {
        Some(at) => Err(Stuck::unsupported(Feature::DistinctPromise(at.op.clone()), at)),
        None => Ok(()),
    }
}

/// Whether the sign or the payload of a NaN can reach a result.
fn shows_nan_bits(arena: &Arena, steps: &[Step]) -> bool {
    terms_of(arena, steps).into_iter().any(|term| match arena.node(term) {
        Node::Op { op: Op::Bitcast, operands, .. } => arena.type_of(operands[0]).is_float(),
        Node::Op { op, .. } => *op == Op::CopySign,
        _ => false,
    })
}
