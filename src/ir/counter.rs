//! Finds the counter of a `while`, as lowering to branches leaves one of each counted loop.

use super::{Cond, Flags, IntPredicate, Kind, Op, Value, While};
use itertools::Itertools;

/// A carried value to which each round adds a step, for as long as it passes a test against a bound.
/// Nothing is known of the bound and the step, not even that they stay the same.
pub struct Counting {
    /// Among the carried values.
    pub position: usize,
    pub bound: Value,
    pub step: Value,
    /// `Slt`, `Sle` or `Ult`, with the counter on its left.
    pub predicate: IntPredicate,
    /// Those of the addition.
    pub flags: Flags,
}

impl While {
    pub fn counting(&self) -> Option<Counting> {
        use IntPredicate::*;
        let mut tested = Vec::new();
        self.cond.visit(&mut |value| tested.push(value));
        let test = tested.into_iter().exactly_one().ok()?;
        let Some(Kind::Scalar { op: Op::CmpI(predicate), operands, .. }) = self.definition(test)
        else {
            return None;
        };
        let exits = self.cond == !Cond::truth(test);
        let (counter, bound, predicate) = match (*predicate, exits) {
            _ if !exits && self.cond != Cond::truth(test) => return None,
            (Slt | Sle | Ult, false) => (operands[0], operands[1], *predicate),
            (Sgt, false) | (Sle, true) => (operands[1], operands[0], Slt),
            (Sge, true) => (operands[0], operands[1], Slt),
            (Sgt, true) => (operands[0], operands[1], Sle),
            _ => return None,
        };
        let position = self.before.parameters.iter().position(|p| *p == counter)?;
        let next = self.passed_as(self.after.yields[position]);
        let Some(Kind::Scalar { op: Op::Add, operands, flags }) = self.definition(next) else {
            return None;
        };
        let step = match [operands[0], operands[1]].map(|operand| self.passed_as(operand)) {
            [first, step] | [step, first] if first == counter => step,
            _ => return None,
        };
        Some(Counting { position, bound, step, predicate, flags: *flags })
    }

    /// Whether a value that the loop uses comes from outside it.
    pub fn is_invariant(&self, value: Value) -> bool {
        self.definition(value).is_none() && !self.before.parameters.contains(&value)
    }

    /// What defines a value, if a statement of the loop does.
    pub fn definition(&self, value: Value) -> Option<&Kind> {
        let mut statements = self.before.statements.iter().chain(&self.after.statements);
        statements
            .find(|statement| statement.results.contains(&value))
            .map(|statement| &statement.kind)
    }

    /// The value of `before` that a parameter of `after` receives, or else the value itself.
    fn passed_as(&self, value: Value) -> Value {
        self.after
            .parameters
            .iter()
            .position(|p| *p == value)
            .map_or(value, |at| self.before.yields[at])
    }
}
