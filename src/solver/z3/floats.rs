//! Float ops on bit-vectors. SMT-LIB's floats have a single NaN, so they serve only inside an op.

use super::{
    bitvectors::Bitvectors,
    refinement::{Call, Theory},
    script::{Script, any, bitvector},
};
use crate::ir::{Flags, FloatFormat, Op, Rounding, Scalar};
use itertools::Itertools;
use num_bigint::BigUint;

/// The layout of a float.
#[derive(Clone, Copy)]
pub struct Format {
    width: u32,
    /// With the hidden bit.
    precision: u32,
}

impl Format {
    pub fn of(ty: Scalar) -> Option<Format> {
        let precision = match ty {
            Scalar::Float(FloatFormat::F16) => 11,
            Scalar::Float(FloatFormat::BF16) => 8,
            Scalar::Float(FloatFormat::F32) => 24,
            Scalar::Float(FloatFormat::F64) => 53,
            Scalar::Int(_) | Scalar::Index => return None,
        };
        Some(Format { width: ty.width(), precision })
    }

    pub fn is_nan(self, bits: &str) -> String {
        format!("(bvugt {} {})", self.magnitude(bits), self.ones_down_to(self.precision - 1))
    }

    /// The quiet NaN without a sign or a payload.
    pub fn nan(self) -> String {
        self.ones_down_to(self.precision - 2)
    }

    fn is_infinite(self, bits: &str) -> String {
        format!("(= {} {})", self.magnitude(bits), self.ones_down_to(self.precision - 1))
    }

    /// All bits set from below the sign down to `lowest`.
    fn ones_down_to(self, lowest: u32) -> String {
        bitvector((1u64 << (self.width - 1)) - (1 << lowest), self.width)
    }

    fn sign(self) -> String {
        bitvector(1u64 << (self.width - 1), self.width)
    }

    fn sign_bit(self, bits: &str) -> String {
        format!("((_ extract {0} {0}) {bits})", self.width - 1)
    }

    fn with_sign(self, sign_bit: &str, bits: &str) -> String {
        format!("(concat {sign_bit} ((_ extract {} 0) {bits}))", self.width - 2)
    }

    fn magnitude(self, bits: &str) -> String {
        self.with_sign("#b0", bits)
    }

    fn negated(self, bits: &str) -> String {
        self.with_sign(&format!("(bvnot {})", self.sign_bit(bits)), bits)
    }

    /// To an integral value. Z3's own `fp.roundToIntegral` is wrong for `bf16`.
    fn round(self, bits: &str, rounding: Rounding) -> String {
        let (digits, number) = (self.precision - 1, |value: u64| bitvector(value, self.width));
        let bias = self.bias();
        let (zero, lowest, magnitude) = (number(0), number(1), self.magnitude(bits));
        let (half, one) = (number((bias - 1) << digits), number(bias << digits));
        // The bits below the point, for a magnitude of at least one.
        let exponent =
            format!("(bvsub (bvlshr {magnitude} {}) {})", number(digits.into()), number(bias));
        let fraction = format!("(bvlshr {} {exponent})", number((1 << digits) - 1));
        let below_half = format!("(bvlshr {fraction} {lowest})");
        let unless = |cond: String, value: &str| format!("(ite {cond} {zero} {value})");
        // Whether a magnitude below one becomes one, and what is added to a larger before the cut.
        let (to_one, carry) = match rounding {
            Rounding::TowardZero => ("false".into(), zero.clone()),
            Rounding::Up | Rounding::Down => {
                let inward = if rounding == Rounding::Up { "bvslt" } else { "bvsge" };
                let inward = format!("({inward} {bits} {zero})");
                (format!("(not (or {inward} (= {magnitude} {zero})))"), unless(inward, &fraction))
            }
            Rounding::NearestAway => {
                (format!("(bvuge {magnitude} {half})"), format!("(bvxor {fraction} {below_half})"))
            }
            Rounding::NearestEven => {
                let even = format!("(= (bvand {bits} (bvadd {fraction} {lowest})) {zero})");
                let carry = format!("(ite {even} {below_half} (bvxor {fraction} {below_half}))");
                (format!("(bvugt {magnitude} {half})"), carry)
            }
        };
        let small = format!("(bvor (bvand {bits} {}) (ite {to_one} {one} {zero}))", self.sign());
        let large = format!("(bvand (bvadd {bits} {carry}) (bvnot {fraction}))");
        format!("(ite (bvult {magnitude} {one}) {small} {large})")
    }

