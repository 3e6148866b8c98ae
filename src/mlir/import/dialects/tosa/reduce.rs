//! Reductions along one axis.

use super::{number::*, operands::*, *};

/// Makes the result from the rows of the operand along its `axis`. `step` takes the next position,
/// the element there and the state, and `finish` makes a cell from the last state.
fn reduce(
    this: &mut Importer,
    op: Operation,
    initial: &[Value],
    step: impl Fn(&mut Importer, &Expr, Value, &[Value]) -> Imported,
    finish: impl Fn(&mut Importer, Value) -> Option<Value>,
) -> Imported {
    let (axis, mut sizes) = (axis(this, op)?, sizes_of(this, op, 0));
    let keeps_axis = op.result(0).ty().shape().len() == sizes.len();
    let row = [Range::up_to(sizes.remove(axis))];
    let mut stated = sizes.clone();
    stated.splice(axis..axis, keeps_axis.then(|| 1.into()));
    let result = this.blank(this.result_type(op), &stated);
    this.for_each(&sizes, |this, point| {
        let cell = |at: &[Expr]| [&point[..axis], at, &point[axis..]].concat();
        let last = this.nest(&row, initial, &mut |this, counter, state| {
            let at = this.exprs(counter);
            let element = this.load(this.operand(op, 0), &cell(&at));
            step(this, &at[0], element, state)
        })?;
        let value = finish(this, last[0])?;
        this.store(result, &cell(&Vec::from_iter(keeps_axis.then(|| 0.into()))), value);
        Some(())
    })?;
    Some(vec![result])
}

/// A reduction whose state is one number, which may be wider than the elements.
fn combine(
    this: &mut Importer,
    op: Operation,
    initial: Value,
    step: impl Fn(&mut Importer, Value, Value) -> Value,
) -> Imported {
    let (ty, wide) = (this.result_element(op)?, this.scalar_type(initial));
    (ty == element_of(this, op, 0)).then_some(())?;
    let step = |this: &mut Importer, _: &Expr, element, state: &[Value]| {
        let element = widen(this, element, wide)?;
        Some(vec![step(this, state[0], element)])
    };
    reduce(this, op, &[initial], step, |this, last| convert(this, last, ty, Flags::UNSETTLED))
}

pub fn truths(this: &mut Importer, op: Operation, scalar: Op) -> Imported {
    let initial = this.constant(scalar.identity(Scalar::BOOL)?, Scalar::BOOL);
    combine(this, op, initial, |this, sum, x| plain(this, scalar, sum, x))
}

pub fn extremum(this: &mut Importer, op: Operation, signed: Op) -> Imported {
    on_numbers(this, op)?;
    let (scalar, ty) = (extremum_of(this, op, signed)?, element_of(this, op, 0));
    let initial = this.constant(scalar.identity(ty)?, ty);
    combine(this, op, initial, |this, best, x| extreme(this, scalar, best, x))
}

pub fn sum(this: &mut Importer, op: Operation) -> Imported {
    on_numbers(this, op)?;
    let zero = match element_of(this, op, 0) {
        Scalar::Float(FloatFormat::BF16) => this.integer(0, Scalar::Float(FloatFormat::F32)),
        ty => this.integer(0, ty),
    };
    combine(this, op, zero, accumulate)
}

pub fn product(this: &mut Importer, op: Operation) -> Imported {
    on_numbers(this, op)?;
    let ty = element_of(this, op, 0);
    let one = literal(this, 1.0, ty);
    combine(this, op, one, |this, product, x| match ty {
        Scalar::Float(_) => this.binary(Op::MulF, ACCUMULATES - Flags::NSZ, product, x),
        _ => plain(this, Op::Mul, product, x),
    })
}

/// The first position of the maximum.
pub fn argmax(this: &mut Importer, op: Operation) -> Imported {
    on_numbers(this, op)?;
    let (scalar, ty) = (extremum_of(this, op, Op::MaxS)?, element_of(this, op, 0));
    let index = this.result_element(op).filter(|index| !index.is_float())?;
    let length = this.size(this.operand(op, 0), axis(this, op)?);
    require_fit(this, length - 1, index);
    let initial = [this.integer(0, index), this.constant(scalar.identity(ty)?, ty)];
    let step = |this: &mut Importer, at: &Expr, x, state: &[Value]| {
        let best = state[1];
        let wins = match scalar {
            Op::MaxS => this.compare(IntPredicate::Sgt, x, best),
            _ => {
                // Either no number takes the place of a NaN, or no NaN that of a number.
                let number = if scalar == Op::MaximumF { best } else { x };
                let tests = [compare(this, x, ">?", best), compare(this, number, "<=>", number)];
                plain(this, Op::And, tests[0], tests[1])
            }
        };
        let at = this.materialize(at, index);
        Some(vec![select(this, wins, at, state[0]), select(this, wins, x, best)])
    };
    reduce(this, op, &initial, step, |_, position| Some(position))
}
