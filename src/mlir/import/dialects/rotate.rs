//! An `scf.while` whose test is made by an `scf.if`, as `lift-cf-to-scf` writes loops.
//!
//! One arm of the branch always goes on and the other always leaves. So the branch's condition is
//! the loop's, the one arm is the start of its body, and the other runs after it.

use super::prelude::*;

/// The first region of such a loop.
pub struct Rotation<'a> {
    /// The ops before the branch, and those between it and the terminator.
    head: Vec<Operation<'a>>,
    tail: Vec<Operation<'a>>,
    branch: Operation<'a>,
    terminator: Operation<'a>,
    /// Whether the loop goes on when the branch's condition holds.
    stays: bool,
}

impl<'a> Rotation<'a> {
    pub fn of(op: Operation<'a>) -> Option<Self> {
        let mut head = Vec::from_iter(op.region(0).entry()?.operations());
        let terminator = head.pop()?;
        let tail = head.split_off(head.iter().rposition(|op| op.regions().len() > 0)? + 1);
        let branch = head.pop().filter(|op| op.is("scf.if"))?;
        let test = terminator.operand(0);
        let narrowing = test.definition().filter(|op| op.is("arith.trunci") && is_plain(*op));
        let flag = narrowing.map_or(test, |op| op.operand(0));
        let position = branch.results().position(|result| result == flag)?;
        let low_bit = |arm: Region| {
            let constant = arm.entry()?.terminator()?.operand(position).definition()?;
            constant.is("arith.constant").then_some(())?;
            Some(constant.inherent("value")?.integer()? & 1 == 1)
        };
        let stays = low_bit(branch.region(0))?;
        (low_bit(branch.region(1))? != stays).then_some(())?;
        Some(Rotation { head, tail, branch, terminator, stays })
    }

    pub fn import(&self, this: &mut Importer, op: Operation) -> Imported {
        [self.branch, self.terminator].iter().try_for_each(|op| this.reading(*op, |_| Some(())))?;
        let (entry, initial) = (op.region(0).entry()?, this.operands(op));
        let (mut test, mut passed) = (None, Vec::<api::Value>::new());
        let before = this.block(&initial, |this, carried| {
            this.bind(entry.arguments(), carried);
            self.head.iter().try_for_each(|op| this.import_op(*op))?;
            test = Some(this.truth(this.operand(self.branch, 0)));
            passed.extend(entry.arguments().chain(self.head.iter().flat_map(|op| op.results())));
            passed.retain(|value| !this.known.integers.contains_key(&this.value(*value)));
            Some(passed.iter().map(|value| this.value(*value)).collect())
        })?;
        let cond = if self.stays { test? } else { !test? };
        let results = this.repeat(initial, before, cond, |this, parameters| {
            this.bind(passed.iter().copied(), parameters);
            let arguments = self.finish(this, self.stays)?;
            this.inline(op.region(1), &arguments)
        })?;
        this.bind(passed, &results);
        self.finish(this, !self.stays)
    }

    /// Imports one arm and the tail, and gives what the terminator passes on.
    fn finish(&self, this: &mut Importer, holds: bool) -> Imported {
        let results = with_stack(|| this.inline(self.branch.region(usize::from(!holds)), &[]))?;
        this.bind(self.branch.results(), &results);
        self.tail.iter().try_for_each(|op| this.import_op(*op))?;
        Some(this.operands(self.terminator).split_off(1))
    }
}

/// Whether a truncation has no flag that could make it poison.
fn is_plain(op: Operation) -> bool {
    op.inherent("overflowFlags").and_then(keyword).is_none_or(|flags| flags == "none")
}
