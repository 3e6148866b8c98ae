//! Loops.

use super::{Datum, Frame, Held, Machine, Ran, Stop, Tuple, saturate};
use crate::ir::{Bits, Block, Flags, For, Kind, Op, Scalar, While};

/// An early iteration of a loop may cost this many times the average.
const FORECAST_MARGIN: u64 = 6;

impl<'a> Machine<'a, '_> {
    /// Runs the present loop as machine code, or else with `interpret`.
    pub fn any_loop(
        &mut self,
        frame: &mut Frame<'a>,
        interpret: impl FnOnce(&mut Self, &mut Frame<'a>) -> Ran<'a, Tuple<'a>>,
    ) -> Ran<'a, Tuple<'a>> {
        if self.nests.is_none() {
            return interpret(self, frame);
        }
        let (statement, is_layer) = (self.running(), self.iteration.is_empty());
        if is_layer {
            self.run.layers.begin();
        }
        let results = self.launch(frame, statement).unwrap_or_else(|| interpret(self, frame))?;
        if is_layer {
            self.run.layers.end(statement, &results);
        }
        Ok(results)
    }

    pub fn counted_loop(&mut self, frame: &mut Frame<'a>, counted: &'a For) -> Ran<'a, Tuple<'a>> {
        let [lower, upper, step] = frame.bounds(counted)?;
        let mut carried = frame.get_all(&counted.initial);
        if counted.parallel {
            self.parallelism.enter();
        }
        let outer = self.repeats;
        // In a compiled run the first iteration pays for the code of all.
        let typical = if self.nests.is_some() { lower.saturating_add(step) } else { lower };
        let mut trips =
            u64::try_from(upper.saturating_sub(lower).max(0) / step).unwrap_or(u64::MAX);
        let mut induction = lower;
        while induction < upper {
            self.repeats = outer.saturating_mul(trips.max(1));
            let start = self.meter.used();
            carried = self.iterate(frame, counted, induction, carried)?;
            trips = trips.saturating_sub(1);
            // The source must run to its end, so there is no use in going on if that is far off.
            if induction == typical && self.expected.is_none() {
                let (used, left) = (self.meter.used(), self.meter.left());
                let forecast = (used - start).saturating_mul(trips).saturating_mul(outer);
                if forecast / FORECAST_MARGIN > used + left {
                    return Err(Stop::Exhausted);
                }
            }
            induction = induction.saturating_add(step);
        }
        self.repeats = outer;
        if counted.parallel {
            self.parallelism.leave();
        }
        Ok(carried)
    }

    fn iterate(
        &mut self,
        frame: &mut Frame<'a>,
        counted: &'a For,
        induction: i128,
        carried: Tuple<'a>,
    ) -> Ran<'a, Tuple<'a>> {
        let body = &counted.body;
        let bits = Bits::wrap(induction, Scalar::Index);
        frame.define(body.parameters[0], Held::Scalar(Datum::exact(bits)))?;
        frame.define_all(&body.parameters[1..], carried)?;
        self.iteration.push(saturate(induction));
        let mut next = self.block(frame, body)?;
        self.iteration.pop();
        if counted.parallel {
            self.parallelism.next_iteration();
            for (position, held) in next.iter_mut().enumerate() {
                *held = self.in_any_order(frame, body, position);
            }
        }
        Ok(next)
    }

    /// A carried value of a parallel loop, with the slack that the order of its iterations leaves.
    fn in_any_order(&mut self, frame: &Frame<'a>, body: &Block, position: usize) -> Held<'a> {
        use Op::*;
        let (parameter, yielded) = (body.parameters[1 + position], body.yields[position]);
        let (before, after) = (frame.get(parameter), frame.get(yielded));
        let ty = frame.function.type_of(yielded);
        let combiner = body.statements.iter().rfind(|s| s.results.contains(&yielded));
        let (op, flags) = match combiner.map(|statement| &statement.kind) {
            // An inner loop of one reduction has added its own slack.
            Some(Kind::For(inner)) if inner.parallel && inner.initial.contains(&parameter) => {
                return after.clone();
            }
            Some(Kind::Scalar { op, flags, operands }) if operands.contains(&parameter) => {
                (*op, *flags)
            }
            _ => return self.unknown(ty),
        };
        match (op, before, after, ty.scalar()) {
            // Whether a partial result overflows depends on the order.
            _ if flags.intersects(Flags::NSW | Flags::NUW) => self.unknown(ty),
            (AddF | MulF, Held::Scalar(old), Held::Scalar(new), Some(Scalar::Float(format))) => {
                Held::Scalar(new.clone().reordered(old, op, format))
            }
            (AddF | MulF, ..) => self.unknown(ty),
            _ if op.associates() || matches!(op, MinNumF | MaxNumF) => after.clone(),
            _ => self.unknown(ty),
        }
    }

    pub fn open_loop(&mut self, frame: &mut Frame<'a>, open: &'a While) -> Ran<'a, Tuple<'a>> {
        let mut carried = frame.get_all(&open.initial);
        // A state that comes back will come back for ever. Saving it at each power of two finds a
        // cycle of any length.
        let mut saved = (self.changes, carried.clone());
        for round in 0.. {
            self.iteration.push(round);
            frame.define_all(&open.before.parameters, carried)?;
            carried = self.block(frame, &open.before)?;
            if !frame.holds(&open.cond)? {
                break;
            }
            frame.define_all(&open.after.parameters, carried)?;
            carried = self.block(frame, &open.after)?;
            self.iteration.pop();
            if saved.0 == self.changes && saved.1.iter().zip(&carried).all(|(a, b)| same(a, b)) {
                return Err(Stop::undefined("an endless loop without effects"));
            }
            if round.count_ones() <= 1 {
                saved = (self.changes, carried.clone());
            }
        }
        self.iteration.pop();
        Ok(carried)
    }
}

fn same<'a>(left: &Held<'a>, right: &Held<'a>) -> bool {
    match (left, right) {
        (Held::Scalar(left), Held::Scalar(right)) => {
            left.bits == right.bits && left.slack == right.slack
        }
        (Held::Buffer(left), Held::Buffer(right)) => left.is(right),
        _ => matches!((left, right), (Held::Opaque, Held::Opaque)),
    }
}
