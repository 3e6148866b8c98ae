//! Decides whether a run is defined without making it.
//!
//! A loop is checked for all its iterations at once, on spans. Where that is too coarse its range
//! is halved, and a single iteration is exact.

use super::{
    plan::{Backing, Definition, NodeId, Plan, ScopeId},
    span::{DATA, Dependence, Ranges, Span, Spans},
};
use crate::{
    ir::{self, Contents, Expr, For, Kind, SIZE_LIMIT, Statement, Value},
    limits::with_stack,
    problem::Side,
    refute::{
        input::{Input, Point},
        meter::Meter,
        run::{Fault, Place, Site, out_of_bounds, saturate},
    },
};
use rustc_hash::FxHashMap;

pub enum Safety<'a> {
    /// With a bound on the iterations of all its loops.
    Defined {
        trips: u64,
    },
    Undefined(Box<Fault<'a>>),
    Unknown,
}

/// Something that may be undefined. If it depends on nothing it is, and `fault` says how.
struct Trouble<'a> {
    dependence: Dependence,
    fault: Option<Box<Fault<'a>>>,
}

type Checked<'a> = Result<(), Trouble<'a>>;

struct Checker<'a, 'r> {
    plan: &'r Plan<'a>,
    input: &'r Input,
    meter: &'r Meter,
    loops: Vec<Span>,
    /// In the source, which values must be realistic sizes.
    sizes: Option<Vec<bool>>,
    /// A bound on the iterations of all loops so far.
    trips: i128,
    /// Whether a value so far may be poison, and whether a branch depends on data. With both, in
    /// either order, a branch on poison is not ruled out.
    has_poison: bool,
    branches_on_data: bool,
}

/// A source is only `Defined` if it also keeps to the assumption on sizes. The races of a target
/// are not looked for.
pub fn check<'a>(plan: &Plan<'a>, input: &Input, side: Side, meter: &Meter) -> Safety<'a> {
    let function = plan.program.function;
    let mut checker = Checker {
        plan,
        input,
        meter,
        loops: Vec::new(),
        sizes: (side == Side::Source).then(|| ir::sizes(function)),
        trips: 0,
        has_poison: false,
        branches_on_data: false,
    };
    match checker.realistic(&function.body.parameters).and_then(|()| checker.scope(0)) {
        Ok(()) if checker.has_poison && checker.branches_on_data => Safety::Unknown,
        Ok(()) if checker.trips < SIZE_LIMIT => Safety::Defined { trips: checker.trips as u64 },
        Err(Trouble { dependence: 0, fault: Some(fault) }) => Safety::Undefined(fault),
        _ => Safety::Unknown,
    }
}

impl From<Dependence> for Trouble<'_> {
    fn from(dependence: Dependence) -> Self {
        Trouble { dependence, fault: None }
    }
}

