//! Scaling in fixed point, and tables.

use super::{elementwise::broadcast, number::*, operands::*, *};

const I32: Scalar = Scalar::Int(32);
const I64: Scalar = Scalar::Int(64);

/// A value times a multiplier, shifted right with rounding, as an `i64`.
pub fn scale(this: &mut Importer, [value, multiplier, shift]: [Value; 3], twice: bool) -> Value {
    let [value, multiplier] = [value, multiplier].map(|x| this.resize(x, Op::ExtS, I64));
    let (shift, one) = (this.resize(shift, Op::ExtU, I64), this.integer(1, I64));
    let product = plain(this, Op::Mul, value, multiplier);
    let unit = plain(this, Op::Shl, one, shift);
    let half = with(this, Op::ShrU, unit, 1);
    let mut sum = plain(this, Op::Add, product, half);
    if twice {
        let [zero, last, up, down] = [0, 31, 1 << 30, -1 << 30].map(|x| this.integer(x, I64));
        let is_natural = this.compare(IntPredicate::Sge, value, zero);
        let away = select(this, is_natural, up, down);
        let (nudged, is_long) =
            (plain(this, Op::Add, sum, away), this.compare(IntPredicate::Sgt, shift, last));
        sum = select(this, is_long, nudged, sum);
    }
    plain(this, Op::ShrS, sum, shift)
}

/// What the specification asks of the operands of [`scale`] and of its result. A multiplier of 16
/// bits limits only the result, and one of 32 bits limits the value by the shift.
fn is_in_range(this: &mut Importer, operands: [Value; 3], scaled: Value) -> Vec<Cond> {
    let [value, multiplier, shift] = operands;
    let mut conds = vec![this.expr(multiplier).at_least(0), between(this.expr(shift), [2, 62])];
    if this.scalar_type(multiplier).width() <= 16 || this.scalar_type(value).width() > 32 {
        conds.push(between(this.expr(scaled), limits(I32)));
        return conds;
    }
    let (value, shift) = (this.resize(value, Op::ExtS, I64), this.resize(shift, Op::ExtU, I64));
    let digits = with(this, Op::Sub, shift, 1);
    let digits = with(this, Op::And, digits, 63);
    let excess = plain(this, Op::ShrS, value, digits);
    conds.push(between(this.expr(excess), [-1, 0]));
    conds
}

/// [`scale`] as the specification's ops use it, with an `i32` for a result.
pub fn scale_in_range(this: &mut Importer, operands: [Value; 3], twice: bool) -> Value {
    let scaled = scale(this, operands, twice);
    for cond in is_in_range(this, operands, scaled) {
        this.require(cond, "a scaling is out of range");
    }
    this.resize(scaled, Op::ExtS, I32)
}

/// The multiplier and the shift that divide by a positive `i32`.
pub fn reciprocal(this: &mut Importer, divisor: Value) -> [Value; 2] {
    let (fewer, width) = (with(this, Op::Sub, divisor, 1), this.integer(32, I32));
    let zeros = this.scalar(Op::Ctlz, Flags::empty(), &[fewer], I32);
    let digits = plain(this, Op::Sub, width, zeros);
    let [long_digits, divisor] = [digits, divisor].map(|x| this.resize(x, Op::ExtU, I64));
    let one = this.integer((1 << 30) + 1, I64);
    let numerator = plain(this, Op::Shl, one, long_digits);
    let multiplier = plain(this, Op::DivU, numerator, divisor);
    let digits = this.resize(digits, Op::ExtU, Scalar::Int(8));
    [this.resize(multiplier, Op::ExtU, I32), with(this, Op::Add, digits, 30)]
}

/// Whether the op rounds twice. An inexact rounding has no one result.
fn rounds_twice(this: &Importer, op: Operation) -> Option<bool> {
    match keyword(this.attribute(op, "rounding_mode")?)?.as_str() {
        "SINGLE_ROUND" => Some(false),
        "DOUBLE_ROUND" => Some(true),
        _ => None,
    }
}

/// MLIR lowers `mul` to this op with operands that the specification's function refuses. So it is
/// defined for those, and no counterexample rests on them.
pub fn apply_scale(this: &mut Importer, op: Operation, lanes: &[Value]) -> Imported {
    let (operands, twice): ([Value; 3], _) = (lanes.try_into().ok()?, rounds_twice(this, op)?);
    let is_narrow = lanes.iter().all(|lane| this.scalar_type(*lane).is_narrow());
    let is_unsigned = op.operands().any(|operand| operand.ty().is_unsigned());
    (is_narrow && !is_unsigned && this.result_element(op)? == I32).then_some(())?;
    let scaled = scale(this, operands, twice);
    for cond in is_in_range(this, operands, scaled) {
        this.note_ambiguity(Ambiguity::Defined(cond));
    }
    Some(vec![this.resize(scaled, Op::ExtS, I32)])
}

