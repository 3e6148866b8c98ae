//! Runs one program on one input, a statement at a time.

use super::{
    Address, Application, Array, Background, Buffer, Compiler, Datum, Event, Frame, Heap, Held,
    Layers, Lineage, MemoryObject, Nests, Parallelism, Place, Ran, Remedy, Site, Stop, Trace,
    Tuple, saturate, sharing,
};
use crate::{
    ir::{self, Ambiguity, Atom, Bits, Block, Cond, Effects, Flags, Function, Kind, Name, Op},
    ir::{Scalar, Sharing, Statement, Storage, Type, Value},
    limits::{Deadline, with_stack},
    problem::{Problem, Program},
    refute::{
        input::{Alias, Given, Input, Point, Slot, slots},
        meter::Meter,
    },
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::{cell::RefCell, num::NonZeroU32, rc::Rc};

/// A run that calls deeper than this is inconclusive.
const CALL_DEPTH_LIMIT: usize = 1000;

/// What all runs of a pair share.
pub struct Stage<'a> {
    pub problem: Problem<'a>,
    pub slots: Vec<Slot>,
    pub deadline: Deadline,
    /// The next input is much like the last, so what its long nests gave is worth its memory.
    pub keeps_results: bool,
    pub(super) compiler: RefCell<Compiler>,
    /// [`ir::sizes`] of each source function that has run.
    sizes: RefCell<FxHashMap<*const Function, Rc<[bool]>>>,
}

pub struct Options<'a> {
    pub steps: u64,
    pub mode: Mode,
    pub trace: Option<Trace<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Plain,
    /// Lets the dynamic axes of arguments grow instead of faulting. A run in which one grew only
    /// finds sizes.
    Elastic,
    /// Runs loops as machine code where it can. A trace would miss what they do.
    Compiled,
}

pub struct Run<'a> {
    pub end: Ran<'a>,
    pub steps: u64,
    /// The input with the sizes that an elastic run needed, if it needed more.
    pub grown: Option<Input>,
    pub trace: Option<Trace<'a>>,
    /// Only a compiled run has any.
    pub layers: Layers<'a>,
    /// Those of the source. The target only counts its own.
    pub(super) events: Vec<Event<'a>>,
    pub(super) heap: Heap<'a>,
    /// How many external calls the run made that may as well not have returned.
    pub exits: usize,
}

pub(super) struct Machine<'a, 'r> {
    pub stage: &'r Stage<'a>,
    pub program: Program<'a>,
    pub input: &'r Input,
    /// The source's events, if this is the target.
    pub expected: Option<&'r [Event<'a>]>,
    /// What the run has shown so far.
    pub run: Run<'a>,
    /// The innermost speculatable op that is running.
    pub speculating: Option<NonZeroU32>,
    pub event_count: usize,
    pub calls: i64,
    /// The value of each slot.
    pub inputs: Vec<Held<'a>>,
    pub globals: FxHashMap<Name, Buffer<'a>>,
    pub retained: Vec<Buffer<'a>>,
    pub allocations: usize,
    /// Counts the changes to memory, and the events.
    pub changes: u64,
    pub iteration: Point,
    /// How often the loops round the statement will yet run it, if no branch lies between.
    pub repeats: u64,
    pub parallelism: Parallelism,
    pub meter: Meter,
    /// `None` unless the run is compiled.
    pub nests: Option<Nests<'a>>,
    pub running: Option<&'a Statement>,
    depth: usize,
    /// A function took a view for a whole allocation, so a fault may be none.
    faults_may_be_spurious: bool,
}

impl Options<'_> {
    pub fn plain(steps: u64) -> Self {
        Options { steps, mode: Mode::Plain, trace: None }
    }
}

impl Run<'_> {
    /// One that has shown nothing. It also stands for a defined source that was not run.
    pub fn unseen() -> Self {
        let (steps, grown, trace, layers, events, heap, exits) = Default::default();
        Run { end: Ok(()), steps, grown, trace, layers, events, heap, exits }
    }
}