    /// The low bits of the integer toward zero. Z3's own `fp.to_sbv` is wrong for narrow results.
    fn whole_part(self, bits: &str, width: u32) -> String {
        let (digits, wide) = (self.precision - 1, self.width + width);
        let number = |value: u64| bitvector(value, wide);
        let magnitude = format!("((_ zero_extend {width}) {})", self.magnitude(bits));
        // A subnormal has no hidden bit, but all of it is shifted out anyway.
        let hidden = 1 << digits;
        let significand =
            format!("(bvor (bvand {magnitude} {}) {})", number(hidden - 1), number(hidden));
        let exponent = format!("(bvlshr {magnitude} {})", number(digits.into()));
        let point = number(self.bias() + u64::from(digits));
        let whole = format!(
            "(ite (bvult {exponent} {point}) (bvlshr {significand} (bvsub {point} {exponent}))
                (bvshl {significand} (bvsub {exponent} {point})))"
        );
        let whole = format!("((_ extract {} 0) {whole})", width - 1);
        format!("(ite (bvuge {bits} {}) (bvneg {whole}) {whole})", self.sign())
    }

    fn bias(self) -> u64 {
        (1 << (self.width - self.precision - 1)) - 1
    }

    /// Applies one of SMT-LIB's conversions to this format.
    fn convert(self, conversion: &str, arguments: &str) -> String {
        format!("((_ {conversion} {} {}) {arguments})", self.width - self.precision, self.precision)
    }

    fn float(self, bits: &str) -> String {
        self.convert("to_fp", bits)
    }
}

impl Bitvectors {
    /// `RemF` and `Fma` stay unknown functions even in the exact encoding: their circuits are
    /// too large to decide anything with.
    pub(super) fn float(&mut self, script: &mut Script, call: &Call) -> Option<String> {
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
                format!("(ite {is_nan} {} {number})", self.made_nan(script, call, to))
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
            op => {
                let float = script.bind(match op {
                    Op::ExtF => to.convert("to_fp", &format!("RNE {x}")),
                    _ if !self.exact => return None,
                    Op::Sqrt => format!("(fp.sqrt RNE {x})"),
                    Op::TruncF(rounding) => to.convert("to_fp", &format!("{} {x}", mode(rounding))),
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
        let (is_nan, number) = if self.exact {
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

    pub(super) fn float_violation(&self, call: &Call, flag: Flags, result: &str) -> Option<String> {
        if flag.is_empty() {
            return self.out_of_range(call);
        }
        let values = call.operands.iter().map(|operand| (&*operand.value, operand.ty));
        let test = if flag == Flags::NNAN { Format::is_nan } else { Format::is_infinite };
        let values = values.chain([(result, call.result)]);
        Some(any(values.filter_map(|(value, ty)| Some(test(Format::of(ty)?, value)))))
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
        let nan = self.made_nan(script, call, format);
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
    fn made_nan(&self, script: &mut Script, call: &Call, format: Format) -> String {
        if !self.nan_bits {
            return format.nan();
        }
        let chosen = self.choice(script, call, &self.sort(call.result));
        format!("(ite {} {chosen} {})", format.is_nan(&chosen), format.nan())
    }

    /// Something that the op may choose, knowing its operands.
    fn choice(&self, script: &mut Script, call: &Call, sort: &str) -> String {
        let arguments = call.operands.iter().map(|o| (&*o.value, self.sort(o.ty))).collect_vec();
        let what = format!("choice of {:?} {} {}", call.op, call.operands[0].ty, call.result);
        script.unknown(&what, &arguments, sort)
    }
}

fn mode(rounding: Rounding) -> &'static str {
    match rounding {
        Rounding::NearestEven => "RNE",
        Rounding::NearestAway => "RNA",
        Rounding::Down => "RTN",
        Rounding::Up => "RTP",
        Rounding::TowardZero => "RTZ",
    }
}
