//! The functions whose accuracy is open, from `libm` so that every machine agrees.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// Declares the functions from a table of their values at two floats.
macro_rules! functions {
    (|$a:ident, $b:ident| $($name:ident => $value:expr,)*) => {
        /// The math dialect's approximate functions. `FPowI` takes an integer exponent, and `IPowI`
        /// is on integers alone.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum MathFunction { $($name,)* }

        impl MathFunction {
            /// A function of one float ignores the second.
            pub(super) fn approximate(self, $a: f64, $b: f64) -> f64 {
                match self { $(Self::$name => $value,)* }
            }
        }
    };
}

functions! { |a, b|
    Acos => libm::acos(a),
    Acosh => libm::acosh(a),
    Asin => libm::asin(a),
    Asinh => libm::asinh(a),
    Atan => libm::atan(a),
    Atan2 => libm::atan2(a, b),
    Atanh => libm::atanh(a),
    Cbrt => libm::cbrt(a),
    Cos => libm::cos(a),
    Cosh => libm::cosh(a),
    Erf => libm::erf(a),
    Erfc => libm::erfc(a),
    Exp => libm::exp(a),
    Exp2 => libm::exp2(a),
    ExpM1 => libm::expm1(a),
    FPowI => unreachable!("see `integer_power`"),
    IPowI => unreachable!("it takes integers"),
    Log => libm::log(a),
    Log10 => libm::log10(a),
    Log1p => libm::log1p(a),
    Log2 => libm::log2(a),
    PowF => libm::pow(a, b),
    Rsqrt => 1.0 / a.sqrt(),
    Sin => libm::sin(a),
    Sinh => libm::sinh(a),
    Tan => libm::tan(a),
    Tanh => libm::tanh(a),
}

/// The sign is found apart, because a large exponent loses its parity as a float.
pub fn integer_power(base: f64, exponent: &BigInt) -> f64 {
    let magnitude = libm::pow(base.abs(), exponent.to_f64().expect("too large is infinite"));
    if exponent.bit(0) { magnitude.copysign(base) } else { magnitude }
}
