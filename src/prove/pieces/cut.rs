//! Cuts one program into pieces, and names what each root holds between them.
//!
//! A piece is a loop nest, a branch or a straight run of steps at the top of the function. Three
//! static rewrites need no piece: an allocation, a fill with a constant, and a copy of a whole root.
//! Each is sound because a state says nothing of cells out of bounds, which no defined run reads.

use super::{closure::Closure, tidy};
use crate::{
    ir::{Node, Origin, Scalar, Term},
    problem::Side,
    prove::{
        arena::{Arena, Digest, HANDLE, Index, Role, Root, Variance},
        normal::{Action, Loop, Nature, Place, Step, allocated, terms_of, walk},
    },
};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// A position in [`Cut::states`].
pub type StateId = usize;

/// One program as a graph of pieces and states.
#[derive(Default)]
pub struct Cut {
    /// In the order in which they run.
    pub pieces: Vec<Piece>,
    pub states: Vec<State>,
    /// What each root holds at the end.
    pub last: FxHashMap<Root, StateId>,
}

pub struct Piece {
    pub steps: Vec<Step>,
    /// The same for two pieces that differ only in names.
    pub operator: Digest,
    /// The terms from outside that it uses.
    pub scalars: Vec<Term>,
    pub float_constants: Vec<Term>,
    pub ports: Vec<Port>,
    pub traits: Traits,
}

bitflags::bitflags! {
    /// What a piece may do besides computing its outputs.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Traits: u8 {
        const REQUIRES = 1;
        const ASSERTS = 1 << 1;
        /// It has an event or a loop that may not end.
        const HANGS = 1 << 2;
        /// It has a [choice](Nature::Choice), so two runs of it may differ.
        const CHOOSES = 1 << 3;
        /// A run may get no further.
        const STOPS = Self::ASSERTS.bits() | Self::HANGS.bits();
        /// It may be undefined, or have effects, where the other program has already stopped.
        const DEMANDS = Self::REQUIRES.bits() | Self::HANGS.bits();
    }
}

/// A root from outside that a piece uses.
#[derive(Clone, Copy)]
pub struct Port {
    pub root: Root,
    /// `None` if the piece overwrites each cell and reads none.
    pub input: Option<StateId>,
    pub output: Option<StateId>,
    pub is_read: bool,
}

/// What a root holds at some point, within its bounds.
pub struct State {
    pub maker: Maker,
    pub element: Scalar,
    pub rank: usize,
    /// `None` unless the function's inputs settle them.
    pub sizes: Option<Vec<Index>>,
    /// It is the history of events.
    pub is_history: bool,
    /// No cell is poison.
    pub is_clean: bool,
    /// The pieces that take it.
    pub users: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Maker {
    /// These contents are there before any piece runs: an argument's, a constant, or poison.
    Given(Term),
    Piece(usize),
}

impl Piece {
    pub fn inputs(&self) -> impl Iterator<Item = StateId> {
        self.ports.iter().filter_map(|port| port.input)
    }

    pub fn outputs(&self) -> impl Iterator<Item = StateId> {
        self.ports.iter().filter_map(|port| port.output)
    }

