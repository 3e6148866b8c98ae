//! Some pieces of each program, made into a pair of programs of their own.
//!
//! Each joined state at which they begin is an argument with unknown contents, which may be poison.
//! So a proof of the pair holds whatever came before.

use super::{
    SIDES, SOURCE, TARGET,
    closure::Closure,
    cut::{Maker, Piece, Port, State, StateId, Traits},
    walk::Walk,
};
use crate::{
    ir::{Origin, Scalar, Term},
    prove::{
        arena::{Arena, HANDLE, Index, Role, Root, Variance},
        facts::Facts,
        normal::{ASSERTED, Action, Loop, Place, Step, retain, walk_mut},
    },
};
use egg::Id;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Region {
    /// In the order in which they run.
    pub pieces: [Vec<usize>; 2],
    /// The states of the source, each with one of the target that is to refine it.
    pub outputs: Vec<[StateId; 2]>,
}

/// A region on its own.
pub struct Closed {
    pub arena: Arena,
    pub steps: [Vec<Step>; 2],
    pub facts: Facts,
    /// The function's terms that it takes, each with its copy.
    pub inputs: Vec<[Term; 2]>,
}

impl Walk<'_> {
    /// `None` if a proof about the region would say nothing of the function. With `generalize`, a
    /// float constant that both sides have is an unknown.
    pub(super) fn close(&self, region: &Region, generalize: bool) -> Option<Closed> {
        let horizon = self.horizon_of(region)?;
        let (from, mut closure) = (&self.prover.arena, Closure::new(&self.prover.arena));
        if generalize {
            let [source, target] = [SOURCE, TARGET].map(|side| {
                FxHashSet::from_iter(
                    self.pieces_of(region, side).flat_map(|it| &it.float_constants),
                )
            });
            let shared = source.intersection(&target).map(|term| **term);
            closure.copier.generalized.extend(shared.filter(|&term| !is_special(from, term)));
        }
        let mut composer = Composer {
            walk: self,
            region,
            closure,
            arguments: FxHashMap::default(),
            history: None,
            side: SOURCE,
            holders: FxHashMap::default(),
            steps: Vec::new(),
        };
        let steps = [composer.program(SOURCE, horizon)?, composer.program(TARGET, horizon)?];
        let mut closure = composer.closure;
        let mut facts = Facts::default();
        let used = closure.copier.inputs.iter().map(|[term, _]| *term).collect();
        self.facts_about(used, horizon).for_each(|fact| facts.add(&closure.guard(fact)));
        closure.copier.copy_products();
        Some(Closed { arena: closure.copier.arena, steps, facts, inputs: closure.copier.inputs })
    }

    /// The source has run all its pieces before this one, wherever the target needs the region.
    ///
    /// A later piece is defined only if the source gets there, so the region must then hold each
    /// place on the way at which it may stop. A choice is never made again, as it may go another way.
    fn horizon_of(&self, region: &Region) -> Option<usize> {
        let [source, target] = &self.pieces.cuts;
        let owing = region.pieces[TARGET].iter().filter(|&&piece| self.owes(piece));
        let horizon = owing.map(|&piece| self.visits[piece].horizon).fold(self.horizon, usize::min);
        let has = |piece: &usize, traits| source.pieces[*piece].traits.intersects(traits);
        let last = region.pieces[SOURCE].iter().rfind(|piece| has(piece, Traits::DEMANDS));
        let mut stops = (horizon..last.map_or(0, |last| *last)).filter(|it| has(it, Traits::STOPS));
        let is_once = |piece: &Piece| piece.traits.intersects(Traits::HANGS);
        let repeats =
            region.pieces[SOURCE].iter().any(|&it| it < horizon && is_once(&source.pieces[it]))
                || region.pieces[TARGET]
                    .iter()
                    .any(|&it| !self.owes(it) && is_once(&target.pieces[it]));
        let mut all = self.pieces_of(region, SOURCE).chain(self.pieces_of(region, TARGET));
        let is_sound = stops.all(|stop| region.pieces[SOURCE].contains(&stop))
            && !repeats
            && !all.any(|piece| piece.traits.contains(Traits::CHOOSES));
        is_sound.then_some(horizon)
    }

    pub(super) fn pieces_of(&self, region: &Region, side: usize) -> impl Iterator<Item = &Piece> {
        region.pieces[side].iter().map(move |&piece| &self.pieces.cuts[side].pieces[piece])
    }
}

/// Whether rules single out a float constant, so that a proof is likely to need its value.
fn is_special(arena: &Arena, constant: Term) -> bool {
    let Scalar::Float(format) = arena.type_of(constant) else { return true };
    let value = arena.terms().constant(constant).map_or(0.0, |bits| bits.to_f64(format));
    !value.is_normal() || value.abs() == 1.0
}

