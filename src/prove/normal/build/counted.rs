//! Recovers a counted loop from a `while` that steps a counter up to a bound.
//!
//! The two agree when the step is positive and the counter does not overflow on its way past the
//! bound. The source must show that. The target gets it as an obligation.

use super::{Binding, Builder, Built};
use crate::{
    ir::{
        Cond, Counting, Expr, Flags, IntPredicate, Interval, Kind, Node, Scalar, Term, Value, While,
    },
    problem::Side,
    prove::arena::Index,
};

pub struct Counter {
    /// Its position among the carried values.
    position: usize,
    ty: Scalar,
    bounds: [Index; 3],
}

impl<'a> Builder<'a> {
    pub(super) fn counter(&mut self, open: &While) -> Option<Counter> {
        let (position, [bound, step], predicate) = self.counter_shape(open)?;
        let initial = self.term(open.initial[position]);
        let ty = self.arena.type_of(initial);
        let values = [initial, bound, step].map(|term| self.arena.signed_value(term));
        let [(lower, has_lower), (bound, has_bound), (step, has_step)] = values;
        let upper = bound + i128::from(predicate == IntPredicate::Sle);
        let unsigned = predicate == IntPredicate::Ult;
        let has_bounds = Cond::all([has_lower, has_bound]);
        // The first test comes after `before`, which may never get there.
        let mut may_stop = false;
        open.before.walk(&mut |statement| {
            may_stop |=
                matches!(statement.kind, Kind::Opaque(_) | Kind::Call { .. } | Kind::While(_))
        });
        let counts = Cond::all([
            has_step,
            if may_stop { has_bounds.clone() } else { true.into() },
            step.clone().at_least(1),
            (upper.clone() + step.clone() - 1).below(Interval::of(ty).high + 1),
            if unsigned {
                Cond::all([lower.clone().at_least(0), upper.clone().at_least(0)])
            } else {
                true.into()
            },
        ]);
        let counts = self.arena.settle(&counts);
        if !self.scope.required.state(&counts) {
            self.analysis.keeps_while |= self.side == Side::Source;
            if self.analysis.keeps_while {
                return None;
            }
            self.require(counts, "a counter that overflows");
        }
        self.require(has_bounds, "a branch on poison");
        Some(Counter { position, ty, bounds: [lower, upper, step] })
    }

    pub(super) fn recovered_loop(
        &mut self,
        open: &'a While,
        counter: Counter,
    ) -> Built<Vec<Binding>> {
        let Counter { position, ty, bounds } = counter;
        let [lower, upper, step] = bounds.clone();
        let (mut parameters, mut initial) =
            (open.before.parameters.clone(), self.bindings(&open.initial));
        parameters.remove(position);
        initial.remove(position);
        let slots = self.carry(&parameters, initial, Some(&bounds));
        let before = |this: &mut Self, count: Index, mut carried: Vec<Binding>| {
            carried.insert(position, Binding::Scalar(this.arena.affine(count, ty)));
            this.block(&open.before, &carried)
        };
        let last = self.count(bounds, &slots, false, |this, var, carried| {
            let passed = before(this, Expr::leaf(var), carried)?;
            let mut next = this.block(&open.after, &passed)?;
            next.remove(position);
            Ok(next)
        })?;
        let trips = (upper - lower.clone()).ceil_div(step.clone()).maximum(Expr::constant(0));
        before(self, lower + trips * step, last)
    }

    /// The counter's position, its bound and step, and how it is compared with the bound.
    fn counter_shape(&mut self, open: &While) -> Option<(usize, [Term; 2], IntPredicate)> {
        let Counting { position, bound, step, predicate, flags } = open.counting()?;
        let counter = open.before.parameters[position];
        let narrow = self.frame.function.type_of(counter).scalar()?.width() <= 64;
        let terms = [self.invariant(open, bound)?, self.invariant(open, step)?];
        (narrow && !flags.contains(Flags::NUW)).then_some((position, terms, predicate))
    }

    fn invariant(&mut self, open: &While, value: Value) -> Option<Term> {
        match open.definition(value) {
            Some(Kind::Const(bits)) => Some(
                self.arena
                    .add(Node::Const(bits.clone()), self.frame.function.type_of(value).scalar()?),
            ),
            _ => open.is_invariant(value).then(|| self.term(value)),
        }
    }
}
