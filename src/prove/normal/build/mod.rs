//! Builds the normal forms of a pair.
//!
//! The builder is optimistic: it updates tensors in place, takes a carried buffer to stay the same
//! and an allocation to stay private. When it finds that it was wrong, it records that in its
//! [`Analysis`] and starts again, until that reaches a fixed point.

mod branches;
mod buffers;
mod calls;
mod carried;
mod chosen;
mod counted;
mod events;
mod fresh;
mod identity;
mod leaks;
mod lifetimes;
mod loops;
mod overlap;
mod relay;
mod scalars;

use super::{Action, Step};
use crate::{
    ir::{
        self, Block, Cond, Expr, Function, Interval, Kind, MAX_STATEMENTS, Name, Origin, Scalar,
        Statement, Term, Type, Value,
    },
    limits::{Deadline, with_stack},
    problem::{Problem, Program, Side},
    prove::{
        Stuck,
        arena::{Arena, Guard, HANDLE, Index, Role, Root, Variance},
        facts::Facts,
    },
    reason::Feature,
};
use buffers::{Allocation, Base, Buffer, Placement};
use identity::Addresses;
use leaks::{Fate, Heap};
use overlap::Partners;
use rustc_hash::{FxHashMap, FxHashSet};
use std::{collections::BTreeSet, rc::Rc};

/// Both programs in normal form.
pub struct Forms {
    pub arena: Arena,
    /// The source, then the target.
    pub steps: [Vec<Step>; 2],
    pub inputs: Vec<(Term, Input)>,
    /// What is assumed of the inputs.
    pub facts: Facts,
    /// The defined functions that were not inlined.
    pub relies_on: Vec<Name>,
    /// Whether an op without semantics may look at the bits of a float.
    pub shows_bits: bool,
}

/// What a variable of the function's entry stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Input {
    Argument(usize),
    Size { argument: usize, axis: usize },
}

/// Builds both forms in one arena. They hold for the inputs that meet `assumed`.
pub fn build(problem: &Problem, assumed: &Cond<Input>, deadline: Deadline) -> Result<Forms, Stuck> {
    problem.source.check_length().and(problem.target.check_length())?;
    // A call rests on this proof, as a recursive one does. It may pass poison, a negative number, or
    // a buffer of any size that external code has seen.
    let recursive = problem.source.is_recursive() || problem.target.is_recursive();
    let is_called = recursive || problem.for_callers;
    let nonnegative = problem.assumptions.nonnegative && !is_called;
    let mut arena = Arena::new(is_called, deadline);
    let (arguments, inputs) =
        arguments(&mut arena, problem.source.function, sizes(problem.for_callers));
    let mut facts = Facts::default();
    for &(term, _) in &inputs {
        let ty = arena.type_of(term);
        let natural = nonnegative && !ty.is_float() && ty.width() > 1;
        if natural && ty.width() > 64 {
            let zero = arena.int(0, ty);
            facts.add(&Cond::truth(arena.compare(ir::IntPredicate::Sge, term, zero)));
        } else if natural {
            arena.narrow(term, Interval::NATURAL);
        }
    }
    let term_of = |input| inputs.iter().find(|(_, known)| *known == input).expect("an input").0;
    for part in assumed.map(&mut |input| Expr::leaf(term_of(input))).conjuncts() {
        facts.add(part);
        if let Cond::NonNegative(expr) = part
            && let Some(term) = (expr.clone() - expr.offset()).as_leaf()
        {
            arena.narrow(term, Interval { low: -expr.offset(), ..Interval::NATURAL });
        }
    }
    let mut analysis = Analysis {
        shows_bits: recursive || problem.shows_nan_bits,
        reenters: is_called,
        has_stubs: [problem.source, problem.target].iter().any(|it| !it.module.stubs.is_empty()),
        ..Analysis::default()
    };
    analysis.arguments.extend(arguments.iter().filter_map(|argument| match argument {
        Binding::Buffer(memref) if !memref.by_value => memref.root(),
        _ => None,
    }));
    analysis.exposed.extend(analysis.arguments.iter().filter(|_| is_called));
    let partners = Partners::new(&mut arena, problem, &mut analysis);
    loop {
        let known = analysis.clone();
        let mut left = Legacy::default();
        let mut side = |side, program| {
            Builder::new(&mut arena, &mut analysis, &partners, side, program, deadline)
                .function(&arguments, &mut left)
        };
        let (source, target) =
            (side(Side::Source, problem.source), side(Side::Target, problem.target));
        partners.expose(&mut analysis);
        if analysis == known {
            let [(source, before), (target, after)] = [source?, target?];
            before.compare(&after)?;
            let steps = [source, target];
            let (relies_on, shows_bits) = (Vec::from_iter(analysis.recursive), analysis.shows_bits);
            return Ok(Forms { arena, steps, inputs, facts, relies_on, shows_bits });
        }
    }
}

