//! The bits of a float, and the ops that only cut and shift them.

use super::script::{Script, any, bitvector};
use crate::ir::{Bits, Rounding, Scalar};

/// The layout of an IEEE 754 float.
#[derive(Clone, Copy)]
pub struct Format {
    width: u32,
    /// With the hidden bit.
    precision: u32,
}

impl Format {
    pub fn of(ty: Scalar) -> Option<Format> {
        let Scalar::Float(format) = ty else { return None };
        ty.small().is_none().then(|| Format { width: ty.width(), precision: format.precision() })
    }

    pub fn is_nan(self, bits: &str) -> String {
        format!("(bvugt {} {})", self.magnitude(bits), self.ones_down_to(self.precision - 1))
    }

    /// The quiet NaN without a sign or a payload.
    pub fn nan(self) -> String {
        self.ones_down_to(self.precision - 2)
    }

    pub fn is_zero(self, bits: &Bits) -> bool {
        bits.to_u64().is_some_and(|bits| bits << (65 - self.width) == 0)
    }

    pub fn is_infinite(self, bits: &str) -> String {
        format!("(= {} {})", self.magnitude(bits), self.ones_down_to(self.precision - 1))
    }

    /// All bits set from below the sign down to `lowest`.
    fn ones_down_to(self, lowest: u32) -> String {
        bitvector((1u64 << (self.width - 1)) - (1 << lowest), self.width)
    }

    fn sign(self) -> String {
        bitvector(1u64 << (self.width - 1), self.width)
    }

    pub fn sign_bit(self, bits: &str) -> String {
        format!("((_ extract {0} {0}) {bits})", self.width - 1)
    }

    pub fn with_sign(self, sign_bit: &str, bits: &str) -> String {
        format!("(concat {sign_bit} ((_ extract {} 0) {bits}))", self.width - 2)
    }

    pub fn magnitude(self, bits: &str) -> String {
        self.with_sign("#b0", bits)
    }

    pub fn negated(self, bits: &str) -> String {
        self.with_sign(&format!("(bvnot {})", self.sign_bit(bits)), bits)
    }

    /// To an integral value. Z3's own `fp.roundToIntegral` is wrong for `bf16`.
    pub fn round(self, bits: &str, rounding: Rounding) -> String {
        let (digits, number) = (self.precision - 1, |value: u64| bitvector(value, self.width));
        let bias = self.bias();
        let (zero, magnitude) = (number(0), self.magnitude(bits));
        let (half, one) = (number((bias - 1) << digits), number(bias << digits));
        // The bits below the point, for a magnitude of at least one.
        let exponent =
            format!("(bvsub (bvlshr {magnitude} {}) {})", number(digits.into()), number(bias));
        let fraction = format!("(bvlshr {} {exponent})", number((1 << digits) - 1));
        let carry = self.carry(bits, bits, &fraction, rounding);
        // Whether a magnitude below one becomes one.
        let to_one = match rounding {
            Rounding::TowardZero => "false".into(),
            Rounding::Up => format!("(bvsgt {bits} {zero})"),
            Rounding::Down => format!("(bvugt {bits} {})", self.sign()),
            Rounding::NearestAway => format!("(bvuge {magnitude} {half})"),
            Rounding::NearestEven => format!("(bvugt {magnitude} {half})"),
        };
        let small = format!("(bvor (bvand {bits} {}) (ite {to_one} {one} {zero}))", self.sign());
        let large = format!("(bvand (bvadd {bits} {carry}) (bvnot {fraction}))");
        format!("(ite (bvult {magnitude} {one}) {small} {large})")
    }

