//! Makes a witness small and plain. Each change is kept only if the programs still differ.

use super::{
    input::{Callee, Filling, Given, Input, Point, Writes, number},
    trial::{Bench, Trial},
    witness::{Means, Witness},
};
use crate::ir::{Bits, Scalar};
use itertools::Itertools;
use num_traits::ToPrimitive;

/// Shrinking may take this many steps, and a few times those of the witness up to a limit.
const STEPS: u64 = 100_000;
const WITNESS_RUNS: u64 = 6;
const STEP_LIMIT: u64 = 8_000_000;
/// A step of a compiled run takes longer.
const COMPILED_STEP_LIMIT: u64 = 2_000_000;
/// The most cells that are listed one by one instead of following a pattern.
const CELL_LIMIT: usize = 48;

struct Shrinker<'a, 'b> {
    bench: &'b mut Bench<'a>,
    best: Witness<'a>,
    /// The limit on `bench.spent`.
    end: u64,
}

pub fn shrink<'a>(bench: &mut Bench<'a>, witness: Witness<'a>) -> Witness<'a> {
    let is_compiled = matches!(witness.means, Means::Compiled(_));
    let limit = if is_compiled { COMPILED_STEP_LIMIT } else { STEP_LIMIT };
    let end = bench.spent + STEPS + limit.min(WITNESS_RUNS * witness.steps);
    let mut shrinker = Shrinker { bench, best: witness, end };
    shrinker.attempt(|input| input.alias = None);
    shrinker.attempt(|input| input.callee.last = None);
    shrinker.arguments();
    // One size may hold another up.
    (0..2).for_each(|_| shrinker.sizes());
    // The patterns for a network are short already. Plainer ones would make its layers look alike.
    if !is_compiled {
        shrinker.contents();
    }
    for writes in [Writes::Passed, Writes::Nothing] {
        shrinker.attempt(|input| input.callee.writes = input.callee.writes.min(writes));
    }
    shrinker.attempt(|input| input.callee = Callee { answer: 0, ..input.callee });
    let mut witness = shrinker.best;
    witness.input.drop_stray_cells();
    witness
}

impl Shrinker<'_, '_> {
    /// Whether the input is a witness after the change.
    fn attempt(&mut self, change: impl FnOnce(&mut Input)) -> bool {
        let mut input = self.best.input.clone();
        change(&mut input);
        if input == self.best.input {
            return true;
        }
        if self.bench.spent + self.best.steps >= self.end {
            return false;
        }
        match self.bench.retry(input, &self.best) {
            Trial::Differs(witness) if witness.flaws <= self.best.flaws => self.best = *witness,
            _ => return false,
        }
        true
    }

    /// Moves a number toward zero.
    fn minimize(&mut self, current: i128, set: impl Fn(&mut Input, i128)) {
        let mut works = |value| self.attempt(|input| set(input, value));
        let (sign, mut high) = (current.signum(), current.abs());
        let mut small = [0, 1, -1, 2, -2, 3].into_iter().filter(|&value| value >= 0 || sign < 0);
        if small.any(&mut works) {
            return;
        }
        // Unless its neighbor works too, the number is a threshold or stands alone.
        if high < 4 || !works(sign * (high - 1)) {
            return;
        }
        let mut low = 2;
        high -= 1;
        while high - low > 1 {
            // Squaring comes before halving, since small runs are cheap.
            let middle = (low + (high - low) / 2).min(low.saturating_mul(low));
            *(if works(sign * middle) { &mut high } else { &mut low }) = middle;
        }
    }

    fn scalar(&mut self, bits: &Bits, ty: Scalar, set: impl Fn(&mut Input, Bits)) {
        let Scalar::Float(format) = ty else {
            let current = bits.signed(ty).to_i128().unwrap_or(i128::MAX).max(-i128::MAX);
            return self.minimize(current, |input, value| set(input, Bits::wrap(value, ty)));
        };
        let value = bits.to_f64(format);
        let rounded = [0, 1, 3].map(|digits| format!("{value:.digits$e}").parse().unwrap_or(value));
        let mut plain = [1.0, 0.0, 2.0, -1.0, 3.0, 0.5, 0.1].into_iter().chain(rounded);
        plain.any(|plain| self.attempt(|input| set(input, Bits::from_f64(plain, format))));
    }