impl<'a> Stage<'a> {
    pub fn new(problem: Problem<'a>, deadline: Deadline) -> Stage<'a> {
        let (compiler, sizes) = Default::default();
        Stage { problem, slots: slots(&problem), deadline, keeps_results: false, compiler, sizes }
    }

    /// Runs the source, or the target against a finished run of the source.
    pub fn run(&self, input: &Input, source: Option<&Run<'a>>, options: Options<'a>) -> Run<'a> {
        if source.is_none() && !self.keeps_results {
            self.compiler.borrow_mut().forget_results();
        }
        let mut machine = Machine {
            stage: self,
            program: if source.is_some() { self.problem.target } else { self.problem.source },
            input,
            expected: source.map(|run| &run.events[..]),
            run: Run { trace: options.trace, ..Run::unseen() },
            speculating: None,
            event_count: 0,
            calls: 0,
            inputs: self.inputs(input, options.mode == Mode::Elastic),
            globals: FxHashMap::default(),
            retained: Vec::new(),
            allocations: 0,
            changes: 0,
            iteration: Point::new(),
            repeats: 1,
            parallelism: Parallelism::default(),
            meter: Meter::new(options.steps, self.deadline),
            nests: (options.mode == Mode::Compiled).then(Nests::default),
            running: None,
            depth: 0,
            faults_may_be_spurious: false,
        };
        let end = match machine.main() {
            Err(Stop::Undefined(_)) if machine.faults_may_be_spurious => Err(Stop::Inconclusive),
            Err(Stop::Ended) => Ok(()),
            Ok(()) => {
                let leak = source.and_then(|source| source.heap.leak(&machine.run.heap));
                leak.map_or(Ok(()), |leak| Err(Stop::Leak(leak.into())))
            }
            end => end,
        };
        let mut grown: Option<Input> = None;
        for (slot, axis, size) in input.sizes(&self.slots) {
            if let Held::Buffer(buffer) = &machine.inputs[slot]
                && buffer.shape()[axis] != size
            {
                grown.get_or_insert_with(|| input.clone()).resize(slot, axis, buffer.shape()[axis]);
            }
        }
        Run { end, steps: machine.meter.used(), grown, ..machine.run }
    }

    fn inputs(&self, input: &Input, elastic: bool) -> Vec<Held<'a>> {
        let mut inputs =
            Vec::from_iter((0..self.slots.len()).map(|at| self.load(input, at, elastic)));
        if let Some(Alias { slot, original }) = input.alias {
            inputs[slot] = inputs[original].clone();
        }
        inputs
    }

    fn load(&self, input: &Input, position: usize, elastic: bool) -> Held<'a> {
        let slot = &self.slots[position];
        let given = &input.given[position];
        let array = match (given, &slot.ty) {
            (Given::Scalar(bits), _) => return Held::Scalar(Datum::exact(bits.clone())),
            (_, Type::Scalar(_)) => return Held::Scalar(Datum::unknown()),
            (Given::Buffer(shape, filling), Type::Buffer(ty)) => {
                let background = Background::Input(position, filling.clone());
                Some(Array::new(ty.element, shape.clone(), background))
            }
            (_, ty) => ty.buffer().and_then(Array::unknown),
        };
        let Some(mut array) = array else { return Held::Opaque };
        array.lineage = Some(Lineage::Input(position));
        let storage = if slot.ty.is_value_buffer() { Storage::Value } else { Storage::Heap };
        let storage = (slot.global.is_none() || *given == Given::Opaque).then_some(storage);
        let mut root = MemoryObject::new(Place::Input(position), array, storage);
        root.elastic.extend(slot.dynamic_axes().filter(|_| elastic));
        Held::Buffer(root.into())
    }

    fn sizes(&self, function: &Function) -> Rc<[bool]> {
        let mut known = self.sizes.borrow_mut();
        known.entry(function).or_insert_with(|| ir::sizes(function).into()).clone()
    }
}