/// The sizes of a buffer that comes from elsewhere. Only those from outside the module are realistic.
fn sizes(may_be_from_module: bool) -> Interval {
    if may_be_from_module { Interval::NATURAL } else { Interval { low: 0, ..Interval::SIZES } }
}

fn arguments(
    arena: &mut Arena,
    function: &Function,
    sizes: Interval,
) -> (Vec<Binding>, Vec<(Term, Input)>) {
    let mut inputs = Vec::new();
    let mut bind = |(argument, &value): (usize, &Value)| match function.type_of(value) {
        Type::Buffer(ty) => {
            let size = |(axis, size): (usize, &Option<i64>)| {
                size.map(Expr::constant).unwrap_or_else(|| {
                    let var = arena.var(Scalar::Index, Variance::Fixed, false);
                    arena.narrow(var, sizes);
                    inputs.push((var, Input::Size { argument, axis }));
                    Expr::leaf(var)
                })
            };
            let sizes = Vec::from_iter(ty.shape.iter().enumerate().map(size));
            let root = arena.root(Role::Argument(argument), ty.element, ty.shape.len());
            arena.set_input_sizes(root, &sizes);
            Binding::Buffer(Buffer::new(Base::Root { root, version: 0 }, sizes, ty))
        }
        ty => {
            let var = arena.argument(ty.scalar().unwrap_or(HANDLE));
            inputs.extend(ty.scalar().map(|_| (var, Input::Argument(argument))));
            Binding::Scalar(var)
        }
    };
    let arguments = function.body.parameters.iter().enumerate().map(&mut bind).collect();
    (arguments, inputs)
}

/// The place in a program that a fact of the analysis is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Site(bool, Name, Value);

/// What the builds so far have found. It only grows.
#[derive(Clone, Default, PartialEq)]
struct Analysis {
    /// Tensor updates whose original is still needed.
    copies: FxHashSet<Site>,
    /// Carried memrefs and flags that change.
    varying: FxHashSet<Site>,
    /// Those that are neither a [relay](relay) nor a flag which the first iteration turns for good.
    irregular: FxHashSet<Site>,
    /// Allocations whose identity shows, and whether an opaque op can reach them.
    escaping: FxHashMap<Site, bool>,
    /// The arguments and globals that an opaque op can reach, in either program.
    exposed: BTreeSet<Root>,
    /// The arguments that are memrefs.
    arguments: Vec<Root>,
    /// An op without semantics has effects, so it may let other threads at the memory that they share.
    may_synchronize: bool,
    /// Fresh allocations of the source whose bits may be masked off.
    arbitrary: FxHashSet<Site>,
    /// The target frees a buffer in a way that cannot be followed, so each access to an exposed
    /// buffer is an event.
    opaque_memory: bool,
    /// A callee of the target ends the life of an exposed stack buffer, so each such end is an event.
    stack_events: bool,
    /// The source has a `while` that looks counted but may overflow.
    keeps_while: bool,
    recursive: BTreeSet<Name>,
    /// The proof stands for a call, so the results go to code that may do anything with them.
    reenters: bool,
    /// A buffer that is known only by a handle may be one that a callee allocated.
    has_stubs: bool,
    /// An op without semantics may look at the bits of a float.
    shows_bits: bool,
    /// An address is put to another use than a comparison with another.
    shows_addresses: bool,
}

