//! Bounds on the integers of a function while its loops range over many iterations.

use super::plan::{Definition, Plan};
use crate::{
    ir::{Bits, Cond, Expr, Flags, Interval, Kind, Op, Outcome, Scalar, Value, View, eval},
    limits::with_stack,
    refute::{
        input::{Given, Input},
        meter::Meter,
    },
};
use smallvec::SmallVec;
use std::cell::Cell;

/// Why something is not known exactly: a bit for each loop, by depth, whose range it depends on.
pub type Dependence = u64;
/// The dependence on data, which no narrower range of iterations removes.
pub const DATA: Dependence = 1 << 63;

/// A value lies in `low..=high`, and is not poison.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub low: i128,
    pub high: i128,
    pub dependence: Dependence,
}

pub type Spans = SmallVec<[Span; 4]>;

/// Bounds, or what the lack of them depends on.
type Bounded<T> = Result<T, Dependence>;

/// Evaluates on spans.
#[derive(Clone, Copy)]
pub struct Ranges<'a, 'r> {
    pub plan: &'r Plan<'a>,
    pub input: &'r Input,
    pub meter: &'r Meter,
    /// The induction variable of each loop, from the outside in.
    pub loops: &'r [Span],
}

impl Span {
    pub fn new(low: i128, high: i128, dependence: Dependence) -> Span {
        Span { low, high, dependence: if low == high { 0 } else { dependence } }
    }

    pub fn exact(value: impl Into<i128>) -> Span {
        let value = value.into();
        Span::new(value, value, 0)
    }

    fn interval(self) -> Interval {
        Interval { low: self.low, high: self.high }
    }

    fn select(self, arm: impl Fn(bool) -> Bounded<Span>) -> Bounded<Span> {
        if let Some(truth) = self.interval().only_value() {
            return arm(truth != 0);
        }
        let arm = |truth| arm(truth).map_err(|dependence| dependence | self.dependence);
        let (a, b) = (arm(true)?, arm(false)?);
        let Interval { low, high } = a.interval().hull(b.interval());
        Ok(Span::new(low, high, self.dependence | a.dependence | b.dependence))
    }
}

impl Ranges<'_, '_> {
    pub fn value(self, value: Value) -> Bounded<Span> {
        let ty = self.plan.scalar_type(value).filter(|ty| ty.is_narrow() && self.meter.charge(1));
        let ty = ty.ok_or(DATA)?;
        let exact = |bits: &Bits| bits.to_i64(ty).map(Span::exact).ok_or(DATA);
        let (node, position) = match self.plan.definition(value) {
            Definition::Induction(depth) => return Ok(self.loops[depth]),
            Definition::Result(node, position) => (node, position),
            Definition::Input(slot) => match &self.input.given[slot] {
                Given::Scalar(bits) => return exact(bits),
                _ => return Err(DATA),
            },
            Definition::Carried(..) | Definition::Coordinate => return Err(DATA),
        };
        with_stack(|| match self.plan.kind(node) {
            Kind::Const(bits) => exact(bits),
            Kind::Affine(expr) => match self.expr(expr)? {
                span if Interval::of(ty).contains(span.interval()) => Ok(span),
                span => Err(if span.dependence == 0 { DATA } else { span.dependence }),
            },
            Kind::Dim { buffer, axis } => self.size(*buffer, *axis),
            Kind::Scalar { op, flags, operands } => self.scalar(*op, *flags, operands, ty),
            Kind::If { cond, then, otherwise, .. } => self
                .cond(cond)?
                .select(|truth| self.value(if truth { then } else { otherwise }.yields[position])),
            _ => Err(DATA),
        })
    }

    pub fn expr(self, expr: &Expr) -> Bounded<Span> {
        track(|leaf| self.value(leaf), |leaves| expr.range(&leaves))
    }

    /// As an `i1`.
    pub fn cond(self, cond: &Cond) -> Bounded<Span> {
        track(|leaf| self.value(leaf), |leaves| cond.range(&leaves))
    }

    pub fn point(self, subscripts: &[Expr]) -> Bounded<Spans> {
        subscripts.iter().map(|expr| self.expr(expr)).collect()
    }

    /// The cells of a view's source that lie at `point`.
    pub fn through(self, view: &View, point: &[Span]) -> Bounded<Spans> {
        let span_of = |leaf| match view.coordinates.iter().position(|&c| c == leaf) {
            Some(axis) => Ok(point[axis]),
            None => self.value(leaf),
        };
        view.subscripts.iter().map(|expr| track(span_of, |leaves| expr.range(&leaves))).collect()
    }

    pub fn size(self, buffer: Value, axis: usize) -> Bounded<Span> {
        match (self.plan.definition(buffer), self.plan.maker(buffer)) {
            (Definition::Input(slot), _) => match &self.input.given[slot] {
                Given::Buffer(shape, _) => Ok(Span::exact(shape[axis])),
                _ => Err(DATA),
            },
            (_, Some(Kind::Alloc { sizes, .. })) => self.expr(&sizes[axis]),
            (_, Some(Kind::View(view))) => self.expr(&view.sizes[axis]),
            (_, Some(Kind::Opaque(_))) => Err(DATA),
            _ => {
                let ty = self.plan.program.function.type_of(buffer).buffer().ok_or(DATA)?;
                ty.shape[axis].map(Span::exact).ok_or(DATA)
            }
        }
    }

    fn scalar(self, op: Op, flags: Flags, operands: &[Value], ty: Scalar) -> Bounded<Span> {
        if op == Op::Select {
            let arm = |truth| self.value(operands[2 - usize::from(truth)]);
            return self.value(operands[0])?.select(arm);
        }
        let (mut known, mut dependence) = (SmallVec::<[_; 3]>::new(), 0);
        for &operand in operands {
            let span = self.value(operand)?;
            known.push((span.interval(), self.plan.scalar_type(operand).ok_or(DATA)?));
            dependence |= span.dependence;
        }
        if dependence != 0 {
            let range = Interval::of_safe_op(op, flags, &known, ty).ok_or(dependence)?;
            return Ok(Span::new(range.low, range.high, dependence));
        }
        let (bits, types): (SmallVec<[_; 3]>, SmallVec<[_; 3]>) =
            known.iter().map(|&(point, ty)| (Some(Bits::wrap(point.low, ty)), ty)).unzip();
        let Outcome::Value(bits) = eval(op, flags, &bits, &types, ty) else { return Err(DATA) };
        bits.to_i64(ty).map(Span::exact).ok_or(DATA)
    }
}

/// Runs the interval analysis, and notes what the leaves that it asks for depend on.
fn track(
    span_of: impl Fn(Value) -> Bounded<Span>,
    analyze: impl FnOnce(&dyn Fn(Value) -> Interval) -> Interval,
) -> Bounded<Span> {
    let (dependence, failure) = (Cell::new(0), Cell::new(None));
    let range = analyze(&|leaf| match failure.get().map_or_else(|| span_of(leaf), Err) {
        Ok(span) => {
            dependence.set(dependence.get() | span.dependence);
            span.interval()
        }
        Err(cause) => {
            failure.set(Some(cause));
            Interval::point(0)
        }
    });
    match (failure.get(), dependence.get()) {
        // A narrower range may keep a select from the arm that failed.
        (Some(cause), dependence) => Err(cause | dependence),
        // Exact leaves give an inexact result only where a part was too large.
        (None, 0) if range.only_value().is_none() => Err(DATA),
        (None, dependence) if !range.is_bounded() => Err(dependence | DATA),
        (None, dependence) => Ok(Span::new(range.low, range.high, dependence)),
    }
}
