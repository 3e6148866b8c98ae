//! Loops.

use super::{Binding, Builder, Built, carried::Slot};
use crate::{
    ir::{Expr, For, Interval, Scalar, Term, Value, While},
    problem::Side,
    prove::{
        arena::{Index, Variance},
        normal::{Action, Loop},
    },
    reason::Feature,
};

/// How many nested trip counts are multiplied. A product of sums doubles with each factor.
const MAX_NEST: usize = 8;

impl<'a> Builder<'a> {
    pub(super) fn counted_loop(&mut self, counted: &'a For) -> Built<Vec<Binding>> {
        let bounds = [&counted.lower, &counted.upper, &counted.step].map(|e| self.index(e));
        if let Some(results) = self.unrolled(counted, &bounds) {
            return results;
        }
        for (written, bound) in
            [&counted.lower, &counted.upper, &counted.step].into_iter().zip(&bounds)
        {
            let is_size =
                !written.any(|value| self.frame.sizes.get(value.0 as usize) != Some(&true));
            // A size that is loaded has no range of its own, so the assumption becomes a step.
            if is_size && bound.any(|leaf| self.arena.variance(leaf) == Variance::Data) {
                self.require(
                    self.arena.settle(&Interval::SIZES.holds(bound)),
                    "a size that is not realistic",
                );
            }
        }
        let initial = self.bindings(&counted.initial);
        let slots = self.carry(
            &counted.body.parameters[1..],
            initial,
            Some(&bounds).filter(|_| !counted.parallel),
        );
        self.count(bounds, &slots, counted.parallel, |this, var, mut carried| {
            carried.insert(0, Binding::Scalar(var));
            this.block(&counted.body, &carried)
        })
    }

    /// Emits a counted loop, and gives the last carried values.
    pub(super) fn count(
        &mut self,
        bounds: [Index; 3],
        slots: &[Slot],
        parallel: bool,
        body: impl FnOnce(&mut Self, Term, Vec<Binding>) -> Built<Vec<Binding>>,
    ) -> Built<Vec<Binding>> {
        self.require(bounds[2].clone().at_least(1), "a step that is not positive");
        for bound in &bounds {
            let fits = self.arena.settle(&Interval::of(Scalar::Index).holds(bound));
            self.require(fits, "a loop bound that overflows");
        }
        let mut counted = Loop::new(self.arena, bounds, |_, _| Vec::new());
        counted.parallel = parallel.then(|| slots.iter().filter_map(Slot::root).collect());
        let (steps, outcome) = self.nested(|this| {
            this.enter_loop(slots);
            this.scope.parallel |= parallel;
            this.scope.required.add(&counted.domain());
            this.assume_trip_counts(counted.trips());
            let carried = this.take_after(
                slots,
                &counted.lower.clone().below(Expr::leaf(counted.var)),
                false,
            );
            let next = body(this, counted.var, carried)?;
            this.put(slots, next)
        });
        outcome?;
        counted.body = steps;
        let has_run = !counted.is_empty();
        self.emit(Action::For(Box::new(counted)));
        self.own(slots);
        Ok(self.take_after(slots, &has_run, true))
    }

    pub(super) fn open_loop(&mut self, open: &'a While) -> Built<Vec<Binding>> {
        if let Some(counter) = self.counter(open) {
            return self.recovered_loop(open, counter);
        }
        let slots = self.carry(&open.before.parameters, self.bindings(&open.initial), None);
        let function = self.frame.function;
        let is_scalar = |value: &Value| function.type_of(*value).buffer().is_none();
        let exits: Vec<_> =
            open.before.yields.iter().map(|v| is_scalar(v).then(|| self.cell_for(*v))).collect();
        let (before, outcome) = self.nested(|this| {
            this.enter_loop(&slots);
            this.scope.nest.clear();
            let carried = this.take(&slots);
            let passed = this.block(&open.before, &carried)?;
            let guard = this.guard(&open.cond);
            let mut results = Vec::new();
            for (exit, value) in exits.iter().zip(&passed) {
                results.push(match exit {
                    Some(cell) => {
                        this.put(std::slice::from_ref(cell), vec![value.clone()]).map(|()| cell)?
                    }
                    None => this.carrying(&slots, &carried, value)?,
                });
            }
            let (after, outcome) = this.nested(|this| {
                let next = this.block(&open.after, &passed)?;
                this.put(&slots, next)
            });
            outcome.map(|()| (guard, after, results))
        });
        let (guard, after, results) = outcome?;
        self.emit(Action::While { before, guard, after });
        self.own(&slots);
        Ok(results.into_iter().flat_map(|slot| self.take(std::slice::from_ref(slot))).collect())
    }

    /// The slot of the carried buffer that a `while` hands out unchanged.
    fn carrying<'s>(
        &mut self,
        slots: &'s [Slot],
        carried: &[Binding],
        value: &Binding,
    ) -> Built<&'s Slot> {
        let Binding::Buffer(buffer) = value else { unreachable!("scalars have cells") };
        self.check_version(buffer);
        let same = |binding: &Binding| matches!(binding, Binding::Buffer(other) if other == buffer);
        let position = carried.iter().position(same);
        position.map(|at| &slots[at]).ok_or_else(|| self.stuck(Feature::UncarriedBuffer))
    }

    fn enter_loop(&mut self, slots: &[Slot]) {
        self.scope.level = self.scope.block;
        self.scope.path.clear();
        self.own(slots);
    }

    fn assume_trip_counts(&mut self, trips: Index) {
        if self.side == Side::Target
            || trips.any(|leaf| self.arena.variance(leaf) != Variance::Fixed)
        {
            return self.scope.nest.clear();
        }
        if trips.as_constant().is_none() {
            self.scope.nest.push(trips);
            let nest = &self.scope.nest;
            for outermost in nest.len().saturating_sub(MAX_NEST)..nest.len() {
                self.arena.assume_trip_count(&nest[outermost..]);
            }
        }
    }
}