/// What the source leaves to its caller, which the build of the target is told.
#[derive(Default)]
struct Legacy {
    /// The exposed allocations that it frees.
    freed: Vec<Root>,
    /// The positions of the results that lie in an argument or a global.
    borrowed: Vec<usize>,
}

#[derive(Clone, PartialEq)]
enum Binding {
    /// Also a value without semantics, as a handle.
    Scalar(Term),
    Buffer(Rc<Buffer>),
}

/// One call of a function.
struct Invocation<'a> {
    function: &'a Function,
    values: Vec<Option<Binding>>,
    /// Empty in the target, which may assume nothing about sizes.
    sizes: Vec<bool>,
    stack_roots: Vec<Root>,
    exposes_stack: bool,
}

/// Where in the nest of blocks the builder is.
#[derive(Clone, Default)]
struct Scope {
    /// Numbers for the block and for the innermost loop. Both are zero at the top.
    block: usize,
    level: usize,
    /// Whether any loop around the block is parallel.
    parallel: bool,
    /// The symbolic trip counts of the loops that directly enclose the block.
    nest: Vec<Index>,
    required: Facts,
    /// The guard of each branch since the innermost loop, with the block in which it stands.
    path: Vec<(usize, Guard)>,
}

struct Builder<'a> {
    arena: &'a mut Arena,
    analysis: &'a mut Analysis,
    partners: &'a Partners,
    side: Side,
    program: Program<'a>,
    deadline: Deadline,
    frame: Invocation<'a>,
    callers: Vec<Name>,
    scope: Scope,
    steps: Vec<Step>,
    origin: &'a Origin,
    /// A source of numbers for blocks and versions, which also measures the work done.
    counter: usize,
    allocations: FxHashMap<Root, Allocation>,
    /// The version that each tensor root holds now.
    versions: FxHashMap<Root, usize>,
    /// The updates that overwrote each version.
    overwritten_by: FxHashMap<usize, Vec<Site>>,
    /// The variable that each cell is known to hold, and the loop in which it was loaded.
    held: FxHashMap<Root, (Term, usize)>,
    /// The escaped allocations so far, and whether each is exposed.
    escaped: Vec<(Root, bool)>,
    /// The target has freed a buffer that a handle may still point to.
    dangling: bool,
    /// An event of the target may have freed an exposed buffer.
    freed_unseen: bool,
    /// Code that is not seen may have stored an address where the caller finds it.
    leaks_addresses: bool,
    /// The handles of the new allocations that stubs returned.
    received: FxHashSet<Term>,
    heap: Heap,
    addresses: Addresses,
    /// The handles that stand for no freed buffer.
    intact: FxHashSet<Term>,
    /// In the source, the roots that start as fresh integers, and the operands of masking ops.
    fresh: Vec<(Root, Site)>,
    masked: Vec<Term>,
}

type Built<T = ()> = Result<T, Stuck>;

impl<'a> Invocation<'a> {
    fn new(function: &'a Function, side: Side) -> Self {
        let sizes = if side == Side::Source { ir::sizes(function) } else { Vec::new() };
        let values = vec![None; function.types.len()];
        Invocation { function, values, sizes, stack_roots: Vec::new(), exposes_stack: false }
    }
}

impl<'a> Builder<'a> {
    fn new(
        arena: &'a mut Arena,
        analysis: &'a mut Analysis,
        partners: &'a Partners,
        side: Side,
        program: Program<'a>,
        deadline: Deadline,
    ) -> Self {
        Builder {
            leaks_addresses: analysis.reenters,
            arena,
            analysis,
            partners,
            side,
            program,
            deadline,
            frame: Invocation::new(program.function, side),
            callers: Vec::new(),
            scope: Scope::default(),
            steps: Vec::new(),
            origin: &program.function.origin,
            counter: 0,
            allocations: FxHashMap::default(),
            versions: FxHashMap::default(),
            overwritten_by: FxHashMap::default(),
            held: FxHashMap::default(),
            escaped: Vec::new(),
            dangling: false,
            freed_unseen: false,
            received: FxHashSet::default(),
            heap: Heap::default(),
            addresses: Addresses::default(),
            intact: FxHashSet::default(),
            fresh: Vec::new(),
            masked: Vec::new(),
        }
    }

