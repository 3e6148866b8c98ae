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

    fn magnitude(self, bits: &str) -> String {
        format!("(bvand {bits} {})", self.ones_down_to(0))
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
        let moved = match call.op {
            Op::NegF => format!("(bvxor {a} {})", to.sign()),
            Op::AbsF => to.magnitude(a),
            Op::CopySign => format!("(bvor {} (bvand {b} {}))", to.magnitude(a), to.sign()),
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
                return Some(self.extremum(script, call, to));
            }
            Op::FToS if self.exact => format!("((_ fp.to_sbv {}) RTZ {x})", call.result.width()),
            Op::FToU if self.exact => format!("((_ fp.to_ubv {}) RTZ {x})", call.result.width()),
            op => {
                let rounded = script.bind(match op {
                    Op::ExtF => to.convert("to_fp", &format!("RNE {x}")),
                    _ if !self.exact => return None,
                    Op::AddF => format!("(fp.add RNE {x} {y})"),
                    Op::SubF => format!("(fp.sub RNE {x} {y})"),
                    Op::MulF => format!("(fp.mul RNE {x} {y})"),
                    Op::DivF => format!("(fp.div RNE {x} {y})"),
                    Op::Sqrt => format!("(fp.sqrt RNE {x})"),
                    Op::Round(rounding) => format!("(fp.roundToIntegral {} {x})", mode(rounding)),
                    Op::TruncF(rounding) => to.convert("to_fp", &format!("{} {x}", mode(rounding))),
                    Op::SToF => to.convert("to_fp", &format!("RNE {a}")),
                    Op::UToF => to.convert("to_fp_unsigned", &format!("RNE {a}")),
                    _ => return None,
                });
                let nan = self.made_nan(script, call, to);
                return Some(format!("(ite (fp.isNaN {rounded}) {nan} (fp.to_ieee_bv {rounded}))"));
            }
        };
        Some(self.confine(script, moved, call.result))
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
