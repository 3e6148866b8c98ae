//! Names the kind of fault, by following a wrong value back to where the two runs part.

use super::words;
use crate::{
    ir::Kind,
    refute::{
        counterexample::Note,
        input::Slot,
        run::{Address, ExecutionId, Place, Trace},
    },
};
use itertools::Itertools;
use std::{
    cmp::Ordering::{Equal, Greater, Less},
    ops::ControlFlow::{self, Break, Continue},
};

const SOURCE: usize = 0;
const TARGET: usize = 1;

/// A step of the source and one of the target. A value that was there from the start has none.
type Steps = [Option<ExecutionId>; 2];

/// Either the answer, or an earlier pair of steps that differ.
type Clue = ControlFlow<Option<Note>, Steps>;

struct Runs<'a, 'r> {
    traces: &'r [Trace<'a>; 2],
    slots: &'r [Slot],
}

/// `steps` made the two values that differ.
pub fn find(traces: &[Trace; 2], mut steps: Steps, slots: &[Slot]) -> Option<Note> {
    let runs = Runs { traces, slots };
    if !traces.iter().all(Trace::is_complete) {
        return None;
    }
    if let Some(step) = steps[TARGET].filter(|&step| traces[TARGET][step].bits.is_none()) {
        return runs.poison(step);
    }
    if let Some(note) = runs.longer_chain(steps) {
        return Some(note);
    }
    // Each clue is earlier than the last on some side and later on neither, so this ends.
    loop {
        match runs.follow(steps) {
            Continue(earlier) => steps = earlier,
            Break(note) => return note,
        }
    }
}

impl Runs<'_, '_> {
    fn note(
        &self,
        side: usize,
        step: ExecutionId,
        text: impl FnOnce(&str) -> String,
    ) -> Option<Note> {
        let site = self.traces[side].site(step);
        Some(Note { text: text(&words::site(&site)), at: Some(site.statement.origin.clone()) })
    }

    fn kind(&self, side: usize, step: Option<ExecutionId>) -> Option<&Kind> {
        Some(&self.traces[side][step?].statement.kind)
    }

    fn poison(&self, mut step: ExecutionId) -> Option<Note> {
        let trace = &self.traces[TARGET];
        let is_poison = |&operand: &ExecutionId| trace[operand].bits.is_none();
        while let Some(earlier) = trace[step].operands.into_iter().flatten().find(is_poison) {
            step = earlier;
        }
        self.note(TARGET, step, |site| match (&trace[step].statement.kind, trace.access(step)) {
            (Kind::Load { .. }, Some((address, _))) => {
                let cell = words::address(address, self.slots);
                format!("a read of uninitialized memory: the target reads {cell} with {site}")
            }
            _ => format!("the poison comes from {site}"),
        })
    }

    /// One value is an earlier state of the other, which a loop went on to change.
    fn longer_chain(&self, steps: Steps) -> Option<Note> {
        let steps = [steps[SOURCE]?, steps[TARGET]?];
        [TARGET, SOURCE].into_iter().find_map(|side| {
            let (trace, last) = (&self.traces[side], steps[side]);
            let shorter = self.traces[1 - side][steps[1 - side]].expression;
            let continues =
                trace.ancestors(Some(last)).any(|step| trace[step].expression == shorter);
            let carried = trace.access(last).is_none() && !trace.site(last).iteration.is_empty();
            (continues && carried).then(|| self.unmatched(side, last))?
        })
    }

    fn unmatched(&self, side: usize, step: ExecutionId) -> Option<Note> {
        let looped = !self.traces[side].site(step).iteration.is_empty();
        let what = if looped { "iteration" } else { "store" };
        self.note(side, step, |site| match side {
            SOURCE => format!("a missing {what}: the target has nothing for {site}"),
            _ => format!("an extra {what}: the source has nothing for {site}"),
        })
    }

    fn follow(&self, steps: Steps) -> Clue {
        let kinds = [SOURCE, TARGET].map(|side| self.kind(side, steps[side]));
        let accesses = [SOURCE, TARGET].map(|side| self.traces[side].access(steps[side]?));
        let back = |side: usize| {
            let mut earlier = steps;
            earlier[side] = self.operand(steps, 0)[side];
            Continue(earlier)
        };
        let [stores, local] = [
            kinds.map(|kind| matches!(kind, Some(Kind::Store { .. }))),
            accesses.map(|access| matches!(access, Some(((Place::Local(..), _), _)))),
        ];
        match (kinds, accesses) {
            ([_, None], [Some((cell, seen)), _]) if stores[SOURCE] => {
                self.stores(cell, [seen + 1, 0])
            }
            ([None, _], [_, Some((cell, seen))]) if stores[TARGET] => {
                self.stores(cell, [0, seen + 1])
            }
            (_, [Some(left), Some(right)]) if stores == [true; 2] && left.0 == right.0 => {
                self.stores(left.0, [left.1 + 1, right.1 + 1])
            }
            // A buffer that one side alone has, such as a vector, only passes the value on.
            _ if local[SOURCE] != local[TARGET] => back(usize::from(local[TARGET])),
            (_, [Some(left), Some(right)]) if stores == [false; 2] => {
                self.loads(steps.map(|step| step.expect("a load")), [left, right])
            }
            (_, [Some(_), _]) if !stores[TARGET] => back(SOURCE),
            (_, [_, Some(_)]) => back(TARGET),
            ([Some(Kind::Scalar { op, .. }), Some(Kind::Scalar { op: other, .. })], _)
                if op == other =>
            {
                self.operands(steps)
            }
            _ => Break(self.other_op(steps)),
        }
    }

