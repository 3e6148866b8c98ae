//! Every scalar as its signed value, a mathematical integer. Index arithmetic that bit-vectors
//! cannot decide, such as a 64-bit division by three, is linear here.
//!
//! The value of a poison term is arbitrary, and may lie outside its type.

use super::{
    refinement::{Call, Theory},
    script::{Script, numeral},
};
use crate::ir::{BigInterval, Bits, Flags, IntPredicate, Op, Scalar, Term};
use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};
use rustc_hash::FxHashMap;

/// How many earlier quotients by the same divisor a new one is related to.
const MAX_RELATED: usize = 4;

#[derive(Default)]
pub struct Ranges {
    /// Bounds on values that are not poison, where better than the type's.
    bounds: FxHashMap<Term, BigInterval>,
    /// The quotients by each divisor that is no constant.
    quotients: FxHashMap<String, Vec<String>>,
}

impl Theory for Ranges {
    fn sort(&self, _: Scalar) -> String {
        "Int".into()
    }

    fn constant(&mut self, _: &mut Script, bits: &Bits, ty: Scalar) -> String {
        numeral(bits.signed(ty))
    }

    fn confine(&mut self, script: &mut Script, member: String, ty: Scalar) -> String {
        script.assert(fits(&member, ty));
        member
    }

    fn observed(&self, value: &str, _: Scalar) -> String {
        value.into()
    }

    fn value(&mut self, script: &mut Script, call: &Call) -> Option<String> {
        let ((a, b), ty) = (call.ends(), call.operands[0].ty);
        let [ua, ub] = [a, b].map(|value| unsigned(value, ty));
        let is_bool = ty == Scalar::BOOL;
        let least = |x: &str, y: &str| format!("(ite (< {x} {y}) {a} {b})");
        Some(match call.op {
            Op::Select => format!("(ite (= {a} 0) {b} {})", call.operands[1].value),
            _ if ty.is_float() || call.result.is_float() => return None,
            Op::Add | Op::Sub | Op::Mul | Op::Shl | Op::Trunc => {
                let exact = script.bind(exact(call, a, b)?);
                let [x, y] = [0, call.operands.len() - 1].map(|at| self.bounds(call, at));
                let bounds = match call.op {
                    Op::Add => x + y,
                    Op::Sub => x + -y,
                    Op::Mul => x * y,
                    Op::Shl => x * BigInterval::point(shift(call)?),
                    _ => x,
                };
                if BigInterval::signed(call.result.width()).contains(bounds.clone()) {
                    self.bounds.insert(call.term, bounds);
                    exact
                } else if call.flags.contains(Flags::NSW) {
                    exact
                } else {
                    wrap(&exact, call.result, matches!(call.op, Op::Add | Op::Sub))
                }
            }
            Op::DivS | Op::RemS | Op::CeilDivS | Op::FloorDivS | Op::Mod => {
                let quotient = self.quotient(script, call, a, b);
                if matches!(call.op, Op::RemS | Op::Mod) {
                    return Some(format!("(- {a} (* {quotient} {b}))"));
                }
                quotient
            }
            Op::DivU | Op::RemU | Op::CeilDivU => {
                let constant = call.operands[1].constant.map(|bits| numeral(bits.unsigned()));
                let (ua, ub) = (script.bind(ua), script.bind(constant.unwrap_or(ub)));
                let mut result = self.quotient(script, call, &ua, &ub);
                if call.op == Op::RemU {
                    result = script.bind(format!("(- {ua} (* {result} {ub}))"));
                }
                wrap(&result, ty, true)
            }
            Op::ShrS => format!("(div {a} {})", shift(call)?),
            Op::ShrU => wrap(&script.bind(format!("(div {ua} {})", shift(call)?)), ty, true),
            Op::And if is_bool => format!("(ite (= {a} 0) 0 {b})"),
            Op::Or if is_bool => format!("(ite (= {a} 0) {b} {a})"),
            Op::Xor if is_bool => format!("(ite (= {a} {b}) 0 (- 1))"),
            Op::And | Op::Xor => {
                let (x, mask) =
                    call.constant(1).map(|c| (a, c)).or(call.constant(0).map(|c| (b, c)))?;
                let is_power =
                    |value: &BigInt| value.is_positive() && value.magnitude().count_ones() == 1;
                match call.op {
                    Op::Xor if mask == (-1).into() => format!("(- (- {x}) 1)"),
                    Op::And if is_power(&(&mask + 1)) => format!("(mod {x} {})", mask + 1),
                    Op::And if is_power(&-&mask) => format!("(- {x} (mod {x} {}))", -mask),
                    _ => return None,
                }
            }
            Op::MinS => least(a, b),
            Op::MaxS => least(b, a),
            Op::MinU => least(&ua, &ub),
            Op::MaxU => least(&ub, &ua),
            Op::AbsI => wrap(&format!("(abs {a})"), ty, true),
            Op::CmpI(predicate) => {
                use IntPredicate::*;
                let (x, y) = if predicate.is_unsigned() { (&*ua, &*ub) } else { (a, b) };
                let relation = match predicate {
                    Eq => "=",
                    Ne => "distinct",
                    Slt | Ult => "<",
                    Sle | Ule => "<=",
                    Sgt | Ugt => ">",
                    Sge | Uge => ">=",
                };
                format!("(ite ({relation} {x} {y}) (- 1) 0)")
            }
            Op::Bitcast => a.into(),
            Op::ExtS | Op::ExtU => {
                let (bounds, value) = match call.op {
                    Op::ExtS => (self.bounds(call, 0), a.into()),
                    _ => (self.bounds(call, 0).unsigned(ty.width()), ua),
                };
                self.bounds.insert(call.term, bounds);
                value
            }
            _ => return None,
        })
    }

