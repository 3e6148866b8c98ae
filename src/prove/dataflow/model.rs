//! One program as a set of statements, each with its iterations and its place in time.

use crate::{
    ir::{Cond, Expr, Name, Node, Origin, Scalar, Term},
    limits::with_stack,
    prove::{
        arena::{Arena, Guard, HANDLE, Index, Root, Variance},
        normal::{ASSERTED, Action, Nature, Place, Step, walk},
    },
};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// A position in [`Model::statements`].
pub type Id = usize;

pub struct Statement {
    /// The counters of its loops. One that covers a whole root then has a coordinate for each axis.
    pub dims: Vec<Term>,
    pub domain: Guard,
    /// Numbers that rise along the text: one for each of its loops, and one for itself.
    pub position: Vec<usize>,
    pub origin: Option<Origin>,
}

pub struct Write {
    pub id: Id,
    pub subscripts: Vec<Index>,
    pub value: Term,
}

/// What gives a variable its value.
pub enum Definition {
    Read(Place),
    /// `memory` has a variable that reads each cell of each root.
    Call {
        function: Name,
        nature: Nature,
        operands: Vec<Term>,
        memory: Vec<Term>,
    },
}

pub struct Check {
    pub id: Id,
    pub guard: Guard,
    pub failure: &'static str,
    pub stops: Stops,
}

/// Bounds on how many places at which the program may end a run has passed.
#[derive(Clone, Copy, Default)]
pub struct Stops {
    pub least: usize,
    pub most: usize,
}

#[derive(Default)]
pub struct Model {
    pub statements: Vec<Statement>,
    pub writes: FxHashMap<Root, Vec<Write>>,
    pub definitions: FxHashMap<Term, (Id, Definition)>,
    pub checks: Vec<Check>,
    pub asserts: Vec<Check>,
    /// For each observed root, a variable that reads each of its cells at the end.
    pub outputs: Vec<Term>,
}

impl Statement {
    /// How many loops are round it.
    pub fn depth(&self) -> usize {
        self.position.len() - 1
    }

    /// How many loops are round both.
    pub fn shared_depth(&self, other: &Statement) -> usize {
        let loops = self.position[..self.depth()].iter().zip(&other.position[..other.depth()]);
        loops.take_while(|(mine, theirs)| mine == theirs).count()
    }
}

impl Model {
    /// The steps must be [prepared](super::prepare).
    pub fn new(arena: &mut Arena, steps: &[Step], observed: &[Root]) -> Model {
        let mut builder = Builder {
            arena,
            model: Model::default(),
            loops: Vec::new(),
            guards: Vec::new(),
            origin: None,
            clock: 0,
            stops: Stops::default(),
        };
        for &root in walk(steps).flat_map(Step::reads).chain(observed).unique() {
            if !builder.arena.is_local(root) {
                let contents = builder.arena.initial_contents(root);
                builder.fill(root, contents);
            }
        }
        builder.block(steps);
        builder.origin = None;
        builder.model.outputs = observed.iter().map(|&root| builder.read_all(root)).collect();
        builder.model
    }
}

struct Builder<'a> {
    arena: &'a mut Arena,
    model: Model,
    /// The counter and the position of each enclosing loop.
    loops: Vec<(Term, usize)>,
    guards: Vec<Guard>,
    origin: Option<Origin>,
    clock: usize,
    stops: Stops,
}

impl Builder<'_> {
    fn block(&mut self, steps: &[Step]) {
        for step in steps {
            self.origin = Some(step.origin.clone());
            match &step.action {
                Action::Alloc(root) => {
                    let poison = self.arena.add(Node::Poison, HANDLE);
                    self.fill(*root, poison);
                }
                Action::Fill { root, contents } => self.fill(*root, *contents),
                Action::Load { var, place } => {
                    self.define(*var, &[], Definition::Read(place.clone()))
                }
                Action::Store { place, value } => {
                    self.write(place.root, &[], place.subscripts.clone(), *value)
                }
                Action::MayStop => {
                    self.stops.least += usize::from(self.guards.is_empty());
                    self.stops.most = self.stops.most.saturating_add(1);
                }
                Action::Opaque { var, function, nature, operands, roots } => {
                    let memory = roots.iter().map(|&root| self.read_all(root)).collect();
                    let (function, operands) = (function.clone(), operands.clone());
                    let call = Definition::Call { function, nature: *nature, operands, memory };
                    self.define(*var, &[], call);
                }
                Action::Require { guard, failure } => {
                    let checks = self.checks(guard, failure);
                    self.model.checks.extend(checks);
                }
                // The two programs need not pass their asserts in one order, so none is counted.
                Action::Assert(guard) => {
                    let asserts = self.checks(guard, ASSERTED);
                    self.model.asserts.extend(asserts);
                    self.stops.most = usize::MAX;
                }
                Action::For(_) | Action::If { .. } => {
                    if step.as_loop().is_some() && step.may_hang() {
                        self.stops.most = usize::MAX;
                    }
                    let depth = self.loops.len();
                    self.clock += 1;
                    self.loops.extend(step.defines().map(|counter| (counter, self.clock)));
                    for (block, guard) in step.blocks().zip(step.guards()) {
                        self.guards.push(guard);
                        with_stack(|| self.block(block));
                        self.guards.pop();
                    }
                    self.loops.truncate(depth);
                }
                Action::While { .. } => unreachable!("it was abstracted"),
            }
        }
    }

    fn checks(&mut self, guard: &Guard, failure: &'static str) -> Vec<Check> {
        let (id, stops) = (self.statement(&[]), self.stops);
        guard.conjuncts().iter().map(|it| Check { id, guard: it.clone(), failure, stops }).collect()
    }

    fn fill(&mut self, root: Root, contents: Term) {
        let (coordinates, subscripts) = self.coordinates(root);
        let value = self.arena.cell(contents, &subscripts, self.arena.info(root).element);
        self.write(root, &coordinates, subscripts, value);
    }

    fn read_all(&mut self, root: Root) -> Term {
        let (coordinates, subscripts) = self.coordinates(root);
        let var = self.arena.var(self.arena.info(root).element, Variance::Data, true);
        self.define(var, &coordinates, Definition::Read(Place { root, subscripts }));
        var
    }

    fn write(&mut self, root: Root, coordinates: &[Term], subscripts: Vec<Index>, value: Term) {
        let id = self.statement(coordinates);
        self.model.writes.entry(root).or_default().push(Write { id, subscripts, value });
    }

    fn define(&mut self, var: Term, coordinates: &[Term], definition: Definition) {
        let id = self.statement(coordinates);
        self.model.definitions.insert(var, (id, definition));
    }

    fn coordinates(&mut self, root: Root) -> (Vec<Term>, Vec<Index>) {
        let axes = 0..self.arena.info(root).rank;
        axes.map(|_| self.arena.var(Scalar::Index, Variance::Iteration, false))
            .map(|var| (var, Expr::leaf(var)))
            .unzip()
    }

    fn statement(&mut self, coordinates: &[Term]) -> Id {
        self.clock += 1;
        let (mut dims, mut position): (Vec<_>, Vec<_>) = self.loops.iter().copied().unzip();
        dims.extend(coordinates);
        position.push(self.clock);
        let (domain, origin) = (Cond::all(self.guards.iter().cloned()), self.origin.clone());
        self.model.statements.push(Statement { dims, domain, position, origin });
        self.model.statements.len() - 1
    }
}
