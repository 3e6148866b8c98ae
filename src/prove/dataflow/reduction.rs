//! Compares two reductions whose summands come in different orders.
//!
//! For an associative and commutative op the result depends only on the multiset of summands. A
//! bijection between the two multisets is guessed from the cells that they read, and then proved.

use super::{
    DeadEnd, Traced,
    compare::{Comparison, Context},
    flow::same_iteration,
    model::{Definition, Id},
    summands::{Flattener, Summand},
};
use crate::{
    ir::{Bits, Cond, Expr, Flags, Node, Op, Scalar, Term},
    prove::arena::{CELL, Root},
    solver::isl::{Dim, Relation},
};
use indexmap::IndexMap;

/// How many copies through local buffers are followed to find what a summand reads.
const MAX_COPIES: usize = 6;

/// The cells that a summand reads: by root and by the order of its reads there.
type Footprint = IndexMap<(Root, usize), Relation>;

impl Comparison<'_> {
    /// Whether the terms are proved to be one reduction.
    pub fn by_reordering(&mut self, context: &Context, terms: [Term; 2]) -> Traced<bool> {
        let op_of = |term| {
            if let Node::Op { op, .. } = self.prover.arena.node(term) { Some(*op) } else { None }
        };
        let Some(op) = terms.into_iter().filter_map(op_of).find(|op| op.associates()) else {
            return Ok(false);
        };
        let rounds = matches!(op, Op::AddF | Op::MulF);
        let ty = self.prover.arena.type_of(terms[0]);
        // A NaN that is only moved keeps its bits, which not even an identity does.
        let keeps_bits =
            ty.is_float() && self.prover.floats.nan_bits && op_of(terms[0]) != Some(op);
        if keeps_bits || ty != self.prover.arena.type_of(terms[1]) {
            return Ok(false);
        }
        let assumed = if self.prover.floats.reassoc { Flags::REASSOC } else { Flags::empty() };
        let [source, target] = context.relation.projections()?;
        let root =
            |side: usize, relation| Summand { id: context.ids[side], term: terms[side], relation };

        let reassociates = |flags: Flags| !rounds || (flags | assumed).contains(Flags::REASSOC);
        let accumulates = !self.prover.accumulations.repeat
            && matches!(self.prover.arena.node(terms[0]),
            Node::Op { flags, .. } if flags.contains(Flags::ACCUMULATES) && !reassociates(*flags));
        let licensed = |flags| accumulates || reassociates(flags);
        let only = accumulates.then_some((context.ids[0], terms[0]));
        let Some((sources, common)) = self.flatten(0, op, &root(0, source), &licensed, only)?
        else {
            return Ok(false);
        };
        // Another order has other partial sums, so the source's promises of no overflow are void.
        let allowed = if rounds { common | assumed } else { common & Flags::NSZ };
        let Some((targets, _)) =
            self.flatten(1, op, &root(1, target), &|flags| allowed.contains(flags), None)?
        else {
            return Ok(false);
        };

        let mut sides = [sources, targets];
        if let Some(identity) = op.identity(ty) {
            self.remove_constant(&mut sides, identity, ty)?;
        }
        // Adding 0.0 changes -0.0, but only the first time.
        if op == Op::AddF
            && !self.remove_constant(&mut sides, Bits::from(0), ty)?
            && !common.contains(Flags::NSZ)
        {
            return Ok(false);
        }
        let [mut sources, mut targets] = sides;
        let all = targets.clone();
        for source in &mut sources {
            for target in &mut targets {
                self.cancel([source, target])?;
            }
        }
        // Padding may be left over, at sizes where the source reads out of bounds.
        for (position, left) in sources.iter().chain(&targets).enumerate() {
            if self.unexcused(&left.relation)?.is_some()
                && (position < sources.len() || !self.is_absorbed(op, left, &all)?)
            {
                return Ok(false);
            }
        }
        self.prover.rules.insert("reorder a reduction");
        Ok(true)
    }

    fn flatten(
        &mut self,
        side: usize,
        op: Op,
        root: &Summand,
        accepts: &dyn Fn(Flags) -> bool,
        only: Option<(Id, Term)>,
    ) -> Traced<Option<(Vec<Summand>, Flags)>> {
        let (arena, flow) = (&mut self.prover.arena, &mut self.flows[side]);
        let mut flattener =
            Flattener { arena, flow, op, accepts, only, common: Flags::all(), visits: 0 };
        let summands = flattener.flatten(root)?;
        // Unless the root is an op, some iterations may have none, and so no flags to rely on.
        let is_op = matches!(flattener.arena.node(root.term), Node::Op { op: top, flags, .. } if *top == op && accepts(*flags));
        let common = if is_op { flattener.common } else { Flags::empty() };
        Ok(summands.map(|summands| (summands, common)))
    }

    /// Drops the summands that are a constant, and says whether the same roots had some on each side.
    fn remove_constant(
        &mut self,
        sides: &mut [Vec<Summand>; 2],
        bits: Bits,
        ty: Scalar,
    ) -> Traced<bool> {
        let arena = &mut self.prover.arena;
        let constant = arena.add(Node::Const(bits), ty);
        let mut roots = [None::<Relation>, None];
        for side in 0..2 {
            for summand in &mut sides[side] {
                let equal = self.flows[side].equal_to(arena, summand.id, summand.term, constant)?;
                let dropped = summand.relation.with_outputs_in(&equal)?;
                summand.relation = summand.relation.minus(&dropped)?;
                let dropped = dropped.domain()?;
                roots[side] = Some(
                    roots[side].take().map_or(Ok(dropped.clone()), |known| known.or(&dropped))?,
                );
            }
        }
        let [Some(source), Some(target)] = roots else { return Ok(false) };
        Ok(source.is_subset(&target)? && target.is_subset(&source)?)
    }

    /// Takes from two summands the iterations that are proved to pair off.
    fn cancel(&mut self, [source, target]: [&mut Summand; 2]) -> Traced {
        let (ids, terms) = ([source.id, target.id], [source.term, target.term]);
        let mut guess = source.relation.reverse()?.then(&target.relation)?;
        if guess.is_empty()? {
            return Ok(());
        }
        let footprints =
            [self.footprint(0, source, MAX_COPIES)?, self.footprint(1, target, MAX_COPIES)?];
        for (key, cells) in &footprints[0] {
            if let Some(others) = footprints[1].get(key) {
                // A summand of padding reads no cell, and pairs with another such.
                let unread = guess.minus(&guess.with_inputs_of(cells)?)?;
                let unread = unread.minus(&unread.with_outputs_in(others)?)?;
                guess = guess.and(&cells.then(&others.reverse()?)?)?.or(&unread)?;
            }
        }
        if !guess.is_bijection()? {
            guess = guess.such_that(&same_iteration(guess.inputs()?.min(guess.outputs()?)))?;
        }
        if guess.is_empty()? || !guess.is_bijection()? {
            return Ok(());
        }
        let mut context = Context::new(ids, guess.clone());
        match self.attempt(&mut context, |this, context| this.terms(context, terms)) {
            Ok(()) => {
                let paired =
                    [target.relation.then(&guess.reverse()?)?, source.relation.then(&guess)?];
                source.relation = source.relation.minus(&paired[0])?;
                target.relation = target.relation.minus(&paired[1])?;
                Ok(())
            }
            Err(DeadEnd::Mismatch(..)) => Ok(()),
            Err(end) => Err(end),
        }
    }

    fn footprint(&mut self, side: usize, summand: &Summand, copies: usize) -> Traced<Footprint> {
        let Summand { id, term, ref relation } = *summand;
        let mut found = Footprint::new();
        let mut add = |root, cells| {
            let order = found.keys().filter(|(other, _)| *other == root).count();
            found.insert((root, order), cells);
        };
        let dims = &self.flows[side].model.statements[id].dims;
        for part in self.prover.arena.terms().reachable([term]) {
            let arena = &mut self.prover.arena;
            let (root, subscripts) =
                match (arena.node(part).clone(), self.flows[side].model.definitions.get(&part)) {
                    (Node::Apply { function, operands, .. }, _) if &*function == CELL => (
                        arena.root_with_contents(operands[0]),
                        operands[1..].iter().map(|&at| arena.ring_value(at)).collect(),
                    ),
                    (_, Some((_, Definition::Read(place))))
                        if !arena.is_local(place.root) || copies == 0 =>
                    {
                        (Some(place.root), place.subscripts.clone())
                    }
                    (_, Some((_, Definition::Read(_)))) => {
                        let mut merged = Footprint::new();
                        for (write, map) in self.flows[side].seen_from(arena, id, part)? {
                            let copied = Summand {
                                id: write.id,
                                term: write.value,
                                relation: relation.then(&map)?,
                            };
                            if copied.relation.is_empty()? {
                                continue;
                            }
                            for (key, cells) in self.footprint(side, &copied, copies - 1)? {
                                let cells = map.then(&cells)?;
                                let cells = merged
                                    .get(&key)
                                    .map_or(Ok(cells.clone()), |known| known.or(&cells))?;
                                merged.insert(key, cells);
                            }
                        }
                        merged.into_iter().for_each(|((root, _), cells)| add(root, cells));
                        continue;
                    }
                    _ => continue,
                };
            let axis = |(axis, subscript)| {
                Some(
                    self.space
                        .index(&self.prover.arena, subscript, dims, &[])?
                        .equals(Expr::leaf(Dim::Out(axis))),
                )
            };
            if let (Some(root), Some(cell)) =
                (root, subscripts.iter().enumerate().map(axis).collect::<Option<Vec<_>>>())
            {
                add(
                    root,
                    self.space.isl().relation(dims.len(), subscripts.len(), &Cond::all(cell))?,
                );
            }
        }
        Ok(found)
    }
}