struct Composer<'a> {
    walk: &'a Walk<'a>,
    region: &'a Region,
    closure: Closure<'a>,
    /// The argument for each class, element type and rank, and the target's state that it stands for.
    arguments: FxHashMap<(Id, Scalar, usize), (Root, Option<StateId>)>,
    /// The class of the history with which both sides begin.
    history: Option<Id>,
    side: usize,
    /// The local root that holds each state of this side that has been made.
    holders: FxHashMap<StateId, Root>,
    steps: Vec<Step>,
}

impl<'a> Composer<'a> {
    fn program(&mut self, side: usize, horizon: usize) -> Option<Vec<Step>> {
        let (walk, region) = (self.walk, self.region);
        let cut = &walk.pieces.cuts[side];
        (self.side, self.holders) = (side, FxHashMap::default());
        let results = region.outputs.iter().map(|pair| pair[side]);
        let mut uses = walk.pieces_of(region, side).flat_map(Piece::inputs).chain(results).counts();
        for &position in &region.pieces[side] {
            let piece = &cut.pieces[position];
            self.closure.roots.clear();
            for port in &piece.ports {
                let is_last_use = port.input.is_some_and(|state| uses[&state] == 1);
                let root = self.connect(port, is_last_use, piece.origin())?;
                self.closure.roots.insert(port.root, root);
            }
            piece.inputs().for_each(|state| _ = uses.entry(state).and_modify(|count| *count -= 1));
            let mut steps = piece.steps.clone();
            if side == SOURCE && position < horizon {
                assume_asserts(&mut steps);
            } else if side == TARGET && !walk.owes(position) {
                let is_check =
                    |it: &Step| it.is_require() || matches!(it.action, Action::Assert(_));
                retain(&mut steps, &mut |step| !is_check(step));
            }
            self.closure.rename(SIDES[side], &mut steps);
            self.steps.extend(steps);
        }
        let mut pieces = walk.pieces_of(region, side).chain(walk.pieces_of(region, 1 - side));
        let origin = pieces.next()?.origin();
        let origin = walk.pieces_of(region, side).last().map_or(origin, Piece::origin);
        for (position, pair) in region.outputs.iter().enumerate() {
            self.give(position, pair[side], origin)?;
        }
        Some(std::mem::take(&mut self.steps))
    }

    /// The root on which a piece works for one of its ports.
    fn connect(&mut self, port: &Port, is_last_use: bool, at: &Origin) -> Option<Root> {
        let states = &self.walk.pieces.cuts[self.side].states;
        let state = &states[port.input.or(port.output).expect("a port is used")];
        let root = match (port.input, port.output) {
            (input, _) if state.is_history => self.continue_history(input?)?,
            (Some(input), None) => self.holder(input, at)?,
            (Some(input), Some(_)) if is_last_use && self.holders.contains_key(&input) => {
                self.holders[&input]
            }
            (input, _) => {
                let root = self.closure.copier.arena.local(state.element, state.rank);
                self.emit(Action::Alloc(root), at);
                input.map_or(Some(()), |input| self.copy(input, root, at))?;
                root
            }
        };
        self.holders.extend(port.output.map(|output| (output, root)));
        Some(root)
    }

    /// The methods know the history by its root. So both sides must begin with the same one, and
    /// leave out no event.
    fn continue_history(&mut self, state: StateId) -> Option<Root> {
        let world = self.closure.copier.arena.world();
        if !self.holders.contains_key(&state) {
            let class = self.walk.class(self.side, state);
            let is_first = !self.holders.values().contains(&world);
            (is_first && *self.history.get_or_insert(class) == class).then_some(())?;
        }
        Some(world)
    }

    /// A root that holds a state, to be read.
    fn holder(&mut self, id: StateId, at: &Origin) -> Option<Root> {
        let state = &self.walk.pieces.cuts[self.side].states[id];
        match self.holders.get(&id) {
            Some(&root) => Some(root),
            None if self.spelled_out(id).is_none() => self.argument(id),
            None => {
                let root = self.closure.copier.arena.local(state.element, state.rank);
                self.emit(Action::Alloc(root), at);
                self.copy(id, root, at).map(|()| root)
            }
        }
    }

