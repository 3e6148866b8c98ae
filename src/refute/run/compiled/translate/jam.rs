//! Runs several sums at once. Each addition of one sum must wait for the one before, and no sum
//! may be reordered, so this is what keeps the processor busy in a product or a convolution.

use super::*;
use crate::{
    ir::{For, is_one_to_one},
    refute::run::compiled::independence::separates,
};

/// How many iterations run at once, the best first. The number must divide the trip count.
const LANES: [i128; 6] = [4, 7, 6, 5, 3, 2];

/// The iterations of a loop that share one run of the nest inside it.
pub(super) struct Jam<'a> {
    induction: Value,
    /// That of the first iteration.
    first: Datum,
    /// The block that is translated once for each lane.
    innermost: &'a Block,
    /// The distance of each iteration from the first, and its accumulators.
    lanes: Vec<(i64, FxHashMap<usize, Slot>)>,
}

impl<'a> Translator<'a, '_> {
    /// How many iterations of the present loop may run at once. Each must store only to cells of
    /// its own, which are accumulators of the nest inside.
    pub(super) fn lanes(&self, counted: &'a For, trips: i128) -> i128 {
        let may_jam = self.jam.is_none()
            && !self.needs.in_order.contains(&counted.body.parameters[0])
            && innermost(counted).is_some_and(|block| {
                let cells = self.accumulators(&counted.body.statements[0]);
                block.statements.iter().all(|statement| {
                    let Kind::Store { buffer, .. } = statement.kind else { return true };
                    let setting = self.buffer(buffer).1;
                    let axes = setting.strides.iter().zip(&setting.shape);
                    cells.iter().any(|(_, cell)| cell.0 == buffer)
                        && is_one_to_one(axes.map(|(&stride, &size)| (stride, Some(size))))
                        && separates(self.statement, buffer)
                })
            });
        LANES.into_iter().find(|lanes| may_jam && trips % lanes == 0).unwrap_or(1)
    }

    /// Translates the body of the present loop for iterations that are `stride` apart.
    pub(super) fn jammed(&mut self, counted: &'a For, lanes: i128, stride: i128) -> u64 {
        let (outer, induction) = (self.statement, counted.body.parameters[0]);
        let (first, exits) = (self.values[&induction], self.tables.exits.len());
        let (nest, promoted) = (&counted.body.statements[0], self.promoted.clone());
        let (cells, mut all) = (self.accumulators(nest), Vec::new());
        for distance in (0..lanes).map(|lane| (lane * stride) as i64) {
            self.shift(induction, first, distance);
            self.promote(&cells);
            all.push((distance, self.promoted.clone()));
        }
        let innermost = innermost(counted).expect("the loop may be jammed");
        self.jam = Some(Jam { induction, first, innermost, lanes: all.clone() });
        let least_work = self.statement(nest);
        self.jam = None;
        for (distance, slots) in all {
            self.shift(induction, first, distance);
            self.promoted = slots;
            self.demote(&cells);
        }
        (self.statement, self.promoted, self.shifted) = (outer, promoted, None);
        // A check that may fail would show the order of the iterations.
        if self.tables.exits[exits..].iter().any(|it| it.check == Check::Defined) {
            self.needs.in_order.insert(induction);
        }
        least_work
    }

    /// Translates the body of a loop, once for each lane if it is the innermost of a jam.
    pub(super) fn body(&mut self, block: &'a Block) -> u64 {
        let Some(jam) = self.jam.take_if(|jam| std::ptr::eq(jam.innermost, block)) else {
            return self.block(block);
        };
        let mut least_work = 0;
        for (distance, slots) in &jam.lanes {
            self.shift(jam.induction, jam.first, *distance);
            self.promoted = slots.clone();
            least_work += self.block(block);
        }
        self.jam = Some(jam);
        least_work
    }

    fn shift(&mut self, induction: Value, first: Datum, distance: i64) {
        let own = self.ins().iadd_imm(first.bits(), distance);
        self.values.insert(induction, Datum { range: first.range, ..Datum::exact(own, first.ty) });
        self.shifted = Some((induction, first.bits(), distance));
    }
}

/// The straight block at the bottom of a perfect nest that carries nothing, and in which no bound
/// depends on the outermost loop.
fn innermost(outermost: &For) -> Option<&Block> {
    let (mut counted, induction) = (outermost, outermost.body.parameters[0]);
    while let [Statement { kind: Kind::For(inner), .. }] = &counted.body.statements[..] {
        let bounds = [&inner.lower, &inner.upper, &inner.step];
        let is_plain =
            inner.initial.is_empty() && !bounds.iter().any(|it| it.any(|leaf| leaf == induction));
        counted = is_plain.then_some(inner)?;
    }
    let is_straight = counted.body.statements.iter().all(|it| it.kind.blocks().next().is_none());
    let is_nest = outermost.initial.is_empty() && !std::ptr::eq(counted, outermost);
    (is_nest && is_straight).then_some(&counted.body)
}
