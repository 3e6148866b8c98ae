//! Conversions between element types.

use super::{elementwise::broadcast, number::*, operands::*, *};

pub fn cast(this: &mut Importer, op: Operation) -> Imported {
    let (from, to) = (element_of(this, op, 0), this.result_element(op)?);
    let is_unsigned = from == Scalar::BOOL || op.operand(0).ty().is_unsigned();
    broadcast(this, op, 1, |this, x| {
        let number = this.promoted(x[0]);
        let zero = this.integer(0, this.scalar_type(number));
        Some(match (from.is_float(), to.is_float()) {
            _ if from == to => x[0],
            (true, _) if to == Scalar::BOOL => compare(this, number, "<>?", zero),
            (false, _) if to == Scalar::BOOL => this.compare(IntPredicate::Ne, x[0], zero),
            (true, true) => convert(this, x[0], to, Flags::empty())?,
            (true, false) if op.result(0).ty().is_unsigned() || to.width() > 64 => return None,
            (true, false) => to_integer(this, number, to),
            (false, true) => {
                this.scalar(if is_unsigned { Op::UToF } else { Op::SToF }, Flags::empty(), x, to)
            }
            (false, false) => this.resize(x[0], if is_unsigned { Op::ExtU } else { Op::ExtS }, to),
        })
    })
}

/// The nearest integer that the type has.
fn to_integer(this: &mut Importer, x: Value, to: Scalar) -> Value {
    let (from, [least, greatest]) = (this.scalar_type(x), limits(to));
    let is_number = holds(this, x, "<=>", 0.0);
    this.require(is_number, "a NaN is cast to an integer");
    let whole = this.scalar(Op::Round(Rounding::NearestEven), Flags::empty(), &[x], from);
    // Both bounds are powers of two, so a float has each exactly or rounds it to an infinity.
    let [low, high] = [least, greatest + 1].map(|bound| literal(this, bound as f64, from));
    let raised = plain(this, Op::MaximumF, whole, low);
    let mut result = this.scalar(Op::FToS, Flags::empty(), &[raised], to);
    if from == Scalar::Float(FloatFormat::F16) {
        let (is_low, least) = (compare(this, whole, "<=", low), this.integer(least, to));
        result = select(this, is_low, least, result);
    }
    let (is_high, greatest) = (compare(this, whole, ">=", high), this.integer(greatest, to));
    select(this, is_high, greatest, result)
}
