//! Guesses which state of the source a state of the target is, and which pieces a proof needs.
//! No guess is trusted.

use super::{
    SOURCE, TARGET,
    cut::{Piece, StateId, Traits},
    region::Region,
    walk::Walk,
};
use crate::{
    ir::{Node, Op},
    prove::normal::{Action, walk},
};
use egg::Id;
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};

/// The most pieces of both programs in one region.
const MAX_PIECES: usize = 64;

/// How many pieces are searched for a partner, or added to balance a region.
const NEARBY: usize = 16;

/// Pieces of each program, with the joined states at which they begin.
#[derive(Clone, Default)]
struct Cone {
    pieces: [BTreeSet<usize>; 2],
    edge: [BTreeMap<Id, StateId>; 2],
}

impl Walk<'_> {
    /// The states of the source that a state of the target may be, the likeliest first. Only with
    /// `loosely` may one have another recipe.
    pub(super) fn partners(&self, state: StateId, loosely: bool) -> Vec<StateId> {
        let Walk { pieces, .. } = self;
        let last = pieces.observed.iter().filter(|pair| pair[TARGET] == state);
        let alike = pieces.by_recipe.get(&self.recipes[state]).into_iter().flatten().copied();
        let (joined, free): (Vec<_>, Vec<_>) = alike
            .filter(|&other| self.fits([other, state]))
            .partition(|&it| self.is_cut(SOURCE, it));
        let mut found = if free.is_empty() { joined } else { free };
        if found.is_empty() && loosely {
            found.extend(self.with_same_inputs(state));
        }
        let all = last.map(|pair| pair[SOURCE]).chain(found);
        all.unique_by(|&other| self.class(SOURCE, other)).collect()
    }

    /// The smallest region that makes the `outputs` and holds the `seeds`, and whose two sides begin
    /// at the same states if a few more pieces achieve that.
    pub(super) fn region(
        &self,
        outputs: Vec<[StateId; 2]>,
        seeds: [Vec<usize>; 2],
    ) -> Option<Region> {
        let mut cone = Cone::default();
        for side in [SOURCE, TARGET] {
            seeds[side].iter().try_for_each(|&piece| self.include(&mut cone, side, piece))?;
            outputs.iter().try_for_each(|pair| self.reach(&mut cone, side, pair[side]))?;
        }
        let pieces = self.balanced(cone.clone(), &outputs).unwrap_or(cone).pieces;
        Some(Region { pieces: pieces.map(Vec::from_iter), outputs })
    }

    /// The region with the clamps that make its inputs, if there are any. At a cut their bounds are
    /// lost, and a maximum of clamped values may rest on them.
    pub(super) fn with_clamps(&self, region: &Region) -> Option<Region> {
        let seeds = [SOURCE, TARGET].map(|side| {
            let inputs = self.pieces_of(region, side).flat_map(Piece::inputs);
            let makers = inputs.flat_map(|state| self.back_to_clamp(side, state));
            region.pieces[side].iter().copied().chain(makers.flatten()).unique().collect_vec()
        });
        let may_help = self.pieces_of(region, TARGET).any(|it| self.stores(it).any(is_extremum))
            && (0..2).all(|side| seeds[side].len() > region.pieces[side].len());
        may_help.then(|| self.region(region.outputs.clone(), seeds))?
    }

    /// The pieces from a state back to a clamp, if those between only move cells.
    fn back_to_clamp(&self, side: usize, mut state: StateId) -> Option<Vec<usize>> {
        let (cut, mut path) = (&self.pieces.cuts[side], Vec::new());
        loop {
            let position = cut.states[state].piece().filter(|_| path.len() < NEARBY)?;
            let piece = &cut.pieces[position];
            path.push(position);
            if self.stores(piece).any(is_extremum) {
                return Some(path);
            }
            self.stores(piece).all(|value| matches!(value, Node::Var { .. })).then_some(())?;
            state = piece.ports.iter().filter(|port| port.is_read).exactly_one().ok()?.input?;
        }
    }

    fn stores(&self, piece: &Piece) -> impl Iterator<Item = &Node> {
        walk(&piece.steps).filter_map(|step| match step.action {
            Action::Store { value, .. } => Some(self.prover.arena.node(value)),
            _ => None,
        })
    }

    fn fits(&self, states: [StateId; 2]) -> bool {
        let [a, b] = [SOURCE, TARGET].map(|side| {
            let state = &self.pieces.cuts[side].states[states[side]];
            let sizes =
                state.sizes.as_ref().map(|sizes| sizes.iter().map(|size| size.as_constant()));
            (state.element, state.rank, state.is_history, sizes.map(Vec::from_iter))
        });
        a == b
    }

    /// The nearest state without a partner that is made from the same joined states.
    fn with_same_inputs(&self, state: StateId) -> Option<StateId> {
        let source = &self.pieces.cuts[SOURCE];
        let inputs = |side, state| {
            let mut cone = Cone::default();
            self.reach(&mut cone, side, state)?;
            let classes = std::mem::take(&mut cone.edge[side]).into_keys();
            let known = classes.filter_map(|class| Some(self.pieces.by_class.get(&class)?[0]));
            Some(BTreeSet::from_iter(known.filter(|&it| self.pieces.recipes[it].has_data)))
        };
        let wanted = inputs(TARGET, state)?;
        let latest = wanted.iter().max_by_key(|&&input| (source.states[input].piece(), input));
        let mut next: BTreeSet<usize> = match latest {
            Some(&latest) => {
                let holders = &self.pieces.by_class[&self.class(SOURCE, latest)];
                holders.iter().flat_map(|&it| &source.states[it].users).copied().collect()
            }
            None => (0..source.pieces.len()).filter(|&it| !self.passed[it]).take(NEARBY).collect(),
        };
        for _ in 0..NEARBY {
            for output in source.pieces[next.pop_first()?].outputs() {
                if self.is_cut(SOURCE, output) {
                    continue;
                }
                if self.fits([output, state]) && inputs(SOURCE, output).as_ref() == Some(&wanted) {
                    return Some(output);
                }
                next.extend(&source.states[output].users);
            }
        }
        None
    }

    /// A state that only one side reads is one that the other makes anew, as after a fusion. The
    /// latest goes first, since it may be made from the others.
    fn balanced(&self, mut cone: Cone, outputs: &[[StateId; 2]]) -> Option<Cone> {
        for _ in 0..NEARBY {
            let lone = [SOURCE, TARGET].into_iter().flat_map(|side| {
                let (cut, cone) = (&self.pieces.cuts[side], &cone);
                let is_read = move |state| {
                    let mut ports = cone.pieces[side].iter().flat_map(|&it| &cut.pieces[it].ports);
                    ports.any(|port| port.is_read && port.input == Some(state))
                        || outputs.iter().any(|pair| pair[side] == state)
                };
                cone.edge[side].iter().filter_map(move |(&class, &state)| {
                    let piece = cut.states[state].piece()?;
                    let is_lone = !cone.edge[1 - side].contains_key(&class) && is_read(state);
                    (is_lone
                        && !cut.pieces[piece].traits.intersects(Traits::HANGS | Traits::CHOOSES))
                    .then(|| (self.pieces.by_class[&class][0], side, piece))
                })
            });
            let Some((_, side, piece)) = lone.max() else { return Some(cone) };
            self.include(&mut cone, side, piece)?;
        }
        None
    }

    fn include(&self, cone: &mut Cone, side: usize, piece: usize) -> Option<()> {
        let cut = &self.pieces.cuts[side];
        if cone.pieces[side].insert(piece) {
            (cone.pieces[SOURCE].len() + cone.pieces[TARGET].len() <= MAX_PIECES).then_some(())?;
            cone.edge[side].retain(|_, state| cut.states[*state].piece() != Some(piece));
            cut.pieces[piece].inputs().try_for_each(|input| self.reach(cone, side, input))?;
        }
        Some(())
    }

    /// Makes a state available: as an input if it is joined, or else by its piece.
    fn reach(&self, cone: &mut Cone, side: usize, state: StateId) -> Option<()> {
        let piece = self.pieces.cuts[side].states[state].piece();
        if piece.is_some_and(|piece| cone.pieces[side].contains(&piece)) {
            return Some(());
        }
        let class = self.class(side, state);
        let is_second =
            side == TARGET && cone.edge[side].get(&class).is_some_and(|it| *it != state);
        match piece {
            Some(piece) if is_second || !self.is_cut(side, state) => {
                self.include(cone, side, piece)?
            }
            _ => _ = cone.edge[side].entry(class).or_insert(state),
        }
        Some(())
    }
}

fn is_extremum(value: &Node) -> bool {
    matches!(value, Node::Op { op: Op::MaximumF | Op::MinimumF, .. })
}