    pub fn origin(&self) -> &Origin {
        let is_own = |step: &&Step| !matches!(step.action, Action::Load { .. });
        &self.steps.iter().find(is_own).unwrap_or(&self.steps[0]).origin
    }
}

impl State {
    pub fn piece(&self) -> Option<usize> {
        if let Maker::Piece(piece) = self.maker { Some(piece) } else { None }
    }
}

impl Cut {
    /// Each of the `observed` roots gets a last state.
    pub fn new(arena: &mut Arena, side: Side, steps: Vec<Step>, observed: &[Root]) -> Cut {
        let steps = tidy::tidy(arena, side, steps);
        let mut groups = group(arena, steps);
        pass_scalars(arena, &mut groups);
        let mut cutter = Cutter { arena, side, cut: Cut::default() };
        for steps in groups {
            if let Some((root, contents)) = given(cutter.arena, &steps[0]) {
                cutter.set(root, Maker::Given(contents));
            } else if cutter.rewrite(&steps).is_none() {
                cutter.add_piece(steps);
            }
        }
        observed.iter().for_each(|&root| _ = cutter.state_of(root));
        cutter.cut
    }
}

/// The root that a step sets to contents which no piece made.
fn given(arena: &mut Arena, step: &Step) -> Option<(Root, Term)> {
    match step.action {
        Action::Alloc(root) => Some((root, arena.add(Node::Poison, HANDLE))),
        Action::Fill { root, contents } if arena.variance(contents) == Variance::Fixed => {
            Some((root, contents))
        }
        _ => None,
    }
}

/// The steps of each piece, and each step that is [given](given) by itself.
fn group(arena: &mut Arena, steps: Vec<Step>) -> Vec<Vec<Step>> {
    let (mut groups, mut run, mut touched) = (Vec::new(), Vec::new(), FxHashSet::default());
    for step in steps {
        let reset = given(arena, &step);
        let is_fixed_check = matches!(&step.action, Action::Require { guard, .. } | Action::Assert(guard)
            if guard.all_leaves(|leaf| arena.variance(leaf) == Variance::Fixed));
        if step.blocks().next().is_some() || reset.is_some_and(|(root, _)| touched.contains(&root))
        {
            groups.extend([std::mem::take(&mut run), vec![step]]);
            touched.clear();
        } else if reset.is_some() || is_fixed_check && run.is_empty() {
            groups.push(vec![step]);
        } else {
            // The sizes of a result are no part of what happens to come before them.
            let is_shape = |step: &Step| {
                step.writes().is_some_and(|root| matches!(arena.info(root).role, Role::Shape(_)))
            };
            if run.last().is_some_and(|last| is_shape(last) != is_shape(&step)) {
                groups.push(std::mem::take(&mut run));
            }
            touched.extend(step.reads().iter().copied().chain(step.writes()));
            run.push(step);
        }
    }
    groups.push(run);
    groups.retain(|steps| !steps.is_empty());
    groups
}

/// Passes each variable that a later piece uses through a root, so that only states join pieces.
fn pass_scalars(arena: &mut Arena, groups: &mut [Vec<Step>]) {
    let (mut makers, mut places) = (FxHashMap::default(), FxHashMap::default());
    for at in 0..groups.len() {
        let used = if makers.is_empty() { Vec::new() } else { terms_of(arena, &groups[at]) };
        for var in used {
            let Some((maker, step)): Option<&(usize, Step)> = makers.get(&var) else { continue };
            let place: &Place = places.entry(var).or_insert_with(|| {
                let place = Place { root: arena.local(arena.type_of(var), 0), subscripts: vec![] };
                groups[*maker].push(step.doing(Action::Store { place: place.clone(), value: var }));
                place
            });
            groups[at].insert(0, step.doing(Action::Load { var, place: place.clone() }));
        }
        for step in groups[at].iter().filter(|step| step.as_loop().is_none()) {
            step.defines().inspect(|&var| _ = makers.entry(var).or_insert((at, step.clone())));
        }
    }
}

struct Cutter<'a> {
    arena: &'a mut Arena,
    side: Side,
    cut: Cut,
}

