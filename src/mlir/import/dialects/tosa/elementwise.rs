//! The ops that work on each element, with broadcasting.

use super::{super::arith::float_comparison, number::*, operands::*, *};

/// Makes the result from one element of each of the first `count` operands. An axis of size one
/// stands for an axis of any size.
pub fn broadcast(
    this: &mut Importer,
    op: Operation,
    count: usize,
    mut lane: impl FnMut(&mut Importer, &[Value]) -> Option<Value>,
) -> Imported {
    let shapes = Vec::from_iter((0..count).map(|position| sizes_of(this, op, position)));
    let rank = op.result(0).ty().shape().len();
    shapes.iter().all(|shape| shape.len() == rank).then_some(())?;
    let common = |axis: usize| common_size(this, shapes.iter().map(|shape| &shape[axis]));
    let sizes = Vec::from_iter((0..rank).map(common));
    this.tabulate(op, &sizes, |this, point| {
        let elements = shapes.iter().enumerate().map(|(position, shape)| {
            let subscripts = izip!(point, shape, &sizes).map(|(at, own, size)| match own == size {
                true => at.clone(),
                false => Expr::select(own.clone().equals(1), 0.into(), at.clone()),
            });
            this.load(this.operand(op, position), &subscripts.collect_vec())
        });
        let elements = elements.collect_vec();
        lane(this, &elements)
    })
}

fn common_size<'a>(this: &mut Importer, sizes: impl Iterator<Item = &'a Expr>) -> Expr {
    let sizes = sizes.filter(|size| size.as_constant() != Some(1)).cloned().collect_vec();
    let fixed = sizes.iter().find(|size| size.as_constant().is_some()).cloned();
    let greatest = || sizes.iter().cloned().dedup().reduce(Expr::maximum);
    let common = fixed.or_else(greatest).unwrap_or(1.into());
    let agrees = |size: Expr| Cond::any([size.clone().equals(1), size.equals(common.clone())]);
    this.require(Cond::all(sizes.into_iter().map(agrees)), "the shapes do not agree");
    common
}

/// Like [`broadcast`], for arithmetic whose operands and result have one element type.
fn arithmetic(
    this: &mut Importer,
    op: Operation,
    count: usize,
    lane: impl FnMut(&mut Importer, &[Value]) -> Option<Value>,
) -> Imported {
    on_numbers(this, op)?;
    let ty = this.result_element(op)?;
    (0..count).all(|position| element_of(this, op, position) == ty).then_some(())?;
    broadcast(this, op, count, lane)
}

/// Like [`arithmetic`], on floats alone.
fn on_floats(
    this: &mut Importer,
    op: Operation,
    lane: impl FnMut(&mut Importer, &[Value]) -> Option<Value>,
) -> Imported {
    this.result_element(op)?.is_float().then_some(())?;
    arithmetic(this, op, op.operands().len(), lane)
}

fn unary(this: &mut Importer, op: Op, flags: Flags, x: Value) -> Value {
    this.scalar(op, flags, &[x], this.scalar_type(x))
}

/// An op to which a sign means nothing.
pub fn bitwise(this: &mut Importer, op: Operation, scalar: Op) -> Imported {
    let (ty, count) = (this.result_element(op)?, op.operands().len());
    let mut data = usize::from(scalar == Op::Select)..count;
    data.all(|position| element_of(this, op, position) == ty).then_some(())?;
    (scalar == Op::Select || !ty.is_float()).then_some(())?;
    broadcast(this, op, count, |this, x| Some(this.scalar(scalar, Flags::empty(), x, ty)))
}

pub fn not(this: &mut Importer, op: Operation) -> Imported {
    (!this.result_element(op)?.is_float()).then_some(())?;
    broadcast(this, op, 1, |this, x| Some(with(this, Op::Xor, x[0], -1)))
}

pub fn shift(this: &mut Importer, op: Operation, direction: Op) -> Imported {
    let (ty, rounds) = (this.result_element(op)?, is_set(this, op, "round"));
    (!ty.is_float()).then_some(())?;
    arithmetic(this, op, 2, |this, x| {
        this.require(this.expr(x[1]).within(i128::from(ty.width())), "a shift is out of range");
        let shifted = plain(this, direction, x[0], x[1]);
        if !rounds {
            return Some(shifted);
        }
        let (zero, fewer) = (this.integer(0, ty), with(this, Op::Sub, x[1], 1));
        let longer = plain(this, direction, x[0], fewer);
        let last_dropped = with(this, Op::And, longer, 1);
        let drops = this.compare(IntPredicate::Sgt, x[1], zero);
        let carry = select(this, drops, last_dropped, zero);
        Some(plain(this, Op::Add, shifted, carry))
    })
}

pub fn comparison(
    this: &mut Importer,
    op: Operation,
    predicate: IntPredicate,
    outcomes: &str,
) -> Imported {
    let ty = element_of(this, op, 0);
    (ty == element_of(this, op, 1)).then_some(())?;
    if predicate != IntPredicate::Eq {
        on_numbers(this, op)?;
    }
    let test = if ty.is_float() { float_comparison(outcomes) } else { Op::CmpI(predicate) };
    broadcast(this, op, 2, |this, x| Some(this.scalar(test, Flags::empty(), x, Scalar::BOOL)))
}

/// The specification has no arithmetic on `i1`. MLIR folds and lowers it as wrapping.
pub fn sum(this: &mut Importer, op: Operation, scalar: Op) -> Imported {
    if this.result_element(op)? == Scalar::BOOL {
        return bitwise(this, op, scalar);
    }
    arithmetic(this, op, 2, |this, x| Some(checked(this, scalar, x[0], x[1])))
}

