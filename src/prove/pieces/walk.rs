//! Adds the target to the e-graph piece by piece, and joins it to the source.
//!
//! Equal values are not all: a piece may also be undefined, or stop the program. Each such piece of
//! the target *owes* a proof that the source is no better off, and each place at which the source
//! may stop must be *passed*: shown to let the run go on wherever the target's does. The first that
//! is not yet passed is the *horizon*. What the source requires beyond it excuses nothing.

use super::{
    Pieces, SOURCE, TARGET,
    cut::{Piece, StateId, Traits},
    graph::{Classes, EGraph},
    memory::Memory,
    recipe::Recipe,
    region::Region,
};
use crate::{
    ir::{Node, Term},
    limits::Deadline,
    prove::{
        Effort, Proof, Stuck,
        arena::{Guard, Variance},
        facts::Facts,
        normal::Action,
        prover::Prover,
    },
    reason::{Construct, Reason},
};
use egg::Id;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::time::Duration;

/// After so many failures in the pieces that lead to a state, only its recipe gives a guess.
const MAX_LOOSE_FAILURES: usize = 3;
/// After so many, there is no more guess.
const MAX_FAILURES: usize = 6;
/// How many partners are tried for one state.
const MAX_GUESSES: usize = 2;
/// Once regions that fail have taken this share of the time, the rest get no costly method. Each
/// would hold the piece that is stuck, and so fail as slowly.
const FAILING_SHARE: f64 = 0.25;

pub struct Walk<'a> {
    pub pieces: &'a Pieces,
    /// That of the whole function.
    pub prover: &'a Prover,
    pub egraph: EGraph,
    pub classes: Classes,
    /// Those of the target's states.
    pub recipes: Vec<Recipe>,
    pub visits: Vec<Visit>,
    pub horizon: usize,
    /// The classes of the source that the target has too.
    joined: FxHashSet<Id>,
    pub passed: Vec<bool>,
    /// What holds before the horizon, each with the first piece that may rely on it, and its unknowns.
    known: Vec<(usize, Guard, Vec<Term>)>,
    facts: Facts,
    effort: Effort,
    deadline: Deadline,
    /// What is left of the time for regions that fail.
    patience: Duration,
    proof: Proof,
    /// The last piece of the target in each region that failed.
    failures: Vec<(usize, Stuck)>,
}

/// How a piece of the target stands.
pub struct Visit {
    /// The horizon when the target gets to it.
    pub horizon: usize,
    /// It is congruent to a piece of the source, or part of a region that was proved.
    is_settled: bool,
    /// The regions that failed, at it and at the open pieces that lead to it.
    failures: usize,
}

impl<'a> Walk<'a> {
    pub fn new(pieces: &'a Pieces, prover: &'a Prover, effort: Effort, deadline: Deadline) -> Self {
        let (mut egraph, target) = (pieces.egraph.clone(), &pieces.cuts[TARGET]);
        let mut walk = Walk {
            pieces,
            prover,
            classes: Classes::new(&mut egraph, target),
            egraph,
            recipes: Recipe::initial(&prover.arena, &target.states),
            visits: Vec::new(),
            horizon: 0,
            joined: FxHashSet::default(),
            passed: vec![false; pieces.cuts[SOURCE].pieces.len()],
            known: Vec::new(),
            facts: Facts::default(),
            effort,
            deadline,
            patience: deadline.remaining().mul_f64(FAILING_SHARE),
            proof: Proof { rules: prover.rules.iter().copied().collect(), ..Proof::empty() },
            failures: Vec::new(),
        };
        pieces.assumed.guards().for_each(|fact| walk.learn(0, &fact));
        walk.advance();
        walk
    }

    pub fn run(&mut self, memory: &mut Memory) -> Result<Proof, Stuck> {
        for position in 0..self.pieces.cuts[TARGET].pieces.len() {
            if self.deadline.passed() {
                return Err(self.stuck(Some(Reason::Timeout)));
            }
            self.visit(position, memory);
            // More effort may be all that it lacks, and each later region would hold it.
            if self.effort == Effort::Quick && !self.failures.is_empty() {
                return Err(self.stuck(None));
            }
        }
        if !self.finish(memory) {
            return Err(self.stuck(None));
        }
        let mut proof = self.proof.clone();
        if proof.rules.is_empty() {
            proof.rules.push("congruence");
        }
        Ok(proof)
    }

    pub fn class(&self, side: usize, state: StateId) -> Id {
        [&self.pieces.classes, &self.classes][side].of(&self.egraph, state)
    }

    /// Whether a region may begin at a state: it is given, or both programs have it.
    pub fn is_cut(&self, side: usize, state: StateId) -> bool {
        self.pieces.cuts[side].states[state].piece().is_none()
            || self.joined.contains(&self.class(side, state))
    }

    /// Whether a piece of the target may still be undefined or stop where the source does not.
    pub fn owes(&self, piece: usize) -> bool {
        let traits = self.pieces.cuts[TARGET].pieces[piece].traits;
        traits.intersects(Traits::DEMANDS | Traits::STOPS) && !self.visits[piece].is_settled
    }