    /// The state of the source that a joined state is, or else the state itself.
    fn original(&self, state: StateId) -> &'a State {
        let pieces = self.walk.pieces;
        match pieces.by_class.get(&self.walk.class(self.side, state)) {
            Some(states) => &pieces.cuts[SOURCE].states[states[0]],
            None => &pieces.cuts[self.side].states[state],
        }
    }

    fn spelled_out(&self, state: StateId) -> Option<Term> {
        match self.original(state).maker {
            Maker::Given(contents) if self.walk.prover.arena.is_spelled_out(contents) => {
                Some(contents)
            }
            _ => None,
        }
    }

    /// Two states of the target that refine one of the source may differ, where that has a freedom.
    /// So an argument stands for one at most.
    fn argument(&mut self, id: StateId) -> Option<Root> {
        let (walk, count, is_clean) = (self.walk, self.arguments.len(), self.original(id).is_clean);
        let (state, class) = (&walk.pieces.cuts[self.side].states[id], walk.class(self.side, id));
        let arena = &mut self.closure.copier.arena;
        let new = || {
            let root = arena.root(Role::Argument(count), state.element, state.rank);
            if is_clean {
                arena.assume_clean(root);
            }
            (root, None)
        };
        let (root, taken) =
            self.arguments.entry((class, state.element, state.rank)).or_insert_with(new);
        let is_made = self.side == TARGET && state.piece().is_some();
        (!is_made || *taken.get_or_insert(id) == id).then_some(*root)
    }

    /// Puts a state into a new root.
    fn copy(&mut self, state: StateId, root: Root, at: &Origin) -> Option<()> {
        let contents = match (self.holders.get(&state), self.spelled_out(state)) {
            (Some(&holder), _) => return self.copy_cells(state, [holder, root], at),
            (None, Some(contents)) => self.closure.copier.term(contents),
            (None, None) => {
                let argument = self.argument(state)?;
                self.closure.copier.arena.initial_contents(argument)
            }
        };
        self.emit(Action::Fill { root, contents }, at);
        Some(())
    }

    fn copy_cells(&mut self, state: StateId, roots: [Root; 2], at: &Origin) -> Option<()> {
        let sizes = self.walk.pieces.cuts[self.side].states[state].sizes.as_ref()?;
        let sizes = sizes.iter().map(|size| self.closure.copier.index(size)).collect_vec();
        self.steps.extend(copy_nest(&mut self.closure.copier.arena, roots, &sizes, Vec::new(), at));
        Some(())
    }

    /// Makes a state a result. Cells past its bounds stay as they were, so the bounds show too.
    fn give(&mut self, position: usize, id: StateId, at: &Origin) -> Option<()> {
        let state = &self.walk.pieces.cuts[self.side].states[id];
        if state.is_history {
            // Only the last history is compared.
            let mut users =
                state.users.iter().filter(|it| self.region.pieces[self.side].contains(it));
            let pieces = &self.walk.pieces.cuts[self.side].pieces;
            let states = &self.walk.pieces.cuts[self.side].states;
            let goes_on = users.any(|&it| pieces[it].outputs().any(|next| states[next].is_history));
            return self.continue_history(id).filter(|_| !goes_on).map(drop);
        }
        let (holder, arena) = (self.holder(id, at)?, &mut self.closure.copier.arena);
        if state.sizes.is_some() {
            let result = arena.root(Role::Result(position), state.element, state.rank);
            return self.copy_cells(id, [holder, result], at);
        }
        let place =
            Place { root: arena.root(Role::Result(position), HANDLE, 0), subscripts: vec![] };
        let value = arena.var(HANDLE, Variance::Data, false);
        self.emit(Action::function(value, "contents", Vec::new(), vec![holder]), at);
        self.emit(Action::Store { place, value }, at);
        Some(())
    }

    fn emit(&mut self, action: Action, at: &Origin) {
        self.steps.push(Step { action, origin: at.clone() });
    }
}

/// The source has got past these asserts, so they hold.
fn assume_asserts(steps: &mut [Step]) {
    walk_mut(steps, &mut |step| {
        if let Action::Assert(guard) = &step.action {
            step.action = Action::Require { guard: guard.clone(), failure: ASSERTED };
        }
    });
}

fn copy_nest(
    arena: &mut Arena,
    [from, to]: [Root; 2],
    sizes: &[Index],
    cell: Vec<Index>,
    at: &Origin,
) -> Vec<Step> {
    let actions = match sizes.get(cell.len()) {
        Some(size) => {
            let body = |arena: &mut Arena, counter| {
                copy_nest(arena, [from, to], sizes, [cell, vec![counter]].concat(), at)
            };
            vec![Loop::new(arena, [0.into(), size.clone(), 1.into()], body).into()]
        }
        None => {
            let var = arena.var(arena.info(from).element, Variance::Data, true);
            let [from, to] = [from, to].map(|root| Place { root, subscripts: cell.clone() });
            vec![Action::Load { var, place: from }, Action::Store { place: to, value: var }]
        }
    };
    actions.into_iter().map(|action| Step { action, origin: at.clone() }).collect()
}
