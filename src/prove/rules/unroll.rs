//! Unroll: a loop with a constant trip count is its iterations, one after the other.
//!
//! That is what a loop means, so there is no gate. It turns small vectors and tensors into scalars.

use crate::{
    limits::with_stack,
    prove::{
        arena::Arena,
        normal::{Step, walk},
    },
};

/// The most steps that unrolling may make of one loop, and of one program.
const MAX_STEPS: i128 = 1 << 13;
const MAX_TOTAL: i128 = 1 << 17;

/// How many times longer a pair may get for a quick attempt.
const MAX_GROWTH: i128 = 32;

/// Which loops are unrolled, if they are small enough.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loops {
    All,
    /// The nests that stand for one op each, such as those over the lanes of a vector. A pass that
    /// takes vectors apart leaves the other loops, so those still pair up.
    OfOneOp,
}

/// Unrolls loops, and says whether there were any.
pub fn unroll(arena: &mut Arena, steps: &mut Vec<Step>, loops: Loops) -> bool {
    unroll_within(arena, steps, loops, &mut { MAX_TOTAL })
}

/// Whether to unroll the [nests of one op](Loops::OfOneOp) changes a pair, and costs little.
pub fn has_few_lanes(pair: &[Vec<Step>; 2]) -> bool {
    let length = pair.iter().map(|steps| walk(steps).count() as i128).sum::<i128>();
    let lanes = pair.each_ref().map(|steps| lanes(steps));
    (1..=MAX_GROWTH * length).contains(&lanes.iter().sum())
        && lanes.iter().all(|it| *it <= MAX_TOTAL)
}

/// How many steps the small nests of one op come to.
fn lanes(steps: &[Step]) -> i128 {
    let of = |step: &Step| match is_one_op(step) {
        true => unrolled_size(step).unwrap_or(0),
        false => step.blocks().map(|block| with_stack(|| lanes(block))).sum(),
    };
    steps.iter().map(of).sum()
}

fn is_one_op(step: &Step) -> bool {
    step.as_loop().is_some() && step.walk().all(|inner| inner.origin.op == step.origin.op)
}

fn unroll_within(
    arena: &mut Arena,
    steps: &mut Vec<Step>,
    loops: Loops,
    budget: &mut i128,
) -> bool {
    let mut changed = false;
    for mut step in std::mem::take(steps) {
        let is_wanted = loops == Loops::All || is_one_op(&step);
        let is_small = is_wanted && unrolled_size(&step).is_some_and(|size| size <= *budget);
        if let Some(counted) = step.as_loop().filter(|_| is_small) {
            let trips = counted.count().as_constant().expect("it has a size");
            *budget -= trips * (1 + walk(&counted.body).count() as i128);
            for trip in 0..trips {
                let mut copy =
                    counted.body_at(arena, counted.lower.clone() + counted.step.clone() * trip);
                with_stack(|| unroll_within(arena, &mut copy, loops, budget));
                steps.extend(copy);
            }
            changed = true;
            continue;
        }
        for block in step.blocks_mut().filter(|_| loops == Loops::All || !is_wanted) {
            changed |= with_stack(|| unroll_within(arena, block, loops, budget));
        }
        steps.push(step);
    }
    changed
}

/// `None` unless the step is a loop that is small enough.
fn unrolled_size(step: &Step) -> Option<i128> {
    let counted = step.as_loop()?;
    counted
        .count()
        .as_constant()?
        .checked_mul(size(&counted.body))
        .filter(|size| *size <= MAX_STEPS)
}

/// About how long the steps are once unrolled.
fn size(steps: &[Step]) -> i128 {
    let size_of = |step: &Step| match step.as_loop() {
        Some(counted) => {
            counted.count().as_constant().unwrap_or(1).saturating_mul(size(&counted.body))
        }
        None => step.walk().count() as i128,
    };
    steps.iter().map(size_of).fold(1, i128::saturating_add)
}