    /// What holds at a horizon, and a chain of unknowns ties to the `used` ones.
    pub fn facts_about(
        &self,
        mut used: FxHashSet<Term>,
        horizon: usize,
    ) -> impl Iterator<Item = &Guard> {
        let mut rest = self.known.iter().take_while(|(from, ..)| *from <= horizon).collect_vec();
        let mut found = Vec::new();
        loop {
            let count = found.len();
            found.extend(rest.extract_if(.., |(.., vars)| vars.iter().any(|it| used.contains(it))));
            if found.len() == count {
                return found.into_iter().map(|(_, guard, _)| guard);
            }
            used.extend(found[count..].iter().flat_map(|(.., vars)| vars));
        }
    }

    fn visit(&mut self, position: usize, memory: &mut Memory) {
        let pieces = self.pieces;
        let (target, piece) = (&pieces.cuts[TARGET], &pieces.cuts[TARGET].pieces[position]);
        let open = piece.inputs().filter(|&state| !self.is_cut(TARGET, state));
        let makers = open.filter_map(|state| target.states[state].piece());
        let failures = makers.map(|maker| self.visits[maker].failures).max().unwrap_or(0);
        self.visits.push(Visit { horizon: self.horizon, is_settled: false, failures });
        let class = self.classes.add(&mut self.egraph, piece, false);
        if let Some(twins) = pieces.twins.get(&class) {
            // The same steps on states that are at least as defined do at least as well.
            if twins[0] <= self.horizon || !piece.traits.intersects(Traits::DEMANDS) {
                self.settle(twins, &[position]);
            }
        } else if self.is_implied(piece) {
            self.settle(&[], &[position]);
        }
        let open = piece.outputs().filter(|&state| self.note_join(state).is_none()).count();
        if open > 0 || self.owes(position) {
            let asserts = Recipe::follow(&self.prover.arena, piece, &mut self.recipes);
            piece.outputs().for_each(|state| _ = self.note_join(state));
            self.guess(position, &asserts, memory);
        }
    }

    /// Tries the dynamic rewrites that end at a piece.
    fn guess(&mut self, position: usize, asserts: &[Recipe], memory: &mut Memory) {
        let pieces = self.pieces;
        let (target, piece) = (&pieces.cuts[TARGET], &pieces.cuts[TARGET].pieces[position]);
        let is_used = |&state: &StateId| {
            !target.states[state].users.is_empty()
                || pieces.observed.iter().any(|it| it[TARGET] == state)
        };
        let open = piece.outputs().filter(|&state| !self.is_cut(TARGET, state)).filter(is_used);
        let loosely = self.visits[position].failures < MAX_LOOSE_FAILURES;
        let partners = open.map(|state| (self.partners(state, loosely), state)).collect_vec();
        let stops = self.owes(position) && piece.traits.intersects(Traits::STOPS);
        let alike = asserts.iter().filter(|_| stops).filter_map(|it| self.asserting(it));
        let alike = alike.collect_vec();
        for rank in 0..MAX_GUESSES {
            let pairs = partners.iter().filter_map(|(all, state)| Some([*all.get(rank)?, *state]));
            let outputs = pairs.collect_vec();
            let mut seeds = [alike.clone(), vec![position]];
            if outputs.is_empty() && !(stops && rank == 0) {
                return;
            }
            if outputs.is_empty() && alike.is_empty() {
                seeds[SOURCE].extend((self.horizon < self.passed.len()).then_some(self.horizon));
            }
            let is_open = |this: &Self| this.visits[position].failures < MAX_FAILURES;
            let region = is_open(self).then(|| self.region(outputs, seeds)).flatten();
            let wider = region.as_ref().filter(|_| self.effort == Effort::Full);
            let wider = wider.and_then(|region| self.with_clamps(region));
            if wider.iter().chain(&region).any(|region| self.prove(region, memory)) {
                return;
            }
            self.visits[position].failures += 1;
        }
    }

    /// A piece of the source with such an assert: the next, or else the last that was passed.
    fn asserting(&self, recipe: &Recipe) -> Option<usize> {
        let all = self.pieces.by_assert.get(recipe)?;
        all.iter().find(|&&piece| !self.passed[piece]).or(all.last()).copied()
    }

    /// Proves all that is left as one region.
    fn finish(&mut self, memory: &mut Memory) -> bool {
        let source = &self.pieces.cuts[SOURCE];
        let is_open =
            |pair: &[StateId; 2]| self.class(SOURCE, pair[0]) != self.class(TARGET, pair[1]);
        let outputs = self.pieces.observed.iter().copied().filter(is_open).collect_vec();
        let owing = (0..self.visits.len()).filter(|&piece| self.owes(piece)).collect_vec();
        let is_left = |&position: &usize| {
            let piece = &source.pieces[position];
            let may_excuse = !owing.is_empty() && piece.traits.contains(Traits::REQUIRES);
            !self.passed[position] && (may_excuse || piece.traits.intersects(Traits::STOPS))
        };
        let left = (0..source.pieces.len()).filter(is_left).collect_vec();
        outputs.is_empty() && owing.is_empty() && left.is_empty()
            || self.region(outputs, [left, owing]).is_some_and(|region| self.prove(&region, memory))
    }

