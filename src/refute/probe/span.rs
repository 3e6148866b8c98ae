//! Bounds on the integers of a function while its loops range over many iterations.

use super::{
    meter::Meter,
    plan::{Definition, Plan},
};
use crate::{
    ir::{
        Atom, Bits, Cond, Expr, Flags, IntPredicate, Kind, Op, Outcome, Scalar, Value, View, eval,
    },
    limits::with_stack,
    refute::input::{Given, Input},
};
use num_integer::Integer;
use smallvec::SmallVec;

/// Why something is not known exactly: a bit for each loop, by depth, whose range it depends on.
pub type Doubt = u64;
/// The doubt that no narrower range of iterations removes.
pub const DATA: Doubt = 1 << 63;

/// A value lies in `low..=high`, and is not poison.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub low: i128,
    pub high: i128,
    pub doubt: Doubt,
}

pub type Spans = SmallVec<[Span; 4]>;

/// Evaluates on spans.
#[derive(Clone, Copy)]
pub struct Ranges<'a, 'r> {
    pub plan: &'r Plan<'a>,
    pub input: &'r Input,
    pub meter: &'r Meter,
    /// The induction variable of each loop, from the outside in.
    pub loops: &'r [Span],
}

type Leaves<'l> = &'l dyn Fn(Value) -> Result<Span, Doubt>;

impl Span {
    pub fn new(low: i128, high: i128, doubt: Doubt) -> Span {
        Span { low, high, doubt: if low == high { 0 } else { doubt } }
    }

    pub fn exact(value: impl Into<i128>) -> Span {
        let value = value.into();
        Span::new(value, value, 0)
    }

    pub fn value(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    /// Applies a function that is monotone in each argument while the other is fixed.
    fn corners(self, other: Span, f: impl Fn(i128, i128) -> Option<i128>) -> Result<Span, Doubt> {
        let doubt = self.doubt | other.doubt;
        let f = |a, b| f(a, b).filter(|value| value.unsigned_abs() < 1 << 120).ok_or(doubt | DATA);
        let first = f(self.low, other.low)?;
        if doubt == 0 {
            return Ok(Span::exact(first));
        }
        let rest = [f(self.low, other.high)?, f(self.high, other.low)?, f(self.high, other.high)?];
        let [low, high] = [i128::min, i128::max].map(|pick| rest.into_iter().fold(first, pick));
        Ok(Span::new(low, high, doubt))
    }

    /// An `i1`, whose true is -1, for whether this lies in `low..=high`.
    fn within(self, low: i128, high: i128) -> Span {
        let (may, must) =
            (self.low <= high && low <= self.high, low <= self.low && self.high <= high);
        Span::new(-i128::from(may), -i128::from(must), self.doubt)
    }

    fn not(self) -> Span {
        Span::new(!self.high, !self.low, self.doubt)
    }

    fn select(self, arm: impl Fn(bool) -> Result<Span, Doubt>) -> Result<Span, Doubt> {
        if let Some(truth) = self.value() {
            return arm(truth != 0);
        }
        let arm = |truth| arm(truth).map_err(|doubt| doubt | self.doubt);
        let (a, b) = (arm(true)?, arm(false)?);
        Ok(Span::new(a.low.min(b.low), a.high.max(b.high), self.doubt | a.doubt | b.doubt))
    }

    fn fit(self, ty: Scalar) -> Result<Span, Doubt> {
        let limit = 1 << (ty.width() - 1);
        match self.value() {
            _ if -limit <= self.low && self.high < limit => Ok(self),
            Some(_) => Err(DATA),
            None => Err(self.doubt),
        }
    }
}

impl Ranges<'_, '_> {
    pub fn value(self, value: Value) -> Result<Span, Doubt> {
        let ty = self
            .plan
            .scalar_type(value)
            .filter(|ty| !ty.is_float() && (1..=64).contains(&ty.width()));
        let ty = ty.filter(|_| self.meter.charge(1)).ok_or(DATA)?;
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
            Kind::Affine(expr) => self.expr(expr)?.fit(ty),
            Kind::Dim { buffer, axis } => self.size(*buffer, *axis),
            Kind::Scalar { op, flags, operands } => self.scalar(*op, *flags, operands, ty),
            Kind::If { cond, then, otherwise, .. } => self
                .cond(cond)?
                .select(|truth| self.value(if truth { then } else { otherwise }.yields[position])),
            _ => Err(DATA),
        })
    }

    pub fn expr(self, expr: &Expr) -> Result<Span, Doubt> {
        sum(expr, &|leaf| self.value(leaf))
    }

    /// As an `i1`.
    pub fn cond(self, cond: &Cond) -> Result<Span, Doubt> {
        truth(cond, &|leaf| self.value(leaf))
    }

    pub fn point(self, subscripts: &[Expr]) -> Result<Spans, Doubt> {
        subscripts.iter().map(|expr| self.expr(expr)).collect()
    }

    /// The cells of a view's source that lie at `point`.
    pub fn through(self, view: &View, point: &[Span]) -> Result<Spans, Doubt> {
        let leaves = |leaf| match view.coordinates.iter().position(|&c| c == leaf) {
            Some(axis) => Ok(point[axis]),
            None => self.value(leaf),
        };
        view.subscripts.iter().map(|expr| sum(expr, &leaves)).collect()
    }

    pub fn size(self, buffer: Value, axis: usize) -> Result<Span, Doubt> {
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

    fn scalar(self, op: Op, flags: Flags, operands: &[Value], ty: Scalar) -> Result<Span, Doubt> {
        use Op::*;
        if op == Select {
            return self
                .value(operands[0])?
                .select(|truth| self.value(operands[2 - usize::from(truth)]));
        }
        let spans =
            operands.iter().map(|&operand| self.value(operand)).collect::<Result<Spans, _>>()?;
        let (a, b) = (spans[0], spans[spans.len() - 1]);
        let doubt = a.doubt | b.doubt;
        if doubt == 0 {
            let types: SmallVec<[_; 3]> =
                operands.iter().flat_map(|&v| self.plan.scalar_type(v)).collect();
            let bits: SmallVec<[_; 3]> =
                spans.iter().zip(&types).map(|(s, &ty)| Some(Bits::wrap(s.low, ty))).collect();
            let Outcome::Value(bits) = eval(op, flags, &bits, &types, ty) else { return Err(DATA) };
            return bits.to_i64(ty).map(Span::exact).ok_or(DATA);
        }
        // On these operands the signed and the unsigned ops agree.
        let natural = a.low >= 0 && b.low >= 0;
        let result = match op {
            _ if flags.contains(Flags::EXACT) || op.divides() && b.low <= 0 => return Err(doubt),
            Add => a.corners(b, i128::checked_add)?,
            Sub => a.corners(b, i128::checked_sub)?,
            Mul => a.corners(b, i128::checked_mul)?,
            MinS => a.corners(b, |a, b| Some(a.min(b)))?,
            MaxS => a.corners(b, |a, b| Some(a.max(b)))?,
            Or if ty == Scalar::BOOL => a.corners(b, |a, b| Some(a | b))?,
            And if ty == Scalar::BOOL => a.corners(b, |a, b| Some(a & b))?,
            Xor if ty == Scalar::BOOL => Span::new(-1, 0, doubt),
            DivS => a.corners(b, i128::checked_div)?,
            DivU if natural => a.corners(b, i128::checked_div)?,
            FloorDivS => a.corners(b, i128::checked_div_euclid)?,
            CeilDivS => a.corners(b, |a, b| Some(Integer::div_ceil(&a, &b)))?,
            Mod => remainder(a, b),
            RemS | RemU if natural => remainder(a, b),
            Bitcast | ExtS | Trunc => a,
            ExtU if natural => a,
            CmpI(predicate) => compare(predicate, a.corners(b, i128::checked_sub)?, natural)?,
            _ => return Err(doubt),
        };
        if flags.contains(Flags::NUW) && !(natural && result.low >= 0) {
            return Err(doubt);
        }
        result.fit(ty).map_err(|_| doubt)
    }
}