    fn arguments(&mut self) {
        // Integers come first, because they decide what the later attempts cost.
        let slots = self.bench.stage.slots.iter().enumerate();
        let scalars = slots.filter_map(|(slot, described)| Some((slot, described.ty.scalar()?)));
        let (floats, integers): (Vec<_>, Vec<_>) = scalars.partition(|(_, ty)| ty.is_float());
        let mut before = None;
        while before.replace(self.best.input.clone()).as_ref() != Some(&self.best.input) {
            integers.iter().for_each(|&(slot, ty)| self.argument(slot, ty));
        }
        floats.into_iter().for_each(|(slot, ty)| self.argument(slot, ty));
    }

    fn argument(&mut self, slot: usize, ty: Scalar) {
        if let Given::Scalar(bits) = self.best.input.given[slot].clone() {
            self.scalar(&bits, ty, |input, bits| input.given[slot] = Given::Scalar(bits));
        }
    }

    /// Axes of one size may have to stay equal, so they shrink together.
    fn sizes(&mut self) {
        let sizes = self.best.input.sizes(&self.bench.stage.slots);
        for size in sizes.iter().map(|&(.., size)| size).sorted().rev().dedup() {
            self.minimize(size.into(), |input, smaller| {
                let axes = sizes.iter().filter(|&&(.., other)| other == size);
                axes.for_each(|&(slot, axis, _)| input.resize(slot, axis, smaller as i64));
            });
        }
    }

    fn contents(&mut self) {
        let slots = self.bench.stage.slots.iter().enumerate();
        let buffers =
            slots.filter_map(|(slot, described)| Some((slot, described.ty.buffer()?.element)));
        let buffers = buffers.collect_vec();
        let plain = |values: &[i64], ty| Filling::of(values.iter().map(|&value| number(value, ty)));
        let counting = [1, 2, 3, 4, 5, 6, 7];
        for values in [&[1][..], &counting] {
            let all = |input: &mut Input| {
                buffers.iter().for_each(|&(slot, ty)| input.refill(slot, plain(values, ty)))
            };
            if self.attempt(all) {
                break;
            }
        }
        for &(slot, ty) in &buffers {
            let mut fillings = [&[1][..], &[0], &[2], &counting].into_iter();
            fillings.any(|values| self.attempt(|input| input.refill(slot, plain(values, ty))));
        }
        self.list_cells(&buffers);
    }

    /// Replaces patterns by the few cells that were read, and makes those plain.
    fn list_cells(&mut self, buffers: &[(usize, Scalar)]) {
        let varies = |filling: &Filling| filling.pattern.len() > 1 || !filling.cells.is_empty();
        let varied =
            buffers.iter().filter(|(slot, _)| self.best.input.filling(*slot).is_some_and(varies));
        let varied = varied.collect_vec();
        if varied.is_empty()
            || !matches!(self.best.means, Means::Interpreted)
            || self.bench.spent >= self.end
        {
            return;
        }
        let Some((_, traces)) = self.bench.trace(&self.best) else { return };
        for &(slot, ty) in varied {
            let reads = traces.iter().flat_map(|trace| &trace.reads);
            let read = reads.filter(|(other, _)| *other == slot).map(|(_, point)| point);
            let wrong = self.best.violation.cell().filter(|at| self.best.input.contains(slot, at));
            let points: Vec<Point> =
                read.chain(&wrong).unique().take(CELL_LIMIT + 1).cloned().collect();
            let old = self.best.input.filling(slot).expect("a buffer").clone();
            let cells = points.iter().map(|point| (point.clone(), old.at(point))).collect();
            let listed = Filling { cells, ..Filling::of([number(1, ty)]) };
            if points.len() > CELL_LIMIT || !self.attempt(|input| input.refill(slot, listed)) {
                continue;
            }
            for point in points {
                self.scalar(&old.at(&point), ty, |input, bits| {
                    input.set_cell(slot, point.clone(), bits)
                });
            }
        }
    }
}