    /// Puts a region to the methods, and on a proof joins its outputs.
    fn prove(&mut self, region: &Region, memory: &mut Memory) -> bool {
        let sizes = [SOURCE, TARGET].map(|side| self.pieces.cuts[side].pieces.len());
        let is_whole = region.pieces.iter().map(Vec::len).eq(sizes);
        if is_whole && self.pieces.is_small() {
            return false;
        }
        let Some(closed) = self.close(region, self.effort < Effort::Full) else { return false };
        let origins = [SOURCE, TARGET]
            .map(|side| Some(self.pieces_of(region, side).last()?.origin().clone()));
        let _span = tracing::debug_span!("region", pieces = ?region.pieces).entered();
        let time = self.deadline.remaining();
        match memory.prove(closed, self.effort, self.deadline) {
            Ok(proof) => self.proof.add_region(proof, origins),
            Err(stuck) => {
                self.patience = self.patience.saturating_sub(time - self.deadline.remaining());
                if self.patience.is_zero() {
                    self.effort = self.effort.min(Effort::Affine);
                }
                let last = region.pieces[TARGET].last().copied().unwrap_or(self.visits.len());
                self.failures.push((last, Stuck { pieces: Some(origins.into()), ..stuck }));
                return false;
            }
        }
        for &[source, target] in &region.outputs {
            // egg keeps the name of the class with more users, and the tables here have the source's.
            let class = self.class(TARGET, target);
            if !self.is_cut(TARGET, target) && self.egraph[class].parents().len() == 0 {
                self.egraph.union(self.class(SOURCE, source), class);
                self.note_join(target);
            }
        }
        self.settle(&region.pieces[SOURCE], &region.pieces[TARGET]);
        true
    }

    /// If the source has the class of a state of the target, notes that both have it.
    fn note_join(&mut self, state: StateId) -> Option<()> {
        let class = self.class(TARGET, state);
        self.recipes[state] = self.pieces.recipes[self.pieces.by_class.get(&class)?[0]];
        self.joined.insert(class);
        Some(())
    }

    fn settle(&mut self, source: &[usize], target: &[usize]) {
        source.iter().for_each(|&piece| self.passed[piece] = true);
        target.iter().for_each(|&piece| self.visits[piece].is_settled = true);
        self.advance();
    }

    /// Moves the horizon as far as the source is known to get, and learns what it checks on the way.
    fn advance(&mut self) {
        while let Some(piece) = self.pieces.cuts[SOURCE].pieces.get(self.horizon) {
            if piece.traits.intersects(Traits::STOPS) && !self.passed[self.horizon] {
                if !self.is_implied(piece) {
                    return;
                }
                self.passed[self.horizon] = true;
            }
            self.horizon += 1;
            for step in &piece.steps {
                if let Action::Require { guard, .. } | Action::Assert(guard) = &step.action {
                    guard.conjuncts().iter().for_each(|fact| self.learn(self.horizon, fact));
                }
            }
        }
    }

    fn learn(&mut self, horizon: usize, fact: &Guard) {
        let (arena, mut leaves) = (&self.prover.arena, Vec::new());
        if fact.all_leaves(|leaf| arena.variance(leaf) == Variance::Fixed)
            && !self.facts.state(fact)
        {
            fact.visit(&mut |leaf| leaves.push(leaf));
            let mut vars = arena.terms().reachable(leaves);
            vars.retain(|&term| matches!(arena.node(term), Node::Var { .. }));
            self.facts.add(fact);
            self.known.push((horizon, fact.clone(), vars));
        }
    }

    /// Whether a piece only checks what is known already.
    fn is_implied(&self, piece: &Piece) -> bool {
        piece.steps.iter().all(|step| match &step.action {
            Action::Require { guard, .. } | Action::Assert(guard) => {
                self.facts.imply(guard, &self.prover.arena, self.deadline)
            }
            _ => false,
        })
    }

    /// The first failure that no larger region made up for, or else the first piece that is open.
    fn stuck(&self, reason: Option<Reason>) -> Stuck {
        let [source, target] = &self.pieces.cuts;
        let is_open = |piece: usize| self.visits.get(piece).is_none_or(|visit| !visit.is_settled);
        let failure = self.failures.iter().find(|(piece, _)| is_open(*piece));
        let mut stuck = failure.map(|(_, stuck)| stuck.clone()).unwrap_or_else(|| {
            let first = [
                self.passed.iter().position(|passed| !passed).map(|at| &source.pieces[at]),
                (0..target.pieces.len()).find(|&at| is_open(at)).map(|at| &target.pieces[at]),
            ];
            let origins = first.map(|piece| piece.map(|piece| piece.origin().clone()));
            let at = origins[TARGET].as_ref().or(origins[SOURCE].as_ref());
            let stuck = Stuck::new(Reason::NoCounterpart(Construct::Piece), at);
            Stuck { pieces: reason.is_none().then(|| origins.into()), ..stuck }
        });
        stuck.reason = reason.unwrap_or(stuck.reason);
        stuck
    }
}
