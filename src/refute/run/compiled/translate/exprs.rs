//! Exact expressions and conditions in words of 64 bits. The code stops where a word is too small.

use super::*;
use crate::{
    ir::{Atom, Cond, Expr},
    refute::run::UNKNOWN,
};

impl Translator<'_, '_> {
    pub(super) fn range(&self, expr: &Expr) -> Interval {
        expr.range(&|leaf| self.values[&leaf].range)
    }

    /// The flaws of the leaves, if any may have one.
    pub(super) fn flaws<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<Register> {
        let mut flaws = Vec::new();
        for expr in exprs {
            expr.visit(&mut |leaf| flaws.extend(self.values[&leaf].planes[FLAW]));
        }
        flaws
    }

    /// Stops if a leaf has a flaw. Only after this do the ranges of the leaves hold.
    pub(super) fn require_leaves<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        if let Some(flawed) = self.any(self.flaws(exprs)) {
            self.stop_if(flawed, Check::Defined);
        }
    }

    pub(super) fn affine(&mut self, expr: &Expr, ty: Scalar) -> Datum {
        let (word, range) = (self.wrapping(expr, None), self.range(expr));
        let mut datum = match Interval::of(ty).contains(range) {
            true => Datum { range, ..Datum::exact(word, ty) },
            false => Datum::exact(self.bits_of_word(word, ty), ty),
        };
        let is_strict = expr.terms().iter().all(|(atom, _)| matches!(atom, Atom::Leaf(_)));
        datum.planes[FLAW] = self.any(self.flaws([expr])).map(|flaws| match is_strict {
            true => self.ins().band_imm(flaws, (POISON | UNKNOWN) as i64),
            // The flaw may be in an arm that is not chosen.
            false => {
                let unknown = self.constant(UNKNOWN as i64);
                self.ins().umin(flaws, unknown)
            }
        });
        datum
    }

    /// Checks the leaves of a condition, and gives a byte that is one if it holds.
    pub(super) fn truth(&mut self, cond: &Cond) -> Register {
        let mut exprs = Vec::new();
        cond.visit_exprs(&mut |expr| exprs.push(expr));
        self.require_leaves(exprs);
        self.holds(cond)
    }

    /// The value of an expression, which stops the code if a word cannot hold it.
    pub(super) fn exact(&mut self, expr: &Expr) -> Register {
        if Interval::of(Scalar::Index).contains(self.range(expr)) {
            return self.wrapping(expr, None);
        }
        let mut sum = self.fitting(expr.offset());
        for (atom, weight) in expr.terms() {
            let (atom, weight) = (self.atom(atom), self.fitting(*weight));
            let term = self.checked(|ins| ins.smul_overflow(atom, weight));
            sum = self.checked(|ins| ins.sadd_overflow(sum, term));
        }
        sum
    }

    /// The low bits of an expression plus `start`. Values are numbered from the outer loops in, so
    /// Cranelift can hoist the sums of the first terms.
    pub(super) fn wrapping(&mut self, expr: &Expr, start: Option<Register>) -> Register {
        let mut sum = start.unwrap_or_else(|| self.constant(0));
        let mut offset = expr.offset() as i64;
        for (atom, weight) in expr.terms() {
            let atom = match self.shifted {
                Some((value, first, distance)) if *atom == Atom::Leaf(value) => {
                    offset = offset.wrapping_add(distance.wrapping_mul(*weight as i64));
                    first
                }
                _ => self.atom(atom),
            };
            let term = self.ins().imul_imm(atom, *weight as i64);
            sum = self.ins().iadd(sum, term);
        }
        self.ins().iadd_imm(sum, offset)
    }

    /// The floor of a quotient by a positive divisor.
    pub(super) fn floor(&mut self, dividend: Register, divisor: Register) -> Register {
        // That of a negative dividend is the complement of that of its complement.
        let sign = self.ins().sshr_imm(dividend, 63);
        let magnitude = self.ins().bxor(dividend, sign);
        let quotient = self.ins().udiv(magnitude, divisor);
        self.ins().bxor(quotient, sign)
    }

    /// Whether a divisor is positive, and one to divide by that never traps.
    pub(super) fn safe_divisor(&mut self, divisor: Register) -> (Register, Register) {
        let is_positive = self.ins().icmp_imm(IntCC::SignedGreaterThan, divisor, 0);
        let one = self.constant(1);
        (is_positive, self.ins().select(is_positive, divisor, one))
    }

    fn holds(&mut self, cond: &Cond) -> Register {
        if let Some(truth) = cond.range(&|leaf| self.values[&leaf].range).only_value() {
            return self.ins().iconst(I8, i64::from(truth != 0));
        }
        let (expr, test) = match cond {
            Cond::NonNegative(expr) => (expr, IntCC::SignedGreaterThanOrEqual),
            Cond::Zero(expr) => (expr, IntCC::Equal),
            Cond::All(parts) | Cond::Any(parts) => {
                let parts = Vec::from_iter(parts.iter().map(|part| self.holds(part)));
                let join = |left, right| match cond {
                    Cond::All(_) => self.ins().band(left, right),
                    _ => self.ins().bor(left, right),
                };
                return parts.into_iter().reduce(join).expect("without parts it is constant");
            }
        };
        // Each side of a comparison of two words fits one, though their difference may not.
        let (left, right) = expr.sides();
        let (left, right) = (self.exact(&left), self.exact(&right));
        self.ins().icmp(test, left, right)
    }

    fn atom(&mut self, atom: &Atom) -> Register {
        match atom {
            Atom::Leaf(leaf) => self.values[leaf].bits(),
            Atom::Product(factors) => {
                let fits = Interval::of(Scalar::Index).contains(self.range(&atom.clone().into()));
                let factors = Vec::from_iter(factors.iter().map(|factor| self.atom(factor)));
                let times = |left, right| match fits {
                    true => self.ins().imul(left, right),
                    false => self.checked(|ins| ins.smul_overflow(left, right)),
                };
                factors.into_iter().reduce(times).expect("there are factors")
            }
            Atom::Floor(quotient) => {
                let (dividend, divisor) = (self.exact(&quotient.0), self.exact(&quotient.1));
                let (is_positive, divisor) = self.safe_divisor(divisor);
                let (floor, zero) = (self.floor(dividend, divisor), self.constant(0));
                self.ins().select(is_positive, floor, zero)
            }
            Atom::Min(options) => {
                let options = Vec::from_iter(options.iter().map(|option| self.exact(option)));
                options.into_iter().reduce(|a, b| self.ins().smin(a, b)).expect("there are options")
            }
            Atom::Select(choice) => {
                // An arm that is not chosen need not fit.
                let (holds, result) = (self.holds(&choice.0), self.builder.declare_var(I64));
                let [then, otherwise, after] = [(); 3].map(|()| self.builder.create_block());
                self.ins().brif(holds, then, &[], otherwise, &[]);
                for (start, arm) in [(then, &choice.1), (otherwise, &choice.2)] {
                    self.enter(start);
                    let value = self.exact(arm);
                    self.builder.def_var(result, value);
                    self.ins().jump(after, &[]);
                }
                self.enter(after);
                self.builder.use_var(result)
            }
        }
    }

    fn fitting(&mut self, number: i128) -> Register {
        if i64::try_from(number).is_err() {
            let always = self.constant(1);
            self.stop_if(always, Check::Representable);
        }
        self.constant(number as i64)
    }

    fn checked(&mut self, op: impl FnOnce(FuncInstBuilder) -> (Register, Register)) -> Register {
        let (result, overflows) = op(self.ins());
        self.stop_if(overflows, Check::Representable);
        result
    }
}
