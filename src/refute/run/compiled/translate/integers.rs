//! The instructions for ops on integers.

use super::{scalars::Inline, *};
use crate::ir::IntPredicate;

impl Translator<'_, '_> {
    pub(super) fn integer_op(
        &mut self,
        op: Op,
        flags: Flags,
        operands: &[Datum],
        ty: Scalar,
    ) -> Option<Inline> {
        use Op::*;
        let (left, right) = (operands[0], operands[operands.len() - 1]);
        let (a, b, mut unusual) = (left.bits(), right.bits(), Vec::new());
        let ranges = Vec::from_iter(operands.iter().map(|it| (it.range, it.ty)));
        let is_safe = Interval::of_safe_op(op, flags, &ranges, ty).is_some();
        let promises = !is_safe && !flags.is_empty();
        if promises && !matches!(op, Add | Sub | Mul) {
            return None;
        }
        let word = match op {
            Add | Sub | Mul if promises => {
                let (word, overflows) = match op {
                    Add => self.ins().sadd_overflow(a, b),
                    Sub => self.ins().ssub_overflow(a, b),
                    _ => self.ins().smul_overflow(a, b),
                };
                let kept = self.bits_of_word(word, ty);
                unusual.extend([overflows, self.ins().icmp(IntCC::NotEqual, kept, word)]);
                for number in [a, b, word].into_iter().filter(|_| flags.contains(Flags::NUW)) {
                    unusual.push(self.ins().icmp_imm(IntCC::SignedLessThan, number, 0));
                }
                word
            }
            Add => self.ins().iadd(a, b),
            Sub => self.ins().isub(a, b),
            Mul => self.ins().imul(a, b),
            And => self.ins().band(a, b),
            Or => self.ins().bor(a, b),
            Xor => self.ins().bxor(a, b),
            // Extension by the sign keeps the unsigned order too.
            MinS => self.ins().smin(a, b),
            MaxS => self.ins().smax(a, b),
            MinU => self.ins().umin(a, b),
            MaxU => self.ins().umax(a, b),
            CmpI(predicate) => {
                let holds = self.ins().icmp(condition(predicate), a, b);
                self.ins().bmask(I64, holds)
            }
            ExtS | Trunc | Bitcast => a,
            ExtU => self.unsigned(left),
            Shl | ShrS | ShrU => {
                if !Interval::new(0, ty.width() - 1).contains(right.range) {
                    let width = i64::from(ty.width());
                    unusual.push(self.ins().icmp_imm(IntCC::UnsignedGreaterThanOrEqual, b, width));
                }
                let unsigned = self.unsigned(left);
                match op {
                    Shl => self.ins().ishl(a, b),
                    ShrS => self.ins().sshr(a, b),
                    _ => self.ins().ushr(unsigned, b),
                }
            }
            DivS | DivU | RemS | RemU | FloorDivS | Mod => {
                let (is_positive, divisor) = self.safe_divisor(b);
                if right.range.low <= 0 {
                    unusual.push(self.ins().icmp_imm(IntCC::Equal, is_positive, 0));
                }
                self.divide(op, left, divisor)
            }
            _ => return None,
        };
        // A flawed divisor is undefined, and these ops may mask fresh bits off.
        let heeded = match op {
            And | Or | Shl | ShrS | ShrU | Trunc | ExtS | ExtU => operands,
            _ if op.divides() => &operands[1..],
            _ => &[],
        };
        for flaw in heeded.iter().filter_map(|operand| operand.planes[FLAW]) {
            unusual.push(self.ins().icmp_imm(IntCC::NotEqual, flaw, 0));
        }
        let may_wrap = matches!(op, Add | Sub | Mul) && !is_safe
            || matches!(op, Trunc | Shl | ShrU | DivU | RemU);
        let bits = if may_wrap { self.bits_of_word(word, ty) } else { word };
        let range = Interval::of_op(op, flags, &ranges, ty);
        Some(Inline { result: Datum { range, ..Datum::exact(bits, ty) }, unusual })
    }

    pub(super) fn unsigned(&mut self, integer: Datum) -> Register {
        self.ins().band_imm(integer.bits(), (u64::MAX >> (64 - integer.ty.width())) as i64)
    }

    /// The divisor is positive.
    fn divide(&mut self, op: Op, dividend: Datum, divisor: Register) -> Register {
        let (signed, unsigned) = (dividend.bits(), self.unsigned(dividend));
        match op {
            Op::DivS => self.ins().sdiv(signed, divisor),
            Op::RemS => self.ins().srem(signed, divisor),
            Op::DivU => self.ins().udiv(unsigned, divisor),
            Op::RemU => self.ins().urem(unsigned, divisor),
            Op::FloorDivS => self.floor(signed, divisor),
            _ => {
                let floor = self.floor(signed, divisor);
                let whole = self.ins().imul(floor, divisor);
                self.ins().isub(signed, whole)
            }
        }
    }
}

fn condition(predicate: IntPredicate) -> IntCC {
    match predicate {
        IntPredicate::Eq => IntCC::Equal,
        IntPredicate::Ne => IntCC::NotEqual,
        IntPredicate::Slt => IntCC::SignedLessThan,
        IntPredicate::Sle => IntCC::SignedLessThanOrEqual,
        IntPredicate::Sgt => IntCC::SignedGreaterThan,
        IntPredicate::Sge => IntCC::SignedGreaterThanOrEqual,
        IntPredicate::Ult => IntCC::UnsignedLessThan,
        IntPredicate::Ule => IntCC::UnsignedLessThanOrEqual,
        IntPredicate::Ugt => IntCC::UnsignedGreaterThan,
        IntPredicate::Uge => IntCC::UnsignedGreaterThanOrEqual,
    }
}