    fn function(mut self, arguments: &[Binding], left: &mut Legacy) -> Built<(Vec<Step>, Heap)> {
        let results = self.block(&self.program.function.body, arguments)?;
        self.compare_survivors(&mut left.freed)?;
        for (position, result) in results.iter().enumerate() {
            let result = self.uncloned(position, result, &mut left.borrowed);
            self.give_result(position, &result);
        }
        for loan in &self.program.analyses.loans {
            let argument = self.buffer(self.frame.function.body.parameters[loan.position]);
            self.copy(&self.buffer(loan.buffer), argument.root().expect("an argument is a root"));
        }
        self.trace_fresh_bits();
        self.trace_addresses();
        let mut heap = std::mem::take(&mut self.heap);
        heap.conclude(|guard| self.rules_out(guard));
        Ok((self.steps, heap))
    }

    fn give_result(&mut self, position: usize, result: &Binding) {
        let value = match result {
            Binding::Scalar(term) => *term,
            Binding::Buffer(buffer) if !buffer.by_value => {
                self.hand_over(buffer);
                self.handle(buffer, self.analysis.reenters)
            }
            Binding::Buffer(tensor) => {
                let shape = self.arena.root(Role::Shape(position), Scalar::Index, 1);
                self.arena.set_sizes(self.side, shape, &[(tensor.sizes.len() as i128).into()]);
                for (axis, size) in tensor.sizes.iter().enumerate() {
                    let size = self.arena.affine(size.clone(), Scalar::Index);
                    self.store(shape, vec![Expr::constant(axis as i128)], size);
                }
                let root =
                    self.arena.root(Role::Result(position), tensor.element, tensor.sizes.len());
                return self.copy(tensor, root);
            }
        };
        let root = self.arena.root(Role::Result(position), self.arena.type_of(value), 0);
        self.store(root, Vec::new(), value);
    }

    /// Runs a block in the present scope, and gives what it yields.
    fn block(&mut self, block: &'a Block, arguments: &[Binding]) -> Built<Vec<Binding>> {
        let origin = self.origin;
        self.define(&block.parameters, arguments.iter().cloned());
        for statement in &block.statements {
            self.origin = &statement.origin;
            if self.fresh_number() > MAX_STATEMENTS {
                return Err(ir::TooLong::ForTheLimit.into());
            }
            if self.counter.is_multiple_of(1024) && self.deadline.passed() {
                return Err(Stuck::timeout());
            }
            let results = with_stack(|| self.statement(statement))?;
            self.define(&statement.results, results);
        }
        self.origin = origin;
        Ok(self.bindings(&block.yields))
    }

