//! The floats of 8 bits and fewer.
//!
//! Most lack an infinity, a NaN or a negative zero, so the laws of IEEE 754 do not hold for them.
//! The core language only moves them and converts them, and import does their arithmetic in `f32`.

use super::Rounding;
use std::fmt;

/// One of MLIR's formats.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SmallFloat(u8);

/// The name, the bits of the exponent and of the fraction, the bias, and what is no number.
struct Layout(&'static str, u32, u32, i32, Specials);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Specials {
    Ieee,
    /// The greatest magnitude is NaN.
    NanAtTop,
    NanForNegativeZero,
    None,
    /// Like `NanAtTop`, without a sign or a zero.
    Scale,
}

const LAYOUTS: [Layout; 11] = [
    Layout("f8E5M2", 5, 2, 15, Specials::Ieee),
    Layout("f8E4M3", 4, 3, 7, Specials::Ieee),
    Layout("f8E3M4", 3, 4, 3, Specials::Ieee),
    Layout("f8E4M3FN", 4, 3, 7, Specials::NanAtTop),
    Layout("f8E5M2FNUZ", 5, 2, 16, Specials::NanForNegativeZero),
    Layout("f8E4M3FNUZ", 4, 3, 8, Specials::NanForNegativeZero),
    Layout("f8E4M3B11FNUZ", 4, 3, 11, Specials::NanForNegativeZero),
    Layout("f6E2M3FN", 2, 3, 1, Specials::None),
    Layout("f6E3M2FN", 3, 2, 3, Specials::None),
    Layout("f4E2M1FN", 2, 1, 1, Specials::None),
    Layout("f8E8M0FNU", 8, 0, 127, Specials::Scale),
];

impl SmallFloat {
    pub fn all() -> impl Iterator<Item = SmallFloat> {
        (0..LAYOUTS.len() as u8).map(SmallFloat)
    }

    pub fn named(name: &str) -> Option<SmallFloat> {
        SmallFloat::all().find(|format| format.layout().0 == name)
    }

    pub fn width(self) -> u32 {
        self.top().count_ones() + u32::from(!self.is_scale())
    }

    pub fn precision(self) -> u32 {
        self.layout().2 + 1
    }

    /// Whether it has only powers of two.
    pub fn is_scale(self) -> bool {
        self.specials() == Specials::Scale
    }

    /// The least positive number that is normal.
    pub fn least_normal(self) -> f64 {
        self.number(u64::from(!self.is_scale()) << self.layout().2)
    }

    /// Infinity, if it has one, and else its greatest number.
    pub fn greatest(self) -> f64 {
        if self.specials() == Specials::Ieee { f64::INFINITY } else { self.number(self.last()) }
    }

    pub fn has_nan(self) -> bool {
        self.specials() != Specials::None
    }

    pub fn has_signed_nans(self) -> bool {
        matches!(self.specials(), Specials::Ieee | Specials::NanAtTop)
    }

    pub fn widen(self, bits: u64) -> f64 {
        let (magnitude, is_negative) = (bits & self.top(), bits > self.top());
        let size = match self.specials() {
            Specials::NanForNegativeZero if is_negative && magnitude == 0 => f64::NAN,
            Specials::Ieee if magnitude == self.last() + 1 => f64::INFINITY,
            _ if magnitude > self.last() => f64::NAN,
            _ => self.number(magnitude),
        };
        if is_negative { -size } else { size }
    }

