//! Float ops on bit-vectors. SMT-LIB's floats have a single NaN, so they serve only inside an op.

use super::{
    bitvectors::Bitvectors,
    format::Format,
    refinement::{Call, Operand, Theory},
    script::{Script, any},
    small,
};
use crate::ir::{Flags, Op, Scalar};
use itertools::Itertools;
use num_bigint::BigUint;

impl Bitvectors {
    /// `RemF` and `Fma` stay unknown functions even in the exact encoding: their circuits are
    /// too large to decide anything with.
    pub(super) fn float(&mut self, script: &mut Script, call: &Call) -> Option<String> {
        if call.result.small().or(call.operands[0].ty.small()).is_some() {
            let usual = small::convert(call).map(|result| script.bind(result))?;
            let is_nan = self.is_nan(&usual, call.result);
            return Some(format!("(ite {is_nan} {} {usual})", self.made_nan(script, call, &usual)));
        }
        let (a, b) = call.ends();
        let from = Format::of(call.operands[0].ty).or(Format::of(call.result))?;
        let to = Format::of(call.result).unwrap_or(from);
        let (x, y) = (from.float(a), from.float(b));
        Some(match call.op {
            Op::NegF => to.negated(a),
            Op::AbsF => to.magnitude(a),
            Op::CopySign => to.with_sign(&to.sign_bit(b), a),
            Op::CmpF(holds) => {
                let cases = [
                    (holds.less, format!("(fp.lt {x} {y})")),
                    (holds.equal, format!("(fp.eq {x} {y})")),
                    (holds.greater, format!("(fp.lt {y} {x})")),
                    (holds.unordered, any([from.is_nan(a), from.is_nan(b)])),
                ];
                let cases = cases.into_iter().filter_map(|(holds, case)| holds.then_some(case));
                format!("(ite {} #b1 #b0)", any(cases))
            }
            Op::MinimumF | Op::MaximumF | Op::MinNumF | Op::MaxNumF => {
                self.extremum(script, call, to)
            }
            Op::FToS | Op::FToU => from.whole_part(a, call.result.width()),
            _ => {
                let (is_nan, number) = self.arithmetic(script, call, from, to)?;
                format!("(ite {is_nan} {} {number})", self.made_nan(script, call, &to.nan()))
            }
        })
    }

    /// Whether the result is a NaN, and the result if not.
    ///
    /// Signs and the order of operands are kept out of the circuits, because Z3 cannot tell that
    /// two of those agree unless they have the very same inputs.
    fn arithmetic(
        &self,
        script: &mut Script,
        call: &Call,
        from: Format,
        to: Format,
    ) -> Option<(String, String)> {
        let (a, b) = call.ends();
        let x = from.float(a);
        let (name, mut operands) = match call.op {
            Op::AddF => ("fp.add", [a.into(), b.into()]),
            Op::SubF => ("fp.add", [a.into(), to.negated(b)]),
            Op::MulF => ("fp.mul", [to.magnitude(a), to.magnitude(b)]),
            Op::DivF => ("fp.div", [to.magnitude(a), to.magnitude(b)]),
            Op::Round(rounding) => return Some((to.is_nan(a), to.round(a, rounding))),
            Op::ExtF => return Some((from.is_nan(a), from.widen(a, to))),
            Op::TruncF(rounding) => {
                return Some((from.is_nan(a), from.narrow(script, a, to, rounding)));
            }
            _ if !self.exact => return None,
            op => {
                let float = script.bind(match op {
                    Op::Sqrt => format!("(fp.sqrt RNE {x})"),
                    Op::SToF => to.convert("to_fp", &format!("RNE {a}")),
                    Op::UToF => to.convert("to_fp_unsigned", &format!("RNE {a}")),
                    _ => return None,
                });
                return Some((format!("(fp.isNaN {float})"), format!("(fp.to_ieee_bv {float})")));
            }
        };
        let commutes = call.op != Op::DivF;
        if commutes && call.operands[0].term > call.operands[1].term {
            operands.reverse();
        }
        let [left, right] = operands.map(|operand| script.bind(operand));
        // A product with zero is no large circuit, and `nsz` lets compilers fold it.
        let is_zero = |operand: &Operand| operand.constant.is_some_and(|bits| to.is_zero(bits));
        let is_small = call.op == Op::MulF && call.operands.iter().any(is_zero);
        let (is_nan, number) = if self.exact || is_small {
            let float =
                script.bind(format!("({name} RNE {} {})", to.float(&left), to.float(&right)));
            (format!("(fp.isNaN {float})"), format!("(fp.to_ieee_bv {float})"))
        } else {
            let number = self.unknown_pair(script, name, [&left, &right], commutes, call.result);
            (any([&number, a, b].map(|value| to.is_nan(value))), number)
        };
        if name == "fp.add" {
            return Some((is_nan, number));
        }
        let sign = format!("(bvxor {} {})", to.sign_bit(a), to.sign_bit(b));
        Some((is_nan, to.with_sign(&sign, &number)))
    }

