//! Every scalar as a bit-vector.

use super::{
    format::Format,
    refinement::{Call, Theory},
    script::{Script, bitvector},
    small,
};
use crate::ir::{Bits, Flags, IntPredicate, Op, Scalar};
use itertools::Itertools;
use num_bigint::BigUint;

pub struct Bitvectors {
    /// If not, ops with large circuits are unknown functions.
    pub exact: bool,
    /// If not, all NaNs look the same from outside.
    pub nan_bits: bool,
}

impl Theory for Bitvectors {
    fn sort(&self, ty: Scalar) -> String {
        format!("(_ BitVec {})", ty.width())
    }

    fn constant(&mut self, script: &mut Script, bits: &Bits, ty: Scalar) -> String {
        script.bind(bitvector(bits.unsigned(), ty.width()))
    }

    fn confine(&mut self, _: &mut Script, member: String, _: Scalar) -> String {
        member
    }

    fn observed(&self, value: &str, ty: Scalar) -> String {
        match ty {
            Scalar::Float(format) if !self.nan_bits => {
                let nan = bitvector(Bits::from_f64(f64::NAN, format).unsigned(), ty.width());
                format!("(ite {} {nan} {value})", self.is_nan(value, ty))
            }
            _ => value.into(),
        }
    }

    fn value(&mut self, script: &mut Script, call: &Call) -> Option<String> {
        let ((a, b), ty) = (call.ends(), call.operands[0].ty);
        let (width, result) = (ty.width(), call.result.width());
        let number = |value: u32| bitvector(value, width);
        let (zero, one) = (number(0), number(1));
        let bit = |position: u32| format!("((_ extract {position} {position}) {a})");
        let first_set = |positions: Vec<u32>| {
            let tests = (positions.iter().enumerate())
                .map(|(count, &at)| format!("(ite (= {} #b1) {} ", bit(at), number(count as u32)));
            format!("{}{}{}", tests.format(""), number(width), ")".repeat(width as usize))
        };
        Some(match call.op {
            Op::Select => format!("(ite (= {a} #b1) {} {b})", call.operands[1].value),
            Op::Bitcast => a.into(),
            _ if ty.is_float() || call.result.is_float() => return self.float(script, call),
            Op::Add => format!("(bvadd {a} {b})"),
            Op::Sub => format!("(bvsub {a} {b})"),
            Op::Mul => self.product(script, call, a),
            Op::DivS | Op::DivU => self.quotient(script, call, a),
            Op::RemS | Op::RemU => self.remainder(script, call),
            // As upstream expands it, so that the two share their quotient.
            Op::CeilDivU => {
                let below = self.quotient(script, call, &format!("(bvsub {a} {one})"));
                format!("(ite (= {a} {zero}) {zero} (bvadd {below} {one}))")
            }
            Op::CeilDivS | Op::FloorDivS | Op::Mod => {
                let (q, r) = (self.quotient(script, call, a), self.remainder(script, call));
                let opposed = |x: &str| format!("(xor (bvslt {x} {zero}) (bvslt {b} {zero}))");
                let (when, plain, adjusted) = match call.op {
                    Op::CeilDivS => {
                        (format!("(not {})", opposed(a)), &q, format!("(bvadd {q} {one})"))
                    }
                    Op::FloorDivS => (opposed(a), &q, format!("(bvsub {q} {one})")),
                    _ => (opposed(&r), &r, format!("(bvadd {r} {b})")),
                };
                format!("(ite (and (distinct {r} {zero}) {when}) {adjusted} {plain})")
            }
            Op::And => format!("(bvand {a} {b})"),
            Op::Or => format!("(bvor {a} {b})"),
            Op::Xor => format!("(bvxor {a} {b})"),
            Op::Shl => format!("(bvshl {a} {b})"),
            Op::ShrS => format!("(bvashr {a} {b})"),
            Op::ShrU => format!("(bvlshr {a} {b})"),
            Op::MinS => format!("(ite (bvslt {a} {b}) {a} {b})"),
            Op::MinU => format!("(ite (bvult {a} {b}) {a} {b})"),
            Op::MaxS => format!("(ite (bvsgt {a} {b}) {a} {b})"),
            Op::MaxU => format!("(ite (bvugt {a} {b}) {a} {b})"),
            Op::AbsI => format!("(ite (bvslt {a} {zero}) (bvneg {a}) {a})"),
            Op::Ctlz => first_set((0..width).rev().collect()),
            Op::Cttz => first_set((0..width).collect()),
            Op::Ctpop => {
                let bits = (0..width).map(|at| extend(false, &bit(at), width - 1));
                format!("(bvadd {zero} {})", bits.format(" "))
            }
            Op::CmpI(IntPredicate::Eq) => format!("(ite (= {a} {b}) #b1 #b0)"),
            Op::CmpI(IntPredicate::Ne) => format!("(ite (distinct {a} {b}) #b1 #b0)"),
            Op::CmpI(_) => format!("(ite (bv{} {a} {b}) #b1 #b0)", call.op.mnemonic()),
            Op::ExtS | Op::ExtU => extend(call.op == Op::ExtS, a, result - width),
            Op::Trunc => format!("((_ extract {} 0) {a})", result - 1),
            _ => return None,
        })
    }