pub fn mul(this: &mut Importer, op: Operation) -> Imported {
    let (ty, shift) = (this.result_element(op)?, entry(this, op, 2, 0));
    if ty != Scalar::BOOL {
        on_numbers(this, op)?;
    }
    let may_shift = [element_of(this, op, 0), ty] == [Scalar::Int(32); 2];
    let amount = this.expr(shift);
    this.require(amount.clone().within(if may_shift { 64 } else { 1 }), "a shift is out of range");
    broadcast(this, op, 2, |this, x| {
        let (left, right) = (widen(this, x[0], ty)?, widen(this, x[1], ty)?);
        if !may_shift || amount == 0.into() {
            return Some(plain(this, if ty.is_float() { Op::MulF } else { Op::Mul }, left, right));
        }
        let product = quantized::scale(this, [left, right, shift], false);
        let fits = between(this.expr(product), limits(ty));
        this.require(amount.clone().at_least(1).implies(fits), "an integer overflows");
        Some(this.resize(product, Op::ExtS, ty))
    })
}

pub fn intdiv(this: &mut Importer, op: Operation) -> Imported {
    arithmetic(this, op, 2, |this, x| Some(plain(this, Op::DivS, x[0], x[1])))
}

pub fn abs(this: &mut Importer, op: Operation) -> Imported {
    let ty = this.result_element(op)?;
    arithmetic(this, op, 1, |this, x| {
        if ty.is_float() {
            return Some(unary(this, Op::AbsF, Flags::empty(), x[0]));
        }
        require_fit(this, -this.expr(x[0]), ty);
        Some(unary(this, Op::AbsI, Flags::empty(), x[0]))
    })
}

pub fn negate(this: &mut Importer, op: Operation) -> Imported {
    on_numbers(this, op)?;
    let (ty, points) = (this.result_element(op)?, [1, 2].map(|at| zero_point(this, op, at)));
    arithmetic(this, op, 1, |this, x| {
        if ty.is_float() {
            // The pseudocode subtracts from zero, which differs from a negation only at 0.0.
            return Some(unary(this, Op::NegF, Flags::NSZ, x[0]));
        }
        let wide = Scalar::Int(ty.width().max(32));
        let (zero, value) = (this.integer(0, wide), centered(this, x[0], points[0], wide)?);
        let (negated, point) = (checked(this, Op::Sub, zero, value), widen(this, points[1], wide)?);
        let moved = plain(this, Op::Add, negated, point);
        Some(saturate(this, moved, limits(ty), ty))
    })
}

pub fn extremum(this: &mut Importer, op: Operation, signed: Op) -> Imported {
    let scalar = extremum_of(this, op, signed)?;
    arithmetic(this, op, 2, |this, x| Some(extreme(this, scalar, x[0], x[1])))
}

pub fn clamp(this: &mut Importer, op: Operation) -> Imported {
    let ty = this.result_element(op)?;
    let mut steps = [extremum_of(this, op, Op::MaxS)?, extremum_of(this, op, Op::MinS)?];
    match op.result(0).ty().is_unsigned() {
        true => steps = [Op::MaxU, Op::MinU],
        false => on_numbers(this, op)?,
    }
    // The verifier has the bounds in order, and neither is a NaN.
    let [least, greatest] = ["min_val", "max_val"].map(|name| {
        let bound = this.attribute(op, name).filter(|bound| bound.r#type().scalar() == Some(ty))?;
        Some(this.constant(bound.bits()?.pop()?, ty))
    });
    broadcast(this, op, 1, |this, x| {
        let raised = extreme(this, steps[0], x[0], least?);
        Some(extreme(this, steps[1], raised, greatest?))
    })
}

pub fn float(this: &mut Importer, op: Operation, scalar: Op) -> Imported {
    on_floats(this, op, |this, x| Some(unary(this, scalar, Flags::empty(), x[0])))
}

pub fn pow(this: &mut Importer, op: Operation) -> Imported {
    on_floats(this, op, |this, x| {
        let (base, exponent) = (x[0], x[1]);
        let has_value = [
            holds(this, base, ">=", 0.0),
            Cond::any([holds(this, base, ">", 0.0), holds(this, exponent, ">", 0.0)]),
            holds(this, base, "<", f64::INFINITY),
            holds(this, exponent, "<", f64::INFINITY),
            holds(this, exponent, ">", f64::NEG_INFINITY),
        ];
        for cond in has_value {
            this.require(cond, "a power has no value");
        }
        Some(plain(this, Op::Math(MathFunction::PowF), base, exponent))
    })
}

/// It need not be rounded correctly.
fn inverse(this: &mut Importer, x: Value) -> Value {
    let one = literal(this, 1.0, this.scalar_type(x));
    this.binary(Op::DivF, Flags::ARCP, one, x)
}

pub fn reciprocal(this: &mut Importer, op: Operation) -> Imported {
    on_floats(this, op, |this, x| Some(inverse(this, x[0])))
}

pub fn sigmoid(this: &mut Importer, op: Operation) -> Imported {
    on_floats(this, op, |this, x| {
        let negated = unary(this, Op::NegF, Flags::empty(), x[0]);
        let power = unary(this, Op::Math(MathFunction::Exp), Flags::empty(), negated);
        let one = literal(this, 1.0, this.scalar_type(power));
        let sum = plain(this, Op::AddF, one, power);
        Some(inverse(this, sum))
    })
}
