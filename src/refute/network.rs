//! Fills buffers so that a deep network stays alive: its values neither overflow, nor vanish behind
//! an activation, nor drown in the slack of an approximate function.
//!
//! The first buffer is taken for the data. Any other is a weight, or with one long axis a bias or
//! a statistic. All have patterns of one short period. So a long sum has as few distinct terms as
//! a short one, and a fault is not averaged away.

use super::input::{Filling, Input, Slot};
use crate::ir::{Bits, FloatFormat, Scalar};
use rand::{Rng, rngs::SmallRng};

/// One way to fill the buffers.
#[derive(Clone, Copy)]
pub struct Recipe {
    /// That of each dynamic axis and integer argument. Some reach past the usual tiles.
    pub size: i64,
    /// A prime, so that no size hides a shifted subscript.
    period: usize,
    /// Without negative values no sum is near zero, where a comparison would depend on slack.
    pub is_signed: bool,
    /// That of the data, and what each weight multiplies it by.
    magnitude: f64,
    gain: f64,
}

pub const RECIPES: [Recipe; 6] = [
    Recipe { size: 2, period: 11, is_signed: true, magnitude: 1.0, gain: 1.0 },
    Recipe { size: 19, period: 13, is_signed: false, magnitude: 1.0, gain: 1.0 },
    Recipe { size: 2, period: 5, is_signed: true, magnitude: 1.0, gain: 2.0 },
    Recipe { size: 67, period: 23, is_signed: true, magnitude: 0.03, gain: 1.0 },
    Recipe { size: 2, period: 3, is_signed: true, magnitude: 2.0, gain: 1.0 },
    Recipe { size: 2, period: 31, is_signed: true, magnitude: 1.0, gain: 0.3 },
];

impl Recipe {
    pub fn fill(
        self,
        is_first: bool,
        shape: &[i64],
        format: FloatFormat,
        chance: &mut SmallRng,
    ) -> Filling {
        let long = Vec::from_iter(shape.iter().filter(|&&size| size > 1).map(|&size| size as f64));
        let period = self.period as f64;
        let (is_signed, scale) = match fan_in(&long) {
            _ if is_first => (self.is_signed, self.magnitude),
            // A variance must be positive.
            None => (false, 1.0),
            // Terms of either sign cancel within one period, and then each period adds the same.
            Some(terms) if self.is_signed => (true, self.gain * terms.min(period).sqrt() / terms),
            Some(terms) => (false, self.gain / terms),
        };
        let mut values = Vec::from_iter((0..self.period).map(|_| chance.random_range(0.25..1.75)));
        if is_signed {
            let mean = values.iter().sum::<f64>() / period;
            let spread = (values.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / period).sqrt();
            values.iter_mut().for_each(|value| *value = (*value - mean) / spread);
        }
        // Two digits are easier to read.
        let short = |value: f64| format!("{:.1e}", value * scale).parse().expect("it is a number");
        Filling::of(values.into_iter().map(|value| Bits::from_f64(short(value), format)))
    }
}

/// The input with one buffer of floats so large that it takes nearly all the bits of each sum that it
/// goes into. Later layers hide many a fault only as long as nothing is rounded away or overflows.
///
/// It also gets a period of its own. With one period for all, a row has the values of a column.
pub fn amplified(input: &Input, slot: usize, slots: &[Slot]) -> Option<Input> {
    let Scalar::Float(format) = slots[slot].ty.element()? else { return None };
    let factor = 2f64.powi(format.precision() as i32 - 1);
    let pattern = input.filling(slot)?.pattern.iter().take(7);
    let filling =
        Filling::of(pattern.map(|bits| Bits::from_f64(bits.to_f64(format) * factor, format)));
    let mut input = input.clone();
    input.refill(slot, filling);
    Some(input)
}

/// A guess at how many cells of a weight go into one sum. Its outputs are the first or the last axis.
fn fan_in(sizes: &[f64]) -> Option<f64> {
    match sizes {
        [] | [_] => None,
        [rows, columns] => Some((rows * columns).sqrt()),
        [first, .., last] => Some(sizes.iter().product::<f64>() / first.max(*last)),
    }
}