    fn violation(&mut self, script: &mut Script, call: &Call, flag: Flags) -> Option<String> {
        let ((a, b), ty, result) = (call.ends(), call.operands[0].ty, &*call.value);
        if ty.is_float() || call.result.is_float() {
            return self.float_violation(call, flag);
        }
        let width = ty.width();
        let (zero, ones) = (bitvector(0, width), format!("(bvnot {})", bitvector(0, width)));
        let signed = flag == Flags::NSW;
        let overflows = |name: &str, spare: u32| {
            let [a, b, result] = [a, b, result].map(|value| extend(signed, value, spare));
            format!("(distinct {result} ({name} {a} {b}))")
        };
        Some(match call.op {
            op if op.divides_signed() && flag.is_empty() => {
                let minimum = bitvector(BigUint::from(1u8) << (width - 1), width);
                format!("(or (= {b} {zero}) (and (= {a} {minimum}) (= {b} {ones})))")
            }
            op if op.divides() && flag.is_empty() => format!("(= {b} {zero})"),
            Op::Shl | Op::ShrS | Op::ShrU if flag.is_empty() => {
                format!("(bvuge {b} {})", bitvector(width, width))
            }
            Op::Math(_) => format!("(and (= {a} {zero}) (bvslt {b} {zero}))"),
            Op::DivS | Op::DivU => format!("(distinct {} {zero})", self.remainder(script, call)),
            Op::ShrS | Op::ShrU => format!("(distinct (bvshl {result} {b}) {a})"),
            Op::Shl if signed => format!("(distinct (bvashr {result} {b}) {a})"),
            Op::Shl => format!("(distinct (bvlshr {result} {b}) {a})"),
            Op::Add => overflows("bvadd", 1),
            Op::Sub => overflows("bvsub", 1),
            Op::Mul if self.multiplies(call) => overflows("bvmul", width),
            Op::Trunc => {
                format!("(distinct {a} {})", extend(signed, result, width - call.result.width()))
            }
            _ => return None,
        })
    }

    fn precedes(&self, a: &str, b: &str) -> String {
        format!("(bvule {a} {b})")
    }

    fn bits(&self, value: &str, _: Scalar) -> String {
        value.into()
    }

    fn is_nan(&self, value: &str, ty: Scalar) -> String {
        match ty.small() {
            Some(format) => small::is_such(format, value, f64::is_nan),
            None => Format::of(ty).map_or("false".into(), |format| format.is_nan(value)),
        }
    }
}

impl Bitvectors {
    fn multiplies(&self, call: &Call) -> bool {
        self.exact || call.constant(1).is_some() || call.op == Op::Mul && call.constant(0).is_some()
    }

    fn divides(&self, call: &Call) -> bool {
        self.exact || call.constant(1).is_some_and(|divisor| divisor.magnitude().count_ones() == 1)
    }

    /// `a` times the last operand.
    fn product(&self, script: &mut Script, call: &Call, a: &str) -> String {
        let b = call.ends().1;
        if self.multiplies(call) {
            return format!("(bvmul {a} {b})");
        }
        self.unknown_pair(script, "bvmul", [a, b], true, call.result)
    }

    /// An unknown function from two values of type `ty` to a third.
    pub(super) fn unknown_pair(
        &self,
        script: &mut Script,
        name: &str,
        [a, b]: [&str; 2],
        commutes: bool,
        ty: Scalar,
    ) -> String {
        let in_order = if commutes { self.precedes(a, b) } else { "true".into() };
        let [first, second] = [(a, b), (b, a)].map(|(x, y)| format!("(ite {in_order} {x} {y})"));
        let sort = self.sort(ty);
        let what = format!("{name} {ty}");
        let applied =
            script.unknown(&what, &[(&first, sort.clone()), (&second, sort.clone())], &sort);
        script.bind(applied)
    }

    /// `a` over the last operand, rounded toward zero.
    fn quotient(&self, script: &mut Script, call: &Call, a: &str) -> String {
        let b = call.ends().1;
        let name = if call.op.divides_signed() { "bvsdiv" } else { "bvudiv" };
        let quotient = if self.divides(call) {
            format!("({name} {a} {b})")
        } else {
            self.unknown_pair(script, name, [a, b], false, call.result)
        };
        script.bind(quotient)
    }

    fn remainder(&self, script: &mut Script, call: &Call) -> String {
        let (a, b) = call.ends();
        let remainder = if self.divides(call) {
            format!("({} {a} {b})", if call.op.divides_signed() { "bvsrem" } else { "bvurem" })
        } else {
            let quotient = self.quotient(script, call, a);
            format!("(bvsub {a} {})", self.product(script, call, &quotient))
        };
        script.bind(remainder)
    }
}

fn extend(signed: bool, value: &str, by: u32) -> String {
    format!("((_ {}_extend {by}) {value})", if signed { "sign" } else { "zero" })
}