impl<'a> Machine<'a, '_> {
    fn main(&mut self) -> Ran<'a> {
        let function = self.program.function;
        // Making an input and its buffers takes about as long as this many steps.
        self.charge(8 * (1 + self.inputs.len()))?;
        let arguments = self.inputs[..function.body.parameters.len()].iter().cloned().collect();
        let results = self.call(function, arguments)?;
        self.finish(results)
    }

    pub fn charge(&self, steps: usize) -> Ran<'a> {
        if self.meter.charge(steps as u64) { Ok(()) } else { Err(Stop::Exhausted) }
    }

    /// The statement that began last.
    pub fn running(&self) -> &'a Statement {
        self.running.expect("a statement is running")
    }

    pub fn site(&self) -> Site<'a> {
        Site { statement: self.running(), iteration: self.iteration.clone() }
    }

    /// Marks a datum as the result of this execution of the statement, if the run is traced.
    pub fn traced(
        &mut self,
        mut datum: Datum,
        ty: Scalar,
        operands: &[&Datum],
        address: impl FnOnce() -> Option<Address>,
    ) -> Datum {
        if let (Some(trace), Some(statement)) = (&mut self.run.trace, self.running) {
            let site = Site { statement, iteration: self.iteration.clone() };
            datum.step = trace.record(site, &datum, ty, operands, address());
        }
        datum
    }

    fn call(&mut self, function: &'a Function, arguments: Tuple<'a>) -> Ran<'a, Tuple<'a>> {
        if self.depth == CALL_DEPTH_LIMIT {
            return Err(Stop::Inconclusive);
        }
        self.charge(function.types.len() / 8)?;
        let is_view = |&at: &usize| !matches!(&arguments[at], Held::Buffer(b) if b.is_whole());
        self.faults_may_be_spurious |= function.takes_whole.iter().any(is_view);
        let sizes = self.expected.is_none().then(|| self.stage.sizes(function));
        let mut frame = Frame::new(function, sizes);
        if self.nests.is_some() {
            frame.lifetimes = Some(self.stage.compiler.borrow_mut().lifetimes(function));
        }
        frame.define_all(&function.body.parameters, arguments)?;
        self.depth += 1;
        let results = with_stack(|| self.block(&mut frame, &function.body))?;
        self.depth -= 1;
        frame.stack.iter().for_each(|buffer| buffer.root().borrow_mut().end());
        Ok(results)
    }

    /// Runs a block whose parameters are defined, and gives what it yields.
    pub fn block(&mut self, frame: &mut Frame<'a>, block: &'a Block) -> Ran<'a, Tuple<'a>> {
        self.charge(1 + block.statements.len())?;
        if self.expected.is_none() {
            self.statements(frame, &block.statements)?;
            return Ok(frame.leave(block));
        }
        for part in block.statements.chunk_by(|a, b| a.speculatable == b.speculatable) {
            match part[0].speculatable {
                number @ Some(_) if number != self.speculating => self.speculate(frame, part)?,
                _ => self.statements(frame, part)?,
            }
        }
        Ok(frame.leave(block))
    }

    pub fn statements(&mut self, frame: &mut Frame<'a>, statements: &'a [Statement]) -> Ran<'a> {
        for statement in statements {
            let outcome = match self.statement(frame, statement) {
                Err(Stop::Inconclusive) => {
                    self.on_poison(frame, statement).unwrap_or(Err(Stop::Inconclusive))
                }
                outcome => outcome,
            };
            let site = || Site { statement, iteration: self.iteration.clone() };
            outcome.map_err(|stop| stop.with(|fault| _ = fault.site.get_or_insert_with(site)))?;
            frame.pass(statement);
        }
        Ok(())
    }

    fn statement(&mut self, frame: &mut Frame<'a>, statement: &'a Statement) -> Ran<'a> {
        self.running = Some(statement);
        let results = &statement.results[..];
        let held = match &statement.kind {
            Kind::Const(bits) => {
                let ty = frame.scalar_type(results[0]);
                Held::Scalar(self.traced(Datum::exact(bits.clone()), ty, &[], || None))
            }
            Kind::Poison => {
                Held::Scalar(
                    self.traced(Datum::POISON, frame.scalar_type(results[0]), &[], || None),
                )
            }
            Kind::Scalar { op, flags, operands } => {
                Held::Scalar(self.scalar(frame, *op, *flags, operands)?)
            }
            Kind::Affine(expr) => Held::Scalar(match expr.evaluate(&mut |leaf| frame.leaf(leaf)) {
                Some(value) => Datum::exact(Bits::wrap(value, frame.scalar_type(results[0]))),
                None if expr.any(|leaf| frame.is_poison(leaf)) => Datum::POISON,
                None => Datum::unknown(),
            }),
            Kind::Alloc { sizes, storage, contents, .. } => {
                Held::Buffer(self.allocate(frame, sizes, *storage, contents)?)
            }
            Kind::Global(name) => Held::Buffer(self.global(name)?),
            Kind::View(view) => Held::Buffer(self.view(frame, view)?),
            Kind::Dim { buffer, .. } if matches!(frame.get(*buffer), Held::Poison(_)) => {
                Held::Scalar(Datum::unknown())
            }
            Kind::Dim { buffer, axis } => {
                let size = frame.buffer(*buffer)?.shape()[*axis];
                Held::Scalar(Datum::exact(Bits::from(size as u64)))
            }
            Kind::Same([left, right]) => {
                let same = sharing::is_same([frame.buffer(*left)?, frame.buffer(*right)?]);
                Held::Scalar(same.map_or(Datum::unknown(), |it| Datum::exact(u64::from(it).into())))
            }
            Kind::Load { buffer, subscripts } => {
                let (buffer, point) = (frame.buffer(*buffer)?, frame.point(subscripts)?);
                Held::Scalar(self.load(buffer, point)?)
            }
            Kind::Store { buffer, subscripts, value } => {
                let (buffer, point) = (frame.buffer(*buffer)?, frame.point(subscripts)?);
                return self.store(buffer, point, frame.datum(*value)?);
            }
            Kind::Free { buffer, owed } => {
                return self.free(frame.buffer(*buffer)?, *owed);
            }
            Kind::Share(share) => {
                let copy = frame.buffer(share.copy)?;
                sharing::share(frame.buffer(share.original)?, copy, share.sharing)
                    .ok_or(Stop::Inconclusive)?;
                if share.sharing == Sharing::Memref {
                    self.run.heap.exempt(copy);
                }
                return Ok(());
            }
            Kind::Require { cond, failure } => return require(frame, cond, failure),
            Kind::Ambiguity(ambiguity) => return self.avoid(frame, ambiguity),
            _ => {
                let held = with_stack(|| self.compound(frame))?;
                return frame.define_all(results, held);
            }
        };
        frame.define(results[0], held)
    }

    fn avoid(&self, frame: &Frame<'a>, ambiguity: &Ambiguity) -> Ran<'a> {
        match ambiguity.condition(self.expected.is_none()) {
            Some(cond) if !matches!(frame.holds(cond), Ok(true)) => Err(Stop::Inconclusive),
            _ => Ok(()),
        }
    }

    /// A statement with any number of results.
    fn compound(&mut self, frame: &mut Frame<'a>) -> Ran<'a, Tuple<'a>> {
        let statement = self.running();
        match &statement.kind {
            Kind::For(counted) => self.any_loop(frame, |this, it| this.counted_loop(it, counted)),
            Kind::While(open) => self.any_loop(frame, |this, it| this.open_loop(it, open)),
            Kind::If { cond, then, otherwise, .. } => {
                let repeats = std::mem::replace(&mut self.repeats, 1);
                let results = self.block(frame, if frame.holds(cond)? { then } else { otherwise });
                self.repeats = repeats;
                results
            }
            Kind::Call { callee, arguments, library } => {
                match self.program.module.functions.get(callee) {
                    Some(function) => {
                        // Each function numbers its own ops.
                        let outer = self.speculating.take();
                        let results = self.call(function, frame.get_all(arguments));
                        self.speculating = outer;
                        results
                    }
                    None => self.call_external(frame, callee, *library, arguments),
                }
            }
            Kind::Opaque(opaque) => match opaque.effects {
                Effects::None => {
                    let types = statement.results.iter().map(|&r| frame.function.type_of(r));
                    Ok(types.map(|ty| self.unknown(ty)).collect())
                }
                Effects::Prints => self.print(frame, opaque).map(|()| Tuple::new()),
                Effects::Stops => self.assert(frame, opaque.operands[0]).map(|()| Tuple::new()),
                // It may trap, or tell the compiler something that this input contradicts.
                Effects::Any => Err(Stop::Inconclusive),
            },
            _ => unreachable!("the statement has at most one result"),
        }
    }

    fn scalar(
        &mut self,
        frame: &Frame<'a>,
        op: Op,
        flags: Flags,
        operands: &[Value],
    ) -> Ran<'a, Datum> {
        let result = frame.scalar_type(self.running().results[0]);
        let (mut data, mut types) = (SmallVec::<[_; 3]>::new(), [result; 3]);
        for (&operand, ty) in operands.iter().zip(&mut types) {
            data.push(frame.datum(operand)?);
            *ty = frame.scalar_type(operand);
        }
        let reassoc = self.stage.problem.assumptions.reassoc;
        let application = Application::new(op, flags, &types[..data.len()], result, reassoc);
        self.charge(application.cost())?;
        let datum = application.apply(&data)?;
        Ok(self.traced(datum, result, &data, || None))
    }

    /// A value about which nothing is known but its type.
    pub fn unknown(&mut self, ty: &Type) -> Held<'a> {
        match ty {
            Type::Scalar(_) => Held::Scalar(Datum::unknown()),
            Type::Buffer(ty) if ty.by_value => Array::unknown(ty)
                .map_or(Held::Opaque, |array| Held::Buffer(self.local(array, Storage::Value))),
            _ => Held::Opaque,
        }
    }
}

fn require<'a>(frame: &Frame<'a>, cond: &Cond, failure: &str) -> Ran<'a> {
    if frame.holds(cond)? {
        return Ok(());
    }
    // Solve each comparison that fails for each of its leaves, in case that is a size.
    let mut remedies = Vec::new();
    for part in cond.conjuncts().iter().filter(|part| matches!(frame.holds(part), Ok(false))) {
        part.visit_exprs(&mut |expr| {
            remedies.extend(expr.terms().iter().filter_map(|(atom, weight)| {
                let Atom::Leaf(leaf) = atom else { return None };
                let (size, excess) = (frame.leaf(*leaf)?, expr.evaluate(&mut |l| frame.leaf(l))?);
                let instead = size.checked_sub(excess.checked_div_euclid(*weight)?)?;
                Some(Remedy { size: saturate(size), instead: saturate(instead) })
            }));
        });
    }
    Err(Stop::precondition(failure).with(|fault| fault.remedies = remedies))
}