    /// What is too large becomes an infinity, or else a NaN, or else the greatest number.
    pub fn narrow(self, value: f64, rounding: Rounding) -> u64 {
        let (size, is_negative, past) = (value.abs(), value.is_sign_negative(), self.last() + 1);
        if value.is_nan() {
            return match self.specials() {
                Specials::Ieee => past + (1 << (self.layout().2 - 1)),
                Specials::None => 0,
                _ => past,
            };
        }
        // The greatest magnitude that is not above it, bit by bit.
        let below = (0..8).rev().fold(0, |found, bit| match found | 1 << bit {
            next if next < past && self.number(next) <= size => next,
            _ => found,
        });
        let (low, high) = (self.number(below), self.number(below + 1));
        let half = (low + high) / 2.0;
        let rises = match rounding {
            _ if size <= low => false,
            _ if size.is_infinite() => true,
            Rounding::NearestEven => size > half || size == half && below % 2 == 1,
            Rounding::NearestAway => size >= half,
            Rounding::Down => is_negative,
            Rounding::Up => !is_negative,
            Rounding::TowardZero => false,
        };
        let magnitude = below + u64::from(rises && (below + 1 < past || self.has_nan()));
        let has_sign = match self.specials() {
            Specials::NanForNegativeZero => magnitude > 0,
            specials => specials != Specials::Scale,
        };
        magnitude | if is_negative && has_sign { self.top() + 1 } else { 0 }
    }

    fn layout(self) -> &'static Layout {
        &LAYOUTS[usize::from(self.0)]
    }

    fn specials(self) -> Specials {
        self.layout().4
    }

    /// All the bits but the sign.
    fn top(self) -> u64 {
        let Layout(_, exponent, fraction, ..) = self.layout();
        (1 << (exponent + fraction)) - 1
    }

    /// The magnitude of the greatest finite number.
    fn last(self) -> u64 {
        match self.specials() {
            Specials::Ieee => self.top() - (1 << self.layout().2),
            Specials::NanAtTop | Specials::Scale => self.top() - 1,
            Specials::NanForNegativeZero | Specials::None => self.top(),
        }
    }

    /// The value that a magnitude would have if all were numbers.
    fn number(self, magnitude: u64) -> f64 {
        let &Layout(_, _, digits, bias, _) = self.layout();
        let exponent = (magnitude >> digits).max(u64::from(!self.is_scale()));
        let significand = magnitude + (1 << digits) - (exponent << digits);
        significand as f64 * 2f64.powi(exponent as i32 - bias - digits as i32)
    }
}

impl fmt::Debug for SmallFloat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.layout().0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Rounding::*;
    use rustc_apfloat::{Float, FloatConvert, Round, ieee};

    #[test]
    fn each_number_converts_back_to_itself() {
        for format in SmallFloat::all() {
            for bits in (0..1 << format.width()).filter(|bits| !format.widen(*bits).is_nan()) {
                for rounding in [NearestEven, NearestAway, Down, Up, TowardZero] {
                    assert_eq!(format.narrow(format.widen(bits), rounding), bits, "{format:?}");
                }
            }
        }
    }

    #[test]
    fn each_half_is_rounded_as_apfloat_rounds_it() {
        fn compare<Soft: Float>(name: &str)
        where
            ieee::Half: FloatConvert<Soft>,
        {
            let format = SmallFloat::named(name).unwrap();
            let modes = [
                (NearestEven, Round::NearestTiesToEven),
                (NearestAway, Round::NearestTiesToAway),
                (Down, Round::TowardNegative),
                (Up, Round::TowardPositive),
            ];
            let halves = (0..1 << 16).map(ieee::Half::from_bits).filter(|half| !half.is_nan());
            for (half, (rounding, round)) in itertools::iproduct!(halves, modes) {
                // The crate's overflow in a format without infinities ignores the sign.
                if half.is_negative() && matches!(rounding, Down | Up) && name.ends_with("FN") {
                    continue;
                }
                let value = crate::ir::Bits::from(half.to_bits() as u64);
                let value = value.to_f64(crate::ir::FloatFormat::F16);
                let soft: Soft = half.convert_r(round, &mut false).value;
                let found = format.narrow(value, rounding);
                let are_nan = soft.is_nan() && format.widen(found).is_nan();
                assert!(are_nan || u128::from(found) == soft.to_bits(), "{value}");
            }
        }
        compare::<ieee::Float8E5M2>("f8E5M2");
        compare::<ieee::Float8E4M3FN>("f8E4M3FN");
    }
}