fn remainder(a: Span, b: Span) -> Span {
    match b.value().filter(|&b| a.low.div_euclid(b) == a.high.div_euclid(b)) {
        Some(b) => Span::new(a.low.rem_euclid(b), a.high.rem_euclid(b), a.doubt),
        None => Span::new(0, b.high - 1, a.doubt | b.doubt),
    }
}

fn compare(predicate: IntPredicate, difference: Span, natural: bool) -> Result<Span, Doubt> {
    use IntPredicate::*;
    Ok(match predicate {
        Ult | Ule | Ugt | Uge if !natural => return Err(difference.doubt),
        Eq => difference.within(0, 0),
        Ne => difference.within(0, 0).not(),
        Slt | Ult => difference.within(i128::MIN, -1),
        Sle | Ule => difference.within(i128::MIN, 0),
        Sgt | Ugt => difference.within(1, i128::MAX),
        Sge | Uge => difference.within(0, i128::MAX),
    })
}

fn sum(expr: &Expr, leaves: Leaves) -> Result<Span, Doubt> {
    expr.terms().iter().try_fold(Span::exact(expr.offset()), |total, (atom, weight)| {
        let term = part(atom, leaves)?;
        let term = if *weight == 1 {
            term
        } else {
            term.corners(Span::exact(*weight), i128::checked_mul)?
        };
        total.corners(term, i128::checked_add)
    })
}

fn part(atom: &Atom, leaves: Leaves) -> Result<Span, Doubt> {
    match atom {
        Atom::Leaf(leaf) => leaves(*leaf),
        Atom::Product(factors) => factors.iter().try_fold(Span::exact(1), |product, factor| {
            product.corners(part(factor, leaves)?, i128::checked_mul)
        }),
        Atom::Floor(quotient) => match sum(&quotient.1, leaves)? {
            divisor if divisor.low <= 0 => Err(divisor.doubt | DATA),
            divisor => sum(&quotient.0, leaves)?.corners(divisor, i128::checked_div_euclid),
        },
        Atom::Min(options) => {
            options[1..].iter().try_fold(sum(&options[0], leaves)?, |least, option| {
                least.corners(sum(option, leaves)?, |a, b| Some(a.min(b)))
            })
        }
        Atom::Select(choice) => truth(&choice.0, leaves)?
            .select(|truth| sum(if truth { &choice.1 } else { &choice.2 }, leaves)),
    }
}

fn truth(cond: &Cond, leaves: Leaves) -> Result<Span, Doubt> {
    let join = |parts: &[Cond], unit: i128, op: fn(i128, i128) -> i128| {
        parts.iter().try_fold(Span::exact(unit), |all, part| {
            all.corners(truth(part, leaves)?, |a, b| Some(op(a, b)))
        })
    };
    match cond {
        Cond::NonNegative(expr) => Ok(sum(expr, leaves)?.within(0, i128::MAX)),
        Cond::Zero(expr) => Ok(sum(expr, leaves)?.within(0, 0)),
        Cond::All(parts) => join(parts, -1, i128::max),
        Cond::Any(parts) => join(parts, 0, i128::min),
    }
}
