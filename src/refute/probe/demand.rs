//! Computes one value of a run, and only what that depends on.

use super::plan::{Definition, NodeId, Plan, ScopeId};
use crate::{
    ir::{Bits, Cond, Contents, Expr, Flags, Kind, Op, Scalar, Value},
    limits::with_stack,
    refute::{
        input::{Given, Input, Point, contains},
        meter::Meter,
        run::{Application, Array, Background, Datum, Site, saturate},
    },
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A chain of demands that gets this long is cut, and its end is computed first.
const CHAIN_LIMIT: usize = 8000;
/// What a remembered value costs in steps, so that a limit on steps also limits memory.
const MEMO_COST: u64 = 16;

/// The induction variables of the loops round a statement. Those of inner loops may follow.
pub type Iteration = SmallVec<[i64; 6]>;

/// A value in one iteration.
type Goal = (Value, Iteration);

pub enum Halt {
    /// The value is undefined or rests on something open.
    Inconclusive,
    Exhausted,
    /// This has to be computed first.
    Postponed(Box<Goal>),
}

/// Just before a node, or at the end of its scope if there is none.
#[derive(Clone)]
pub struct Moment {
    pub scope: ScopeId,
    pub before: Option<NodeId>,
    pub iteration: Iteration,
}

/// The iterations of one execution of a loop.
#[derive(Clone, Copy)]
pub struct Trips {
    pub lower: i64,
    pub step: i64,
    pub count: i64,
}

pub struct Evaluator<'a, 'r> {
    pub plan: &'r Plan<'a>,
    pub input: &'r Input,
    pub meter: &'r Meter,
    reassoc: bool,
    known: FxHashMap<Goal, Datum>,
    chain: usize,
}

impl Moment {
    /// When the function returns.
    pub fn end() -> Moment {
        Moment { scope: 0, before: None, iteration: Iteration::new() }
    }
}

impl Trips {
    pub fn at(self, trip: i64) -> i64 {
        self.lower + trip * self.step
    }
}

impl<'a, 'r> Evaluator<'a, 'r> {
    pub fn new(plan: &'r Plan<'a>, input: &'r Input, meter: &'r Meter, reassoc: bool) -> Self {
        Evaluator { plan, input, meter, reassoc, known: FxHashMap::default(), chain: 0 }
    }

    /// Answers a question, without ever being postponed.
    pub fn settle<T>(&mut self, ask: impl Fn(&mut Self) -> Result<T, Halt>) -> Result<T, Halt> {
        let mut pending = Vec::<Goal>::new();
        loop {
            self.chain = 0;
            let halt = match pending.pop() {
                None => match ask(self) {
                    Err(halt) => halt,
                    answer => return answer,
                },
                Some(goal) => match self.value(goal.0, &goal.1) {
                    Ok(datum) => {
                        self.known.insert(goal, datum);
                        continue;
                    }
                    Err(halt) => {
                        pending.push(goal);
                        halt
                    }
                },
            };
            let Halt::Postponed(goal) = halt else { return Err(halt) };
            pending.push(*goal);
        }
    }

    pub fn charge(&self, steps: u64) -> Result<(), Halt> {
        if self.meter.charge(steps) { Ok(()) } else { Err(Halt::Exhausted) }
    }

    pub fn value(&mut self, value: Value, iteration: &[i64]) -> Result<Datum, Halt> {
        self.charge(1)?;
        let depth = match self.plan.definition(value) {
            Definition::Induction(depth) => {
                return Ok(Datum::exact(Bits::from(iteration[depth] as u64)));
            }
            Definition::Input(slot) => match &self.input.given[slot] {
                Given::Scalar(bits) => return Ok(Datum::exact(bits.clone())),
                _ => return Err(Halt::Inconclusive),
            },
            Definition::Coordinate => unreachable!("a coordinate is visible only in its view"),
            Definition::Carried(node, _) => self.plan.depth(node) + 1,
            Definition::Result(node, _) => self.plan.depth(node),
        };
        let iteration = &iteration[..depth];
        let goal = || (value, Iteration::from_slice(iteration));
        let remembered = self.plan.is_shared(value) || self.chain >= CHAIN_LIMIT;
        if remembered && let Some(datum) = self.known.get(&goal()) {
            return Ok(datum.clone());
        }
        if self.chain >= CHAIN_LIMIT {
            return Err(Halt::Postponed(goal().into()));
        }
        self.chain += 1;
        let datum = with_stack(|| self.compute(value, iteration))?;
        self.chain -= 1;
        if remembered {
            self.charge(MEMO_COST)?;
            self.known.insert(goal(), datum.clone());
        }
        Ok(datum)
    }

    /// What a cell holds at a moment, and the store that put it there.
    pub fn read(
        &mut self,
        mut buffer: Value,
        mut point: Point,
        mut moment: Moment,
    ) -> Result<(Datum, Option<Site<'a>>), Halt> {
        loop {
            self.charge(1)?;
            (buffer, point) = self.locate(buffer, point, &moment.iteration)?;
            if let Some((datum, site)) = self.written(self.plan.root(buffer), &point, &moment)? {
                return Ok((datum, Some(site)));
            }
            let background = match self.plan.definition(buffer) {
                Definition::Input(slot) => {
                    let filling = self.input.filling(slot).ok_or(Halt::Inconclusive)?;
                    return Ok((Datum::exact(filling.at(&point)), None));
                }
                Definition::Result(node, _) => match self.plan.kind(node) {
                    Kind::Alloc { contents: Contents::CopyOf(original), .. } => {
                        (buffer, moment) = (*original, self.moment(node, &moment.iteration));
                        continue;
                    }
                    Kind::Alloc { contents, .. } => Some(Background::of(contents)),
                    Kind::Global(name) => {
                        Some(Background::initial(&self.plan.program.module.globals[name]))
                    }
                    _ => None,
                },
                _ => None,
            };
            if let Some(background) = background {
                let element =
                    self.plan.program.function.type_of(buffer).buffer().expect("a buffer").element;
                let shape = self.shape(buffer, &moment.iteration)?;
                if !contains(&shape, &point) {
                    return Err(Halt::Inconclusive);
                }
                return Ok((Array::new(element, shape, background).at(&point), None));
            }
            // Only a tensor or a vector is passed on, and nothing stores to it after that.
            (buffer, moment) = self.passed(buffer, &moment.iteration)?;
        }
    }

    /// The root under a view, and its cell.
    pub fn locate(
        &mut self,
        mut buffer: Value,
        mut point: Point,
        iteration: &[i64],
    ) -> Result<(Value, Point), Halt> {
        while let Some(view) = self.plan.view(buffer) {
            let coordinate =
                |leaf| view.coordinates.iter().position(|&c| c == leaf).map(|axis| point[axis]);
            let mapped = view.subscripts.iter().map(|expr| {
                self.with_leaves(iteration, coordinate, |mut leaf| expr.evaluate(&mut leaf))
                    .map(saturate)
            });
            (buffer, point) = (view.source, mapped.collect::<Result<_, _>>()?);
        }
        Ok((buffer, point))
    }

    pub fn shape(&mut self, mut buffer: Value, iteration: &[i64]) -> Result<Point, Halt> {
        let mut iteration = Iteration::from_slice(iteration);
        loop {
            self.charge(1)?;
            let ty =
                self.plan.program.function.type_of(buffer).buffer().ok_or(Halt::Inconclusive)?;
            if let Some(shape) = ty.shape.iter().copied().collect() {
                return Ok(shape);
            }
            match (self.plan.definition(buffer), self.plan.maker(buffer)) {
                (Definition::Input(slot), _) => match &self.input.given[slot] {
                    Given::Buffer(shape, _) => return Ok(shape.clone()),
                    _ => return Err(Halt::Inconclusive),
                },
                (_, Some(Kind::Alloc { sizes, .. })) => return self.point(sizes, &iteration),
                (_, Some(Kind::View(view))) => return self.point(&view.sizes, &iteration),
                _ => (buffer, Moment { iteration, .. }) = self.passed(buffer, &iteration)?,
            }
        }
    }

    pub fn point(&mut self, subscripts: &[Expr], iteration: &[i64]) -> Result<Point, Halt> {
        subscripts.iter().map(|expr| self.integer(expr, iteration).map(saturate)).collect()
    }

    pub fn holds(&mut self, cond: &Cond, iteration: &[i64]) -> Result<bool, Halt> {
        self.with_leaves(iteration, |_| None, |mut leaf| cond.evaluate(&mut leaf))
    }

    pub fn trips(&mut self, node: NodeId, iteration: &[i64]) -> Result<Trips, Halt> {
        let counted = self.plan.counted(node);
        let mut bound = |expr| match self.integer(expr, iteration)? {
            bound if bound.unsigned_abs() < 1 << 61 => Ok(bound as i64),
            _ => Err(Halt::Inconclusive),
        };
        let (lower, upper, step) =
            (bound(&counted.lower)?, bound(&counted.upper)?, bound(&counted.step)?);
        if step <= 0 {
            return Err(Halt::Inconclusive);
        }
        Ok(Trips { lower, step, count: ((upper - lower).max(0) + step - 1) / step })
    }

    fn moment(&self, node: NodeId, iteration: &[i64]) -> Moment {
        let iteration = Iteration::from_slice(&iteration[..self.plan.depth(node)]);
        Moment { scope: self.plan.nodes[node].scope, before: Some(node), iteration }
    }

    /// The value that a loop or a branch passes on as `value`, and when it does.
    fn passed(&mut self, value: Value, iteration: &[i64]) -> Result<(Value, Moment), Halt> {
        let (node, position, is_result) = match self.plan.definition(value) {
            Definition::Carried(node, position) => (node, position, false),
            Definition::Result(node, position) => (node, position, true),
            _ => return Err(Halt::Inconclusive),
        };
        let mut moment = self.moment(node, iteration);
        let arm = match self.plan.kind(node) {
            Kind::If { cond, .. } => usize::from(!self.holds(cond, iteration)?),
            // The order of a parallel reduction is open.
            Kind::For(counted) if !counted.parallel => {
                let trips = self.trips(node, iteration)?;
                let depth = moment.iteration.len();
                let now = if is_result { trips.at(trips.count) } else { iteration[depth] };
                if now == trips.lower {
                    return Ok((counted.initial[position], moment));
                }
                moment.iteration.push(now - trips.step);
                0
            }
            _ => return Err(Halt::Inconclusive),
        };
        let scope = self.plan.nodes[node].inner[arm];
        let yielded = self.plan.scopes[scope].block.yields[position];
        Ok((yielded, Moment { scope, before: None, ..moment }))
    }

    fn compute(&mut self, value: Value, iteration: &[i64]) -> Result<Datum, Halt> {
        let ty = self.plan.scalar_type(value).ok_or(Halt::Inconclusive)?;
        match (self.plan.definition(value), self.plan.maker(value)) {
            (_, Some(Kind::Const(bits))) => Ok(Datum::exact(bits.clone())),
            (_, Some(Kind::Poison)) => Ok(Datum::POISON),
            (_, Some(Kind::Affine(expr))) => {
                Ok(Datum::exact(Bits::wrap(self.integer(expr, iteration)?, ty)))
            }
            (_, Some(Kind::Dim { buffer, axis })) => {
                Ok(Datum::exact(Bits::from(self.shape(*buffer, iteration)?[*axis] as u64)))
            }
            (_, Some(Kind::Scalar { op, flags, operands })) => {
                self.scalar(*op, *flags, operands, ty, iteration)
            }
            (Definition::Result(node, _), Some(Kind::Load { buffer, subscripts })) => {
                let point = self.point(subscripts, iteration)?;
                Ok(self.read(*buffer, point, self.moment(node, iteration))?.0)
            }
            _ => {
                let (passed, moment) = self.passed(value, iteration)?;
                self.value(passed, &moment.iteration)
            }
        }
    }

    fn scalar(
        &mut self,
        op: Op,
        flags: Flags,
        operands: &[Value],
        result: Scalar,
        iteration: &[i64],
    ) -> Result<Datum, Halt> {
        let (mut data, mut types) = ([Datum::POISON, Datum::POISON, Datum::POISON], [result; 3]);
        for (position, &operand) in operands.iter().enumerate() {
            data[position] = self.value(operand, iteration)?;
            types[position] = self.plan.scalar_type(operand).expect("an operand is a scalar");
        }
        let application =
            Application::new(op, flags, &types[..operands.len()], result, self.reassoc);
        self.charge(application.cost() as u64)?;
        application.apply(&data.each_ref()[..operands.len()]).map_err(|_| Halt::Inconclusive)
    }

    fn integer(&mut self, expr: &Expr, iteration: &[i64]) -> Result<i128, Halt> {
        self.with_leaves(iteration, |_| None, |mut leaf| expr.evaluate(&mut leaf))
    }

    /// Lends `evaluate` the values of leaves, those that are not `fixed` on demand.
    fn with_leaves<T>(
        &mut self,
        iteration: &[i64],
        fixed: impl Fn(Value) -> Option<i64>,
        evaluate: impl FnOnce(&mut dyn FnMut(Value) -> Option<i128>) -> Option<T>,
    ) -> Result<T, Halt> {
        let mut halt = Halt::Inconclusive;
        let answer = evaluate(&mut |leaf| {
            let demanded = || {
                let datum = self.value(leaf, iteration).map_err(|why| halt = why).ok()?;
                datum.integer(self.plan.scalar_type(leaf)?)
            };
            fixed(leaf).or_else(demanded).map(i128::from)
        });
        answer.ok_or(halt)
    }
}
