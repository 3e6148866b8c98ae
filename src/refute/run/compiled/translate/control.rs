//! Loops, branches, requirements, and the count of the work.

use super::*;
use crate::ir::{Cond, Counting, Expr, For, IntPredicate, While};

/// A loop with at most this much work is counted as a whole, before it runs.
const UNCOUNTED_WORK: u64 = 1 << 16;
/// The host is told of the work, and looks at the clock, after this much.
const CHARGED_WORK: i64 = 1 << 20;
/// A loop that has at most so many statements once it is unrolled, such as a window, is unrolled.
const UNROLLED_STATEMENTS: i128 = 100;

/// The values that a loop carries.
struct Carried<'a> {
    parameters: &'a [Value],
    slots: Vec<Slot>,
}

/// What is known of the counter of a `while`.
struct Counter {
    position: usize,
    /// Its values at the test, and those that pass it.
    ranges: [Interval; 2],
    least_trips: u64,
}

impl<'a> Translator<'a, '_> {
    pub(super) fn counted_loop(&mut self, counted: &'a For) -> u64 {
        let bounds = [&counted.lower, &counted.upper, &counted.step];
        self.require_leaves(bounds);
        let [(lower, first), (upper, end), (step, strides)] = bounds.map(|bound| self.bound(bound));
        if strides.low <= 0 {
            let failed = self.ins().icmp_imm(IntCC::SignedLessThanOrEqual, step, 0);
            self.stop_if(failed, Check::Defined);
        }
        // The induction variable gets no further than this, so it does not wrap.
        self.exact(&(counted.upper.clone() + counted.step.clone()));
        let trips = |from: i128, to: i128, by: i128| (to - from + by - 1).max(0) / by;
        let most = trips(first.low, end.high, strides.low.max(1));
        let least = trips(first.high, end.low, strides.high.max(1));
        let last = match (first.only_value(), strides.only_value()) {
            (Some(first), Some(stride)) if stride > 0 => first + (most - 1) * stride,
            _ => end.high - 1,
        };
        let is_fixed = first.low == first.high && strides.low == strides.high && least == most;
        let (induction, range) =
            (counted.body.parameters[0], Interval::new(first.low, last.max(first.low)));
        self.values.insert(induction, Datum { range, ..Datum::exact(lower, Scalar::Index) });
        let is_watched = counted.parallel && self.setting.watches_parallel_loops;
        let lanes = if is_fixed && !is_watched { self.lanes(counted, most) } else { 1 };
        let size = unrolled_size(&counted.body).filter(|_| is_fixed && !is_watched && lanes == 1);
        if size.is_some_and(|size| size * most <= UNROLLED_STATEMENTS) {
            return self.unroll(counted, (0..most).map(|trip| first.low + trip * strides.low));
        }

        let carried = self.carry(&counted.body.parameters[1..], &counted.initial);
        let (outer_work, step) =
            (std::mem::take(&mut self.work), self.ins().imul_imm(step, lanes as i64));
        let mut least_work = 0;
        self.tell_if(is_watched, Service::EnterParallel);
        self.count([lower, upper, step], |this, now| {
            this.define(&[induction], [Datum { range, ..Datum::exact(now, Scalar::Index) }]);
            this.resume(&carried, carried.parameters);
            least_work = match lanes {
                1 => this.body(&counted.body),
                _ => this.jammed(counted, lanes, strides.low),
            };
            this.pass_on(&carried, &counted.body.yields);
            this.tell_if(is_watched, Service::NextIteration);
            match this.work.saturating_mul((most / lanes).try_into().unwrap_or(u64::MAX)) {
                whole @ ..=UNCOUNTED_WORK => this.work = whole,
                _ => this.count_work(false),
            }
        });
        self.work += outer_work;
        self.tell_if(is_watched, Service::LeaveParallel);
        self.resume(&carried, &self.statement.results);
        least_work.saturating_mul((least / lanes).try_into().unwrap_or(u64::MAX))
    }

    /// Makes the blocks of a counted loop. `build` is given the induction variable.
    fn count(
        &mut self,
        [lower, upper, step]: [Register; 3],
        build: impl FnOnce(&mut Self, Register),
    ) {
        let [body, after] = [(); 2].map(|()| self.builder.create_block());
        let now = self.builder.append_block_param(body, I64);
        let runs = self.ins().icmp(IntCC::SignedLessThan, lower, upper);
        self.ins().brif(runs, body, &[lower.into()], after, &[]);
        self.builder.switch_to_block(body);
        self.iteration.push(now);
        build(self, now);
        self.iteration.pop();
        let next = self.ins().iadd(now, step);
        let goes_on = self.ins().icmp(IntCC::SignedLessThan, next, upper);
        self.ins().brif(goes_on, body, &[next.into()], after, &[]);
        self.builder.seal_block(body);
        self.enter(after);
    }

    pub(super) fn open_loop(&mut self, open: &'a While) -> u64 {
        let carried = self.carry(&open.before.parameters, &open.initial);
        let counter = self.counter(open);
        let (rounds, outer_work) = (self.builder.declare_var(I64), std::mem::take(&mut self.work));
        let [head, body, after] = [(); 3].map(|()| self.builder.create_block());
        let zero = self.constant(0);
        self.builder.def_var(rounds, zero);
        self.ins().jump(head, &[]);

        self.builder.switch_to_block(head);
        let round = self.builder.use_var(rounds);
        self.iteration.push(round);
        let mut data = self.held(&carried);
        counter.iter().for_each(|it| data[it.position].range = it.ranges[0]);
        self.define(carried.parameters, data);
        let least_work = self.block(&open.before);
        let (goes_on, passed) = (self.truth(&open.cond), self.data(&open.before.yields));
        self.ins().brif(goes_on, body, &[], after, &[]);

        self.enter(body);
        let last_work = self.work;
        let mut inside = passed.clone();
        for (datum, &value) in inside.iter_mut().zip(&open.before.yields) {
            let counter = counter.as_ref().filter(|it| carried.parameters[it.position] == value);
            datum.range = counter.map_or(datum.range, |it| it.ranges[1]);
        }
        self.define(&open.after.parameters, inside);
        let round_work = least_work.saturating_add(self.block(&open.after));
        self.pass_on(&carried, &open.after.yields);
        self.iteration.pop();
        self.count_work(false);
        let next = self.ins().iadd_imm(round, 1);
        self.builder.def_var(rounds, next);
        self.ins().jump(head, &[]);
        self.builder.seal_block(head);

        self.enter(after);
        self.work = outer_work + last_work;
        self.define(&self.statement.results, passed);
        least_work.max(round_work.saturating_mul(counter.map_or(0, |it| it.least_trips)))
    }

    /// `None` unless the counter only rises, and cannot wrap on its way past the bound.
    fn counter(&self, open: &While) -> Option<Counter> {
        let Counting { position, bound, step, predicate, .. } = open.counting()?;
        (open.is_invariant(bound) && open.is_invariant(step) && predicate != IntPredicate::Ult)
            .then_some(())?;
        let data = [open.initial[position], bound, step].map(|value| self.values[&value]);
        let [first, bound, step] = data.map(|datum| datum.range);
        let last = (bound.high - i128::from(predicate == IntPredicate::Slt)).max(first.low);
        let last = match (first.only_value(), step.only_value()) {
            (Some(first), Some(step @ 1..)) => last - (last - first) % step,
            _ => last,
        };
        let end = first.high.max(last + step.high);
        let is_plain = data.iter().all(|datum| datum.planes[FLAW].is_none());
        (is_plain && step.low > 0 && end <= Interval::of(data[0].ty).high).then(|| Counter {
            position,
            ranges: [end, last].map(|high| Interval::new(first.low, high)),
            least_trips: ((bound.low - first.high) / step.high).try_into().unwrap_or(0),
        })
    }

    pub(super) fn choice(&mut self, cond: &Cond, arms: [&'a Block; 2]) -> u64 {
        let (results, holds) = (&self.statement.results, self.truth(cond));
        let slots = Vec::from_iter(results.iter().map(|&result| self.slot(self.type_of(result))));
        let [then, otherwise, after] = [(); 3].map(|()| self.builder.create_block());
        self.ins().brif(holds, then, &[], otherwise, &[]);
        let [(left, left_work), (right, right_work)] =
            [(then, arms[0]), (otherwise, arms[1])].map(|(start, arm)| {
                self.enter(start);
                let (least_work, yielded) = (self.block(arm), self.data(&arm.yields));
                slots.iter().zip(&yielded).for_each(|(slot, datum)| self.set(*slot, *datum));
                self.ins().jump(after, &[]);
                (yielded, least_work)
            });
        self.enter(after);
        let merged = itertools::izip!(slots, left, right).map(|(slot, left, right)| Datum {
            range: left.range.hull(right.range),
            ..self.get(slot, union(left.has(), right.has()))
        });
        let merged = Vec::from_iter(merged);
        self.define(results, merged);
        left_work.min(right_work)
    }

    /// Translates a statement that only ends the run unless some condition holds.
    pub(super) fn require(&mut self) {
        let cond = match &self.statement.kind {
            Kind::Require { cond, .. } => Some(cond.clone()),
            Kind::Ambiguity(ambiguity) => ambiguity.condition(self.around.sizes.is_some()).cloned(),
            Kind::Opaque(assert) => Some(Cond::truth(assert.operands[0])),
            _ => unreachable!("a nest has no other statements"),
        };
        if let Some(cond) = cond {
            let holds = self.truth(&cond);
            let failed = self.ins().icmp_imm(IntCC::Equal, holds, 0);
            self.stop_if(failed, Check::Defined);
        }
    }

    /// Adds the work since the last time to the count, and tells the host `now` or once it is much.
    pub(super) fn count_work(&mut self, now: bool) {
        let (before, work) = (self.builder.use_var(self.uncharged), std::mem::take(&mut self.work));
        let total = self.ins().iadd_imm(before, work as i64);
        self.builder.def_var(self.uncharged, total);
        let least = if now { 0 } else { CHARGED_WORK };
        let is_due = self.ins().icmp_imm(IntCC::SignedGreaterThan, total, least);
        self.rarely(is_due, |this| {
            let (failed, zero) = (this.ask(Service::Charge, total, total), this.constant(0));
            this.stop_if(failed, Check::Representable);
            this.builder.def_var(this.uncharged, zero);
        });
    }

    fn unroll(&mut self, counted: &'a For, inductions: impl Iterator<Item = i128>) -> u64 {
        let (mut carried, mut least_work) = (self.data(&counted.initial), 0);
        for induction in inductions {
            let induction = self.integer(induction as i64, Scalar::Index);
            self.iteration.push(induction.bits());
            self.define(&counted.body.parameters, [induction].into_iter().chain(carried));
            least_work += self.body(&counted.body);
            carried = self.data(&counted.body.yields);
            self.iteration.pop();
        }
        self.define(&self.statement.results, carried);
        least_work
    }

    /// A bound or a step, with its range.
    fn bound(&mut self, expr: &Expr) -> (Register, Interval) {
        let (number, all) = (self.exact(expr), Interval::of(Scalar::Index));
        let range = self.range(expr).meet(all).unwrap_or(all);
        (number, if self.around.sizes.is_some() { self.assume_size(number, range) } else { range })
    }

    fn tell_if(&mut self, is_wanted: bool, service: Service) {
        if is_wanted {
            self.work += memory::HOST_WORK;
            self.ask(service, self.host, self.host);
        }
    }

    fn carry(&mut self, parameters: &'a [Value], initial: &[Value]) -> Carried<'a> {
        let slots = parameters.iter().map(|&value| self.slot(self.type_of(value))).collect();
        let carried = Carried { parameters, slots };
        self.pass_on(&carried, initial);
        carried
    }

    fn pass_on(&mut self, carried: &Carried, values: &[Value]) {
        for (parameter, slot, datum) in
            itertools::izip!(carried.parameters, &carried.slots, self.data(values))
        {
            let planes = self.needs.carried.entry(*parameter).or_default();
            *planes = union(*planes, datum.has());
            self.set(*slot, datum);
        }
    }

    /// Defines `values` as what is carried now.
    fn resume(&mut self, carried: &Carried, values: &[Value]) {
        let data = self.held(carried);
        self.define(values, data);
    }

    fn held(&mut self, carried: &Carried) -> Vec<Datum> {
        let slots = carried.parameters.iter().zip(&carried.slots);
        slots.map(|(it, slot)| self.get(*slot, self.needs.carried[it])).collect()
    }
}

/// How many statements a block has with its loops unrolled, if they are few.
fn unrolled_size(block: &Block) -> Option<i128> {
    block.statements.iter().try_fold(1, |size, statement| {
        let repeats = match &statement.kind {
            Kind::For(counted) => (counted.upper.clone() - counted.lower.clone()).as_constant()?,
            Kind::While(_) => return None,
            _ => 1,
        };
        let inner = statement.kind.blocks().map(unrolled_size).sum::<Option<i128>>()?;
        let size = size + (inner * repeats.clamp(1, UNROLLED_STATEMENTS)).max(1);
        (size <= UNROLLED_STATEMENTS).then_some(size)
    })
}