    fn statement(&mut self, statement: &'a Statement) -> Built<Vec<Binding>> {
        let function = self.frame.function;
        let ty = || function.type_of(statement.results[0]);
        let scalar = || ty().scalar().unwrap_or(HANDLE);
        let term = match &statement.kind {
            Kind::Const(bits) => self.arena.add(ir::Node::Const(bits.clone()), scalar()),
            Kind::Poison => self.arena.add(ir::Node::Poison, scalar()),
            Kind::Scalar { op, flags, operands } => {
                self.op(*op, *flags - ir::Flags::UNSETTLED, operands, scalar())
            }
            Kind::Affine(expr) => self.affine(expr, scalar()),
            Kind::Dim { buffer, axis } => {
                let size = self.buffer(*buffer).sizes[*axis].clone();
                self.arena.affine(size, Scalar::Index)
            }
            Kind::Same([left, right]) => self.same([&self.buffer(*left), &self.buffer(*right)]),
            Kind::Opaque(op) if op.is_address && !self.analysis.shows_addresses => {
                self.address(self.buffer(op.operands[0]))
            }
            Kind::Load { buffer, subscripts } => {
                let subscripts = self.indices(subscripts);
                self.read(&self.buffer(*buffer), subscripts)
            }
            Kind::Store { buffer, subscripts, value } => {
                let subscripts = self.indices(subscripts);
                self.write(&self.buffer(*buffer), subscripts, self.term(*value));
                return Ok(Vec::new());
            }
            Kind::Require { cond, failure } => {
                let guard = self.guard(cond);
                self.require(guard, failure);
                return Ok(Vec::new());
            }
            Kind::Free { buffer, owed } => {
                self.free(&self.buffer(*buffer), if *owed { Fate::Freed } else { Fate::Exempt });
                return Ok(Vec::new());
            }
            Kind::Share(share) => {
                self.share(share);
                return Ok(Vec::new());
            }
            Kind::Alloc { sizes, storage, contents, alignment } => {
                let kind = Placement { storage: *storage, alignment: *alignment };
                let buffer = self.alloc(statement.results[0], sizes, kind, contents)?;
                return Ok(vec![Binding::Buffer(buffer)]);
            }
            Kind::Global(name) => return Ok(vec![Binding::Buffer(self.global(name)?)]),
            Kind::View(view) => return Ok(vec![Binding::Buffer(self.view(view))]),
            Kind::For(counted) => return self.counted_loop(counted),
            Kind::While(open) => return self.open_loop(open),
            Kind::If { cond, then, otherwise, .. } => return self.branch(cond, [then, otherwise]),
            Kind::Call { callee, arguments, library } => {
                return self.call(callee, *library, arguments, &statement.results);
            }
            Kind::Opaque(op) => return Ok(self.opaque_op(op, &statement.results)),
            Kind::Ambiguity(ir::Ambiguity::Choice(cond))
                if self.side == Side::Source
                    && !cond.all_leaves(|leaf| !self.arena.may_be_poison(self.term(leaf))) =>
            {
                return Err(self.stuck(Feature::PoisonChoice));
            }
            Kind::Ambiguity(_) => return Ok(Vec::new()),
        };
        Ok(vec![Binding::Scalar(term)])
    }

    fn define(&mut self, values: &[Value], bindings: impl IntoIterator<Item = Binding>) {
        for (value, binding) in values.iter().zip(bindings) {
            if let (Binding::Scalar(term), Some(true)) =
                (&binding, self.frame.sizes.get(value.0 as usize))
            {
                self.assume_size(*term);
            }
            self.frame.values[value.0 as usize] = Some(binding);
        }
    }

    fn binding(&self, value: Value) -> &Binding {
        self.frame.values[value.0 as usize].as_ref().expect("a value is defined before its use")
    }

    fn bindings(&self, values: &[Value]) -> Vec<Binding> {
        values.iter().map(|&value| self.binding(value).clone()).collect()
    }

    fn term(&self, value: Value) -> Term {
        match self.binding(value) {
            Binding::Scalar(term) => *term,
            Binding::Buffer(_) => unreachable!("import checks types"),
        }
    }

    fn buffer(&self, value: Value) -> Rc<Buffer> {
        match self.binding(value) {
            Binding::Buffer(buffer) => buffer.clone(),
            Binding::Scalar(_) => unreachable!("import checks types"),
        }
    }

    fn site(&self, value: Value) -> Site {
        Site(self.side == Side::Source, self.frame.function.name.clone(), value)
    }

    fn fresh_number(&mut self) -> usize {
        self.counter += 1;
        self.counter
    }

    fn emit(&mut self, action: Action) {
        self.steps.push(Step { action, origin: self.origin.clone() });
    }

    fn require(&mut self, guard: Guard, failure: &'static str) {
        if !self.scope.required.state(&guard) {
            self.scope.required.add(&guard);
            self.emit(Action::Require { guard, failure });
        }
    }

    /// Collects the steps of an inner block.
    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> (Vec<Step>, T) {
        let (outer_steps, outer_scope) = (std::mem::take(&mut self.steps), self.scope.clone());
        self.scope.block = self.fresh_number();
        let result = inner(self);
        self.scope = outer_scope;
        (std::mem::replace(&mut self.steps, outer_steps), result)
    }

    fn stuck(&self, feature: Feature) -> Stuck {
        Stuck::unsupported(feature, self.origin)
    }
}
