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

/// Unrolls the loops that are small enough, and says whether there were any.
pub fn unroll(arena: &mut Arena, steps: &mut Vec<Step>) -> bool {
    unroll_within(arena, steps, &mut { MAX_TOTAL })
}

fn unroll_within(arena: &mut Arena, steps: &mut Vec<Step>, budget: &mut i128) -> bool {
    let mut changed = false;
    for mut step in std::mem::take(steps) {
        let small = step.as_loop().and_then(|counted| {
            let trips = counted.count().as_constant()?;
            let size = trips.checked_mul(size(&counted.body))?;
            (size <= MAX_STEPS.min(*budget)).then_some((counted, trips))
        });
        if let Some((counted, trips)) = small {
            *budget -= trips * (1 + walk(&counted.body).count() as i128);
            for trip in 0..trips {
                let mut copy =
                    counted.body_at(arena, counted.lower.clone() + counted.step.clone() * trip);
                with_stack(|| unroll_within(arena, &mut copy, budget));
                steps.extend(copy);
            }
            changed = true;
        } else {
            for block in step.blocks_mut() {
                changed |= with_stack(|| unroll_within(arena, block, budget));
            }
            steps.push(step);
        }
    }
    changed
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