    /// What made an operand of the step on each side.
    fn operand(&self, steps: Steps, position: usize) -> Steps {
        [SOURCE, TARGET].map(|side| self.traces[side][steps[side]?].operands[position])
    }

    /// The first operands of one op that differ.
    fn operands(&self, steps: Steps) -> Clue {
        let pairs = (0..3).map(|at| self.operand(steps, at));
        let bits =
            |side: usize, step: Option<ExecutionId>| step.map(|step| &self.traces[side][step].bits);
        let pairs = pairs.filter(|pair| bits(SOURCE, pair[SOURCE]) != bits(TARGET, pair[TARGET]));
        match pairs.collect_vec()[..] {
            [] => Break(None),
            [[a, b], [c, d]]
                if bits(SOURCE, a) == bits(TARGET, d) && bits(SOURCE, c) == bits(TARGET, b) =>
            {
                let swapped = |site: &str| format!("the target swaps the operands of {site}");
                Break(steps[TARGET].and_then(|step| self.note(TARGET, step, swapped)))
            }
            [first, ..] => Continue(first),
        }
    }

    fn other_op(&self, steps: Steps) -> Option<Note> {
        let steps = [steps[SOURCE]?, steps[TARGET]?];
        let [expected, found] = [SOURCE, TARGET].map(|side| {
            let (step, site) =
                (&self.traces[side][steps[side]], self.traces[side].site(steps[side]));
            let value = words::value(step.bits.as_ref(), step.ty);
            format!("{value} from {}", words::site(&site))
        });
        let text = format!("the runs part where the target has {found}, and the source {expected}");
        self.note(TARGET, steps[TARGET], |_| text)
    }

    /// Two loads gave different values. Each comes with its cell and the stores to it so far.
    fn loads(
        &self,
        steps: [ExecutionId; 2],
        [(cell, expected), (other, found)]: [(&Address, usize); 2],
    ) -> Clue {
        let name = words::address(cell, self.slots);
        let stores = self.operand(steps.map(Some), 0);
        if cell.0 != other.0 && matches!(cell.0, Place::Local(..)) {
            return Continue(stores);
        }
        let read = words::address(other, self.slots);
        let note = |fault: &str, why: &str| {
            let text = |site: &str| format!("{fault}: the target reads {read} with {site}, {why}");
            Break(self.note(TARGET, steps[TARGET], text))
        };
        if cell != other {
            return note("a wrong cell", &format!("where the source reads {name}"));
        }
        let reordered = self.traces.iter().map(|trace| trace.history(cell).len()).all_equal();
        match found.cmp(&expected) {
            Less if reordered => note("a broken read-after-write order", "before it is written"),
            Greater if reordered => {
                note("a broken write-after-read order", "after it is overwritten")
            }
            _ => Continue(stores),
        }
    }

    /// A cell differs after each side made so many stores to it.
    fn stores(&self, cell: &Address, counts: [usize; 2]) -> Clue {
        let histories =
            [SOURCE, TARGET].map(|side| &self.traces[side].history(cell)[..counts[side]]);
        let values =
            |side: usize| histories[side].iter().map(move |&step| &self.traces[side][step].bits);
        let agreed = values(SOURCE).zip(values(TARGET)).take_while(|(a, b)| a == b).count();
        let last = histories.map(|history| history.last().copied());
        // A pass may keep a cell in a register, so fewer stores alone are no missing iteration.
        let work = |side: usize| {
            let ancestors = self.traces[side].ancestors(last[side]);
            ancestors
                .filter(|&step| matches!(self.kind(side, Some(step)), Some(Kind::Scalar { .. })))
                .count()
        };
        let longer = usize::from(counts[TARGET] > counts[SOURCE]);
        let stored = |steps| self.operand(steps, 0);
        match counts[SOURCE].cmp(&counts[TARGET]) {
            Equal if values(SOURCE).sorted().eq(values(TARGET).sorted()) => {
                let name = words::address(cell, self.slots);
                let fault = "a broken write-after-write order";
                let text =
                    |site: &str| format!("{fault}: the target writes {name} last with {site}");
                Break(last[TARGET].and_then(|step| self.note(TARGET, step, text)))
            }
            Equal => Continue(stored(histories.map(|history| history.get(agreed).copied()))),
            _ if agreed == counts[1 - longer] || work(longer) > work(1 - longer) => {
                Break(self.unmatched(longer, histories[longer][agreed]))
            }
            _ => Continue(stored(last)),
        }
    }
}