    pub(super) fn float_violation(&self, call: &Call, flag: Flags) -> Option<String> {
        if flag.is_empty() {
            return self.out_of_range(call);
        }
        let values = call.operands.iter().map(|operand| (&*operand.value, operand.ty));
        let violates = |(value, ty): (&str, Scalar)| match ty.small() {
            _ if flag == Flags::NNAN => Some(self.is_nan(value, ty)),
            Some(format) => Some(small::is_such(format, value, f64::is_infinite)),
            None => Some(Format::of(ty)?.is_infinite(value)),
        };
        Some(any(values.chain([(&*call.value, call.result)]).filter_map(violates)))
    }

    /// Rounding the two nearest integers that do not fit outward keeps the comparisons exact.
    fn out_of_range(&self, call: &Call) -> Option<String> {
        let from = Format::of(call.operands[0].ty)?;
        let signed = call.op == Op::FToS;
        let above = BigUint::from(1u8) << (call.result.width() - u32::from(signed));
        let below = if signed { &above + 1u8 } else { 1u8.into() };
        let below = from.convert("to_fp", &format!("RTN (- {below}.0)"));
        let above = from.convert("to_fp", &format!("RTP {above}.0"));
        let x = from.float(call.ends().0);
        Some(format!("(not (and (fp.lt {below} {x}) (fp.lt {x} {above})))"))
    }

    fn extremum(&self, script: &mut Script, call: &Call, format: Format) -> String {
        let (a, b) = call.ends();
        let (x, y) = (format.float(a), format.float(b));
        let (a_nan, b_nan) = (format.is_nan(a), format.is_nan(b));
        let nan = self.made_nan(script, call, &format.nan());
        let least = matches!(call.op, Op::MinimumF | Op::MinNumF);
        let (if_less, if_greater) = if least { (a, b) } else { (b, a) };
        let unless_tied = |tie| {
            format!("(ite (fp.lt {x} {y}) {if_less} (ite (fp.lt {y} {x}) {if_greater} {tie}))")
        };
        if matches!(call.op, Op::MinimumF | Op::MaximumF) {
            // Equal operands differ at most in the sign of a zero.
            let tie = format!("({} {a} {b})", if least { "bvor" } else { "bvand" });
            return format!("(ite (or {a_nan} {b_nan}) {nan} {})", unless_tied(tie));
        }
        let tie = format!("(ite {} {a} {b})", self.choice(script, call, "Bool"));
        format!("(ite {a_nan} (ite {b_nan} {nan} {b}) (ite {b_nan} {a} {}))", unless_tied(tie))
    }

    /// The NaN that an op gives if it gives one: any, since a fold may pass on an operand's.
    fn made_nan(&self, script: &mut Script, call: &Call, usual: &str) -> String {
        if !self.nan_bits {
            return usual.into();
        }
        let chosen = self.choice(script, call, &self.sort(call.result));
        format!("(ite {} {chosen} {usual})", self.is_nan(&chosen, call.result))
    }

    /// Something that the op may choose, knowing its operands.
    fn choice(&self, script: &mut Script, call: &Call, sort: &str) -> String {
        let arguments = call.operands.iter().map(|o| (&*o.value, self.sort(o.ty))).collect_vec();
        let what = format!("choice of {:?} {} {}", call.op, call.operands[0].ty, call.result);
        script.unknown(&what, &arguments, sort)
    }
}