/// The input or the output of a `rescale`.
struct End {
    extend: Op,
    range: [i128; 2],
    zero_point: Value,
}

impl End {
    fn of(
        this: &mut Importer,
        op: Operation,
        ty: api::Type,
        is_unsigned: bool,
        at: usize,
    ) -> Option<End> {
        let element = ty.element()?.scalar().filter(|it| it == &element_of(this, op, at))?;
        let widest = if is_unsigned { 16 } else { 48 };
        let is_integer = !element.is_float() && (2..=widest).contains(&element.width());
        (is_integer && (is_unsigned || !ty.is_unsigned())).then_some(())?;
        if !is_unsigned {
            let zero_point = zero_point(this, op, at);
            return Some(End { extend: Op::ExtS, range: limits(element), zero_point });
        }
        let zero_point = entry(this, op, at, 0);
        if element.width() > 8 {
            let allowed = [0, limits(element)[0]].map(|point| this.expr(zero_point).equals(point));
            this.require(Cond::any(allowed), "a zero point is not zero");
        }
        Some(End { extend: Op::ExtU, range: [0, (1 << element.width()) - 1], zero_point })
    }
}

pub fn rescale(this: &mut Importer, op: Operation) -> Imported {
    let [is_long, per_channel, from_unsigned, to_unsigned] =
        ["scale32", "per_channel", "input_unsigned", "output_unsigned"]
            .map(|name| is_set(this, op, name));
    let (from, to, twice) =
        (element_of(this, op, 0), this.result_element(op)?, rounds_twice(this, op)?);
    let multiplies_by = Scalar::Int(if is_long { 32 } else { 16 });
    let is_allowed = if is_long { from.width() <= 32 } else { !twice };
    (is_allowed && element_of(this, op, 1) == multiplies_by && to.width() <= 32).then_some(())?;
    let input = End::of(this, op, op.operand(0).ty(), from_unsigned, 3)?;
    let output = End::of(this, op, op.result(0).ty(), to_unsigned, 4)?;
    let sizes = sizes_of(this, op, 0);
    let channels = [if per_channel { sizes.last()?.clone() } else { 1.into() }];
    for position in [1, 2] {
        let stated = this.sizes(this.operand(op, position));
        this.require_same_sizes(&stated, &channels);
    }
    let shared = (!per_channel).then(|| [1, 2].map(|position| entry(this, op, position, 0)));
    this.tabulate(op, &sizes, |this, point| {
        let own = |position| this.load(this.operand(op, position), &point[point.len() - 1..]);
        let [multiplier, shift] = shared.unwrap_or_else(|| [1, 2].map(own));
        let (value, wide) =
            (this.load(this.operand(op, 0), point), Scalar::Int(from.width().max(32)));
        let [value, point] = [value, input.zero_point].map(|x| this.resize(x, input.extend, wide));
        let value = plain(this, Op::Sub, value, point);
        let scaled = scale_in_range(this, [value, multiplier, shift], twice);
        let point = this.resize(output.zero_point, output.extend, I32);
        let moved = checked(this, Op::Add, scaled, point);
        Some(saturate(this, moved, output.range, to))
    })
}

/// A table of `i8` has an entry for each value. One of `i16` has one for each 128th, and the
/// result lies on the line between two, with seven more bits.
pub fn table(this: &mut Importer, op: Operation) -> Imported {
    on_numbers(this, op)?;
    let types = [element_of(this, op, 0), element_of(this, op, 1), this.result_element(op)?];
    let interpolates = types == [Scalar::Int(16), Scalar::Int(16), I32];
    (interpolates || types == [Scalar::Int(8); 3]).then_some(())?;
    let (table, length) = (this.operand(op, 1), sizes_of(this, op, 1));
    this.require_same_sizes(&length, &[if interpolates { 513 } else { 256 }.into()]);
    broadcast(this, op, 1, |this, x| {
        let position = this.expr(x[0]) - limits(types[0])[0];
        if !interpolates {
            return Some(this.load(table, &[position]));
        }
        let [base, next] = [0, 1].map(|step| {
            let entry = this.load(table, &[position.clone().floor_div(128.into()) + step]);
            this.resize(entry, Op::ExtS, I32)
        });
        require_fit(this, this.expr(next) - this.expr(base), types[1]);
        let (slope, value) = (plain(this, Op::Sub, next, base), this.resize(x[0], Op::ExtS, I32));
        let (start, fraction) = (with(this, Op::Shl, base, 7), with(this, Op::And, value, 127));
        let rise = plain(this, Op::Mul, slope, fraction);
        Some(plain(this, Op::Add, start, rise))
    })
}