impl Cutter<'_> {
    /// Applies the static rewrite for a fill or a copy, if the steps are one.
    fn rewrite(&mut self, steps: &[Step]) -> Option<()> {
        let mut body = steps;
        while let [Step { action: Action::For(counted), .. }] = body {
            body = &counted.body;
        }
        let (Action::Store { place, value }, before) =
            body.split_last().map(|(last, before)| (&last.action, before))?
        else {
            return None;
        };
        let sizes = self.sizes(place.root)?;
        (before.len() <= 1 && covers(steps, place.root, &sizes, &mut Vec::new())).then_some(())?;
        match before.first().map(|step| &step.action) {
            None => {
                let contents = self.arena.splat(*value)?;
                self.set(place.root, Maker::Given(contents));
            }
            Some(Action::Load { var, place: from })
                if var == value
                    && from.subscripts == place.subscripts
                    && self.sizes(from.root)? == sizes
                    && !self.is_history(from.root) =>
            {
                let state = self.state_of(from.root);
                self.cut.last.insert(place.root, state);
            }
            Some(_) => return None,
        }
        Some(())
    }

    fn add_piece(&mut self, steps: Vec<Step>) {
        let (position, traits) = (self.cut.pieces.len(), traits(&steps));
        let mut ports = Vec::new();
        for (root, [is_read, is_written]) in self.outer_roots(&steps, traits) {
            let is_total = |sizes: Vec<Index>| covers(&steps, root, &sizes, &mut Vec::new());
            let takes = is_read || !self.sizes(root).is_some_and(is_total);
            let input = takes.then(|| self.state_of(root));
            input.inspect(|&state| self.cut.states[state].users.push(position));
            let output = is_written.then(|| self.set(root, Maker::Piece(position)));
            ports.push(Port { root, input, output, is_read });
        }

        let (arena, mut terms) = (&*self.arena, terms_of(self.arena, &steps));
        let is_loaded =
            |term| arena.variance(term) == Variance::Data && arena.node(term).operands().is_empty();
        let is_plain = |step: &Step| {
            !matches!(step.action, Action::Alloc(_) | Action::Fill { .. } | Action::Opaque { .. })
        };
        let states = &mut self.cut.states;
        let is_clean = |port: &Port| port.input.is_none_or(|state| states[state].is_clean);
        let keeps_clean = ports.iter().all(is_clean)
            && walk(&steps).all(is_plain)
            && terms.iter().all(|&term| is_loaded(term) || !arena.terms().makes_poison(term));
        ports
            .iter()
            .filter_map(|port| port.output)
            .for_each(|it| states[it].is_clean = keeps_clean);

        let (mut closure, mut copy) = (Closure::new(arena), steps.clone());
        closure.rename(self.side, &mut copy);
        // A join holds within the bounds of a state, so states of other sizes are in other classes.
        let role = |port: &Port| {
            let sizes = port.output.iter().flat_map(|&state| states[state].sizes.iter().flatten());
            let sizes = sizes.map(|size| closure.copier.index(size)).collect_vec();
            (closure.roots.get(&port.root).copied(), port.input.is_some(), sizes)
        };
        let roles = ports.iter().map(role).collect_vec();
        let operator = closure.copier.arena.digest((copy, roles));
        let scalars = closure.copier.inputs.iter().map(|[term, _]| *term).collect();
        terms.retain(|&term| {
            arena.type_of(term).is_float() && arena.terms().constant(term).is_some()
        });
        let float_constants = terms;
        self.cut.pieces.push(Piece { steps, operator, scalars, float_constants, ports, traits });
    }

    /// The roots from outside in the order of first use, and whether each is read and written.
    fn outer_roots(&mut self, steps: &[Step], traits: Traits) -> IndexMap<Root, [bool; 2]> {
        let mut roots = IndexMap::<Root, [bool; 2]>::new();
        for step in walk(steps) {
            step.reads().iter().for_each(|&root| roots.entry(root).or_default()[0] = true);
            step.writes().inspect(|&root| roots.entry(root).or_default()[1] = true);
        }
        // A run that stops shows the events so far.
        if traits.intersects(Traits::STOPS) {
            roots.entry(self.arena.world()).or_default()[0] = true;
        }
        let inner = allocated(steps);
        roots.retain(|root, _| !inner.contains(root));
        roots
    }

    fn state_of(&mut self, root: Root) -> StateId {
        self.cut.last.get(&root).copied().unwrap_or_else(|| {
            let contents = match self.arena.is_local(root) {
                true => self.arena.add(Node::Poison, HANDLE),
                false => self.arena.initial_contents(root),
            };
            self.set(root, Maker::Given(contents))
        })
    }

    /// Gives a root a new state.
    fn set(&mut self, root: Root, maker: Maker) -> StateId {
        self.cut.states.push(State {
            maker,
            element: self.arena.info(root).element,
            rank: tidy::rank(self.arena, self.side, root),
            sizes: self.sizes(root),
            is_history: self.is_history(root),
            is_clean: matches!(maker, Maker::Given(contents) if self.arena.is_clean(contents)),
            users: Vec::new(),
        });
        self.cut.last.insert(root, self.cut.states.len() - 1);
        self.cut.states.len() - 1
    }

    fn sizes(&self, root: Root) -> Option<Vec<Index>> {
        let is_fixed =
            |size: &Index| !size.any(|leaf| self.arena.variance(leaf) != Variance::Fixed);
        tidy::sizes(self.arena, self.side, root).filter(|sizes| sizes.iter().all(is_fixed))
    }

    fn is_history(&self, root: Root) -> bool {
        self.arena.info(root).role == Role::World
    }
}

fn traits(steps: &[Step]) -> Traits {
    let of = |step: &Step| match step.action {
        Action::Require { .. } => Traits::REQUIRES,
        Action::Assert(_) => Traits::ASSERTS,
        Action::MayStop | Action::While { .. } => Traits::HANGS,
        Action::Opaque { nature: Nature::Choice, .. } => Traits::CHOOSES,
        _ => Traits::empty(),
    };
    walk(steps).map(of).collect()
}

/// Whether the steps, inside the `outer` loops, evidently store to each cell of a root.
fn covers<'a>(steps: &'a [Step], root: Root, sizes: &[Index], outer: &mut Vec<&'a Loop>) -> bool {
    steps.iter().any(|step| match &step.action {
        Action::For(counted) if counted.lower == 0.into() && counted.step == 1.into() => {
            outer.push(counted);
            let covered = covers(&counted.body, root, sizes, outer);
            outer.pop();
            covered
        }
        Action::Store { place, .. } if place.root == root && outer.len() == sizes.len() => {
            outer.iter().all(|counted| {
                let mut axes = place.subscripts.iter().zip(sizes);
                axes.any(|(at, size)| at.as_leaf() == Some(counted.var) && *size == counted.upper)
            })
        }
        _ => false,
    })
}
