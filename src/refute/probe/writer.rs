//! Finds the last store to a cell before a moment. Ranges of iterations that cannot reach the cell
//! are passed over whole, and the others are halved.

use super::{
    demand::{Evaluator, Halt, Iteration, Moment, Trips},
    plan::{Backing, NodeId, ScopeId},
    span::{DATA, Ranges, Span},
};
use crate::{
    ir::Kind,
    limits::with_stack,
    refute::{
        input::Point,
        run::{Datum, Site},
    },
};
use smallvec::SmallVec;

type Found = Result<Option<(NodeId, Iteration)>, Halt>;
type Loops = SmallVec<[Span; 6]>;

#[derive(Clone, Copy)]
struct Wanted<'p> {
    root: Backing,
    cell: &'p [i64],
}

impl<'a> Evaluator<'a, '_> {
    /// The value of the last store to a cell, if there was one.
    pub fn written(
        &mut self,
        root: Backing,
        cell: &[i64],
        moment: &Moment,
    ) -> Result<Option<(Datum, Site<'a>)>, Halt> {
        let Some((store, iteration)) = self.last_store(root, cell, moment)? else {
            return Ok(None);
        };
        let statement = self.plan.nodes[store].statement;
        let Kind::Store { value, .. } = statement.kind else { unreachable!("a store") };
        let site = Site { statement, iteration: Point::from_slice(&iteration) };
        Ok(Some((self.value(value, &iteration)?, site)))
    }

    fn last_store(&mut self, root: Backing, cell: &[i64], moment: &Moment) -> Found {
        let (plan, wanted) = (self.plan, Wanted { root, cell });
        if plan.writers(0, root).is_empty() {
            return Ok(None);
        }
        // Stores in earlier iterations of the loops round an allocation went to other buffers.
        let outermost = plan.origin(root).map_or(0, |node| plan.nodes[node].scope);
        let (mut scope, mut before) = (moment.scope, moment.before);
        loop {
            let iteration = &moment.iteration[..plan.scopes[scope].depth];
            if let found @ Some(_) = self.in_scope(wanted, scope, before, iteration)? {
                return Ok(found);
            }
            let Some(owner) = plan.scopes[scope].owner.filter(|_| scope != outermost) else {
                return Ok(None);
            };
            if let (Kind::For(_), [outer @ .., now]) = (plan.kind(owner), iteration)
                && !plan.writers(scope, root).is_empty()
            {
                let trips = self.trips(owner, outer)?;
                let earlier = Trips { count: (now - trips.lower) / trips.step, ..trips };
                if let found @ Some(_) = self.in_loop(wanted, scope, earlier, outer)? {
                    return Ok(found);
                }
            }
            (scope, before) = (plan.nodes[owner].scope, Some(owner));
        }
    }

    fn in_scope(
        &mut self,
        wanted: Wanted,
        scope: ScopeId,
        before: Option<NodeId>,
        iteration: &[i64],
    ) -> Found {
        let writers = self.plan.writers(scope, wanted.root);
        let earlier = writers.partition_point(|&node| before.is_none_or(|before| node < before));
        for &node in writers[..earlier].iter().rev() {
            self.charge(1)?;
            let inner = self.plan.nodes[node].inner;
            let found = match self.plan.kind(node) {
                Kind::Store { buffer, subscripts, .. } => {
                    let point = self.point(subscripts, iteration)?;
                    let (_, point) = self.locate(*buffer, point, iteration)?;
                    (point[..] == *wanted.cell).then(|| (node, Iteration::from_slice(iteration)))
                }
                Kind::If { cond, .. } => {
                    let arm = inner[usize::from(!self.holds(cond, iteration)?)];
                    with_stack(|| self.in_scope(wanted, arm, None, iteration))?
                }
                _ => {
                    let trips = self.trips(node, iteration)?;
                    with_stack(|| self.in_loop(wanted, inner[0], trips, iteration))?
                }
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    fn in_loop(&mut self, wanted: Wanted, body: ScopeId, trips: Trips, outer: &[i64]) -> Found {
        if trips.count == 0 {
            return Ok(None);
        }
        let mut loops: Loops = outer.iter().map(|&at| Span::exact(at)).collect();
        let mut pending = SmallVec::<[_; 16]>::from_slice(&[(0, trips.count - 1)]);
        while let Some((first, last)) = pending.pop() {
            self.charge(1)?;
            if first == last {
                let iteration: Iteration = outer.iter().copied().chain([trips.at(last)]).collect();
                if let found @ Some(_) = self.in_scope(wanted, body, None, &iteration)? {
                    return Ok(found);
                }
                continue;
            }
            loops.push(Span::new(trips.at(first).into(), trips.at(last).into(), DATA));
            if self.may_store(wanted, body, &mut loops) {
                // An accumulator was stored in the very last iteration, so that goes first.
                let middle =
                    if last == trips.count - 1 { last - 1 } else { first + (last - first) / 2 };
                pending.extend([(first, middle), (middle + 1, last)]);
            }
            loops.pop();
        }
        Ok(None)
    }

    /// False only if no iteration within `loops` stores to the cell.
    fn may_store(&self, wanted: Wanted, scope: ScopeId, loops: &mut Loops) -> bool {
        self.plan.writers(scope, wanted.root).iter().any(|&node| {
            let ranges = Ranges { plan: self.plan, input: self.input, meter: self.meter, loops };
            let inner = self.plan.nodes[node].inner;
            match self.plan.kind(node) {
                Kind::Store { buffer, subscripts, .. } => {
                    let (mut buffer, mut point) = (*buffer, ranges.point(subscripts));
                    while let (Some(view), Ok(at)) = (self.plan.view(buffer), &point) {
                        (buffer, point) = (view.source, ranges.through(view, at));
                    }
                    let reaches =
                        |(span, &at): (&Span, &i64)| (span.low..=span.high).contains(&at.into());
                    point.map_or(true, |point| point.iter().zip(wanted.cell).all(reaches))
                }
                Kind::If { cond, .. } => {
                    let truth = ranges.cond(cond).unwrap_or(Span::new(-1, 0, DATA));
                    let mut may = |arm| with_stack(|| self.may_store(wanted, arm, loops));
                    truth.low < 0 && may(inner[0]) || truth.high == 0 && may(inner[1])
                }
                _ => {
                    let counted = self.plan.counted(node);
                    let (Ok(lower), Ok(upper)) =
                        (ranges.expr(&counted.lower), ranges.expr(&counted.upper))
                    else {
                        return true;
                    };
                    if lower.low >= upper.high {
                        return false;
                    }
                    loops.push(Span::new(lower.low, upper.high - 1, DATA));
                    let may = with_stack(|| self.may_store(wanted, inner[0], loops));
                    loops.pop();
                    may
                }
            }
        })
    }
}
