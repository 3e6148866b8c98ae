//! The floats of 8 bits and fewer. They have so few values that a conversion is a table, which is
//! read off the interpreter.

use super::{
    format::Format,
    refinement::Call,
    script::{any, bitvector},
};
use crate::ir::{Bits, Flags, Op, Scalar, SmallFloat, eval};

/// Whether the bits are those of a value that passes a test.
pub fn is_such(format: SmallFloat, bits: &str, test: fn(f64) -> bool) -> String {
    let passing = (0..1u64 << format.width()).filter(|it| test(format.widen(*it)));
    any(passing.map(|it| format!("(= {bits} {})", bitvector(it, format.width()))))
}

/// The result of a conversion from or to such a float. A NaN is the usual one.
pub fn convert(call: &Call) -> Option<String> {
    let (bits, from, to) = (call.ends().0, call.operands[0].ty, call.result);
    matches!(call.op, Op::ExtF | Op::TruncF(_)).then_some(())?;
    let result = |operand: u64| {
        let outcome = eval(call.op, Flags::empty(), &[Some(operand.into())], &[from], to);
        bitvector(outcome.bits().expect("a conversion has a value").unsigned(), to.width())
    };
    let table = |ends| table(bits, from.width(), ends, &result);
    let (Scalar::Float(format), Some(wide)) = (from, Format::of(from)) else {
        let cases = (1..1 << from.width()).map(|it| (bitvector(it, from.width()), result(it)));
        let choose =
            |rest, (operand, result)| format!("(ite (= {bits} {operand}) {result} {rest})");
        return Some(cases.fold(result(0), choose));
    };
    let [zero, infinity, negative_zero, negative_infinity, nan] =
        [0.0, f64::INFINITY, -0.0, f64::NEG_INFINITY, f64::NAN]
            .map(|value| Bits::from_f64(value, format).to_u64().expect("it is a float"));
    Some(format!(
        "(ite {} {} (ite (= {} #b0) {} {}))",
        wide.is_nan(bits),
        result(nan),
        wide.sign_bit(bits),
        table([zero, infinity]),
        table([negative_zero, negative_infinity])
    ))
}

/// A function on a range of bit patterns, if it never comes back to a value that it has left.
/// Rounding does not, since it is monotone.
fn table(bits: &str, width: u32, [first, last]: [u64; 2], at: &dyn Fn(u64) -> String) -> String {
    let (mut start, mut text, mut steps) = (first, String::new(), 0);
    while at(start) != at(last) {
        let (value, mut same, mut other) = (at(start), start, last);
        while other - same > 1 {
            let middle = same.midpoint(other);
            *(if at(middle) == value { &mut same } else { &mut other }) = middle;
        }
        text += &format!("(ite (bvule {bits} {}) {value} ", bitvector(same, width));
        (start, steps) = (other, steps + 1);
    }
    text + &at(last) + &")".repeat(steps)
}
