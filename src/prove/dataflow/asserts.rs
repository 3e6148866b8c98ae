//! Shows that both programs stop at an assert on the same inputs, in whatever order they make them.
//!
//! Each step is total, so both can be thought to run to their ends, with no event on the way. The
//! target is defined up to there without the help of any assert. So it is enough that some assert
//! fails in the one exactly if some assert fails in the other: affine ones for the same parameters,
//! and each of the others together with one that has the same condition.

use super::{DeadEnd, Traced, compare::Comparison, model::Check};
use crate::{
    prove::prover::Gap,
    reason::{Construct, Reason},
    solver::isl::Relation,
};

impl Comparison<'_> {
    pub fn stop_alike(&mut self) -> Traced {
        let [source, target] = self.flows.each_ref().map(|flow| flow.model);
        // For each assert of each side, the parameters at which it alone may fail.
        let mut lone: [Vec<(&Check, Relation)>; 2] = Default::default();
        let mut certain = [self.space.nothing()?, self.space.nothing()?];
        let mut unmatched = Vec::new();
        for (side, model) in [source, target].into_iter().enumerate() {
            for assert in &model.asserts {
                if let Some(violations) = self.violations(side, assert)? {
                    certain[side] = certain[side].or(&violations.parameters()?)?;
                    lone[side].push((assert, violations));
                } else if side == 0 {
                    unmatched.push((assert, self.flows[0].domain(&self.prover.arena, assert.id)?));
                } else {
                    let held = source.checks.iter().filter(|check| check.stops.most == 0);
                    let mut matched = |rival: &Check, relation: &Relation| {
                        let open = unmatched.iter_mut().find(|(it, _)| std::ptr::eq(*it, rival));
                        open.into_iter().try_for_each(|(_, open)| {
                            *open = open.minus(&relation.domain()?)?;
                            Ok(())
                        })
                    };
                    let rivals = source.asserts.iter().chain(held);
                    let open = self.unmatched_iterations(assert, rivals, &mut matched)?;
                    lone[1].extend(open.map(|open| (assert, open)));
                }
            }
        }
        lone[0].extend(unmatched);
        for (side, asserts) in lone.into_iter().enumerate() {
            for (assert, open) in asserts {
                if let Some(failing) =
                    self.unexcused(&open.parameters()?.minus(&certain[1 - side])?)?
                {
                    let statement = &self.flows[side].model.statements[assert.id];
                    let origin = statement.origin.as_ref().expect("an assert has an origin");
                    let reason = Reason::NoCounterpart(Construct::Exit(origin.op.clone()));
                    return Err(DeadEnd::Mismatch(Gap::at(reason, origin), Some(failing)));
                }
            }
        }
        Ok(())
    }
}