    fn violation(&mut self, _: &mut Script, call: &Call, flag: Flags) -> Option<String> {
        let ((a, b), ty) = (call.ends(), call.operands[0].ty);
        let [ua, ub] = [a, b].map(|value| unsigned(value, ty));
        Some(match call.op {
            _ if flag == Flags::NSW => format!("(not {})", fits(&exact(call, a, b)?, call.result)),
            _ if flag == Flags::NUW => {
                let most = power(call.result.width()) - 1;
                format!("(not (<= 0 {} {most}))", exact(call, &ua, &ub)?)
            }
            Op::DivS if flag == Flags::EXACT => format!("(distinct (mod {a} {b}) 0)"),
            Op::DivU if flag == Flags::EXACT => format!("(distinct (mod {ua} {ub}) 0)"),
            Op::ShrS | Op::ShrU if flag == Flags::EXACT => {
                format!("(distinct (mod {a} {}) 0)", shift(call)?)
            }
            op if op.divides_signed() => {
                let minimum = numeral(-power(ty.width() - 1));
                format!("(or (= {b} 0) (and (= {a} {minimum}) (= {b} (- 1))))")
            }
            op if op.divides() => format!("(= {b} 0)"),
            Op::Shl | Op::ShrS | Op::ShrU => format!("(>= {ub} {})", ty.width()),
            _ => return None,
        })
    }

    fn precedes(&self, a: &str, b: &str) -> String {
        format!("(<= {a} {b})")
    }

    fn bits(&self, value: &str, ty: Scalar) -> String {
        unsigned(value, ty)
    }

    fn is_nan(&self, _: &str, _: Scalar) -> String {
        "false".into()
    }
}

