//! `f16` and `bf16` by way of `f32`. It has more than twice their digits, so a sum, a product, a
//! quotient or a root that is rounded twice is the same as if it were rounded once.

use super::*;
use cranelift_codegen::ir::condcodes::FloatCC;

const SINGLE: Scalar = Scalar::Float(FloatFormat::F32);
const SIGN: i64 = 1 << 15;

/// The format, if it is one of the two.
pub fn half(ty: Scalar) -> Option<FloatFormat> {
    match ty {
        Scalar::Float(format @ (FloatFormat::F16 | FloatFormat::BF16)) => Some(format),
        _ => None,
    }
}

/// The least normal number of a format, and the greatest.
pub fn normal_range(format: FloatFormat) -> [f64; 2] {
    let digits = format.precision() - 1;
    let infinity = Bits::from_f64(f64::INFINITY, format).to_u64().expect("it is a float");
    [1 << digits, infinity - 1].map(|bits| Bits::from(bits).to_f64(format))
}

/// How many more digits `f32` has, and by how much its exponent's bias is larger.
fn distance(format: FloatFormat) -> (i64, i64) {
    let digits = i64::from(FloatFormat::F32.precision() - format.precision());
    (digits, if format == FloatFormat::F16 { 127 - 15 } else { 0 })
}

impl Translator<'_, '_> {
    /// Any other scalar stays as it is. An infinity or a NaN is `unusual`.
    pub(super) fn widen(&mut self, datum: Datum, unusual: &mut Vec<Register>) -> Datum {
        let Some(format) = half(datum.ty) else { return datum };
        let (digits, bias) = distance(format);
        let [sign, magnitude] =
            [SIGN, SIGN - 1].map(|mask| self.ins().band_imm(datum.bits(), mask));
        let infinity = SIGN - (1 << (format.precision() - 1));
        unusual.push(self.ins().icmp_imm(IntCC::SignedGreaterThanOrEqual, magnitude, infinity));
        let [sign, magnitude] =
            [(sign, 16), (magnitude, digits)].map(|(it, by)| self.ins().ishl_imm(it, by));
        let word = self.ins().bor(sign, magnitude);
        // Unlike a sum of exponents, the product is right for zero and subnormal numbers too.
        let (small, scale) =
            (self.bits_of_word(word, SINGLE), self.ins().f32const(2f32.powi(bias as i32)));
        let mut wide = Datum { ty: SINGLE, ..datum };
        wide.planes[BITS] = Some(self.ins().fmul(small, scale));
        wide
    }

    /// Rounds an `f32` to nearest even. A result that is neither zero nor normal is `unusual`.
    pub(super) fn narrow(
        &mut self,
        single: Register,
        format: FloatFormat,
        unusual: &mut Vec<Register>,
    ) -> Register {
        let (digits, bias) = distance(format);
        let [least, greatest] = normal_range(format).map(|end| self.ins().f32const(end as f32));
        let (size, zero) = (self.ins().fabs(single), self.ins().f32const(0.0));
        let [is_tiny, is_zero] = [(FloatCC::LessThan, least), (FloatCC::Equal, zero)]
            .map(|(test, bound)| self.ins().fcmp(test, size, bound));
        unusual.push(self.ins().bxor(is_tiny, is_zero));
        unusual.push(self.ins().fcmp(FloatCC::UnorderedOrGreaterThan, size, greatest));

        let [word, magnitude] = [single, size].map(|float| {
            let bits = self.ins().bitcast(I32, MemFlags::new(), float);
            self.ins().sextend(I64, bits)
        });
        let kept = self.ins().ushr_imm(magnitude, digits);
        let is_odd = self.ins().band_imm(kept, 1);
        let raised = self.ins().iadd_imm(magnitude, (1 << (digits - 1)) - 1 - (bias << 23));
        let raised = self.ins().iadd(raised, is_odd);
        let (rounded, zero) = (self.ins().sshr_imm(raised, digits), self.constant(0));
        let magnitude = self.ins().smax(rounded, zero);
        let sign = self.ins().sshr_imm(word, 16);
        let sign = self.ins().band_imm(sign, -SIGN);
        self.ins().bor(sign, magnitude)
    }
}