    /// The low bits of the integer toward zero. Z3's own `fp.to_sbv` is wrong for narrow results.
    pub fn whole_part(self, bits: &str, width: u32) -> String {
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

    /// The same number in a wider format. Z3 is slow to see through its own conversion.
    pub fn widen(self, bits: &str, to: Format) -> String {
        let (digits, room) = (u64::from(self.precision - 1), u64::from(to.precision - 1));
        let number = |value: u64| bitvector(value, to.width);
        let magnitude =
            format!("((_ zero_extend {}) {})", to.width - self.width, self.magnitude(bits));
        // Moves the bit at `leading` to the lowest place of the exponent, and adds the rest of that.
        let placed = |leading: u64| {
            let exponent = to.bias() - self.bias() - (digits - leading);
            let shifted = format!("(bvshl {magnitude} {})", number(room - leading));
            format!("(bvadd {shifted} {})", number(exponent << room))
        };
        // Where both have one range, a subnormal stays one.
        let lowest = if to.bias() == self.bias() { digits } else { 0 };
        let start = if lowest == 0 { number(0) } else { placed(digits) };
        let finite = (lowest..=digits).fold(start, |below, leading| {
            let (least, placed) = (number(1 << leading), placed(leading));
            format!("(ite (bvuge {magnitude} {least}) {placed} {below})")
        });
        let infinity = to.ones_down_to(to.precision - 1);
        let wide = format!("(ite {} {infinity} {finite})", self.is_infinite(bits));
        to.with_sign(&self.sign_bit(bits), &wide)
    }

    /// A number in a narrower format.
    pub fn narrow(self, script: &mut Script, bits: &str, to: Format, rounding: Rounding) -> String {
        let (digits, kept_digits) = (u64::from(self.precision - 1), u64::from(to.precision - 1));
        let number = |value: u64| bitvector(value, self.width);
        let (zero, one, magnitude) = (number(0), number(1), self.magnitude(bits));
        let mut bind = |expression| script.bind(expression);
        let field = format!("(bvlshr {magnitude} {})", number(digits));
        let exponent = bind(format!("(ite (= {field} {zero}) {zero} (bvsub {field} {one}))"));
        let significand =
            bind(format!("(bvsub {magnitude} (bvshl {exponent} {}))", number(digits)));
        // Below the narrow format's least exponent, more digits are dropped instead.
        let least = number(self.bias() - to.bias());
        let tiny = format!("(bvult {exponent} {least})");
        let extra = format!("(ite {tiny} (bvsub {least} {exponent}) {zero})");
        let (dropped, all) =
            (format!("(bvadd {} {extra})", number(digits - kept_digits)), number(digits + 2));
        let dropped = bind(format!("(ite (bvult {dropped} {all}) {dropped} {all})"));
        let below = bind(format!("(bvsub (bvshl {one} {dropped}) {one})"));
        let carry = self.carry(bits, &significand, &below, rounding);
        let raised = format!("(bvshl (bvsub {exponent} {least}) {})", number(kept_digits));
        let base = format!("(ite {tiny} {zero} {raised})");
        let rounded =
            bind(format!("(bvadd {base} (bvlshr (bvadd {significand} {carry}) {dropped}))"));
        // A finite number that is rounded toward zero stays finite.
        let infinity = (1 << (to.width - 1)) - (1 << kept_digits);
        let stays = format!("(and (= {carry} {zero}) (not {}))", self.is_infinite(bits));
        let most = format!("(ite {stays} {} {})", number(infinity - 1), number(infinity));
        let overflows =
            any([format!("(bvuge {rounded} {})", number(infinity)), self.is_infinite(bits)]);
        to.with_sign(&self.sign_bit(bits), &format!("(ite {overflows} {most} {rounded})"))
    }

    /// What to add to `digits` so that cutting off the bits of `below` rounds them. The sign is
    /// that of `bits`.
    fn carry(self, bits: &str, digits: &str, below: &str, rounding: Rounding) -> String {
        let (zero, one) = (bitvector(0, self.width), bitvector(1, self.width));
        let under_half = format!("(bvlshr {below} {one})");
        let half = format!("(bvxor {below} {under_half})");
        match rounding {
            Rounding::TowardZero => zero,
            Rounding::Up => format!("(ite (bvslt {bits} {zero}) {zero} {below})"),
            Rounding::Down => format!("(ite (bvslt {bits} {zero}) {below} {zero})"),
            Rounding::NearestAway => half,
            Rounding::NearestEven => {
                let last = format!("(bvand {digits} (bvadd {below} {one}))");
                format!("(ite (= {last} {zero}) {under_half} {half})")
            }
        }
    }

    fn bias(self) -> u64 {
        (1 << (self.width - self.precision - 1)) - 1
    }

    /// Applies one of SMT-LIB's conversions to this format.
    pub fn convert(self, conversion: &str, arguments: &str) -> String {
        format!("((_ {conversion} {} {}) {arguments})", self.width - self.precision, self.precision)
    }

    pub fn float(self, bits: &str) -> String {
        self.convert("to_fp", bits)
    }
}