impl Ranges {
    /// The quotient, rounded as the op does. SMT-LIB's `div` is the one whose remainder is not negative.
    fn quotient(&mut self, script: &mut Script, call: &Call, a: &str, b: &str) -> String {
        let q = if call.constant(1).is_some() {
            script.bind(format!("(div {a} {b})"))
        } else {
            let q = script.unknown("div", &[(a, "Int".into()), (b, "Int".into())], "Int");
            let rest = format!("(- {a} (* {q} {b}))");
            script.assert(format!("(or (= {b} 0) (and (<= 0 {rest}) (< {rest} (abs {b}))))"));
            let q = script.bind(q);
            self.relate(script, &q, b);
            q
        };
        let inexact = format!("(distinct {a} (* {q} {b}))");
        let floor = format!("(ite (and (< {b} 0) {inexact}) (- {q} 1) {q})");
        let ceiling = format!("(ite (and (> {b} 0) {inexact}) (+ {q} 1) {q})");
        script.bind(match call.op {
            Op::DivS | Op::RemS => format!("(ite (= (< {a} 0) (< {b} 0)) {floor} {ceiling})"),
            Op::CeilDivS | Op::CeilDivU => ceiling,
            _ => floor,
        })
    }

    /// Tells Z3 what it does not find by itself: how far apart two multiples of one divisor are.
    fn relate(&mut self, script: &mut Script, q: &str, b: &str) {
        let earlier = self.quotients.entry(b.into()).or_insert_with(|| vec!["0".into()]);
        for (other, sign) in earlier.iter().rev().take(MAX_RELATED).cartesian_product(["+", "-"]) {
            let steps = script.bind(format!("({sign} {q} {other})"));
            let gap = script.bind(format!("({sign} (* {q} {b}) (* {other} {b}))"));
            let gap = format!("(ite (< {b} 0) (- {gap}) {gap})");
            script.assert(format!(
                "(ite (> {steps} 1) (>= {gap} (* 2 (abs {b})))
               (ite (< {steps} (- 1)) (<= {gap} (* (- 2) (abs {b})))
                 (= {gap} (ite (= {steps} 0) 0 (ite (= {steps} 1) (abs {b}) (- (abs {b})))))))"
            ));
        }
        earlier.push(q.into());
    }

    fn bounds(&self, call: &Call, position: usize) -> BigInterval {
        let operand = &call.operands[position];
        (call.constant(position).map(BigInterval::point))
            .or_else(|| self.bounds.get(&operand.term).cloned())
            .unwrap_or_else(|| BigInterval::signed(operand.ty.width()))
    }
}

fn power(exponent: u32) -> BigInt {
    BigInt::from(1) << exponent
}

fn fits(value: &str, ty: Scalar) -> String {
    let half = power(ty.width() - 1);
    format!("(<= (- {half}) {value} {})", &half - 1)
}

fn unsigned(value: &str, ty: Scalar) -> String {
    format!("(ite (< {value} 0) (+ {value} {}) {value})", power(ty.width()))
}

/// The signed value of the low bits. `near` says that it is at most one period away.
fn wrap(value: &str, ty: Scalar, near: bool) -> String {
    let (half, period) = (power(ty.width() - 1), power(ty.width()));
    let wrapped = if near {
        format!("(ite (< {value} 0) (+ {value} {period}) (- {value} {period}))")
    } else {
        format!("(- (mod (+ {value} {half}) {period}) {half})")
    };
    format!("(ite {} {value} {wrapped})", fits(value, ty))
}

/// The factor that a shift by a constant within the width stands for.
fn shift(call: &Call) -> Option<BigInt> {
    let amount = call.operands[1].constant?.to_u64()?.to_u32()?;
    (amount < call.result.width()).then(|| power(amount))
}

/// The result of an op that can overflow, before it wraps.
fn exact(call: &Call, a: &str, b: &str) -> Option<String> {
    Some(match call.op {
        Op::Add => format!("(+ {a} {b})"),
        Op::Sub => format!("(- {a} {b})"),
        Op::Mul => format!("(* {a} {b})"),
        Op::Shl => format!("(* {a} {})", shift(call)?),
        Op::Trunc => a.into(),
        _ => return None,
    })
}