impl<'a> Checker<'a, '_> {
    fn ranges(&self) -> Ranges<'a, '_> {
        Ranges { plan: self.plan, input: self.input, meter: self.meter, loops: &self.loops }
    }

    fn scope(&mut self, scope: ScopeId) -> Checked<'a> {
        let scope = &self.plan.scopes[scope];
        for &node in &scope.nodes {
            let statement = self.plan.nodes[node].statement;
            ensure(self.meter.charge(1), DATA)?;
            self.node(node).map_err(|mut trouble| {
                // Only a run can tell whether the target's poison matters.
                let is_innermost = |fault: &mut Box<Fault>| fault.site.is_none();
                if self.sizes.is_none() && statement.speculatable.is_some() {
                    trouble.fault.take_if(is_innermost);
                }
                if let Some(fault) = trouble.fault.as_mut().filter(|fault| fault.site.is_none()) {
                    fault.site = Some(Site { statement, iteration: lows(&self.loops) });
                }
                trouble
            })?;
            self.realistic(&statement.results)?;
            self.has_poison = self.has_poison
                || self.may_make_poison(statement)
                    && statement.results.iter().any(|&value| self.ranges().value(value).is_err());
        }
        scope.block.yields.iter().try_for_each(|&value| self.whole(value))
    }

    fn node(&mut self, node: NodeId) -> Checked<'a> {
        let ranges = self.ranges();
        match self.plan.kind(node) {
            Kind::Scalar { op, operands, .. } if op.divides() => {
                let divisor = ranges.value(operands[1])?;
                ensure(divisor.low > 0 || divisor.high < 0, divisor.dependence)?;
                if divisor.high != -1 {
                    return Ok(());
                }
                let width = self.plan.scalar_type(operands[0]).ok_or(DATA)?.width();
                let dividend = ranges.value(operands[0])?;
                ensure(dividend.low > -1 << (width - 1), dividend.dependence | divisor.dependence)
            }
            Kind::Alloc { sizes, contents, .. } => {
                self.shape(sizes)?;
                let Contents::CopyOf(original) = contents else { return Ok(()) };
                self.whole(*original)
            }
            Kind::View(view) => {
                let origin = Spans::from_elem(Span::exact(0), view.sizes.len());
                ranges.through(view, &origin)?;
                self.shape(&view.sizes)
            }
            Kind::Load { buffer, subscripts } | Kind::Store { buffer, subscripts, .. } => {
                self.access(*buffer, ranges.point(subscripts)?)
            }
            Kind::Require { cond, failure } => match ranges.cond(cond)? {
                truth if truth.high < 0 => Ok(()),
                truth => {
                    let fault = Fault { what: failure.to_string(), ..Fault::default() };
                    Err(Trouble { dependence: truth.dependence, fault: Some(fault.into()) })
                }
            },
            Kind::If { cond, .. } => {
                let truth = match ranges.cond(cond) {
                    Err(dependence) if dependence & DATA != 0 || !self.has_poison => {
                        self.branches_on_data = true;
                        Span::new(-1, 0, dependence)
                    }
                    truth => truth?,
                };
                let arms =
                    self.plan.nodes[node].inner.into_iter().zip([truth.low < 0, truth.high == 0]);
                let mut taken = arms.filter(|(_, possible)| *possible);
                let checked = taken.try_for_each(|(arm, _)| with_stack(|| self.scope(arm)));
                checked.map_err(blur(truth.dependence))
            }
            Kind::For(counted) => self.counted_loop(node, counted),
            Kind::Ambiguity(ambiguity) => {
                let Some(cond) = ambiguity.condition(self.sizes.is_some()) else { return Ok(()) };
                let truth = ranges.cond(cond)?;
                ensure(truth.high < 0, truth.dependence)
            }
            _ => Ok(()),
        }
    }

    /// Whether a statement can give poison without being given any.
    fn may_make_poison(&self, statement: &Statement) -> bool {
        match &statement.kind {
            Kind::Scalar { op, flags, .. } => (self.plan.scalar_type(statement.results[0]))
                .is_none_or(|ty| op.may_make_poison(*flags, None, ty)),
            Kind::Poison
            | Kind::Opaque(_)
            | Kind::Alloc { contents: Contents::Poison | Contents::Fresh, .. } => true,
            _ => false,
        }
    }

    fn counted_loop(&mut self, node: NodeId, counted: &For) -> Checked<'a> {
        let [lower, upper, step] =
            [&counted.lower, &counted.upper, &counted.step].map(|e| self.ranges().expr(e));
        let (lower, upper, step) = (lower?, upper?, step?);
        [lower, upper, step].into_iter().try_for_each(|span| self.small(span))?;
        ensure(step.low > 0, step.dependence)?;
        ensure(!counted.parallel || self.sizes.is_none() || self.is_race_free(node), DATA)?;
        counted.initial.iter().try_for_each(|&value| self.whole(value))?;
        if lower.low >= upper.high {
            return Ok(());
        }
        // The induction variable is among `lower.low + k * stride`.
        let stride = if lower.dependence | step.dependence == 0 { step.low } else { 1 };
        let mut pending = vec![(0, (upper.high - 1 - lower.low) / stride)];
        let (body, bit) = (self.plan.nodes[node].inner[0], 1 << self.loops.len());
        let of_bounds = lower.dependence | upper.dependence | step.dependence;
        while let Some((first, last)) = pending.pop() {
            let trips = self.trips;
            self.trips = 0;
            self.loops.push(Span::new(lower.low + first * stride, lower.low + last * stride, bit));
            let checked = with_stack(|| self.scope(body));
            self.loops.pop();
            let inner = std::mem::replace(&mut self.trips, trips);
            match checked {
                Ok(()) => {
                    let count = (last - first + 1).min((upper.high - lower.low) / step.low + 1);
                    self.trips =
                        trips.saturating_add(count.saturating_mul(inner.saturating_add(1)));
                }
                Err(trouble) if trouble.dependence & bit != 0 => {
                    let middle = first + (last - first) / 2;
                    pending.extend([(middle + 1, last), (first, middle)]);
                }
                Err(trouble) => return Err(blur(of_bounds)(trouble)),
            }
        }
        Ok(())
    }

    /// Whether each iteration of a parallel loop keeps to its own part of each buffer that the loop
    /// writes: all accesses to it have the induction variable as the subscript of one axis.
    fn is_race_free(&self, node: NodeId) -> bool {
        let (plan, counted) = (self.plan, self.plan.counted(node));
        let induction = Expr::leaf(counted.body.parameters[0]);
        let mut own_axes = FxHashMap::<Backing, u64>::default();
        counted.body.walk(&mut |statement| {
            let (buffer, subscripts) = match &statement.kind {
                Kind::Load { buffer, subscripts } | Kind::Store { buffer, subscripts, .. } => {
                    (*buffer, &subscripts[..])
                }
                Kind::Alloc { contents: Contents::CopyOf(buffer), .. } => (*buffer, &[][..]),
                _ => return,
            };
            let root = plan.root(buffer);
            let direct = plan.view(buffer).is_none();
            let axes =
                subscripts.iter().take(64).enumerate().filter(|(_, e)| direct && **e == induction);
            *own_axes.entry(root).or_insert(u64::MAX) &=
                axes.fold(0, |mask, (axis, _)| mask | 1 << axis);
        });
        own_axes.into_iter().all(|(root, axes)| {
            let is_private = plan.origin(root).is_some_and(|origin| origin > node);
            axes != 0 || is_private || plan.writers(plan.nodes[node].inner[0], root).is_empty()
        })
    }

    fn access(&self, mut buffer: Value, mut point: Spans) -> Checked<'a> {
        let ranges = self.ranges();
        loop {
            let shape = (0..point.len()).map(|axis| ranges.size(buffer, axis));
            let shape = shape.collect::<Result<Spans, _>>()?;
            let mut axes = point.iter().zip(&shape);
            if let Some((at, size)) = axes.find(|(at, size)| at.low < 0 || at.high >= size.low) {
                let place = match self.plan.definition(buffer) {
                    Definition::Input(slot) => Some(Place::Input(slot)),
                    _ => None,
                };
                let dependence = at.dependence | size.dependence;
                let fault = (dependence == 0)
                    .then(|| out_of_bounds(&lows(&point), &lows(&shape), place).into());
                return Err(Trouble { dependence, fault });
            }
            let Some(view) = self.plan.view(buffer) else { return Ok(()) };
            (buffer, point) = (view.source, ranges.through(view, &point)?);
        }
    }

    /// A view that is copied or passed on must lie inside its root.
    fn whole(&self, value: Value) -> Checked<'a> {
        let Some(view) = self.plan.view(value) else { return Ok(()) };
        let shape = self.ranges().point(&view.sizes)?;
        let all =
            shape.iter().map(|size| Span::new(0, (size.high - 1).max(0), size.dependence | DATA));
        let point = self.ranges().through(view, &all.collect::<Spans>())?;
        let dependence = shape.iter().fold(DATA, |all, size| all | size.dependence);
        self.access(view.source, point).map_err(blur(dependence))
    }

    fn shape(&self, sizes: &[Expr]) -> Checked<'a> {
        self.ranges().point(sizes)?.into_iter().try_for_each(|size| {
            ensure(size.low >= 0, size.dependence)?;
            self.small(size)
        })
    }

    fn realistic(&self, values: &[Value]) -> Checked<'a> {
        let Some(sizes) = &self.sizes else { return Ok(()) };
        let mut marked = values.iter().filter(|value| sizes[value.0 as usize]);
        marked.try_for_each(|&value| self.small(self.ranges().value(value)?))
    }

    fn small(&self, span: Span) -> Checked<'a> {
        let limit = if self.sizes.is_some() { SIZE_LIMIT } else { i64::MAX.into() };
        ensure(-limit < span.low && span.high < limit, span.dependence)
    }
}

fn ensure<'a>(holds: bool, dependence: Dependence) -> Checked<'a> {
    if holds { Ok(()) } else { Err(dependence.into()) }
}

/// Adds what decides whether the troubled statement runs at all.
fn blur<'a>(dependence: Dependence) -> impl Fn(Trouble<'a>) -> Trouble<'a> {
    move |trouble| Trouble { dependence: trouble.dependence | dependence, ..trouble }
}

fn lows(spans: &[Span]) -> Point {
    spans.iter().map(|span| saturate(span.low)).collect()
}
